"""A throw-away home with connected agents, and a git repository to work in."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from transcripts import Transcript

RELAY = os.environ["RELAY_BIN"]


@dataclass
class Command:
    words: list[str]
    stdin: str = ""
    # A time counts only if the output holds this.
    expect: str = ""


def relay(*words: str | Path, expect: str = "") -> Command:
    return Command([RELAY, *map(str, words)], expect=expect)


def hook(session: Transcript | str, event: str, expect: str = "", **fields: object) -> Command:
    """An event of a transcript's session, or of a Codex session with that ID and no transcript yet."""
    if isinstance(session, str):
        alias, payload = "codex", {"session_id": session}
    else:
        alias, payload = session.alias, {"session_id": session.id, "transcript_path": str(session.path)}
    return Command([RELAY, "hook", alias], json.dumps({**payload, "hook_event_name": event, **fields}), expect)


class Machine:
    def __init__(self, root: Path) -> None:
        self.root, self.home, self.project = root, root / "home", root / "shop"
        self.database = self.home / ".relay/relay.db"
        for folder in (self.project, self.home / ".claude", self.home / ".codex", self.database.parent):
            folder.mkdir(parents=True)
        self.environment = {
            "HOME": str(self.home),
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "RELAY_NO_GIT": "1",
        }
        (self.home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n")
        self.git("init", "-q", "-b", "main")
        self.git("commit", "--allow-empty", "-qm", "First")

    def start(self, command: Command) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        return subprocess.Popen(command.words, stdin=pipe, stdout=pipe, stderr=pipe, cwd=self.project, env=self.environment)

    def output(self, command: Command) -> str:
        process = self.start(command)
        stdout, stderr = (stream.decode() for stream in process.communicate(command.stdin.encode()))
        assert process.returncode == 0 and command.expect in stdout, (command, stdout[:1000], stderr[:1000])
        return stdout

    def seconds(self, command: Command) -> float:
        started = time.perf_counter()
        self.output(command)
        return time.perf_counter() - started

    def git(self, *words: str | Path) -> float:
        return self.seconds(Command(["git", *map(str, words)]))

    def measured(self, command: Command) -> Command:
        """The same command under time(1), for `peak_megabytes`."""
        return Command(
            ["/usr/bin/time", "-f", "%M", "-o", str(self.root / "peak"), *command.words], command.stdin, command.expect
        )

    def peak_megabytes(self) -> float:
        return int((self.root / "peak").read_text()) / 1024

    def store_megabytes(self) -> float:
        return self.database.stat().st_size / 1e6

    def hit_limit(self, session: Transcript) -> None:
        """Takes a session of Claude Code through its hooks to its limit, so that it waits."""
        self.output(hook(session, "SessionStart", source="startup"))
        # A hook reads a bounded share of what it has not seen.
        for _ in range(1 + session.path.stat().st_size // 500_000):
            self.output(hook(session, "Stop", last_assistant_message=session.last_answer))
        self.output(hook(session, "UserPromptSubmit", prompt=session.text.sentences(2)))
        self.output(hook(session, "StopFailure", error="rate_limit"))
