"""Commands that read whole transcripts."""

import shutil

import transcripts
from bench import BASELINES, Bench
from machine import Command, relay
from text import COMMON_WORD


def scan(bench: Bench) -> None:
    """`scan` against `jq empty` on the same transcripts, long ones and many short ones."""
    _scan(bench, "long transcripts", count=6, size_of_each=bench.size(25_000_000), times_jq=6)
    _scan(bench, "short transcripts", count=bench.size(500), size_of_each=150_000, times_jq=1)


def _scan(bench: Bench, name: str, count: int, size_of_each: int, times_jq: float) -> None:
    machine = bench.machine(name)
    files = [transcript.path for transcript in transcripts.write_many(machine.home, machine.project, name, count, size_of_each)]

    def scan_afresh(_: int) -> float:
        shutil.rmtree(machine.database.parent)
        return machine.seconds(machine.measured(relay("scan", "--json", expect=f'"added":{count}')))

    jq = Command(["jq", "empty", *map(str, files)])
    times, _ = bench.medians({"scan": scan_afresh, "jq": lambda _: machine.seconds(jq)}, rounds=3)
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"{count} {name}, {megabytes:.0f} MB: `scan` takes {times['scan']:.2f} s, and `jq empty` {times['jq']:.2f} s.")
    bench.report(f"`scan` of {name}", times["jq"] / times["scan"], "times as fast as jq", at_least=times_jq)
    bench.report(f"`scan` of {name}, memory", machine.peak_megabytes(), "MB", at_most=50)


def recall(bench: Bench) -> None:
    """`recall` on a transcript of 50 MB."""
    machine = bench.machine("recall")
    sessions = transcripts.write_many(machine.home, machine.project, "recall", len(transcripts.KINDS), bench.size(50_000_000))
    machine.output(relay("scan"))
    for session in sessions:
        words = session.last_answer.split()[:2]
        command = relay("recall", "--session", session.id, COMMON_WORD, *words, expect=words[0])
        times, baseline = bench.medians(
            {"recall": lambda _, command=command: machine.seconds(command)}, max(1, bench.rounds // 4)
        )
        bench.report(f"`recall` in {session.alias}", times["recall"] / baseline, BASELINES, at_most=50)
        machine.output(machine.measured(command))
        bench.report(f"`recall` in {session.alias}, memory", machine.peak_megabytes(), "MB")
