from decimal import Decimal
from random import Random

import pytest

from games.phh.notation import RuleBroken
from games.phh.reader import read_history, split_hands
from games.phh.replay import replay
from games.phh.text import replay_lines
from tests.support.games.phh_records import TO_RIVER, checked_down, play, record, refusal, result
from tests.support.shared import SHARED, needs_shared

RUNOUT = "d db 3h8cTd, d db 5s, d db Qh"
ALL_IN = "p2 cbr 50, p1 cc"


@needs_shared
def test_public_hands_reach_their_stacks_and_illegal_actions_are_refused():
    paths = list(SHARED.glob("hands/*/*.phh"))
    assert paths
    for path in paths:
        (fields,) = split_hands(path.read_bytes())
        replayed = replay(read_history(fields))
        assert (replayed.stacks, replayed.awaited) == (fields["finishing_stacks"], ""), path
        for count, action in fields.get("_illegal", ()):
            with pytest.raises(RuleBroken, match=f"^Action {count + 1} "):
                replay(read_history(fields | {"actions": [*fields["actions"][:count], action]}))


@pytest.mark.parametrize(
    ("holes", "actions", "stacks"),
    [
        ("AcAd KcKs", f"{TO_RIVER}, p2 sm KsKc, p1 sm -", [56, 44]),
        ("AcAd KcKs", f"{TO_RIVER}, p1 sm, p2 sm KcKs", [44, 56]),
        ("AcAd KcKs", f"{TO_RIVER}, p2 sm", [56, 44]),
        ("AcAd KcKs", f"{TO_RIVER}, p2 sm, p1 sm", [56, 44]),
        ("AcAd KcKs", f"{TO_RIVER}, p1 sm, p2 sm", [44, 56]),
        ("???? ????", f"{TO_RIVER}, p1 sm 4d2c, p2 sm KcKs", [44, 56]),
        ("???? ????", f"{TO_RIVER}, p1 sm ??Ad, p2 sm 4d2c", [44, 56]),
        ("???? ????", "p2 f, p1 sm 7c2d", [53, 47]),
        ("AcAd KcKs", f"{ALL_IN}, {RUNOUT}", [100, 0]),
        ("???? ????", f"{ALL_IN}, {RUNOUT}, p2 sm KcKs, p1 sm AcAd", [100, 0]),
        ("???? ????", f"{ALL_IN}, p2 sm ????, p1 sm ????, {RUNOUT}, p2 sm 4d2c, p1 sm", [0, 100]),
        ("AcAd KcKs", f"{ALL_IN}, {RUNOUT}, p2 sm -, p1 sm", [0, 100]),
        ("AcAd KcKs", f"{ALL_IN}, p1 sm", [0, 100]),
        ("AcAd KcKs", "# a pause, , p2 f # too quickly", [53, 47]),
        ("Ac KcKs", "d dh p1 Ad, p2 f", [53, 47]),
    ],
)
def test_shows_mucks_and_unknown_cards(holes, actions, stacks):
    assert result([50, 50], holes, actions) == stacks


@pytest.mark.parametrize(
    ("holes", "actions", "said"),
    [
        ("AcAd KcAd", "", "Ad has been dealt already"),
        ("AcAd KcKs", "p2 cc, p1 cc, d db 3h8cKs", "Ks has been dealt already"),
        ("AcAd KcKsKd", "", "deal 2 cards to p2"),
        ("AcAd", "p2 f", "deal 2 cards to p2"),
        ("AcAd KcKs", "p2 cc, d db 3h8cTd", "It is p1's turn"),
        ("AcAd KcKs", "p2 cbr 11", "raise to 12-50"),
        ("AcAd KcKs", "p2 cbr 51", "raise to 12-50"),
        ("AcAd KcKs", "p2 pb", "It is p2's turn"),
        ("AcAd KcKs", "p2 sd Kc", "It is p2's turn"),
        ("AcAd KcKs", "p2 sm KcKs", "It is p2's turn"),
        ("AcAd KcKs", "p2 cc, p1 cc, p1 sm", "deal 3 cards to the board"),
        ("AcAd KcKs", "p2 f, p1 cc", "The hand is over"),
        ("AcAd KcKs", "p2 f, p2 sm KcKs", "p2 has folded"),
        ("AcAd KcKs", f"{TO_RIVER}, p1 sm AcAh", "p1 does not hold Ah"),
        ("???? KcKs", f"{TO_RIVER}, p1 sm AcQh", "Qh has been dealt already"),
        ("AcAd KcKs", f"{TO_RIVER}, p1 sm AcAd2c", "holds only 2 cards"),
        ("AcAd KcKs", f"{TO_RIVER}, p1 sm, p1 sm AcAd", "p1 has mucked"),
        ("AcAd KcKs", f"{ALL_IN}, p1 cc", "deal 3 cards to the board"),
    ],
)
def test_an_illegal_action_is_refused_with_its_place_and_cause(holes, actions, said):
    assert said in refusal([50, 50], holes, actions)


def test_the_short_deck_has_no_low_cards():
    assert "deck has no 2c" in refusal([50, 50], "AcAd Kc2c", "", "NS")


def test_fixed_limit_has_a_cap():
    raises = "p2 cbr 12, p1 cbr 18, p2 cbr 24, p1 cbr 30, p2 cbr 36"
    assert refusal([90, 90], "AcAd KcKs", raises, "FT").endswith("fold or call 6.")


@pytest.mark.parametrize(
    ("holes", "actions", "stacks", "awaited"),
    [
        ("", "", [44, 47], "deal 2 cards to p1"),
        ("AcAd KcKs", "p2 cbr 20", [44, 30], "p1's turn to fold, call 14"),
        ("AcAd KcKs", f"{ALL_IN}, d db 3h8cTd", [0, 0], "deal 1 card to the board"),
        ("AcAd KcKs", f"{TO_RIVER}, p1 sm -", [44, 44], "p2's turn to show or muck"),
        ("???? ????", f"{TO_RIVER}, p1 sm ????, p2 sm ????", [44, 44], "does not say who wins"),
    ],
)
def test_an_unfinished_hand_stands_as_it_is(holes, actions, stacks, awaited):
    replayed = play(record([50, 50], holes, actions))
    assert replayed.stacks == stacks
    assert awaited in replayed.awaited


def test_the_check_of_a_player_with_no_opponent_left_may_be_written_or_not():
    table = [5, 50, 50], "AcAd KcKs 4d2c"
    assert result(*table, f"p3 f, p1 cc, p2 cc, {RUNOUT}") == [10, 45, 50]
    assert result(*table, f"p3 f, p1 cc, {RUNOUT}") == [10, 45, 50]
    refusal(*table, "p3 f, p1 cc, p2 cc, p2 cc")


def test_draws_with_unknown_cards():
    table, called = ([50, 50], "7c5d4h??Ks ??????????"), "p2 cc, p1 cc"
    drawn = f"{called}, p1 sd Ks, p2 sd Ah??, d dh p1 2c, d dh p2 ????, p1 cc, p2 cc"
    assert result(*table, f"{drawn}, p1 sm 7c5d4h3s2c, p2 sm 8c6d5h3d2d", "N2L1D") == [56, 44]
    assert "does not hold Ks twice" in refusal(
        [50, 50], "7c5d4h3sKs ??????????", f"{called}, p1 sd KsKs", "N2L1D"
    )
    again = f"{called}, p1 sd Ks, p2 sd ??, d dh p1 2c, d dh p2 Ks"
    assert "Ks has been dealt already" in refusal(*table, again, "N2L1D")


def test_a_player_with_an_unknown_upcard_opens_if_the_record_says_so():
    table = [50, 50, 50], "?????? AcAd9c KcKs4d"
    assert result(*table, "p1 pb, p2 cbr 6, p3 f, p1 f", "F7S") == [46, 56, 48]
    assert result(*table, "p3 pb, p1 f, p2 f", "F7S") == [48, 48, 54]
    refusal(*table, "p2 pb", "F7S")


def test_a_common_card_needs_a_short_deck():
    streets = ("2c3c", "4c5h", "7d7h")
    play_on = ", ".join(f"d dh p1 {c[:2]}, d dh p2 {c[2:]}, p1 cc, p2 cc" for c in streets[:2])
    sixth = f"p2 pb, p1 cc, {play_on}, d dh p1 7d, d dh p2 8h, p1 cc, p2 cc, d db Js"
    assert "still has a card for every" in refusal([50, 50], "9c9dAs KcKs6d", sixth, "F7S")


def test_money_in_cents():
    blinds = {"blinds_or_straddles": [0.05, 0.1], "min_bet": 0.1}
    stacks = result([10.1, 9.35], "AcAd KcKs", "p2 cbr 0.35, p1 cbr 1.20, p2 f", **blinds)
    assert stacks == [Decimal("10.45"), 9]
    assert "raise to 0.20-9.35" in refusal([10.1, 9.35], "AcAd KcKs", "p2 cbr 0.15", **blinds)


def test_finishing_stacks_say_whether_a_chip_can_be_split_but_not_who_wins():
    actions = f"p3 cc, p1 f, p2 cc, {checked_down((2, 3), '9cTcJc', 'Qc', 'Kc')}, p2 sm -, p3 sm -"
    table = [40] * 3, "8d8h 4d2s 4h3s", actions
    assert result(*table) == [37, 42, 41]
    assert result(*table, finishing_stacks=[37.0, 42.0, 41.0]) == [37, 42, 41]
    assert result(*table, finishing_stacks=[0.5, 119.5, 0]) == [37, 41.5, 41.5]


def test_an_unknown_stack_stays_unknown():
    replayed = play(record([float("inf"), 50], "AcAd KcKs", "p2 f"))
    assert replayed.stacks == [Decimal("inf"), 47]
    assert "Result: p1 unknown (+3), p2 47 (-3)" in replay_lines(replayed)


def test_forced_bets_by_seat():
    table = [50] * 4, "???? ???? ???? ????"
    straddled = result(*table, "p4 f, p1 f, p2 f", blinds_or_straddles=[3, 6, 12, 0])
    assert straddled == [47, 44, 59, 50]
    newcomer = result(*table, "p3 f, p4 cbr 20, p1 f, p2 f", blinds_or_straddles=[3, 6, 0, -6])
    assert newcomer == [47, 44, 50, 59]
    ante = {"antes": [0, 6, 0, 0], "ante_trimming_status": True}
    assert result(*table, "p3 cbr 20, p4 f, p1 f, p2 f", **ante) == [47, 38, 65, 50]


def test_shuffled_actions_are_played_or_refused_and_lose_no_chip():
    rng = Random(5)
    stud = (
        "p2 pb, p3 cbr 6, p1 cc, p2 cc, p1 sm ??????, p2 sm -, d dh p1 ??, d dh p2 2c, d dh p3 3c"
    )
    records = [
        record(
            [50, 20, 50],
            "???? KcKs 4d2c",
            f"p3 cbr 50, p1 cc, p2 cc, p2 sm -, {RUNOUT}, p1 sm AcAd, p3 sm",
        ),
        record([8, 8, 8], "?????? Ts6s3d 8c4hAs", stud, "F7S"),
        record(
            [6, 9],
            "7c5d4h??Ks ??????????",
            "p2 cc, p1 sd Ks, p2 sd ??, d dh p1 2c, d dh p2 ??, p1 sm, p2 sm -",
            "N2L1D",
        ),
    ]
    played = 0
    for _ in range(1500):
        (fields,) = split_hands(rng.choice(records).encode())
        actions = fields["actions"]
        for _ in range(rng.randint(0, 2)):
            moved = rng.choice([actions.pop(rng.randrange(len(actions))), "p1 sm", "p2 sm"])
            actions.insert(rng.randint(0, len(actions)), moved)
        try:
            replayed = replay(read_history(fields))
        except RuleBroken:
            continue
        played += bool(replay_lines(replayed))
        in_pot = replayed.hand.view(None, {}).pot
        assert sum(replayed.stacks) + in_pot == sum(fields["starting_stacks"])
    assert played > 500


def test_an_all_in_bring_in_may_be_written_as_a_completion():
    table = [4, 50], "Jc9d3h Ts6sKd"
    assert result(*table, "p1 cbr 2, p2 f", "F7S") == result(*table, "p1 pb, p2 f", "F7S")
