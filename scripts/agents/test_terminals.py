"""Each agent in its own full-screen interface, where events and limits differ from a headless run's."""

from case import EDITED, FAILING, FAILURE, TASK, Case
from driver import HOSTS, Say, Shell, UsageLimit, Write

RULE = "Never touch the files under vendor/."
NARRATION = "I will start with the form."


class InTerminal:
    def test_it_takes_over_in_an_open_window_and_hands_back_at_its_limit(self):
        other = "codex" if self.host == "claude" else "claude"
        with self.machine.open(self.host, self.project) as window:
            window.ask("hi", Say("Hello there."))
            first = self.hit_limit(other)
            self.assert_sent(window.ask("continue", Shell("ls"), Say("On it.")), TASK, EDITED, FAILURE)
            window.ask(RULE, Write("src/safari.js", "export {};\n", narration=NARRATION), Shell(FAILING), UsageLimit())
            if self.host == "gemini":
                window.expect("Stop")
                window.press("2")
            window.wait_until("the limit to be seen", lambda: self.machine.sessions(self.host)[0]["state"] == "limit")
            self.assert_sent(self.take_over("gemini" if self.host == "pi" else "pi").sent, TASK, RULE, NARRATION, "src/safari.js")
        self.assertEqual(self.machine.sessions(self.host)[0]["parentSessionId"], self.session(first)["id"])
        self.assertEqual(len(self.machine.sessions()), 3)


globals().update({host.title(): type(host.title(), (InTerminal, Case), {"host": host}) for host in HOSTS})
