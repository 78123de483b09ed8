name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  everything:
    name: Linters, browsers, real agents and Wine
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable && rustup default stable
      - name: Allow the namespaces that the real agents run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test.sh

  platforms:
    name: Tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: cargo test --locked --workspace
        env:
          RELAY_WASM: require
      - name: Install with Windows PowerShell
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          $env:RELAY_BIN = "$PWD\target\debug\relay.exe"
          $env:RELAY_USER_HOME = "$env:RUNNER_TEMP\a home"
          $env:RELAY_DATA_DIR = "$env:RUNNER_TEMP\data"
          New-Item -ItemType Directory "$env:RELAY_USER_HOME\.codex"
          scripts\install-cli.ps1 -InstallDirectory "$env:RUNNER_TEMP\a bin"
          if (-not (Select-String relay-hook-codex "$env:RELAY_USER_HOME\.codex\hooks.json")) { exit 1 }

  targets:
    name: Type-check every target
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: scripts/check-targets.sh
