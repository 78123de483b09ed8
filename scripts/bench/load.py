"""Hooks while a long command works on a large store."""

import itertools
import math
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import stores
import transcripts
from bench import FULL_STORY_EVERY, Bench, print_header, print_row
from machine import Command, Machine, hook, relay
from text import Text

MAX_99TH_MILLISECONDS = 300


def hooks_that_must_reply() -> Iterator[Command]:
    for number in itertools.count():
        yield hook(f"taker-{number}", "SessionStart", expect="Your session ID", source="startup")
        yield hook(f"taker-{number}", "UserPromptSubmit", expect="<relay-handoff>", prompt="continue")


def fire(machine: Machine, command: Command) -> tuple[float, bool]:
    """Milliseconds, and whether the reply came."""
    started = time.perf_counter()
    reply = machine.output(Command(command.words, command.stdin))
    return (time.perf_counter() - started) * 1000, command.expect in reply


def load(bench: Bench) -> None:
    """The 99th percentile of hooks among 100,000 sessions while `delete`, `import` and `scan` run."""
    machine = bench.machine("load")
    originals = stores.fill(machine, bench.size(100_000), FULL_STORY_EVERY)
    print(f"A store of {machine.store_megabytes():.0f} MB, and an export of {bench.export.stat().st_size / 1e6:.0f} MB.\n")
    unseen = transcripts.write_many(machine.home, machine.root / "elsewhere", "unseen", bench.size(1000), 150_000)
    # The first 200 have transcripts, which a deletion has to remember.
    doomed = originals[: bench.size(10_000)]
    jobs = {
        f"`delete`, {len(doomed)} times": [
            relay("delete", "--json", "--force", session.id, expect='"wiped":true') for session in doomed
        ],
        f"`import` of {bench.size(20_000):,}": [relay("import", bench.export)],
        f"`scan` of {len(unseen):,}": [relay("scan", "--json", expect=f'"added":{len(unseen)}')],
    }
    hooks, text = hooks_that_must_reply(), Text("giver")
    print_header("While this runs", "Seconds", "Peak MB", "Hooks", "No reply", "Median ms", "99th ms", "Slowest ms")
    for name, commands in jobs.items():
        giver = transcripts.Claude(machine.home, machine.project, text)
        giver.add_turns(transcripts.TURNS_OF_A_FULL_STORY)
        machine.hit_limit(giver)
        os.sync()
        results = []
        with ThreadPoolExecutor() as pool:
            job = pool.submit(sum, (machine.seconds(machine.measured(command)) for command in commands))
            while not job.done():
                results += [fire(machine, next(hooks)), fire(machine, next(hooks))]
                time.sleep(0.02)
        # What the command left behind must not stall the next hooks either.
        results += [fire(machine, next(hooks)) for _ in range(10)]
        times, unanswered = sorted(milliseconds for milliseconds, _ in results), sum(not replied for _, replied in results)
        median, ninety_ninth, slowest = (times[math.ceil(share * len(times)) - 1] for share in (0.5, 0.99, 1))
        figures = (job.result(), machine.peak_megabytes(), len(times), unanswered, median, ninety_ninth, slowest)
        print_row(name, *(f"{figure:.0f}" if index else f"{figure:.1f}" for index, figure in enumerate(figures)))
        bench.check(f"Hooks without a reply during {name}", unanswered, at_most=0)
        bench.check(f"The 99th percentile during {name}", ninety_ninth, at_most=MAX_99TH_MILLISECONDS)
        bench.check(f"The memory of {name}", machine.peak_megabytes(), at_most=64)
