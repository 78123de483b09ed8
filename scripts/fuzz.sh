#!/usr/bin/env bash
# Runs every test whose name starts with fuzz_, each for this many seconds (default 180).
# A failure prints its input, and RELAY_FUZZ_SEED repeats the run.
set -euo pipefail
cd "$(dirname "$0")/.."

export RELAY_FUZZ_SECONDS="${1:-180}" RELAY_FUZZ_SEED="${RELAY_FUZZ_SEED:-$RANDOM}" RELAY_WASM="${RELAY_WASM:-skip}"
echo "RELAY_FUZZ_SEED=$RELAY_FUZZ_SEED"
cargo test --locked --workspace --no-fail-fast -- --show-output fuzz_
