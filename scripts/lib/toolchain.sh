# shellcheck shell=bash
# Source this file, then call ensure_rust_with_wasm. It keeps to bash 3.2, which macOS ships.

RELAY_TOOLS_DIR="${RELAY_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/relay-dev}"

_WASM_TARGET=wasm32-unknown-unknown
_OLDEST_RUST_MINOR=95 # rust-version in Cargo.toml
_CONDA_RUST=1.96.0

# Whether the given rustc exists and is new enough to build Relay.
_rust_is_recent() {
  local minor
  minor=$("$1" --version 2>/dev/null | cut -d. -f2) || return 1
  [ -n "$minor" ] && [ "$minor" -ge "$_OLDEST_RUST_MINOR" ]
}

# Whether the given rustc can build both the program and its browser bundle.
_rust_is_complete() {
  _rust_is_recent "$1" && [ -d "$("$1" --print target-libdir --target "$_WASM_TARGET" 2>/dev/null)" ]
}

_add_target_with_rustup() {
  command -v rustup >/dev/null && _rust_is_recent rustc || return 1
  echo "Installing Rust's $_WASM_TARGET target with rustup." >&2
  rustup target add "$_WASM_TARGET" >&2 && _rust_is_complete rustc
}

_install_rust_from_conda_forge() {
  local prefix=$1 action=create
  command -v micromamba >/dev/null || return 1
  echo "Installing Rust $_CONDA_RUST (with the $_WASM_TARGET target and its source) and binaryen from conda-forge into $prefix." >&2
  [ -d "$prefix/conda-meta" ] && action=install
  micromamba "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "rust=$_CONDA_RUST" "rust-std-$_WASM_TARGET=$_CONDA_RUST" "rust-src=$_CONDA_RUST" binaryen >&2 &&
    _rust_is_complete "$prefix/bin/rustc"
}

# Leaves a Rust with the WASM target first on PATH, or says what to install and returns 1.
ensure_rust_with_wasm() {
  local prefix="$RELAY_TOOLS_DIR/rust" rustup_bin="${CARGO_HOME:-$HOME/.cargo}/bin"

  # rustup's folder only reaches PATH in shells opened after it was installed.
  if ! command -v rustc >/dev/null && [ -x "$rustup_bin/rustc" ]; then
    export PATH="$rustup_bin:$PATH"
  fi
  _rust_is_complete rustc && return 0

  if ! _rust_is_complete "$prefix/bin/rustc"; then
    _add_target_with_rustup && return 0
    if ! _install_rust_from_conda_forge "$prefix"; then
      cat >&2 <<MESSAGE
Relay needs Rust 1.$_OLDEST_RUST_MINOR or later with the $_WASM_TARGET target.
Install rustup from https://rustup.rs, run these commands, and try again:
  rustup update stable
  rustup target add $_WASM_TARGET
MESSAGE
      return 1
    fi
  fi
  export PATH="$prefix/bin:$PATH"
}

# cargo_for TARGET COMMAND ARGUMENT...: where rustup cannot add the target, std is built from its source.
cargo_for() {
  if [ -d "$(rustc --print target-libdir --target "$1")" ] ||
    { [ "$(rustup which rustc 2>/dev/null)" = "$(rustc --print sysroot)/bin/rustc" ] && rustup target add "$1" >&2; }; then
    cargo "$2" --locked --target "$1" "${@:3}"
  else
    RUSTC_BOOTSTRAP=1 cargo "$2" -Zbuild-std --locked --target "$1" "${@:3}"
  fi
}
