#!/usr/bin/env bash
# Type-checks and lints the code and its tests for each named target, or for every target of a release.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
ensure_packages cc=build-essential python3=python3
ensure_rust_with_wasm

targets=${*:-$(python3 -B packaging/release.py targets)}
for target in $targets; do
  step "$target"
  # Nothing is linked, so SQLite can count as the system's, and no C compiler for the target is needed.
  RELAY_WASM=skip LIBSQLITE3_SYS_USE_PKG_CONFIG=1 cargo_for "$target" clippy --workspace --all-targets --keep-going -- -D warnings
done
