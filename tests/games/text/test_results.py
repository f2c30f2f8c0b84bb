"""Only players who tie are said to share."""

import pytest

from games.events import Awarded
from games.text.results import parts_won, result_text

NAMES = "ann", "bob", "cy"


def won(seat, amount, pot=0, pots=1, share="", hand="a pair"):
    return Awarded(seat, amount, pot, pots, share, hand)


@pytest.mark.parametrize(
    ("awards", "result", "parts"),
    [
        ([won(0, 30, 0, 2), won(0, 20, 1, 2)], "ann wins 50", []),
        ([won(0, 26), won(1, 25)], "ann and bob share 51", []),
        ([won(n, 10, pot, 2) for pot in (0, 1) for n in (0, 1)], "ann and bob share 40", []),
        (
            [won(0, 30, 0, 2), won(1, 40, 1, 2)],
            "bob wins 40, ann wins 30",
            ["main pot: ann", "side pot: bob"],
        ),
        (
            [won(0, 20, share="high"), won(0, 10, share="low"), won(1, 10, share="low")],
            "ann wins 30, bob wins 10",
            ["high: ann", "low: ann and bob"],
        ),
        (
            [won(0, 20, share="run 1"), won(2, 20, share="run 2")],
            "ann wins 20, cy wins 20",
            ["run 1: ann", "run 2: cy"],
        ),
        (
            [won(0, 20, share="low", hand="6-4 low"), won(1, 20, share="low", hand="7-5 low")],
            "ann wins 20, bob wins 20",
            ["low: ann", "low: bob"],
        ),
    ],
)
def test_the_result(awards, result, parts):
    assert (result_text(awards, NAMES), parts_won(awards, NAMES)) == (result, parts)
