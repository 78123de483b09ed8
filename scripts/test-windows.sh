#!/usr/bin/env bash
# Builds relay.exe and the CLI tests for Windows and runs them under Wine, in a folder with a space
# and Hangul in its name. Arguments go to the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh
source scripts/lib/windows.sh
ensure_rust_with_wasm

scratch=$(mktemp -d)
prepare_wine "$scratch"
trap 'in_wine wineserver --kill || true; rm -rf "$scratch"' EXIT
# Otherwise Wine starts and stops its server around each of the many short processes.
in_wine wineserver --wait
in_wine wineserver --persistent
in_wine wine cmd /c exit </dev/null >/dev/null 2>&1

tests=$(RELAY_WASM=skip cargo_for $WINDOWS_TARGET test --workspace --test cli --no-run --message-format json-render-diagnostics |
  python3 -c 'import json, sys; print([line for line in map(json.loads, sys.stdin) if line.get("executable") and line["profile"]["test"]][0]["executable"])')

# The tests know their fixtures by a path with no drive, so they have to run on Z: too.
mkdir "$scratch/김 민아"
# The stand-in for git translates paths in its arguments, but not in variables and files, which these need.
need_git_for_windows=(--skip code:: --skip a_project_is_its_repository --skip the_story_has_the_commits)
# It also outlives a kill. And Wine keeps no time of creation for a folder, by which a moved home is known.
need_windows=(--skip a_kill_at_any_point_is_made_good_by_the_next_sync --skip a_copied_home)
in_wine RELAY_TEST_FOLDER="Z:$scratch/김 민아" wine "$tests" --test-threads 2 "${need_git_for_windows[@]}" "${need_windows[@]}" "$@" </dev/null | cat
