"""Which work "continue" takes, with several agents about."""

from case import EDITED, TASK, Case
from driver import Say, UsageLimit, Write

ASIDE = "how do I list worktrees?"


def edit(path):
    return Write(path, "export {};\n")


class Continuing(Case):
    def assert_waiting(self, *hosts):
        self.assertEqual([session["agent"].split("-")[0] for session in self.relay("status")["waiting"]], list(hosts))

    def test_two_open_windows_there_and_back_twice_with_an_aside(self):
        with self.machine.open("claude", self.project) as claude, self.machine.open("codex", self.project) as codex:

            def work_until_the_limit(window, prompt, path):
                sent = window.ask(prompt, edit(path), UsageLimit())
                window.expect("limit")
                return sent.first

            codex.ask("hi", Say("Hello there."))
            work_until_the_limit(claude, TASK, EDITED)
            self.assert_waiting("claude")
            self.assert_not_sent(codex.ask(ASIDE, Say("Run git worktree list.")), EDITED)
            self.assert_waiting("claude")

            there = work_until_the_limit(codex, "Claude hit its limit, continue, but don't commit", "src/safari.js")
            self.assertTrue(TASK in there and EDITED in there, there[-4000:])
            self.assert_waiting("codex")

            back = work_until_the_limit(claude, "continue", "src/phone.js")
            self.assertTrue("src/safari.js" in back and "don't commit" in back, back[-4000:])
            self.assert_waiting("claude")

            there_again = work_until_the_limit(codex, "이어서 해줘", "src/tablet.js")
            self.assertIn("src/phone.js", there_again)
            self.assert_waiting("codex")

            back_again = claude.ask("continue", Say("All four are done."))
            self.assert_sent(back_again, "src/tablet.js")
            self.assert_waiting()

            nothing_new = claude.ask("continue", Say("Nothing is left."))
            self.assertEqual(nothing_new.last.count("src/tablet.js"), back_again.last.count("src/tablet.js"))
        self.assertEqual(len(self.machine.sessions()), 2)

    def test_a_question_in_between_is_not_taken_for_the_work(self):
        first = self.hit_limit("claude")
        self.run_agent("codex", ASIDE, [Say("Run git worktree list.")])
        third = self.take_over("codex")
        self.assert_sent(third.sent, TASK, EDITED, "which resets at")
        self.assertEqual(self.session(third)["parentSessionId"], self.session(first)["id"])

    def test_a_chain_of_three_and_the_return_trip(self):
        first = self.hit_limit("claude")
        self.run_agent("codex", "이어서 해줘", [edit("src/safari.js"), UsageLimit()])
        third = self.take_over("gemini", edit("src/phone.js"))
        self.assert_sent(third.sent, TASK, "src/safari.js", "Claude Code → Codex")
        self.assertEqual(len(self.relay("chain", third.session_id)["items"]), 3)
        back, later = (self.run_agent("claude", prompt, [Say("Here.")], resume=first.session_id) for prompt in ["Hi", "And now?"])
        self.assert_sent(back.sent, "src/phone.js")
        self.assertEqual(later.sent.last.count("src/phone.js"), back.sent.last.count("src/phone.js"))
