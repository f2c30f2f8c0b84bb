"""PHH files as people save them, and as they get them wrong."""

import pytest

from games.phh.notation import PhhError
from games.phh.reader import MAX_ACTIONS
from tests.support.games.phh_records import TO_RIVER, play, record

HAND = record([50, 50], "AcAd KcKs", f"{TO_RIVER}, p1 sm AcAd, p2 sm")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + HAND,
        HAND.replace("\n", "\r\n"),
        HAND.replace("', '", "',  # said\n  '"),
        HAND.replace("'", '"').replace("p1 cc", "  p1   cc "),
        HAND.replace("AcAd", "ac A♦").replace("Td", "10d").replace("NT", "nt"),
        f"[first]\n{HAND}",
        f"{HAND}[_extra]\nkey = 1",
    ],
)
def test_files_as_people_save_them(saved):
    assert play(saved).stacks == [56, 44]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "holds no hand"),
        ("variant = NT", "line 1"),
        ("a = " + "[" * 100_000, "nested too deeply"),
        ("a = " + "9" * 10_000, "not valid PHH"),
        (f"{HAND}[2]\n{HAND}", "has no title"),
        (HAND.replace("'NT'", "'XX'"), "no variant 'XX'"),
        (HAND.replace("antes", "ante"), "Is `ante` a typo"),
        (HAND.replace("[3, 6]", "[3, 6, 0]"), "3 numbers, but there are 2 players"),
        (HAND.replace("[50, 50]", "[50]"), "2 to 23 players"),
        (HAND.replace("[50, 50]", "[50, 0]"), "needs chips"),
        (HAND.replace("[50, 50]", "[50, nan]"), "not an amount"),
        (HAND.replace("[50, 50]", "[50, 1e999999]"), "not an amount"),
        (HAND.replace("[50, 50]", "[50, '50']"), "the text '50'"),
        (HAND.replace("min_bet = 6", "min_bet = true"), "`min_bet` must be a number"),
        (HAND.replace("p2 sm", "p3 sm"), "p3 is not a player"),
        (HAND.replace("p2 sm", "p2 cbr 1,000"), "1,000 is not an amount"),
        (HAND.replace("p2 sm", "p2 waves"), "no such action"),
        (HAND.replace("Qh", "Qx"), "'Qx' is not a card"),
        (record([50, 50], "", "#," * (MAX_ACTIONS + 1)), "more than 10,000 actions"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_read_is_named(text, said):
    with pytest.raises(PhhError, match=said):
        play(text)
