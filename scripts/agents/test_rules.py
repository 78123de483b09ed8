"""A rule, what lifted it and a project's rule reach the next model, also after a compaction."""

from case import TASK, Case
from driver import HOSTS, Say, Sent, Shell, UsageLimit

RULE = "Never touch the migrations."
LIFT = "The migrations are fair game now."
OTHER_RULE = "Always write commit messages in English."
PROJECT_RULE = "Install packages with pnpm only"


class Chain(Case):
    def assert_in_last_request(self, sent: Sent, *texts: str) -> None:
        self.assertEqual([text for text in texts if text not in sent.last], [])

    def check(self, giver: str, taker: str, compacted: str) -> None:
        first = self.run_agent(giver, f"{TASK}. {RULE} {OTHER_RULE}", [Say("Started.")])
        for prompt, turn in [(f"rule: {PROJECT_RULE}", Say("Noted.")), (LIFT, Say("Fine.")), ("Now the footer", UsageLimit())]:
            self.run_agent(giver, prompt, [turn], resume=first.session_id)
        with self.machine.open(taker, self.project) as window:
            sent = window.ask("continue", Say("On it."))
            self.assert_in_last_request(sent, RULE, LIFT, OTHER_RULE, PROJECT_RULE)
            self.assertEqual(sent.last.count(PROJECT_RULE), 1)
            window.script(Say("We were at work on a shop."))
            window.enter("/compact")
            window.expect(compacted)
            sent = window.ask("Now the header", Say("Done."))
        self.assert_in_last_request(sent, "We were at work on a shop.", RULE, LIFT, OTHER_RULE, PROJECT_RULE)
        self.assertNotIn("On it.", sent.last.split("<relay-")[0])

    def test_codex_to_claude(self) -> None:
        self.check("codex", "claude", "Compacted")

    def test_claude_to_codex(self) -> None:
        self.check("claude", "codex", "compacted")


class EachAgent:
    host: str

    def test_a_prompt_adds_a_rule_that_the_next_session_gets(self) -> None:
        # Grok can be reached only through a tool's result.
        look = [Shell("ls")] if self.host == "grok" else []
        first = self.run_agent(self.host, f"규칙: {PROJECT_RULE}", [*look, Say("Noted.")])
        self.assert_sent(first.sent, "that is now a rule of this project")
        self.assertEqual([(rule["text"], rule["scope"]) for rule in self.relay("rules")["rules"]], [(PROJECT_RULE, "project")])
        second = self.run_agent(self.host, f"{TASK} for <private>Zebulon</private>", [*look, Say("Ready.")])
        self.assertEqual(second.sent.last.count(PROJECT_RULE), 1)
        self.relay("scan")
        stored = b"".join(path.read_bytes() for path in (self.machine.home / ".relay").glob("relay.db*"))
        self.assertEqual((TASK.encode() in stored, b"Zebulon" in stored), (True, False))


globals().update({host.title(): type(host.title(), (EachAgent, Case), {"host": host}) for host in HOSTS})
