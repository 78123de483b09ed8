"""Runs real coding agents against a scripted mock of their model, cut off from the network.

    user = User(home, path=[folder_with_relay])
    run = user.run("codex", project, "Fix the login redirect", [Shell("relay --version"), Say("Done.")])
    run.session_id, run.sent.tool_results, "some text" in run.sent

    with user.open("claude", project) as window:
        window.ask("Fix the login redirect", Write("a.txt", "hi"), Say("Done."))

An agent starts only inside `isolation.run`, with a throw-away home, a dummy key and an environment built from scratch.
The file system is not isolated. Its hooks, rules and MCP servers are read from that home as usual, and the settings that
it needs to start are added there.
"""

from .hosts import DUMMY_KEY, HOSTS
from .mock import Sent
from .turns import Call, Hang, Say, Shell, Turn, UsageLimit, Write
from .user import Run, User
from .window import Window

__all__ = ["DUMMY_KEY", "HOSTS", "Call", "Hang", "Run", "Say", "Sent", "Shell", "Turn", "UsageLimit", "User", "Window", "Write"]
