# shellcheck shell=bash
# Source this after toolchain.sh and tools.sh. It builds for Windows on Linux, and runs the result in Wine.

WINDOWS_TARGET=x86_64-pc-windows-gnu

# Runs a cargo command for Windows. Where rustup cannot add that target, std is built from its source.
cargo_for_windows() {
  ensure_packages x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64
  if [ -d "$(rustc --print target-libdir --target $WINDOWS_TARGET)" ] ||
    { [ "$(rustup which rustc 2>/dev/null)" = "$(rustc --print sysroot)/bin/rustc" ] && rustup target add $WINDOWS_TARGET >&2; }; then
    cargo "$1" --locked --target $WINDOWS_TARGET "${@:2}"
  else
    RUSTC_BOOTSTRAP=1 cargo "$1" -Zbuild-std --locked --target $WINDOWS_TARGET "${@:2}"
  fi
}

# Makes a Wine installation in this throw-away folder, for in_wine.
prepare_wine() {
  ensure_packages wine="wine wine64" x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64
  WINE_HOME=$1
  in_wine wine wineboot --init >/dev/null 2>&1
  # Rust's standard library imports this, and Wine 8 does not have it.
  local library="$WINE_HOME/.wine/drive_c/windows/system32/bcryptprimitives.dll"
  [ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
}

# Debian's Wine has no preloader, so now and then a randomly placed heap takes an address that
# Windows needs, and the process does not start.
in_wine() {
  local fixed_addresses=(setarch --addr-no-randomize)
  "${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
  in_empty_home "$WINE_HOME" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" "${fixed_addresses[@]}" env "$@"
}
