#!/usr/bin/env bash
# Runs the install scripts and every route of a release on RELAY_BIN in throw-away homes, and Relay's quoting in real pwsh.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
ensure_conda_tools pwsh=powershell

scratch=$(mktemp -d)
port=$((21000 + $$ % 9000))
run() { in_empty_home "$home" RELAY_BIN="${RELAY_BIN:?}" POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off "$@" </dev/null; }
relay() { run "$home/.local/bin/relay" "$@"; }
trap 'run "$RELAY_BIN" web --close --port "$port" 2>/dev/null; rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO" >&2' ERR

for installer in "scripts/install-cli.sh" "pwsh -NoProfile -File scripts/install-cli.ps1 -NoPath -Force"; do
  home="$scratch/김 민아 ${#installer}"
  mkdir -p "$home/.claude/projects/shop" "$home/.local/bin"
  cp fixtures/transcripts/claude/eb*.jsonl "$home/.claude/projects/shop"
  echo "the TypeScript Relay" >"$home/.local/bin/relay"
  # shellcheck disable=SC2086 # the words are meant to split
  run $installer >"$scratch/output"
  grep -q "No sessions yet" "$scratch/output"
  grep -q "TypeScript" "$home/.local/bin/relay.previous"
  grep -qF "$home/.local/bin/relay' hook claude" "$home/.claude/settings.json"
  test -f "$home/.claude/skills/relay-session/SKILL.md"

  relay web --headless --port "$port" 2>/dev/null
  # shellcheck disable=SC2086
  run $installer >"$scratch/output"
  grep -q "^unchanged" "$scratch/output"
  grep -q "TypeScript" "$home/.local/bin/relay.previous"
  curl --silent --fail --noproxy '*' "http://127.0.0.1:$port/api/v1/health" >/dev/null
  relay web --close --port "$port" 2>/dev/null
  echo "ok: $installer, and again while the server runs"
done

mkdir "$scratch/other" "$scratch/my project"
echo "another program" >"$scratch/other/relay"
if run pwsh -NoProfile -File scripts/install-cli.ps1 -NoPath -InstallDirectory "$scratch/other" >/dev/null 2>&1; then false; fi
grep -q "another program" "$scratch/other/relay"
run pwsh -NoProfile -File scripts/install-skill.ps1 -Agent Codex -ProjectDirectory "$scratch/my project" >/dev/null
test -f "$scratch/my project/.agents/skills/relay-session/SKILL.md"
echo "ok: -Force is needed, and install-skill.ps1"

PATH="$home/.local/bin:$PATH" run pwsh -NoProfile -File scripts/test-quoting.ps1

python3 -B packaging/test_release.py
