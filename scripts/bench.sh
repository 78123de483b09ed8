#!/usr/bin/env bash
# Measures the binary of a release archive, or RELAY_BIN, against the targets in docs/performance.md. Run it on
# an idle Linux machine. Arguments choose sections (see --help); `desktop` is the browser's. With none, it runs all.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/lib/toolchain.sh
source scripts/lib/tools.sh

ensure_packages sqlite3=sqlite3 jq=jq /usr/bin/time=time
if [ -z "${RELAY_BIN:-}" ]; then
  scripts/package.sh
  RELAY_BIN="${CARGO_TARGET_DIR:-$PWD/target}/$(rustc --print host-tuple)/dist/relay"
  export RELAY_BIN
fi

status=0
[ "$*" = desktop ] || python3 -B scripts/bench/main.py "$@" || status=$?
if [ $# -eq 0 ] || [ "$*" = desktop ]; then
  ensure_browser_tests
  (cd end2end && npm run --silent bench)
fi
exit $status
