# shellcheck shell=bash
# Source this after toolchain.sh and tools.sh. It runs programs for Windows in Wine.

export WINDOWS_TARGET=x86_64-pc-windows-gnu

# Makes a Wine installation in this throw-away folder, for in_wine.
prepare_wine() {
  ensure_packages git=git wine="wine wine64" x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64
  WINE_HOME=$1
  in_wine wine wineboot --init >/dev/null 2>&1
  # Rust's standard library imports this, and Wine 8 does not have it.
  local library="$WINE_HOME/.wine/drive_c/windows/system32/bcryptprimitives.dll"
  [ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
  mkdir "$WINE_HOME/streams"
  x86_64-w64-mingw32-gcc -municode -DSCRATCH="\"$WINE_HOME/streams\"" -o "$WINE_HOME/.wine/drive_c/windows/git.exe" scripts/lib/wine-git.c
}

# Debian's Wine has no preloader, so now and then a randomly placed heap takes an address that
# Windows needs, and the process does not start.
in_wine() {
  local fixed_addresses=(setarch --addr-no-randomize)
  "${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
  in_empty_home "$WINE_HOME" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" "${fixed_addresses[@]}" env "$@"
}
