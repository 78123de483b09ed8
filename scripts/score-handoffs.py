#!/usr/bin/env python3
"""Scores handoffs on labelled sessions, for retuning server/src/text/cues/table.rs.

Each .json file of the folder is one case:
  turns  pairs of a prompt and its answer; the last prompt has none, since the limit cuts it off
  facts  what the handoff must hold
  rules  what must stand under "Rules in force"
  stale  what must not stand ahead of "Earlier", where it would read as current
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CASES = Path(__file__).resolve().parents[1] / "fixtures/handoffs"


def handoff_of(relay: Path, turns: list[list[str]]) -> str:
    with tempfile.TemporaryDirectory() as home:

        def run(*words: str, stdin: str = "") -> str:
            options: dict[str, Any] = {"cwd": home, "env": {"HOME": home, "RELAY_LANG": "en"}, "encoding": "utf-8"}
            return subprocess.run([relay, *words], input=stdin, capture_output=True, check=True, **options).stdout

        def hook(event: str, **fields: str) -> None:
            run("hook", "claude", stdin=json.dumps({"session_id": "case", "cwd": home, "hook_event_name": event, **fields}))

        for prompt, *answer in turns:
            hook("UserPromptSubmit", prompt=prompt)
            for text in answer:
                hook("Stop", last_assistant_message=text)
        hook("StopFailure", error="rate_limit")
        return run("handoff", "case")


def plain(text: str) -> str:
    return " ".join(re.sub(r"^>|[`*]", "", text, flags=re.MULTILINE).split()).lower()


def misses(document: str, case: dict[str, Any]) -> dict[str, list[str]]:
    in_force = document.partition("## Rules in force")[2].partition("\n## ")[0]
    current = document.partition("\n## Earlier")[0]
    return {
        "facts": [key for key in case["facts"] if plain(key) not in plain(document)],
        "rules": [key for key in case["rules"] if plain(key) not in plain(in_force)],
        "stale": [key for key in case["stale"] if plain(key) in plain(current)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("relay", type=Path, help="the binary")
    parser.add_argument("folder", type=Path, nargs="?", default=CASES)
    parser.add_argument("--show", action="store_true", help="print each handoff")
    options = parser.parse_args()
    labels = wrong = 0
    for path in sorted(options.folder.glob("*.json")):
        case = json.loads(path.read_text(encoding="utf-8-sig"))
        document = handoff_of(options.relay.resolve(), case["turns"])
        print(document if options.show else f"{path.stem}: {len(document.encode())} bytes")
        for kind, keys in misses(document, case).items():
            labels, wrong = labels + len(case[kind]), wrong + len(keys)
            print("".join(f"  wrong in {kind}: {key}\n" for key in keys), end="")
    print(f"{labels - wrong} of {labels} labels are right.")
    sys.exit(bool(wrong) or not labels)


if __name__ == "__main__":
    main()
