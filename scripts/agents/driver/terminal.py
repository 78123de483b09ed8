"""Just enough of a terminal for the agents to start. It keeps a stream, not a screen."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from .isolation import tool

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_].*?(?:\x07|\x1b\\)|[ -/]*[0-~])", re.S)
# The cursor's position, and the kind of device.
_REPLIES = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}


class Terminal:
    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._master, slave = os.openpty()
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
        self.process = subprocess.Popen(
            [tool("setsid"), "--ctty", *command], cwd=folder, env=environment, stdin=slave, stdout=slave, stderr=slave
        )
        os.close(slave)
        self._drawn = bytearray()
        self._at_last_key = 0
        self._last_drawn_at = time.monotonic()
        self._closing = threading.Event()
        # An agent stalls when nobody reads, also while the user is in another window.
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        # Linux can report the end just before the last output arrives. The second end is true.
        self._read_to_an_end()
        self._read_to_an_end()

    def _read_to_an_end(self) -> None:
        while not self._closing.is_set():
            if not select.select([self._master], [], [], 0.05)[0]:
                continue
            try:
                data = os.read(self._master, 1 << 16)
            except OSError:  # Nobody holds the other end any more.
                return
            self._drawn += data
            self._last_drawn_at = time.monotonic()
            for query, reply in _REPLIES.items():
                os.write(self._master, reply * data.count(query))

    def text(self, start: int = 0) -> str:
        return " ".join(_ESCAPES.sub(" ", self._drawn[start:].decode(errors="replace")).split())

    def shows(self, text: str) -> bool:
        """Whether this was drawn since the last key. White space is ignored."""
        return "".join(text.split()) in self.text(self._at_last_key).replace(" ", "")

    def seconds_at_rest(self) -> float:
        return time.monotonic() - self._last_drawn_at

    def send(self, keys: str) -> None:
        self._at_last_key = len(self._drawn)
        os.write(self._master, keys.encode())

    def close(self) -> None:
        """The kernel then sends SIGHUP, as when a window is closed."""
        self._closing.set()
        self._reader.join()
        os.close(self._master)
