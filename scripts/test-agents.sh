#!/usr/bin/env bash
# Installs the real agents and drives them against a mock model, on Linux. With no argument it runs
# the core, with --all everything, and otherwise the named tests, such as test_pairs.Pairs.test_pi_to_codex.
# --latest runs the core for every agent, or the tests named after it, on the newest versions.
# RELAY_JOBS=N runs N tests at a time.
# RELAY_KEEP_HOMES=1 keeps each test's homes and transcripts, and shows what it printed.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
source scripts/lib/agents.sh

if ! can_isolate_agents; then
  echo "The real agents need Linux, and permission to make network and PID namespaces." >&2
  exit 1
fi
tests=("${@:-test_core}")
case "${1:-}" in
  --all) tests=() ;;
  --latest)
    AGENTS_AT_LATEST=1
    tests=("${@:2}")
    [ $# -gt 1 ] || tests=(test_core test_more)
    ;;
esac

ensure_packages python3=python3 git=git
names=$(python3 -B scripts/agents/main.py --list "${tests[@]}")
ensure_agents "$names"
if [ -z "${RELAY_BIN:-}" ]; then
  ensure_rust_with_wasm
  cargo build --locked
  export RELAY_BIN="${CARGO_TARGET_DIR:-$PWD/target}/debug/relay"
fi

python3 -B scripts/agents/main.py "${tests[@]}"
