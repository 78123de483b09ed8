"""What the mock model does, one turn for each request of the agent's. A subagent's requests and compactions use turns too."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass
class Say:
    """Answers with text, which ends the agent's turn."""

    text: str
    # How much of the plan's five hours is used up, where the provider's headers tell.
    used_percent: int | None = None


@dataclass
class ToolUse:
    # What the model says before it calls the tool.
    narration: str = field(default="", kw_only=True)


@dataclass
class Shell(ToolUse):
    command: str


@dataclass
class Write(ToolUse):
    """Creates a file of the project with the agent's edit tool."""

    path: str
    content: str


@dataclass
class Call(ToolUse):
    """Calls a tool by the agent's own name for it. Codex groups some under a namespace."""

    name: str
    arguments: Json | str
    namespace: str | None = None


@dataclass
class UsageLimit:
    """The provider refuses this and every later request, until the next script."""


@dataclass
class Hang:
    """The model never answers, and the agent is killed while it waits."""


Turn = Say | Shell | Write | Call | UsageLimit | Hang
