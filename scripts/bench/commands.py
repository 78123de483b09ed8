"""Hooks and everyday commands, as multiples of the baseline."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import picker
import stores
from bench import BASELINES, Bench, print_header, print_row
from machine import RELAY, Command, Machine, hook, relay
from text import COMMON_WORD, Text
from transcripts import TURNS_OF_A_FULL_STORY, Claude, Transcript

SIZES = (2_000, 20_000)
MAX_GROWTH = 1.3
MAX_MEGABYTES = 12


@dataclass
class Desk:
    """A machine with a session under way, and an earlier one."""

    machine: Machine
    session: Transcript
    earlier: Transcript


def open_session(machine: Machine, size: int) -> Transcript:
    session = Claude(machine.home, machine.project, Text(f"open {size}"))
    session.add_bytes(size)
    machine.output(relay("scan"))
    machine.output(hook(session, "SessionStart", source="resume"))
    return session


def prompt(desk: Desk, round_number: int) -> Command:
    # Rounds of one size would let the write that empties the WAL fall on the same case each time.
    for _ in range(desk.session.text.dice.randrange(12)):
        desk.machine.output(edit(desk, round_number))
    return hook(desk.session, "UserPromptSubmit", prompt=desk.session.text.sentences(2))


def edit(desk: Desk, _: int) -> Command:
    return hook(desk.session, "PostToolUse", tool_name="Edit", tool_input={"file_path": f"src/{desk.session.text.name()}.ts"})


def answer(desk: Desk, _: int) -> Command:
    desk.session.add_bytes(200_000)
    return hook(desk.session, "Stop", last_assistant_message=desk.session.last_answer)


def quota(desk: Desk, round_number: int) -> Command:
    """A new figure each time, which is the case that writes."""
    limits = {"five_hour": {"used_percentage": round_number % 80, "resets_at": 4_000_000_000}}
    return Command([RELAY, "hook", "claude", "--quota"], stdin=json.dumps({"session_id": desk.session.id, "rate_limits": limits}))


def status(desk: Desk, _: int) -> Command:
    """Leaves work waiting, for `take_over`."""
    giver = Claude(desk.machine.home, desk.machine.project, desk.session.text)
    giver.add_turns(TURNS_OF_A_FULL_STORY)
    desk.machine.hit_limit(giver)
    return relay("status", "--json", expect=giver.id)


def take_over(_: Desk, round_number: int) -> Command:
    return hook(f"new-{round_number}", "UserPromptSubmit", expect="# Handoff from Claude Code", prompt="continue")


def end(desk: Desk, round_number: int) -> Command:
    # Otherwise it would wait too, and the next round's "continue" would get a choice.
    desk.machine.output(hook(f"new-{round_number}", "Stop", last_assistant_message=desk.session.last_answer))
    return hook(f"new-{round_number}", "SessionEnd")


@dataclass(frozen=True)
class Case:
    name: str
    target: float | None
    # Prepares a round, and gives the command to time.
    command: Callable[[Desk, int], Command]
    reads_every_session: bool = False

    def timer(self, desk: Desk) -> Callable[[int], float]:
        return lambda round_number: desk.machine.seconds(self.command(desk, round_number))


def always(*words: str, expect: str = "") -> Callable[[Desk, int], Command]:
    return lambda *_: relay(*words, expect=expect)


TURN = [Case("hook: prompt", 1, prompt), Case("hook: edit", 1, edit), Case("hook: answer, 200 KB more transcript", 2, answer)]
CASES = [
    *TURN,
    Case("hook: start", 1, lambda _, number: hook(f"new-{number}", "SessionStart", expect="Your session ID", source="startup")),
    Case("the status line of `--quota`", 1, quota),
    Case("`status`", 1.5, status),
    Case("`status --all`", 1.5, always("status", "--all", "--json", expect='"state":"limit"')),
    Case("hook: continue, with its handoff", 2, take_over),
    Case("hook: end", 1, end),
    Case("`update`", 1.5, lambda desk, _: relay("update", "--json", "--session-id", desk.earlier.id, "--summary", "Progress")),
    Case("`show`", 1, lambda desk, _: relay("show", "--json", desk.earlier.id)),
    Case("`latest`", None, always("latest", "--json", "codex")),
    Case("`handoff`", None, lambda desk, _: relay("handoff", desk.earlier.id, expect="<relay-handoff>")),
    Case("`list`", None, always("list", "--json")),
    Case(f"`search {COMMON_WORD}`", 20, always("search", "--json", COMMON_WORD, expect=COMMON_WORD), True),
    Case("`search`, no match", 20, always("search", "--json", "zzyzx", expect='"total":0'), True),
]


def story_bytes(machine: Machine, session: Transcript) -> int:
    story = json.loads(machine.output(relay("show", "--story", "--json", session.id)))["story"]
    return sum(len(entry["text"].encode()) for entry in story)


def commands(bench: Bench) -> None:
    """Hooks, commands and the picker among 2,000 and 20,000 sessions whose stories are all full."""
    desks = []
    for size in SIZES:
        machine = bench.machine(f"commands-{size}")
        earlier = stores.fill(machine, bench.size(size), full_story_every=1)[0]
        desks.append(Desk(machine, open_session(machine, bench.size(20_000_000)), earlier))
    print(f"Stores of {' and '.join(f'{desk.machine.store_megabytes():.0f}' for desk in desks)} MB.")
    bench.report("The text of a full story", story_bytes(desks[0].machine, desks[0].earlier) / 1024, "KB", at_least=40)
    times, baseline = bench.medians(
        {(case, size): case.timer(desk) for size, desk in zip(SIZES, desks, strict=True) for case in CASES}
    )
    print(f"The baseline took {baseline * 1000:.1f} ms.\n")
    print_header("Command", "Target", *(f"{size:,}" for size in SIZES), "Growth", "Peak MB")
    largest = desks[-1]
    for case in CASES:
        small, large = (times[case, size] / baseline for size in SIZES)
        largest.machine.output(largest.machine.measured(case.command(largest, bench.rounds)))
        peak = largest.machine.peak_megabytes()
        print_row(case.name, f"{case.target or ''}", small, large, large / small, f"{peak:.1f}")
        bench.check(case.name, max(small, large), case.target)
        bench.check(f"{case.name}, growth", large / small, None if case.reads_every_session else MAX_GROWTH)
        bench.check(f"{case.name}, MB", peak, MAX_MEGABYTES)
    print()
    first_frame, slowest_key = picker.times(largest.machine, rounds=max(1, bench.rounds // 4))
    bench.report("The picker's first frame", first_frame / baseline, BASELINES, at_most=3)
    bench.report("The slowest echo of a key while it searches", slowest_key * 1000, "ms")


def length(bench: Bench) -> None:
    """A turn's hooks in sessions of 3 and 100 MB, and in one that has just begun."""
    machine = bench.machine("length")
    machine.output(relay("install-hooks"))
    sizes = {"3 MB": 3_000_000, "100 MB": bench.size(100_000_000)}
    desks = {name: Desk(machine, *[open_session(machine, size)] * 2) for name, size in sizes.items()}
    fresh = desks["New"] = Desk(machine, *[open_session(machine, 1)] * 2)

    def begin_anew(_: int) -> float:
        fresh.session = Claude(machine.home, machine.project, fresh.session.text)
        return machine.seconds(hook(fresh.session, "SessionStart", source="startup"))

    timers = {(case, name): case.timer(desk) for name, desk in desks.items() for case in TURN}
    times, baseline = bench.medians({None: begin_anew, **timers})
    print(f"The baseline took {baseline * 1000:.1f} ms.\n")
    print_header("Hook", "Target", "New", *sizes, "Growth")
    for case in TURN:
        new, short, long = (times[case, name] / baseline for name in ["New", *sizes])
        print_row(case.name, f"{case.target}", new, short, long, long / short)
        bench.check(f"{case.name}, by length", max(new, short, long), case.target)
        bench.check(f"{case.name}, growth with length", long / short, MAX_GROWTH)


def typescript(bench: Bench) -> None:
    """`search` on 20,000 sessions that the TypeScript Relay wrote."""
    for first in ("install", "scan"):
        machine = bench.machine(f"typescript-{first}")
        stores.fill_as_typescript_relay(machine, bench.size(20_000))
        bench.report(f"The first `{first}`", machine.seconds(relay(first)), "s")
        search = relay("search", "--json", COMMON_WORD, expect=COMMON_WORD)
        times, baseline = bench.medians({first: lambda _, machine=machine, search=search: machine.seconds(search)})
        bench.report(f"`search` after `{first}`", times[first] / baseline, BASELINES, at_most=10)
