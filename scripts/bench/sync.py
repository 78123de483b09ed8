"""Sync through a bare repository on the same disk."""

import time
from collections.abc import Callable
from pathlib import Path

from bench import Bench
from machine import RELAY, Command, Machine, relay


def bare_repository(machine: Machine, name: str) -> Path:
    machine.git("init", "-q", "--bare", machine.root / name)
    return machine.root / name


def by_hand(machine: Machine) -> Machine:
    """Without background syncs, which would do the work that is to be timed."""
    machine.database.with_name("config.json").write_text('{"autoSync": false}')
    return machine


def sending_one_change(machine: Machine) -> Callable[[int], float]:
    machine.output(relay("record", "--provider", "openai", "--agent", "codex", "--session-id", "changing", "--summary", "Begun"))

    def timer(round_number: int) -> float:
        machine.output(relay("update", "--session-id", "changing", "--summary", f"Step {round_number} is done"))
        return machine.seconds(relay("sync", "--json", expect='"sent":1'))

    return timer


def plain_git(machine: Machine) -> Callable[[int], float]:
    remote, file = bare_repository(machine, "plain.git"), machine.project / "note.txt"
    file.touch()
    machine.git("add", file)

    def timer(round_number: int) -> float:
        file.write_text(f"Step {round_number} is done\n")
        return machine.git("commit", "-qam", "Step") + machine.git("push", "-q", remote, "main")

    return timer


def sync(bench: Bench) -> None:
    """Sending one changed session among 2,000 and 20,000, and joining 20,000."""
    small, large = by_hand(bench.with_sessions("sync", 2_000)), by_hand(bench.twenty_thousand)
    for machine in (small, large):
        remote = bare_repository(machine, "sessions.git")
        seconds = machine.seconds(machine.measured(relay("sync", "init", remote))) + machine.seconds(relay("sync"))
    print(
        f"The first sending of a store of {large.store_megabytes():.0f} MB took {seconds:.1f} s and {large.peak_megabytes():.0f} MB."
    )

    newcomer = by_hand(bench.machine("newcomer"))
    join = Command([RELAY, "sync", "join", str(remote)], stdin=large.output(relay("sync", "key")))
    bench.report("Joining 20,000", newcomer.seconds(newcomer.measured(join)), "s")
    bench.report("Joining 20,000, memory", newcomer.peak_megabytes(), "MB", at_most=100)
    newcomer.output(relay("list", "--json", expect=f'"total":{bench.size(20_000)}'))

    timers = {"small": sending_one_change(small), "large": sending_one_change(large), "git": plain_git(newcomer)}
    times, _ = bench.medians(timers, max(2, bench.rounds // 2))
    print(
        ", ".join(
            f"{name}: {times[key] * 1000:.1f} ms" for key, name in zip(timers, ["2,000", "20,000", "plain git"], strict=True)
        )
    )
    bench.report("Sending one among 20,000", times["large"] / times["small"], "times that among 2,000", at_most=1.5)
    bench.report(
        "Sending one", max(times["small"], times["large"]) / times["git"], "times `git commit` and `git push`", at_most=2
    )


def code(bench: Bench) -> None:
    """Sending unfinished code from a repository of 50,000 files."""

    def sending_code(name: str, files: int) -> tuple[Machine, Callable[[int], float]]:
        machine = bench.machine(name)
        del machine.environment["RELAY_NO_GIT"]
        machine.output(relay("record", "--provider=p", "--agent=a", "--session-id=waits", "--summary=Begun"))
        machine.database.with_name("config.json").write_text('{"autoSync": false, "syncCode": true}')
        for number in range(files):
            file = machine.project / f"src/{number // 100}/{number}.ts"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"export const value = {number};\n")
        machine.git("add", "-A")
        machine.git("-c", "gc.auto=0", "commit", "-qm", "Start")
        machine.git("update-ref", "refs/remotes/origin/main", "HEAD")
        machine.output(relay("sync", "init", bare_repository(machine, "sessions.git")))
        # Git reads every file anew that is as young as its index.
        time.sleep(1)
        machine.git("status")

        def timer(round_number: int) -> float:
            for file in ("src/0/0.ts", "new.ts"):
                (machine.project / file).write_text(f"export const step = {round_number};\n")
            machine.output(relay("update", "--session-id=waits", "--status=handoff", f"--summary=Step {round_number}"))
            return machine.seconds(relay("sync", "--json", expect='"withheld":null'))

        return machine, timer

    (large, with_many), (_, with_one) = sending_code("code-large", bench.size(50_000)), sending_code("code-small", 1)
    timers = {"many": with_many, "one": with_one, "status": lambda _: large.git("status", "--porcelain")}
    times, _ = bench.medians(timers, max(2, bench.rounds // 4))
    print(", ".join(f"{name}: {seconds * 1000:.0f} ms" for name, seconds in times.items()))
    bench.report(
        "Beyond the push from a repository of one file",
        (times["many"] - times["one"]) / times["status"],
        "times `git status`",
        at_most=2,
    )
