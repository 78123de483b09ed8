"""Seeing a limit come, and waiting one out."""

from case import FAILURE, TASK, Case
from driver import Say


class Limits(Case):
    def test_pass_wait_starts_codex_at_claudes_limit(self):
        waiting = [str(self.machine.binary), "pass", "--wait"]
        with self.machine.open("codex", self.project, through=waiting, ready="Waiting") as window:
            answer = Say("On it.")
            sent = window.script(answer)
            first = self.hit_limit("claude")
            window.finish(answer)
        self.assert_sent(sent, TASK, FAILURE, "usage limit")
        self.assertEqual([it["parentSessionId"] for it in self.machine.sessions("codex")], [self.session(first)["id"]])

    def test_claudes_quota_is_read_from_its_status_line(self):
        settings = self.machine.home / ".claude/settings.json"
        self.relay("uninstall")
        own = '{"statusLine": {"type": "command", "command": "echo my-own-line"}}\n'
        settings.write_text(own)
        self.relay("install", "--quota")
        # Otherwise Claude Code takes the mock for a gateway, which has no plan.
        self.machine.environment |= {"_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL": "1", "CLAUDE_CODE_SUBSCRIPTION_TYPE": "max"}

        def used():
            return next(it["usedPercent"] for it in self.relay("status")["agents"] if it["alias"] == "claude")

        with self.machine.open("claude", self.project, ready="my-own-line") as window:
            window.ask(TASK, Say("Done.", used_percent=93))
            window.wait_until("the quota", lambda: used() == 93)
            window.enter("And the logout")
            window.expect("93%")
        self.relay("uninstall")
        self.assertEqual(settings.read_text(), own)
