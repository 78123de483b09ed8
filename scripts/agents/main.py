"""Runs the named modules, classes or tests, or all of them, each test in namespaces of its own. --list only names them."""

import os
import sys
import time
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from driver import isolation

HERE = Path(__file__).resolve().parent
TEST_SECONDS = 900


def test_names(suite: unittest.TestSuite) -> Iterator[str]:
    for test in suite:
        yield from test_names(test) if isinstance(test, unittest.TestSuite) else [test.id()]


def passes(name: str) -> bool:
    environment = {key: value for key, value in os.environ.items() if key in ("PATH", "PYTHONPATH") or key.startswith("RELAY_")}
    started = time.monotonic()
    done = isolation.run([sys.executable, "-B", "-X", "utf8", "-m", "unittest", name], HERE, environment, TEST_SECONDS)
    print(f"{'FAILED' if done.returncode else 'ok'}: {name} ({time.monotonic() - started:.0f} s)", flush=True)
    if done.returncode or os.environ.get("RELAY_KEEP_HOMES"):
        print(done.stdout, flush=True)
    return done.returncode == 0


def main(arguments: list[str]) -> None:
    wanted = [word for word in arguments if word != "--list"]
    loader = unittest.TestLoader()
    names = list(test_names(loader.loadTestsFromNames(wanted) if wanted else loader.discover(str(HERE))))
    if loader.errors or not names:
        sys.exit("\n".join(loader.errors) or "No test has that name.")
    if "--list" in arguments:
        print("\n".join(names))
        return
    with ThreadPoolExecutor(int(os.environ.get("RELAY_JOBS", "1"))) as pool:
        failed = [name for name, has_passed in zip(names, pool.map(passes, names), strict=True) if not has_passed]
    print(f"{len(names) - len(failed)} of {len(names)} passed.")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
