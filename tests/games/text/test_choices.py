"""A turn's choices, as actions and as words."""

import pytest

from games.actions import Discard, Expose, IllegalAction, Verb
from games.text.choices import ACTION_WORDS, check_action, choice_names, choices_text
from games.turns import (
    BetTurn,
    DiscardTurn,
    ExposeTurn,
    OfferTurn,
    ShowTurn,
    is_legal,
    legal_actions,
)

WORDS = [word for words in ACTION_WORDS.values() for word in words]


def bet(to_call, min_to, max_to, verb=Verb.RAISE, bring_in=0):
    return BetTurn(0, to_call, min_to, max_to, to_call, 0, 500, 30, verb, bring_in)


@pytest.mark.parametrize(
    ("turn", "names", "text"),
    [
        (bet(10, 20, 500), "fold, call, raise", "fold, call 10 or raise to 20-500"),
        (bet(10, 0, 0), "fold, call", "fold or call 10"),
        (bet(0, 10, 10, Verb.BET), "fold, check, bet", "fold, check or bet 10"),
        (bet(0, 9, 9, Verb.COMPLETE, 3), "bring in, complete", "bring in for 3 or complete to 9"),
        (
            DiscardTurn(0, (4, 5), 0, 2, True),
            "stand pat, discard",
            "stand pat or discard up to 2 cards",
        ),
        (DiscardTurn(0, (4, 5), 1, 1, False), "discard", "discard 1 card"),
        (ExposeTurn(0, (4, 5), 1), "turn up", "turn up 1 card"),
        (OfferTurn(0, 5, True, 4), "pay, decline", "accept (pay 5 to stay in) or decline (fold)"),
        (ShowTurn(0), "show, muck", "show or muck"),
    ],
)
def test_the_choices_listed_are_legal_and_can_be_typed(turn, names, text):
    assert (choice_names(turn), choices_text(turn)) == (names.split(", "), text)
    assert all(is_legal(turn, action) for action in legal_actions(turn))
    assert set(choice_names(turn)) <= set(WORDS)


def test_no_word_means_two_actions():
    assert len(set(WORDS)) == len(WORDS)


@pytest.mark.parametrize(
    ("action", "tried"),
    [
        (Discard(), "stand pat"),
        (Discard((9,)), "discard those cards"),
        (Expose((4,)), "turn up those cards"),
    ],
)
def test_a_refusal_says_what_was_tried(action, tried):
    with pytest.raises(IllegalAction, match=f"You cannot {tried} now: you may discard 1 card."):
        check_action(DiscardTurn(0, (4, 5), 1, 1, False), action)
