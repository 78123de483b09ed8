#!/usr/bin/env bash
# Drives the real agents against a mock model. --all runs every pair and scenario; other arguments
# name single tests. RELAY_HOSTS_DRIVER is the folder of real_hosts.py.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh

export RELAY_HOSTS="$RELAY_TOOLS_DIR/hosts"
ensure_packages ip=iproute2 npm=npm
if [ ! -e "$RELAY_HOSTS/node_modules/.bin/grok" ]; then
  echo "Installing Claude Code, Codex, Gemini CLI and Grok into $RELAY_HOSTS." >&2
  npm install --no-audit --no-fund --prefix "$RELAY_HOSTS" @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
  # Grok's install script would write to the real home.
  npm install --no-audit --no-fund --prefix "$RELAY_HOSTS" --ignore-scripts @xai-official/grok@1.0.41
fi
if [ -z "${RELAY_BIN:-}" ]; then
  ensure_rust_with_wasm
  cargo build --locked
  export RELAY_BIN="${CARGO_TARGET_DIR:-$PWD/target}/debug/relay"
fi

tests=("${@:-Core}")
[ "${1:-}" != --all ] || tests=(Core Matrix Scenarios)
PYTHONPATH="${RELAY_HOSTS_DRIVER:-../shared/tools}" python3 -B scripts/agents/test_agents.py --verbose "${tests[@]}"
