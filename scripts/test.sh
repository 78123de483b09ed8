#!/usr/bin/env bash
# Runs every linter and test, and first installs whichever of their tools are missing.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh

step "Tools"
ensure_packages cc=build-essential git=git python3=python3 curl=curl shellcheck=shellcheck zsh=zsh fish=fish
[ "$(uname)" != Linux ] || ensure_packages Xvfb=xvfb xclip=xclip
ensure_rust_with_wasm
ensure_conda_tools ruff=ruff actionlint=actionlint pwsh=powershell
ensure_browser_tests

step "Formatting and scripts"
cargo fmt --all --check
shellcheck --external-sources .ci/run scripts/*.sh scripts/lib/*.sh
ruff check --no-cache scripts
ruff format --no-cache --check scripts
actionlint
(cd end2end && npm run --silent lint)

step "Clippy"
RELAY_WASM=skip cargo clippy --locked --workspace --all-targets -- -D warnings
cargo clippy --locked --package app --features hydrate --target wasm32-unknown-unknown -- -D warnings

step "Rust tests"
RELAY_WASM=require cargo test --locked --workspace
export RELAY_BIN="${CARGO_TARGET_DIR:-$PWD/target}/debug/relay"

step "Browser tests"
(cd end2end && npm test)

step "Install scripts and PowerShell"
scripts/test-install.sh

if [ "$(uname)" = Linux ]; then
  if [ -f ../shared/tools/real_hosts.py ]; then
    step "Real agents"
    scripts/test-agents.sh
  fi
  step "Windows build under Wine"
  scripts/test-windows.sh
fi
step "All passed"
