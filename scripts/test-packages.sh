#!/usr/bin/env bash
# Installs, upgrades and uninstalls Relay by every route of a release, in empty homes. It tries this machine's
# archive in dist/, or with `cargo`, what `cargo install --git` makes of HEAD.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
ensure_packages python3=python3 npm=npm curl=curl

export RELAY_DIST=$PWD/dist
if [ "${1:-}" = cargo ]; then
  ensure_rust_with_wasm
  RELAY_DIST=$(mktemp -d)
  trap 'rm -rf "$RELAY_DIST"' EXIT
  cargo install --locked --git "file://$PWD" --root "$RELAY_DIST/cargo"
  python3 -B packaging/release.py --dist "$RELAY_DIST" archive "$(rustc --print host-tuple)" "$RELAY_DIST/cargo/bin/relay"
fi
python3 -B packaging/test_release.py
