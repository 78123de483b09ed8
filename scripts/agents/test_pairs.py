"""Every agent hits its limit, and every agent is told to continue."""

from functools import partialmethod
from itertools import product

from case import Case
from driver import HOSTS


class Pairs(Case):
    pass


for giver, taker in product(HOSTS, repeat=2):
    setattr(Pairs, f"test_{giver}_to_{taker}", partialmethod(Case.check_handover, giver, taker))
