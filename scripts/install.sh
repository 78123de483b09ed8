#!/bin/sh
# Installs a built Relay to ~/.local/bin (or RELAY_INSTALL_DIR) and connects the agents it finds.
#
#   install.sh [URL of a release | folder of archives | archive | binary]
#
# The copy that comes with a release needs no argument. Status 3 means that there is no archive for this machine.
set -eu

release_url=''

say() {
  case "${RELAY_LANG:-${LC_ALL:-${LC_MESSAGES:-${LANG:-}}}}" in
    ko*) printf '%s\n' "$2" ;;
    *) printf '%s\n' "$1" ;;
  esac
}

fail() {
  say "$1" "$2" >&2
  exit "${3:-1}"
}

no_archive() {
  fail "$from has no Relay for $(uname -sm)." "${from}에는 $(uname -sm)용 Relay가 없습니다." 3
}

find_target() {
  case "$(uname -sm)" in
    "Linux x86_64") target=x86_64-unknown-linux-gnu ;;
    "Linux aarch64") target=aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") target=x86_64-apple-darwin ;;
    "Darwin arm64") target=aarch64-apple-darwin ;;
    *) no_archive ;;
  esac
}

download() {
  curl --fail --silent --show-error --location --proto-redir =https --connect-timeout 20 --output "$scratch/$1" "${from%/}/$1" ||
    fail "Could not download $1. Nothing was changed." "$1 파일을 내려받지 못했습니다. 아무것도 바꾸지 않았습니다."
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c1-64
}

# An archive on disk may have no checksum beside it, and then has only gzip's own.
is_whole() {
  if [ -f "$1.sha256" ]; then
    sum=$(sha256 <"$1")
    [ ${#sum} -eq 64 ] && grep -qiF "$sum" "$1.sha256"
  else
    gzip -t <"$1"
  fi
}

unpack() {
  if ! is_whole "$1" || ! tar -xzf - -C "$scratch" "relay-$target/relay" <"$1"; then
    fail "${1##*/} is damaged. Nothing was changed; download it again." "${1##*/} 파일이 손상되었습니다. 아무것도 바꾸지 않았으니 다시 내려받으세요."
  fi
  binary="$scratch/relay-$target/relay"
}

find_binary() {
  case "$from" in
    http://* | https://*)
      find_target
      download "relay-$target.tar.gz.sha256"
      download "relay-$target.tar.gz"
      unpack "$scratch/relay-$target.tar.gz"
      return
      ;;
  esac
  [ -e "$from" ] || fail "There is no $from." "$from 경로가 없습니다."
  binary=$from
  if [ -d "$from" ]; then
    find_target
    [ -f "$from/relay-$target.tar.gz" ] || no_archive
    unpack "$from/relay-$target.tar.gz"
    return
  fi
  case "$from" in
    *.gz | *.zip)
      find_target
      case "${from##*/}" in
        *"$target"*.gz) unpack "$from" ;;
        *) no_archive ;;
      esac
      ;;
  esac
}

put_in_place() {
  mkdir -p "$folder"
  cp "$binary" "$draft"
  chmod 755 "$draft"
  version=$("$draft" --version </dev/null) ||
    fail "That Relay does not run on this machine. Nothing was changed; build it from source." \
      "이 컴퓨터에서 실행되지 않는 Relay입니다. 아무것도 바꾸지 않았으니 소스에서 빌드하세요."
  # The TypeScript Relay has the same name, and its user may want to go back. Only this one holds the tag.
  if [ -f "$folder/relay" ] && ! LC_ALL=C grep -qF '<relay-handoff>' "$folder/relay"; then
    cp -Ppf "$folder/relay" "$folder/relay.previous"
    say "Kept the program that was there as $folder/relay.previous" "기존 프로그램을 보관했습니다: $folder/relay.previous"
  fi
  # A rename leaves a running server, and any hook that fires meanwhile, with a whole file.
  mv -f "$draft" "$folder/relay"
  say "Installed Relay $version as $folder/relay" "Relay $version 설치 완료: $folder/relay"
}

# Nothing runs until the last line, so a download of this script that is cut short does nothing.
main() {
  from=${1:-$release_url}
  [ -n "$from" ] || fail "Name a release's URL, an archive or a binary." "릴리스 URL, 압축 파일 또는 실행 파일을 지정하세요." 2
  folder=${RELAY_INSTALL_DIR:-$HOME/.local/bin}
  draft="$folder/.relay.new.$$"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch" "$draft"' EXIT
  trap 'exit 130' HUP INT TERM
  find_binary
  put_in_place
  case ":$PATH:" in
    *":$folder:"* | *":$folder/:"*) ;;
    *)
      say "Agents need relay on PATH. Add this to your shell profile:" "에이전트가 relay를 찾으려면 PATH에 있어야 합니다. 셸 설정 파일에 다음 줄을 추가하세요:"
      printf '  export PATH="%s:%s"\n' "$(printf %s "$folder" | sed 's/["$`\\]/\\&/g')" "\$PATH"
      ;;
  esac
  echo
  "$folder/relay" install </dev/null
}

main "$@"
