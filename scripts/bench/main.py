"""Measures whole processes of RELAY_BIN against the targets in docs/performance.md, and fails if one is missed."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from bench import Bench
from commands import commands, length, typescript
from load import load
from reading import recall, scan
from sync import code, sync

SECTIONS = {section.__name__: section for section in (commands, length, typescript, scan, recall, load, sync, code)}


def main() -> None:
    listing = "\n".join(f"  {name:12}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"sections:\n{listing}", formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="all of them if none is named")
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--quick", action="store_true", help="a hundredth of the sizes and no verdict, to try the script itself")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    with tempfile.TemporaryDirectory(prefix="relay-bench-", dir="/var/tmp") as folder:
        bench = Bench(Path(folder), rounds=2, shrink=100) if options.quick else Bench(Path(folder), options.rounds, shrink=1)
        for name in [name for name in SECTIONS if name in options.sections or not options.sections]:
            print(f"\n## {SECTIONS[name].__doc__}\n", flush=True)
            started = time.monotonic()
            SECTIONS[name](bench)
            print(f"\n({name} took {time.monotonic() - started:.0f} s)")
    if bench.misses and not options.quick:
        sys.exit("\n- ".join(["\nMissed:", *bench.misses]))


if __name__ == "__main__":
    main()
