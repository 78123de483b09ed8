"""The model that an agent talks to: it follows a script, and keeps what it was sent."""

import json
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .apis import Reply, strings
from .hosts import Host
from .turns import Call, Hang, Json, Say, Shell, Turn, UsageLimit, Write

STOCK_ANSWER = Say("Mock answer.")


@dataclass
class Sent:
    """The requests that the agent made for its turns during one script."""

    host: Host
    requests: list[Json] = field(default_factory=list)

    def __contains__(self, text: str) -> bool:
        return any(text in string for string in strings(self.requests))

    @property
    def first(self) -> str:
        """All the text that the model had before it did anything."""
        return "\n".join(strings(self.requests[0]))

    @property
    def last(self) -> str:
        """All the text of the last request, which repeats the conversation so far."""
        return "\n".join(strings(self.requests[-1]))

    @property
    def tool_results(self) -> list[str]:
        return self.host.api.tool_results(self.requests[-1])


class Mock(ThreadingHTTPServer):
    def __init__(self, host: Host, project: Path) -> None:
        super().__init__(("127.0.0.1", host.port), _Handler)
        self.host, self.project = host, project
        self.unused_turns: list[Turn] = []
        self.sent = Sent(host)
        self.is_limited = False
        self.hanging, self.closed = threading.Event(), threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self) -> None:
        self.closed.set()
        super().server_close()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def script(self, turns: Iterable[Turn]) -> Sent:
        with self._lock:
            self.unused_turns, self.sent, self.is_limited = list(turns), Sent(self.host), False
            return self.sent

    def next_turn(self, request: Json, headers: Mapping[str, str]) -> Say | Call | UsageLimit | Hang:
        with self._lock:
            is_agent_turn = self.host.is_agent_turn(request, headers)
            if is_agent_turn:
                self.sent.requests.append(request)
            if self.is_limited:
                return UsageLimit()
            turn = self.unused_turns.pop(0) if is_agent_turn and self.unused_turns else STOCK_ANSWER
            self.is_limited = isinstance(turn, UsageLimit)
        if isinstance(turn, Shell):
            return replace(self.host.shell(turn.command), narration=turn.narration)
        if isinstance(turn, Write):
            return replace(self.host.write(self.project / turn.path, turn.content), narration=turn.narration)
        return turn


class _Handler(BaseHTTPRequestHandler):
    server: Mock

    def do_POST(self) -> None:
        mock, path = self.server, self.path.split("?")[0]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not path.endswith(mock.host.api.paths):
            self.send_error(404)
            return
        request = json.loads(body)
        turn = mock.next_turn(request, dict(self.headers))
        if isinstance(turn, UsageLimit):
            self._reply(429, *mock.host.api.usage_limit())
        elif isinstance(turn, Hang):
            mock.hanging.set()
            mock.closed.wait()
        else:
            used = turn.used_percent if isinstance(turn, Say) else None
            self._reply(200, mock.host.api.answer(turn, path, request), mock.host.api.quota_headers(used) if used else {})

    def do_GET(self) -> None:
        self.send_error(404)

    do_HEAD = do_GET

    def _reply(self, status: int, reply: Reply, headers: dict[str, str]) -> None:
        if isinstance(reply, list):
            kind, body = "text/event-stream", "".join(map(_event, reply)).encode()
        else:
            kind, body = "application/json", json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def _event(data: Json) -> str:
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"
