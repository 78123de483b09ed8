"""Someone with a throw-away home, who runs agents headless or opens them in a terminal."""

import contextlib
import json
import os
import pwd
import shlex
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import isolation
from .hosts import HOSTS, Host, Launch
from .mock import Mock, Sent
from .terminal import Terminal
from .turns import Turn
from .window import Window

_RUN_SECONDS = 180
# How long a user looks at a hanging agent. Kimi Code writes its transcript in the background meanwhile.
_HANG_SECONDS = 2


@dataclass
class Run:
    """A headless run that has ended."""

    exit_code: int
    output: str
    sent: Sent
    # How often the user had run this agent before.
    earlier_runs: int

    @property
    def session_id(self) -> str | None:
        """The ID that the agent itself printed last."""
        for line in reversed(self.output.splitlines()):
            with contextlib.suppress(json.JSONDecodeError):
                event = json.loads(line) if line.startswith("{") else {}
                keys = ["id"] if event.get("type") == "session" else ["session_id", "thread_id", "sessionId", "sessionID"]
                if found := [event[key] for key in keys if event.get(key)]:
                    return found[0]
        return None


class User:
    def __init__(self, home: Path, path: Sequence[Path] = ()) -> None:
        isolation.require()
        if home.resolve() in (Path.home().resolve(), Path(pwd.getpwuid(os.getuid()).pw_dir).resolve()):
            raise ValueError("The home must be a throw-away folder.")
        self.home = home
        self._runs: Counter[str] = Counter()
        own_bin, temporary = home / ".driver/bin", home / ".driver/tmp"
        for folder in (own_bin, temporary):
            folder.mkdir(parents=True)
        (own_bin / "node").symlink_to(isolation.tool("node"))
        self.environment = {
            "HOME": str(home),
            "PATH": os.pathsep.join([*map(str, path), str(own_bin), "/usr/bin", "/bin"]),
            "SHELL": "/bin/bash",
            "TMPDIR": str(temporary),
            "LANG": "C.UTF-8",
        }

    def _command(self, host: Host, launch: Launch) -> tuple[list[str], dict[str, str]]:
        flags, variables = host.prepare(launch)
        terminal_kind = "xterm-256color" if launch.in_terminal else "dumb"
        program = Path(os.environ["RELAY_HOSTS"], "" if host.is_core else host.name, "node_modules/.bin", host.alias)
        return [str(program), *flags], {**self.environment, "TERM": terminal_kind, **variables}

    def run(
        self,
        name: str,
        project: Path,
        prompt: str,
        turns: Sequence[Turn],
        *,
        resume: str | None = None,
        args: Sequence[str] | None = None,
        needs_hook_trust: bool = False,
    ) -> Run:
        """Runs an agent headless through the whole script. `args` replace the flags that permit its tools."""
        host = HOSTS[name]
        flags = list(host.permissions if args is None else args)
        command, environment = self._command(host, Launch(self.home, project, False, prompt, resume, flags, needs_hook_trust))
        # A file rather than a pipe, which a process that the agent leaves behind would keep open.
        with Mock(host, project) as mock, tempfile.TemporaryFile("w+", errors="replace") as output:
            sent = mock.script(turns)
            process = subprocess.Popen(
                command,
                cwd=project,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            deadline = time.monotonic() + _RUN_SECONDS
            while process.poll() is None and time.monotonic() < deadline and not mock.hanging.wait(0.05):
                pass
            is_stuck = process.poll() is None and not mock.hanging.is_set()
            if mock.hanging.is_set():
                time.sleep(_HANG_SECONDS)
            _end(process)
            output.seek(0)
            run = Run(process.returncode, output.read(), sent, self._runs[name])
            self._runs[name] += 1
            if is_stuck or mock.unused_turns:
                raise RuntimeError(f"{name} did not get through its script; left: {mock.unused_turns}\n{run.output[-3000:]}")
            return run

    @contextlib.contextmanager
    def open(
        self,
        name: str,
        project: Path,
        *,
        resume: str | None = None,
        args: Sequence[str] | None = None,
        needs_hook_trust: bool = False,
        ready: str | None = None,
        through: Sequence[str] = (),
    ) -> Iterator[Window]:
        """Opens an agent in a terminal and waits until it draws `ready`. The terminal is closed afterwards.

        With `through`, that command runs instead, and finds the agent on its PATH.
        """
        host = HOSTS[name]
        flags = list(host.permissions if args is None else args)
        command, environment = self._command(host, Launch(self.home, project, True, None, resume, flags, needs_hook_trust))
        if through:
            wrapper = self.home / ".driver/bin" / host.alias
            wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            wrapper.chmod(0o755)
        with Mock(host, project) as mock:
            terminal = Terminal(through or command, project, environment)
            try:
                window = Window(terminal, mock)
                window.expect(ready or host.ready)
                time.sleep(1)
                yield window
            finally:
                terminal.close()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    terminal.process.wait(5)
                _end(terminal.process)


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    # For an end hook that the agent did not wait for.
    time.sleep(0.5)
