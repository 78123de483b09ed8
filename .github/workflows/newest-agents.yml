name: Newest agents

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  core:
    name: The core tests on each agent's newest version
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # Nobody has reviewed the versions that this runs.
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable && rustup default stable
      - name: Allow the namespaces that the real agents run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test-agents.sh --latest
