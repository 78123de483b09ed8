# shellcheck shell=bash
# Source this after toolchain.sh. It installs what the checks need, and says so.

_say_missing() {
  echo "Please install $* and run this again." >&2
  return 1
}

# Each argument is PROGRAM=DEBIAN_PACKAGES, where PROGRAM may also be the path of a file.
ensure_packages() {
  local wanted packages=() as_root=()
  for wanted in "$@"; do
    # shellcheck disable=SC2206 # several packages are meant to split
    command -v "${wanted%%=*}" >/dev/null || [ -e "${wanted%%=*}" ] || packages+=(${wanted#*=})
  done
  [ ${#packages[@]} -eq 0 ] && return 0
  if command -v apt-get >/dev/null; then
    echo "Installing with apt-get: ${packages[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
  elif command -v brew >/dev/null; then
    echo "Installing with Homebrew: ${packages[*]}" >&2
    brew install "${packages[@]}" >&2
  else
    _say_missing "${packages[*]}"
  fi
}

# Each argument is PROGRAM=CONDA_PACKAGE, for what Debian does not have.
ensure_conda_tools() {
  local wanted packages=() prefix="$RELAY_TOOLS_DIR/tools" action=create
  export PATH="$PATH:$prefix/bin"
  for wanted in "$@"; do
    command -v "${wanted%%=*}" >/dev/null || packages+=("${wanted#*=}")
  done
  [ ${#packages[@]} -eq 0 ] && return 0
  if command -v micromamba >/dev/null; then
    echo "Installing from conda-forge into $prefix: ${packages[*]}" >&2
    [ -d "$prefix/conda-meta" ] && action=install
    micromamba "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
  elif command -v brew >/dev/null; then
    echo "Installing with Homebrew: ${packages[*]}" >&2
    brew install "${packages[@]}" >&2
  else
    _say_missing "micromamba, or else ${packages[*]},"
  fi
}

has_firefox() {
  [ -n "${FIREFOX:-}" ] || command -v firefox-esr >/dev/null || command -v firefox >/dev/null
}

ensure_browser_tests() {
  ensure_packages node=nodejs npm=npm
  if [ "$(uname)" = Linux ]; then
    command -v google-chrome >/dev/null || ensure_packages chromium=chromium
    has_firefox || ensure_packages firefox-esr=firefox-esr
    ensure_packages /usr/share/fonts/truetype/noto/NotoColorEmoji.ttf=fonts-noto-color-emoji
  fi
  if [ ! end2end/node_modules -nt end2end/package-lock.json ]; then
    echo "Installing Playwright and the linters into end2end/node_modules." >&2
    (cd end2end && npm ci --no-audit --no-fund >&2)
  fi
}

# Runs a command with a home that is thrown away, and no variable of any agent.
in_empty_home() {
  local home=$1
  shift
  env -i HOME="$home" PATH="$PATH" LANG=C.UTF-8 "$@"
}

step() {
  printf '\n== %s (%s s in)\n' "$1" "$SECONDS"
}
