"""The core tests for the agents that scripts/test.sh leaves out. There is a class for each, such as Kimi."""

from case import Case
from driver import HOSTS


class More:
    def test_it_is_recorded_once(self):
        self.check_recorded([self.host])

    def test_it_continues_after_claudes_limit(self):
        self.check_handover("claude", self.host)

    def test_claude_continues_after_its_limit(self):
        self.check_handover(self.host, "claude")


globals().update({name.title(): type(name.title(), (More, Case), {"host": name}) for name in HOSTS if not HOSTS[name].is_core})
