"""The few tests that scripts/test.sh runs. Like the rest, they assert on what the mock model was really sent."""

from case import TASK, Case
from driver import HOSTS, Call, Say, Shell


class Core(Case):
    def test_each_agent_is_recorded_once(self):
        self.check_recorded([name for name, host in HOSTS.items() if host.is_core])

    def test_codex_continues_after_claudes_limit(self):
        self.check_handover("claude", "codex")

    def test_the_two_plugins_hand_over(self):
        self.check_handover("pi", "opencode")

    def test_codex_reads_in_its_sandbox_and_links_itself_through_mcp(self):
        first = self.run_agent("claude", TASK, [Shell("relay update --summary 'Desktop works; Safari is next'"), Say("Noted.")])
        link = Call("continue", {"id": first.session_id, "summary": "Taking over Safari"}, namespace="mcp__relay")
        turns = [Shell(f"relay show {first.session_id} --json"), Shell("relay update --summary Refused"), link, Say("Linked.")]
        second = self.run_agent("codex", "Add a Safari test for the login page", turns)
        shown, refused, _ = second.sent.tool_results
        self.assertIn("Safari is next", shown)
        self.assertIn("writable_roots", refused)
        self.assertEqual(self.session(second)["parentSessionId"], self.session(first)["id"])
        self.assertEqual(self.session(second)["summary"], "Taking over Safari")
