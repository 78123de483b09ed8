#!/usr/bin/env bash
# Builds release archives and their checksums into dist/. Name the platforms, or get both:
# `native` (this machine) and `windows` (cross-built from Linux). RELAY_MAX_GLIBC refuses a Linux
# binary that needs a newer C library than that.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
source scripts/lib/windows.sh
ensure_rust_with_wasm

MAX_BYTES=20000000
target_folder="${CARGO_TARGET_DIR:-$PWD/target}"
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
export RELAY_WASM=require RELAY_WASM_TARGET_DIR="$target_folder/release/browser"
[ $# -gt 0 ] || set -- native windows
rm -rf dist

check_glibc() {
  local needed
  needed=$(objdump --private-headers "$1" | sed -n 's/.* GLIBC_\([0-9]\)/\1/p' | sort --version-sort | tail -1)
  echo "It needs glibc $needed."
  printf '%s\n' "$needed" "${RELAY_MAX_GLIBC:-$needed}" | sort --version-sort --check=quiet ||
    { echo "That is newer than $RELAY_MAX_GLIBC." >&2 && exit 1; }
}

for platform in "$@"; do
  case "$platform" in
    native)
      cargo build --locked --release --package relay
      name="relay-$version-$(rustc --print host-tuple)" binary="$target_folder/release/relay"
      [[ $name != *-linux-gnu ]] || check_glibc "$binary"
      ;;
    windows)
      ensure_packages zip=zip
      cargo_for_windows build --release --package relay
      name="relay-$version-$WINDOWS_TARGET" binary="$target_folder/$WINDOWS_TARGET/release/relay.exe"
      ;;
    *) echo "Unknown platform $platform; use native or windows." >&2 && exit 2 ;;
  esac
  size=$(wc -c <"$binary")
  echo "$name: $size bytes"
  [ "$size" -le $MAX_BYTES ] || { echo "That is over $MAX_BYTES." >&2 && exit 1; }
  mkdir -p "dist/$name"
  cp -R "$binary" README.md README.ko.md LICENSE public/fonts/*-LICENSE.txt docs "dist/$name"
  if [ "$platform" = windows ]; then
    cp scripts/install-cli.ps1 scripts/install-skill.ps1 "dist/$name"
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/${name:?}"
done

cd dist
for archive in relay-*; do shasum -a 256 "$archive" | tee "$archive.sha256"; done
