"""What the referee makes of one evening, or of many added together."""

from collections import Counter
from dataclasses import dataclass, field

# The limits that no protocol can remove. A gain is put under one only by the test beside it.
PARTNER = "a key gave up every hand it held, and so forced new cards on its partners"
MAJORITY = "the opponent held more than half of the seated members"
VOTERS = "the opponent held more than half of those with a right to vote"
NO_WITNESS = "the honest were no majority, and the stopped hand is shown as disputed"
UNATTENDED = "every honest seat was unattended, and such a seat lets anyone in"
ACCIDENT = "an honest player was cut off or down, and was timed out"

MOST_DEVIATIONS = 4


@dataclass
class Verdict:
    failures: dict = field(default_factory=dict)  # the first instance of each kind
    cases: Counter = field(default_factory=Counter)  # by limit
    chips: Counter = field(default_factory=Counter)  # gained under each limit, or lost
    counts: Counter = field(default_factory=Counter)

    def fail(self, kind, detail=""):
        self.failures.setdefault(kind, detail)

    def set_apart(self, limit, chips=0):
        self.cases[limit] += 1
        self.chips[limit] += chips

    def add(self, other):
        for name in ("cases", "chips", "counts"):
            getattr(self, name).update(getattr(other, name))

    def count_card(self, is_high, chance):
        self.counts.update(cards=1, high=is_high, fair=chance, variance=chance * (1 - chance))

    @property
    def luck(self):
        """By how many standard deviations the opponent's first cards were higher than is fair."""
        counts = self.counts
        return (counts["high"] - counts["fair"]) / (counts["variance"] or 1) ** 0.5
