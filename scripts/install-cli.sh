#!/usr/bin/env bash
# Builds Relay, installs it to ~/.local/bin (or RELAY_INSTALL_DIR) and connects the agents it finds.
# RELAY_BIN names a binary to install instead of building one.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh

folder="${RELAY_INSTALL_DIR:-$HOME/.local/bin}"
binary="${RELAY_BIN:-}"
if [ -z "$binary" ]; then
  ensure_packages cc=build-essential
  ensure_rust_with_wasm
  echo "Building Relay. The first build takes several minutes."
  RELAY_WASM=require cargo build --locked --release --package relay
  binary="${CARGO_TARGET_DIR:-target}/release/relay"
fi

mkdir -p "$folder"
# The TypeScript Relay has the same name, and its user may want to go back.
if [ -f "$folder/relay" ] && ! grep -qF -- --hold-clipboard "$folder/relay"; then
  cp -p "$folder/relay" "$folder/relay.previous"
  echo "Kept the program that was there as $folder/relay.previous"
fi
# A rename leaves a running server, and any hook that fires meanwhile, with a whole file.
install -m 755 "$binary" "$folder/.relay.new"
mv -f "$folder/.relay.new" "$folder/relay"
echo "Installed $folder/relay"

echo
"$folder/relay" install

echo
answer=
if [ -t 0 ]; then
  read -r -p "Add the past 30 days of sessions from the agents' own transcripts? [y/N] " answer || true
else
  echo "To add earlier sessions from the agents' own transcripts: relay scan"
fi
case "$answer" in
  [yY] | [yY][eE][sS] | ㅛ) "$folder/relay" scan ;;
esac

case ":$PATH:" in
  *":$folder:"*) ;;
  *) printf '\nAgents need relay on PATH. Add this to your shell profile:\n  export PATH=%q:"%s"\n' "$folder" "\$PATH" ;;
esac
echo
RELAY_NO_TUI=1 "$folder/relay" list
