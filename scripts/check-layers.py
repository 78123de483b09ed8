#!/usr/bin/env python3
"""Fails on an import in server/src that runs against the layers of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "server/src"
# Each may use those before it.
LAYERS = "text system config code facts agents session store capture work transfer handoff sync hook demo web".split()
# A session and the store know facts, and never an agent's files.
APART = {("session", "agents"), ("store", "agents")}
EXPORTS = {"Config": "config", "DataDir": "system", "Store": "store"}
TEST_FILE = re.compile(r"tests?$|^scene$|^lib$")


def used_by(path: Path) -> Iterator[str]:
    """The first name of each path that starts at the crate's root."""
    source = re.split(r"^#\[cfg\(test\)\]\n(?:pub\S* )?mod \w+ \{", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[0]
    depth = len(path.relative_to(SOURCE).parts) - (path.name == "mod.rs")
    for start in re.finditer(rf"(?<![\w:])(?:crate::|(?:super::){{{depth}}})(\w+|\{{[^;]*\}})", source):
        names = start[1].removeprefix("{")
        while "{" in names:
            names = re.sub(r"\{[^{}]*\}", "", names)
        yield from re.findall(r"(?:^|,)\s*(\w+)", names)


def faults() -> Iterator[str]:
    for path in sorted(SOURCE.rglob("*.rs")):
        parts = path.relative_to(SOURCE).with_suffix("").parts
        if any(TEST_FILE.search(part) for part in parts):
            continue
        if parts[0] not in LAYERS:
            yield f"{path}: give {parts[0]} a place in LAYERS"
            continue
        for used in {EXPORTS.get(name, name) for name in used_by(path)}:
            if used not in LAYERS[: LAYERS.index(parts[0]) + 1] or (parts[0], used) in APART:
                yield f"{path}: {parts[0]} may not use {used}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
