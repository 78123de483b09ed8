name: Release

# A tag publishes. A run started by hand builds and tries everything, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    uses: ./.github/workflows/ci.yml

  archive:
    name: Build ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      RELAY_MAX_GLIBC: "2.35"
    strategy:
      matrix:
        include:
          # The container's older C library makes a binary that runs in more places, whatever the runner has.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, container: "rust:1-bookworm" }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm, container: "rust:1-bookworm" }
          - { target: x86_64-pc-windows-gnu, os: ubuntu-24.04 }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-latest }
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: scripts/package.sh ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: dist/

  assemble:
    name: Installers, npm packages and manifests
    needs: archive
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: archive-*, merge-multiple: true, path: dist }
      - run: python3 packaging/release.py assemble "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with: { name: release, path: dist/ }

  try:
    name: Install on ${{ matrix.os }}
    needs: assemble
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: actions/download-artifact@v4
        with: { name: release, path: dist }
      - run: python packaging/test_release.py
        env:
          RELAY_DIST: dist

  publish:
    if: github.event_name == 'push'
    needs: [tests, try]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: actions/download-artifact@v4
        with: { name: release, path: dist }
      - run: python3 packaging/release.py notes "$GITHUB_REF_NAME" >notes.md
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md dist/relay-* dist/install.* dist/{homebrew,scoop,winget}/*
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to npm, the binaries before the package that needs them
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          [ -n "$NODE_AUTH_TOKEN" ] || { echo "::warning::Without the NPM_TOKEN secret, nothing goes to npm."; exit 0; }
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NODE_AUTH_TOKEN"
          name=$(jq -r .name packaging/npm/package.json)
          for package in ./dist/npm/"$name"-{darwin,linux,win32}-*.tgz "./dist/npm/$name-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "$package"
          done
