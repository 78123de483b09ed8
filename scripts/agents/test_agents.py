"""Relay inside the real agents. Each test asserts on what the mock model was really sent."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from real_hosts import DUMMY_KEY, HOSTS, call, enter, expect, hang, pause, run_session, say, shell, usage_limit, write

TASK = "Fix the login redirect for 결제 페이지"
# Neither text is in the command, so seeing one proves that the output was kept.
FAILING = 'sh -c "echo FAIL login.$((40+2)).js; exit 3"'
FAILURE = "FAIL login.42.js"
PERMISSIONS = {
    "claude": ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,TaskCreate"],
    "codex": [],
    "gemini": ["--approval-mode", "yolo"],
    "grok": ["--always-approve"],
}
TODO = "Check Safari"
PLANS = {
    "claude": [call("TaskCreate", {"subject": TODO, "description": "On a phone"})],
    "codex": [],
    "gemini": [],
    "grok": [call("todo_write", {"merge": False, "todos": [{"id": "1", "content": TODO, "status": "pending"}]})],
}


class Case(unittest.TestCase):
    def setUp(self):
        # Not under /tmp, which Codex's sandbox may write to.
        self.root = Path(tempfile.mkdtemp(prefix="relay-agents-", dir="/var/tmp"))
        self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        self.home, self.project, self.bin = self.root / "home", self.root / "shop", self.root / "김 민아's $bin"
        for folder in [self.project, self.bin, *(self.home / f".{host}" for host in HOSTS)]:
            folder.mkdir(parents=True)
        shutil.copy(os.environ["RELAY_BIN"], self.bin / "relay")
        self.environment = {"HOME": str(self.home), "PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=self.project, env=self.environment, check=True)
        # Codex runs commands in a login shell, which sets PATH anew.
        (self.root / "bin").symlink_to(self.bin)
        (self.home / ".profile").write_text(f'PATH="{self.root}/bin:$PATH"\n')
        self.relay("install")

    def relay(self, *args):
        command = [self.bin / "relay", "--json", *args]
        done = subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, text=True, check=False)
        return json.loads(done.stdout or self.fail(done.stderr))

    def detail(self, result):
        # Grok prints no ID when its turn fails, but names a folder after it.
        first_folder = lambda: min(self.home.glob(".grok/sessions/*/*/updates.jsonl")).parent.name
        return self.relay("show", result.session_id or first_folder())

    def session(self, result):
        return self.detail(result)["session"]

    def run_agent(self, host, prompt, turns, **options):
        options.setdefault("args", PERMISSIONS[host])
        result = run_session(
            host, os.environ["RELAY_HOSTS"], self.home, self.project, prompt, turns, path=[self.root / "bin"], **options
        )
        self.assertFalse(result.timed_out or result.unused_turns, result.stderr + result.stdout[-2000:])
        log = self.home / ".relay/hooks.log"
        self.assertEqual(log.read_text() if log.exists() else "", "")
        return result

    def hit_limit(self, host):
        turns = [write("src/login.js", "export {};\n"), *PLANS[host], shell(FAILING), usage_limit()]
        return self.run_agent(host, TASK, turns)

    def take_over(self, host, turns=()):
        # Grok can be reached only through a tool's result.
        look = [shell("ls")] if host == "grok" else []
        return self.run_agent(host, "continue", [*look, *turns, say("On it.")])

    def assert_saw(self, result, *texts):
        for text in texts:
            self.assertTrue(result.model_saw(text), f"{result.host} was not sent {text!r}\n{self.relay('list')}")

    def check_handover(self, first_host, next_host):
        first = self.hit_limit(first_host)
        second = self.take_over(next_host)
        # Headless Gemini CLI leaves no trace of the limit, only of the turn that never finished.
        why = "interrupted" if first_host == "gemini" else "usage limit"
        self.assert_saw(second, TASK, "src/login.js", FAILURE, why, *([TODO] if PLANS[first_host] else []))
        self.assertEqual(self.session(second)["parentSessionId"], self.session(first)["id"])


class Core(Case):
    def test_each_agent_is_recorded_once_and_ended(self):
        results = [self.run_agent(host, f"Say hello from {host}", [say(f"Hello, {host}.")]) for host in HOSTS]
        self.assertEqual(self.relay("list")["page"]["total"], len(HOSTS))
        for result in results:
            session = self.session(result)
            self.assertEqual((session["agent"].split("-")[0], session["state"]), (result.host, "ended"))
            self.assertEqual(self.detail(result)["clues"]["lastAnswer"], f"Hello, {result.host}.")
            self.assert_saw(result, "relay handoff" if result.host == "grok" else f"Your session ID: {result.session_id}")

    def test_codex_continues_after_claudes_limit(self):
        self.check_handover("claude", "codex")

    def test_codex_reads_in_its_sandbox_and_links_itself_through_mcp(self):
        first = self.run_agent("claude", TASK, [shell("relay update --summary 'Desktop works; Safari is next'"), say("Noted.")])
        link = call("continue", {"id": first.session_id, "summary": "Taking over Safari"}, namespace="mcp__relay")
        turns = [shell(f"relay show {first.session_id} --json"), shell("relay update --summary Refused"), link, say("Linked.")]
        second = self.run_agent("codex", "Take over from Claude Code on the login work", turns)
        shown, refused, _ = second.tool_results
        self.assertIn("Safari is next", shown)
        self.assertIn("writable_roots", refused)
        self.assertEqual(self.session(second)["parentSessionId"], self.session(first)["id"])
        self.assertEqual(self.session(second)["summary"], "Taking over Safari")


class Matrix(Case):
    pass


for first_host in HOSTS:
    for next_host in HOSTS:
        setattr(Matrix, f"test_{first_host}_to_{next_host}", lambda self, a=first_host, b=next_host: self.check_handover(a, b))


class Scenarios(Case):
    def test_a_kill_in_the_middle_of_a_turn(self):
        for host in HOSTS:
            with self.subTest(host):
                self.project = self.root / f"shop-{host}"
                self.project.mkdir()
                self.run_agent(host, TASK, [write("src/login.js", "export {};\n"), shell(FAILING), hang()])
                self.assert_saw(self.take_over("claude"), TASK, "src/login.js", FAILURE, "edits may be half done")

    def test_a_chain_of_three_and_the_return_trip(self):
        first = self.hit_limit("claude")
        self.run_agent("codex", "이어서 해줘", [write("src/safari.js", "export {};\n"), usage_limit()])
        third = self.take_over("gemini", [write("src/phone.js", "export {};\n")])
        self.assert_saw(third, TASK, "src/safari.js", "Claude Code → Codex")
        self.assertEqual(len(self.relay("chain", third.session_id)["items"]), 3)
        for prompt in ["Where are we?", "And now?"]:
            back = self.run_agent("claude", prompt, [say("Here.")], resume=first.session_id)
            self.assert_saw(back, "src/phone.js")
            self.assertEqual(json.dumps(back.model_requests[-1]).count("Another session has continued"), 1)

    def test_a_plans_limit_in_claudes_own_interface(self):
        signed_in = {"ANTHROPIC_API_KEY": None, "CLAUDE_CODE_OAUTH_TOKEN": DUMMY_KEY}
        self.run_agent(
            "claude", TASK, [usage_limit()], env=signed_in, args=[], steps=[expect("limit"), pause(2), {"kind": "close"}]
        )
        self.assert_saw(self.take_over("codex"), TASK, "which resets at")

    def test_the_prompt_of_pass_links_in_every_agent(self):
        first = self.hit_limit("codex")
        for host in HOSTS:
            prompt = self.relay("pass", host, first.session_id, "--print")["argv"][-1]
            second = self.run_agent(host, prompt, [shell("ls"), say("On it.")])
            self.assert_saw(second, TASK)
            self.assertEqual(self.session(second)["parentSessionId"], self.session(first)["id"])

    def test_allow_lets_every_agent_leave_a_note_unasked(self):
        self.relay("install", "--allow")
        for host in HOSTS:
            first = self.run_agent(host, TASK, [say("Ready.")], args=[])
            note = shell(f"relay update --session-id {first.session_id} --summary 'A note from {host}'")
            self.run_agent(host, "Leave a note", [note, say("Done.")], args=[], resume=first.session_id)
            self.assertEqual(self.session(first)["summary"], f"A note from {host}")

    def test_every_agent_is_offered_the_skill_and_the_tools(self):
        for host in HOSTS:
            result = self.run_agent(host, TASK, [shell("sleep 2"), say("Ready.")])
            self.assert_saw(result, "relay-session", "Relay moves work between coding agents")

    def test_doctor_sees_codexs_trust_and_it_survives_a_reinstall(self):
        trust = lambda: next(check["verdict"] for check in self.relay("doctor")["checks"] if check["check"] == "codex.trust")
        self.assertEqual(trust(), "broken")
        review = [expect("Trust all and continue"), pause(1), enter("2"), pause(3), enter("/quit")]
        self.run_agent("codex", None, [], bypass_hook_trust=False, steps=review)
        self.relay("install")
        self.assertEqual(trust(), "ok")
        self.assert_saw(self.run_agent("codex", TASK, [say("Ready.")], bypass_hook_trust=False), "Your session ID")

    def test_scan_finds_what_ran_before_relay(self):
        self.relay("uninstall")
        results = [self.hit_limit(host) for host in HOSTS]
        self.assertEqual(self.relay("scan")["added"], len(HOSTS))
        for result in results:
            clues = self.detail(result)["clues"]
            self.assertEqual((clues["firstRequest"], clues["files"]), (TASK, ["src/login.js"]))
            self.assertIn(FAILURE, clues["lastFailure"]["output"])

    def test_every_agent_works_on_once_the_binary_is_gone(self):
        (self.bin / "relay").unlink()
        for host in HOSTS:
            self.assertEqual(self.run_agent(host, TASK, [say("Ready.")]).returncode, 0)


if __name__ == "__main__":
    unittest.main()
