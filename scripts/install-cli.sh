#!/usr/bin/env bash
# Installs Relay to ~/.local/bin (or RELAY_INSTALL_DIR) and connects the agents it finds.
#
#   install-cli.sh [archive | folder of archives]
#
# With no archive for this machine, and no binary named by RELAY_BIN, it builds Relay first.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

build_and_install() {
  cd "$root"
  source scripts/lib/toolchain.sh
  source scripts/lib/tools.sh
  ensure_packages cc=build-essential
  ensure_rust_with_wasm
  echo "Building Relay. The first build takes several minutes."
  RELAY_WASM=require cargo build --locked --release --package relay
  scripts/install.sh "${CARGO_TARGET_DIR:-target}/release/relay"
}

NO_ARCHIVE=3
from="${1:-${RELAY_BIN:-}}" status=$NO_ARCHIVE
if [ -n "$from" ]; then
  "$root/scripts/install.sh" "$from" && status=0 || status=$?
fi
case $status in
  0) ;;
  "$NO_ARCHIVE") build_and_install ;;
  *) exit "$status" ;;
esac

relay="${RELAY_INSTALL_DIR:-$HOME/.local/bin}/relay"
echo
if [ -t 0 ] && read -r -p "Add the past 30 days of sessions from the agents' own transcripts? [y/N] " answer; then
  case "$answer" in
    [yY] | [yY][eE][sS] | ㅛ) "$relay" scan ;;
  esac
fi
RELAY_NO_TUI=1 "$relay" list
