"""What the sections share: sizes, the baseline, and the report."""

import os
import shutil
import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import stores
from machine import Command, Machine, relay

Key = TypeVar("Key")
BASELINES = "times the baseline"
# Where a store of full stories would be too large to make in a few seconds.
FULL_STORY_EVERY = 20


@dataclass
class Bench:
    root: Path
    rounds: int
    # Sizes are divided by this.
    shrink: int
    misses: list[str] = field(default_factory=list)

    def size(self, full_size: int) -> int:
        return full_size // self.shrink

    def machine(self, name: str) -> Machine:
        return Machine(self.root / name)

    def with_sessions(self, name: str, size: int) -> Machine:
        machine = self.machine(name)
        stores.fill(machine, self.size(size), FULL_STORY_EVERY)
        return machine

    @cached_property
    def twenty_thousand(self) -> Machine:
        return self.with_sessions("twenty-thousand", 20_000)

    @cached_property
    def export(self) -> Path:
        file = self.root / "export.jsonl"
        self.twenty_thousand.output(relay("export", "--output", file))
        return file

    @cached_property
    def _baseline(self) -> Callable[[], float]:
        machine = self.machine("baseline")
        sqlite = [shutil.which("sqlite3") or "sqlite3", "baseline.db"]
        machine.output(Command([*sqlite, "pragma journal_mode = wal; create table t(x)"]))
        return lambda: machine.seconds(Command([*sqlite, "insert into t values(1)"]))

    def medians(self, timers: Mapping[Key, Callable[[int], float]], rounds: int | None = None) -> tuple[dict[Key, float], float]:
        """The median seconds of each timer and of the baseline, taking turns so that all meet the same noise."""
        os.sync()
        baseline: list[float] = []
        times: dict[Key, list[float]] = {key: [] for key in timers}
        for round_number in range(rounds or self.rounds):
            baseline += [self._baseline() for _ in range(3)]
            for key, timer in timers.items():
                times[key].append(timer(round_number))
        return {key: statistics.median(seconds) for key, seconds in times.items()}, statistics.median(baseline)

    def check(self, what: str, measured: float, at_most: float | None = None, at_least: float | None = None) -> None:
        if (at_most is not None and measured > at_most) or (at_least is not None and measured < at_least):
            self.misses.append(f"{what}: {measured:.2f}, where the target is {at_least if at_most is None else at_most}")

    def report(self, what: str, measured: float, unit: str, at_most: float | None = None, at_least: float | None = None) -> None:
        target = f" (at most {at_most})" if at_most is not None else f" (at least {at_least})" if at_least is not None else ""
        print(f"{what}: {measured:.2f} {unit}{target}", flush=True)
        self.check(what, measured, at_most, at_least)


def print_row(*cells: str | float | None) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell or "") for cell in cells), "|", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))
