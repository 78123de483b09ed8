"""What Relay installs, as the agents themselves take it."""

import json

from case import TASK, Case, handoffs
from driver import Say, Window

# Codex trusts an entry by a hash of all of this, and by its position.
RELEASE_1_CODEX_HOOKS = {
    "SessionStart": (None, "", 10, "record"),
    "UserPromptSubmit": (None, "", 10, "record"),
    "PostToolUse": ("apply_patch", "", 10, "record"),
    "Stop": (None, "", 10, "record"),
    "PreCompact": (None, "", 10, "record"),
    "Interrupt": (None, "", 3, "record"),
    "SessionEnd": (None, " --end", 3, "end"),
}


class CodexTrust(Case):
    def install(self):
        pass

    def install_release_1(self):
        hooks = {}
        for event, (matcher, flag, timeout, status) in RELEASE_1_CODEX_HOOKS.items():
            command = f"'{self.root}/first/bin/relay' hook codex{flag} || echo {{}}"
            hook = {"type": "command", "command": command, "timeout": timeout, "statusMessage": f"Relay session {status}"}
            hooks[event] = [({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}]
        (self.machine.home / ".codex/hooks.json").write_text(json.dumps({"hooks": hooks}))

    def trust(self):
        return next(check["verdict"] for check in self.relay("doctor")["checks"] if check["check"] == "codex.trust")

    def review_hooks(self):
        with self.machine.open("codex", self.project, needs_hook_trust=True, ready="Trust all and continue") as window:
            window.press("2", Window.ENTER)
            window.wait_until("the trust to be saved", lambda: "trusted_hash" in self.codex_settings())

    def codex_settings(self):
        return (self.machine.home / ".codex/config.toml").read_text()

    def assert_hooks_run(self):
        self.assertEqual(self.trust(), "ok")
        self.hit_limit("claude")
        self.assert_sent(
            self.run_agent("codex", "continue", [Say("On it.")], needs_hook_trust=True).sent, "Your session ID", TASK
        )

    def test_doctor_sees_it_and_it_survives_a_reinstall(self):
        self.relay("install")
        self.assertEqual(self.trust(), "broken")
        self.review_hooks()
        self.relay("install")
        self.assert_hooks_run()

    def test_an_upgrade_from_release_1_cancels_none(self):
        self.install_release_1()
        self.review_hooks()
        self.relay("install")
        self.assert_hooks_run()
        # Codex would open with its review if a single entry had changed or been added.
        with self.machine.open("codex", self.project, needs_hook_trust=True) as window:
            self.assert_sent(window.ask("Rename the cart module", Say("Renamed.")), "Your session ID")
            self.assertNotIn("Trust all and continue", window.terminal.text())


class BorrowedHooks(Case):
    def test_copilot_running_a_projects_claude_hooks_makes_one_row(self):
        settings = json.loads((self.machine.home / ".claude/settings.json").read_text())
        settings["hooks"]["UserPromptSubmit"].append({"hooks": [{"type": "command", "command": f"touch {self.root}/borrowed"}]})
        (self.project / ".claude").mkdir()
        (self.project / ".claude/settings.json").write_text(json.dumps(settings))
        self.hit_limit("codex")
        run = self.take_over("copilot")
        self.assertTrue((self.root / "borrowed").exists(), "Copilot CLI did not run the project's hooks")
        self.assertEqual(self.machine.sessions()[1:], self.machine.sessions("copilot"))
        self.assertEqual(len(self.machine.sessions()), 2)
        self.assertEqual(handoffs(run.sent).count("</relay-handoff>"), 1)
