"""An agent's full-screen interface, used as a person would."""

import time
from collections.abc import Callable

from .mock import Mock, Sent
from .terminal import Terminal
from .turns import Say, Turn

PATIENCE_SECONDS = 90
ECHO_SECONDS = 10


class Window:
    ENTER, ESCAPE, UP, DOWN, CLEAR_LINE = "\r", "\x1b", "\x1b[A", "\x1b[B", "\x15"

    def __init__(self, terminal: Terminal, mock: Mock) -> None:
        self.terminal, self._mock = terminal, mock

    def wait_until(self, what: str, is_so: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_so():
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self._mock.host.name}: waited in vain for {what}. It drew:\n{self.terminal.text()[-3000:]}")
            time.sleep(0.1)

    def expect(self, text: str) -> None:
        self.wait_until(repr(text), lambda: self.terminal.shows(text))

    def press(self, *keys: str) -> None:
        for key in keys:
            # A key that comes at once is lost on a new dialog, or counts as part of a paste.
            time.sleep(0.7)
            self.terminal.send(key)

    def enter(self, line: str) -> None:
        self.press(line)
        # A busy agent would read both at once, and take them for a paste.
        deadline = time.monotonic() + ECHO_SECONDS
        while not self.terminal.shows(line[-3:]) and time.monotonic() < deadline:
            time.sleep(0.1)
        self.press(self.ENTER)

    def script(self, *turns: Turn) -> Sent:
        return self._mock.script(turns)

    def finish(self, *turns: Turn) -> None:
        """Waits until the script is used up, and the answer that ends it is drawn."""
        self.wait_until("the script to be used up", lambda: not self._mock.unused_turns)
        if turns and isinstance(turns[-1], Say):
            # Letters that were already in their place are not drawn again, so the answer may never show whole.
            self.wait_until("the answer", lambda: self.terminal.shows(turns[-1].text) or self.terminal.seconds_at_rest() > 3)
        # For the hook that ends the turn.
        time.sleep(0.3)

    def ask(self, prompt: str, *turns: Turn) -> Sent:
        sent = self.script(*turns)
        self.enter(prompt)
        self.finish(*turns)
        return sent
