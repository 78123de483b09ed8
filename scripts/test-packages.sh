#!/usr/bin/env bash
# Tries the archives in dist/, and `cargo install --git` of HEAD, away from the checkout and with an
# empty home. Name `archives` or `cargo` to try only that.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
source scripts/lib/windows.sh

checkout=$PWD scratch=$(mktemp -d) port=$((21000 + $$ % 9000))
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO" >&2' ERR
set -o errtrace
fetch() { curl --silent --fail --noproxy '*' "http://127.0.0.1:$port$1"; }

# The arguments are the command that runs the binary.
try() {
  local page reply
  cd "$(mktemp -d "$scratch/project.XXXX")"
  echo '{"session_id":"a","hook_event_name":"UserPromptSubmit","prompt":"로그인 fix"}' | "$@" hook claude >/dev/null
  reply=$(echo '{"session_id":"b","hook_event_name":"UserPromptSubmit","prompt":"continue"}' | "$@" hook codex)
  [[ $reply == *"Handoff from Claude Code"* ]]
  "$@" web --headless --port $port </dev/null >/dev/null 2>&1
  page=$(fetch /) || true
  fetch "$(grep -o '/assets/[0-9a-f]*/app_bg.wasm' <<<"$page" | head -1)" >bundle || true
  "$@" web --close --port $port </dev/null >/dev/null 2>&1
  [[ $page == *"로그인 fix"* ]]
  [ "$(head -c 4 bundle | tail -c 3)" = asm ]
  echo "ok: ${*: -1} records, hands over and serves the desktop"
}

if [ "${1:-archives}" = archives ]; then
  (cd dist && shasum -a 256 --check ./*.sha256)
  for archive in "$checkout"/dist/*.tar.gz "$checkout"/dist/*.zip; do
    [ -f "$archive" ] || continue
    home=$(mktemp -d "$scratch/home.XXXX")
    if [[ $archive == *.zip ]]; then
      python3 -m zipfile --extract "$archive" "$home"
      prepare_wine "$home"
      try in_wine wine "$home"/relay-*/relay.exe
      in_wine wineserver --wait
    else
      tar -C "$home" -xzf "$archive"
      try in_empty_home "$home" "$home"/relay-*/relay
    fi
  done
fi

if [ "${1:-cargo}" = cargo ]; then
  ensure_rust_with_wasm
  cd "$scratch"
  cargo install --locked --git "file://$checkout" --root "$scratch/installed"
  try in_empty_home "$(mktemp -d "$scratch/home.XXXX")" "$scratch/installed/bin/relay"
fi
