#!/usr/bin/env bash
# Runs every linter and test, and first installs whichever of their tools are missing.
# The last line names whatever this machine could not run.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
source scripts/lib/agents.sh

skipped=
skip() { skipped="${skipped:+$skipped; }$1"; }

step "Tools"
ensure_packages cc=build-essential git=git python3=python3 curl=curl shellcheck=shellcheck zsh=zsh fish=fish
[ "$(uname)" != Linux ] || ensure_packages Xvfb=xvfb xclip=xclip
ensure_rust_with_wasm
ensure_conda_tools ruff=ruff actionlint=actionlint pwsh=powershell
ensure_browser_tests

step "Formatting and scripts"
cargo fmt --all --check
python3 scripts/check-layers.py
shellcheck --external-sources .ci/run scripts/*.sh scripts/lib/*.sh
ruff check --no-cache scripts packaging
ruff format --no-cache --check scripts packaging
actionlint
(cd end2end && npm run --silent lint)

step "Clippy"
RELAY_WASM=skip cargo clippy --locked --workspace --all-targets -- -D warnings
cargo clippy --locked --package app --features hydrate --target wasm32-unknown-unknown -- -D warnings
scripts/check-targets.sh x86_64-pc-windows-gnu

step "Rust tests"
# A test that needs a permission says so in its name, and fails without it.
left_out=(--)
if ! unshare --map-root-user --mount mount -t tmpfs none /tmp 2>/dev/null; then
  left_out+=(--skip needs_mounts)
  skip "the tests of full and read-only disks (no mount namespace)"
fi
if [ "$(id -u)" -ne 0 ]; then
  left_out+=(--skip needs_root)
  skip "the tests with a second account (not root)"
fi
RELAY_WASM=require cargo test --locked --workspace "${left_out[@]}"
export RELAY_BIN="${CARGO_TARGET_DIR:-$PWD/target}/debug/relay"

step "Handoffs"
python3 scripts/score-handoffs.py "$RELAY_BIN"

step "Browser tests"
has_firefox || skip "the run in Firefox (not installed)"
(cd end2end && npm test)

step "The agents' plugins"
node --test cli/tests/plugins.test.mjs

step "Install scripts and PowerShell"
scripts/test-install.sh

if can_isolate_agents; then
  step "Real agents"
  scripts/test-agents.sh
else
  skip "the real agents (no network namespace)"
fi

step "All passed${skipped:+, but skipped: $skipped}"
