"""Whole-process times as multiples of one `sqlite3` insert, measured in the same rounds."""

import fcntl
import json
import os
import pty
import select
import shutil
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import data

RELAY = os.environ["RELAY_BIN"]
ROUNDS = int(os.environ.get("RELAY_BENCH_ROUNDS", "60"))
SIZES = (2_000, 20_000)


class Machine:
    """A throw-away home with connected agents, and a git repository to work in."""

    def __init__(self, root: Path) -> None:
        self.home, self.project = root / "home", root / "shop"
        self.project.mkdir(parents=True)
        self.environment = {
            "HOME": str(self.home),
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "RELAY_NO_GIT": "1",
        }
        self.run(["git", "init", "-q", "-b", "main"])
        self.run(
            ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--allow-empty", "-qm", "First"]
        )
        self.run([RELAY, "install-hooks"])

    def run(self, command: list[str], stdin: str = "", expect: str = "") -> float:
        started = time.perf_counter()
        done = subprocess.run(
            command, input=stdin.encode(), cwd=self.project, env=self.environment, capture_output=True, check=True
        )
        seconds = time.perf_counter() - started
        assert expect.encode() in done.stdout, (command, done.stdout[:500])
        return seconds

    def peak_megabytes(self, command: list[str], stdin: str = "") -> float:
        self.run(["/usr/bin/time", "-f", "%M", "-o", str(self.home / "peak"), *command], stdin)
        return int((self.home / "peak").read_text()) / 1024


@dataclass
class Case:
    name: str
    target: float | None
    arguments: str
    # Makes a hook's payload for a round.
    payload: Callable[[Machine, int], dict[str, object]] | None = None
    expect: str = ""

    def call(self, machine: Machine, round_number: int) -> tuple[list[str], str]:
        return [RELAY, *self.arguments.split()], json.dumps(self.payload(machine, round_number)) if self.payload else ""


def event(name: str, grows: int = 0, **fields: object) -> Callable[[Machine, int], dict[str, object]]:
    """An event of a session whose transcript is 20 MB long, and has gained `grows` bytes."""

    def payload(machine: Machine, round_number: int) -> dict[str, object]:
        path = machine.home / "long.jsonl"
        with path.open("ab") as file:
            file.write(data.transcript("claude", "long", grows or 20 << 20) if grows or not file.tell() else b"")
        return {"session_id": "long", "transcript_path": str(path), "hook_event_name": name, **fields}

    return payload


def new_session(name: str, **fields: object) -> Callable[[Machine, int], dict[str, object]]:
    return lambda _, round_number: {"session_id": f"new-{round_number}", "hook_event_name": name, **fields}


CASES = [
    Case("hook: prompt", 1, "hook claude", event("UserPromptSubmit", prompt="로그인 리다이렉트를 고치고 테스트를 돌려 줘")),
    Case("hook: edit", 1, "hook claude", event("PostToolUse", tool_name="Edit", tool_input={"file_path": "src/a.ts"})),
    Case("hook: answer, 200 KB more transcript", 2, "hook claude", event("Stop", 200_000, last_assistant_message="Done.")),
    Case("hook: start", 1, "hook codex", new_session("SessionStart"), "last sessions"),
    Case(
        "hook: continue, with its handoff", 2, "hook codex", new_session("UserPromptSubmit", prompt="continue"), "relay-handoff"
    ),
    Case("hook: end", 1, "hook codex", new_session("SessionEnd")),
    Case("update", 1.5, "update --json --session-id session-7 --summary Progress"),
    Case("show", 1, "show --json session-1000"),
    Case("latest", None, "latest --json grok"),
    Case("handoff", None, "handoff", expect="Original request"),
    Case("list", None, "list --json"),
    Case("search 수정", 10, "search --json 수정", expect="수정"),
    Case("search, no match", 10, "search --json zzyzx", expect='"total":0'),
]


def picker_times(machine: Machine) -> tuple[float, float]:
    """Seconds to the first frame, and to the slowest echo of a key while searches run."""
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 40, 140, 0, 0))

    def seconds_until(text: str, started: float) -> float:
        seen = b""
        while text.encode() not in seen:
            assert select.select([master], [], [], 10)[0], seen
            seen += os.read(master, 1 << 16)
        return time.perf_counter() - started

    def echo(key: str) -> float:
        time.sleep(0.015)
        started = time.perf_counter()
        os.write(master, key.encode())
        return seconds_until(key, started)

    started = time.perf_counter()
    picker = subprocess.Popen(
        [RELAY, "list"], stdin=slave, stdout=slave, stderr=slave, cwd=machine.project, env=machine.environment
    )
    first_frame = seconds_until("keys", started)
    os.write(master, b"/")
    slowest_key = max(echo(key) for key in "ÀÉÎÕÜ")
    picker.kill()
    picker.wait()
    os.close(master)
    os.close(slave)
    return first_frame, slowest_key


def commands(root: Path) -> None:
    machines = [Machine(root / str(size)) for size in SIZES]
    for machine, size in zip(machines, SIZES, strict=True):
        machine.run([RELAY, "import", "-"], "\n".join(data.sessions(size, machine.project)))
    insert = [shutil.which("sqlite3") or "sqlite3", str(root / "baseline.db")]
    machines[0].run([*insert, "pragma journal_mode = wal; create table t(x)"])
    os.sync()
    baseline, times = [], {case.name: [[] for _ in SIZES] for case in CASES}
    for round_number in range(ROUNDS):
        for index, machine in enumerate(machines):
            baseline.append(machine.run([*insert, "insert into t values(1)"]))
            for case in CASES:
                times[case.name][index].append(machine.run(*case.call(machine, round_number), expect=case.expect))
    unit = statistics.median(baseline)
    sizes = ", ".join(f"{(machine.home / '.relay/relay.db').stat().st_size / 1e6:.0f} MB" for machine in machines)
    print(f"Baseline {unit * 1000:.1f} ms; medians of {ROUNDS} rounds; stores of {sizes}.\n")
    print("| Command | Target | 2,000 | 20,000 | Growth | Peak MB |\n| --- | --- | --- | --- | --- | --- |")
    for case in CASES:
        small, large = (statistics.median(runs) / unit for runs in times[case.name])
        peak = max(machine.peak_megabytes(*case.call(machine, ROUNDS)) for machine in machines)
        print(f"| {case.name} | {case.target or ''} | {small:.2f} | {large:.2f} | {large / small:.2f} | {peak:.1f} |")
    frames, keys = zip(*(picker_times(machines[-1]) for _ in range(15)), strict=True)
    print(f"\nPicker on 20,000: first frame {statistics.median(frames) / unit:.2f} times the baseline (target 3).")
    print(f"Slowest echo of a search key: median {statistics.median(keys) * 1000:.1f} ms, worst {max(keys) * 1000:.1f} ms.")


def scan(root: Path) -> None:
    machine = Machine(root / "scan")
    files = data.write_transcripts(machine.home, 500, 90_000_000)
    fresh = ([RELAY, "scan", "--json", "--data-dir", str(root / f"scan-{number}")] for number in range(4))
    own = statistics.median(machine.run(next(fresh), expect='"added":500') for _ in range(3))
    jq = statistics.median(machine.run(["jq", "empty", *map(str, files)]) for _ in range(3))
    size, peak = sum(file.stat().st_size for file in files) / 1e6, machine.peak_megabytes(next(fresh))
    print(f"Scan of 500 sessions in {size:.0f} MB: {own:.2f} s and {peak:.0f} MB; `jq empty` takes {jq:.2f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="relay-bench-", dir="/var/tmp") as folder:
        commands(Path(folder))
        scan(Path(folder))
