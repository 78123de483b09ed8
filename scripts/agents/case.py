"""What every test starts with: a throw-away home where Relay is installed, and a repository to work in."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from driver import HOSTS, Call, Run, Say, Sent, Shell, Turn, UsageLimit, User, Write
from driver.turns import Json

TASK = "Fix the login redirect for 결제 페이지"
EDITED = "src/login.js"
# Neither text is in the command, so seeing one proves that the output was kept.
# Qwen Code can lose the output of a command that exits at once.
FAILING = 'sh -c "echo FAIL login.$((40+2)).js; sleep 0.2; exit 3"'
FAILURE = "FAIL login.42.js"
TODO = "Check Safari"
# For the agents that offer a to-do tool when headless.
TODO_CALLS = {
    "claude": Call("TaskCreate", {"subject": TODO, "description": "On a phone"}),
    "grok": Call("todo_write", {"merge": False, "todos": [{"id": "1", "content": TODO, "status": "pending"}]}),
    "opencode": Call("todowrite", {"todos": [{"content": TODO, "status": "pending", "priority": "high"}]}),
    "kilo": Call("todowrite", {"todos": [{"content": TODO, "status": "pending", "priority": "high"}]}),
    "kimi": Call("TodoList", {"todos": [{"title": TODO, "status": "pending"}]}),
}


def handoffs(sent: Sent) -> str:
    """Only the handoffs in the last request."""
    return "\n".join(re.findall(r"<relay-handoff>\n.*?</relay-handoff>", sent.last, re.S))


class Machine(User):
    """A user who has every agent, and this build of Relay in a folder whose name needs quoting."""

    def __init__(self, root: Path, project: str = "shop") -> None:
        self.project, self.binary = root / project, root / "김 민아's $bin/relay"
        super().__init__(root / "home", path=[root / "bin"])
        for folder in [self.project, self.binary.parent, *(self.home / host.folder for host in HOSTS.values())]:
            folder.mkdir(parents=True, exist_ok=True)
        (root / "bin").symlink_to(self.binary.parent)
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
        self.put_binary(os.environ["RELAY_BIN"])

    def put_binary(self, source: str) -> None:
        self.binary.unlink(missing_ok=True)
        shutil.copy(source, self.binary)

    def command(self, *words: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            words, input=stdin, cwd=self.project, env=self.environment, capture_output=True, text=True, check=False
        )

    def git(self, *words: str | Path) -> str:
        done = self.command("git", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def relay(self, *words: str, stdin: str = "") -> Json:
        done = self.command(self.binary, "--json", *words, stdin=stdin)
        # `doctor` reports its findings with an exit code of its own.
        assert done.returncode == 0 or words[0] == "doctor", f"relay {words}: {done.stdout}{done.stderr}"
        return json.loads(done.stdout)

    def sessions(self, host: str | None = None) -> list[Json]:
        """Oldest first."""
        found = [item for item in self.relay("list")["items"] if not host or item["agent"].split("-")[0] == HOSTS[host].alias]
        return sorted(found, key=lambda item: item["createdAt"])

    def hook_errors(self) -> str:
        log = self.home / ".relay/hooks.log"
        return log.read_text() if log.exists() else ""


class Case(unittest.TestCase):
    def setUp(self) -> None:
        # Not under /tmp, which Codex's sandbox may write to.
        self.root = Path(tempfile.mkdtemp(prefix="relay-agents-", dir="/var/tmp"))
        if os.environ.get("RELAY_KEEP_HOMES"):
            print(f"The homes are in {self.root}")
        else:
            self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        self.machine = self.new_machine("first")
        self.machine.git("init", "-q")
        self.machine.git("commit", "-q", "--allow-empty", "-m", "Start the shop")
        self.relay, self.project = self.machine.relay, self.machine.project
        # Copilot CLI makes no folder for a new file.
        (self.project / EDITED).parent.mkdir()
        self.install()

    def new_machine(self, name: str, project: str = "shop") -> Machine:
        machine = Machine(self.root / name, project)
        self.addCleanup(lambda: self.assertEqual(machine.hook_errors(), ""))
        return machine

    def install(self) -> None:
        self.relay("install")

    def run_agent(self, host: str, prompt: str, turns: Sequence[Turn], **options: Any) -> Run:  # noqa: ANN401
        return self.machine.run(host, self.project, prompt, turns, **options)

    def detail(self, run: Run) -> Json:
        # Cline prints no ID, nor do Grok and Kimi Code when their turn fails.
        ids = (
            [run.session_id]
            if run.session_id
            else [item["providerSessionId"] for item in self.machine.sessions(run.sent.host.name)]
        )
        return self.relay("show", ids[run.earlier_runs if len(ids) > 1 else 0])

    def session(self, run: Run) -> Json:
        return self.detail(run)["session"]

    def hit_limit(self, host: str) -> Run:
        todo = [TODO_CALLS[host]] if host in TODO_CALLS else []
        return self.run_agent(host, TASK, [Write(EDITED, "export {};\n"), *todo, Shell(FAILING), UsageLimit()])

    def take_over(self, host: str, *turns: Turn) -> Run:
        # Grok can be reached only through a tool's result.
        look = [Shell("ls")] if host == "grok" else []
        return self.run_agent(host, "continue", [*look, *turns, Say("On it.")])

    def assert_sent(self, sent: Sent, *texts: str) -> None:
        missing = [text for text in texts if text not in sent]
        self.assertFalse(missing, f"{sent.host.name} was not sent these.\n{handoffs(sent)}")

    def assert_not_sent(self, sent: Sent, *texts: str) -> None:
        present = [text for text in texts if text in sent]
        self.assertFalse(present, f"{sent.host.name} was sent these.\n{handoffs(sent)}")

    def check_recorded(self, hosts: Sequence[str]) -> None:
        runs = {host: self.run_agent(host, f"Say hello from {host}", [Say(f"Hello, {host}.")]) for host in hosts}
        self.assertEqual(len(self.machine.sessions()), len(hosts))
        for host, run in runs.items():
            with self.subTest(host):
                detail = self.detail(run)
                self.assertEqual(detail["session"]["id"], self.machine.sessions(host)[0]["id"])
                self.assertEqual(detail["clues"]["firstRequest"], f"Say hello from {host}")
                self.assertEqual(detail["clues"]["lastAnswer"], f"Hello, {host}.")
                if host == "kimi":
                    # It would print a briefing among its own output.
                    self.assertNotIn("UserPromptSubmit", run.output)
                else:
                    briefing = f"Your session ID: {detail['session']['providerSessionId']}"
                    self.assert_sent(run.sent, "relay handoff" if host == "grok" else briefing)
                # Headless, two send no event at their end, and OpenCode 2's service outlives the run.
                if host not in ("qwen", "kimi", "opencode2"):
                    self.assertEqual(detail["session"]["state"], "ended")

    def check_handover(self, giver: str, taker: str) -> None:
        first = self.hit_limit(giver)
        second = self.take_over(taker)
        # Headless Gemini CLI leaves no trace of the limit, only of the turn that never finished.
        why = "interrupted" if giver == "gemini" else "usage limit"
        self.assert_sent(second.sent, TASK, EDITED, FAILURE, why, *([TODO] if giver in TODO_CALLS else []))
        self.assertEqual(self.session(second)["parentSessionId"], self.session(first)["id"])
        self.assertEqual(len(self.machine.sessions()), 2)
