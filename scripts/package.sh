#!/usr/bin/env bash
# Builds the release archive of each named target, or of this machine, into dist/. The one for Windows is
# cross-built on Linux. RELAY_MAX_GLIBC refuses a Linux binary that needs a newer C library than that.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
source scripts/lib/windows.sh
ensure_packages cc=build-essential python3=python3
ensure_rust_with_wasm

MAX_BYTES=20000000
target_folder="${CARGO_TARGET_DIR:-$PWD/target}"
export RELAY_WASM=require RELAY_WASM_TARGET_DIR="$target_folder/dist/browser"
# Otherwise SQLite takes a lock to count each allocation.
export LIBSQLITE3_FLAGS=-DSQLITE_DEFAULT_MEMSTATUS=0
[ $# -gt 0 ] || set -- "$(rustc --print host-tuple)"

check_glibc() {
  local needed
  needed=$(objdump --private-headers "$1" | sed -n 's/GLIBC_ABI_DT_RELR/GLIBC_2.36/; s/.* GLIBC_\([0-9]\)/\1/p' | sort --version-sort | tail -1)
  echo "It needs glibc $needed."
  printf '%s\n' "$needed" "${RELAY_MAX_GLIBC:-$needed}" | sort --version-sort --check=quiet ||
    { echo "That is newer than $RELAY_MAX_GLIBC." >&2 && exit 1; }
}

for target in "$@"; do
  binary="$target_folder/$target/dist/relay"
  if [ "$target" = $WINDOWS_TARGET ]; then
    ensure_packages x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64
    binary+=.exe
  fi
  cargo_for "$target" build --profile dist --package relay
  [[ $target != *-linux-gnu ]] || check_glibc "$binary"
  size=$(wc -c <"$binary")
  echo "$target: $size bytes"
  [ "$size" -le $MAX_BYTES ] || { echo "That is over $MAX_BYTES." >&2 && exit 1; }
  python3 -B packaging/release.py archive "$target" "$binary"
done
