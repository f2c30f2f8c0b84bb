"""The advice for known spots."""

import pytest

from games.actions import Call, Check, Discard, Fold, Raise
from games.bots.advice import advise
from games.bots.opponent_stats import OpponentStats
from games.cards import parse_cards
from games.turns import DiscardTurn, passive_action
from tests.support.games.bot_spots import river, table, to_act


@pytest.mark.parametrize(
    ("name", "held", "thrown"),
    [
        ("five-card-draw", "Ah9h7h4h2c", "2c"),
        ("five-card-draw", "9c8d7h6sKd", "Kd"),
        ("five-card-draw", "AcAd9h6s3d", "9h6s3d"),
        ("five-card-draw", "JcJd4h4s9d", "9d"),
        ("five-card-draw", "9c8d7h6s5d", ""),
        ("deuces-wild", "2c9s9d5hKc", "5hKc"),
        ("2-7-triple-draw", "7c5d4h2sKd", "Kd"),
        ("2-7-triple-draw", "7c3d2h2sAd", "2hAd"),
        ("2-7-single-draw", "9c6d4h3s2d", ""),
        ("badugi", "Ac2d3hKh", "Kh"),
        ("badugi", "Ac2d3h7s", ""),
        ("pineapple", "AhAd7c", "7c"),
    ],
)
def test_draws(name, held, thrown):
    dealer = table(name, held)
    while not isinstance(turn := dealer.next_turn(), DiscardTurn):
        dealer.hand.act(turn.seat, passive_action(turn))
    action = advise(dealer.view(0)).action
    assert isinstance(action, Discard)
    ranks = sorted(dealer.faces[slot] // 4 for slot in action.slots)
    assert ranks == sorted(card // 4 for card in parse_cards(thrown))


def test_before_the_flop_position_decides():
    six = [1000] * 6
    early = advise(to_act(table("holdem", "2c2d3c3dKh9d", stacks=six)))
    late = table("holdem", "2c2d3c3d4c4d5c5d6c6dKh9d", Fold(), Fold(), Fold(), stacks=six)
    assert early.action == Fold()
    assert "5 players to act" in early.reason
    assert isinstance(advise(to_act(late)).action, Raise)


def test_the_value_of_a_call_with_the_best_possible_hand_is_the_pot():
    dealer = table("holdem", "AsKs2c3dQsJsTs4c9d", Call(5), *[Check()] * 6, Raise(20))
    advice = advise(to_act(dealer))
    values = {option.label: option.value for option in advice.options}
    assert (values["fold"], values["call 20"]) == (0, pytest.approx(40))
    assert isinstance(advice.action, Raise)


def test_a_short_stack_cannot_win_what_it_does_not_cover():
    actions = Call(5), *[Check()] * 6, Raise(900)
    dealer = table("holdem", "AsKs2c3dQsJsTs4c9d", *actions, stacks=(60, 1000))
    assert max(option.value for option in advise(to_act(dealer)).options) == pytest.approx(70)


def test_statistics_change_the_reading_of_a_bet():
    def call_value(habit):
        notes, names = OpponentStats(), ["ann", "bob"]
        for _ in range(60):
            notes.learn(names, river(Check(), habit).hand.events)
            notes.learn(names, table("holdem", "", Call(5), Check(), Check(), habit).hand.events)
        options = advise(to_act(river(Check(), Raise(40))), notes.profiles(names)).options
        return next(option.value for option in options if option.action == Call(40))

    assert call_value(Raise(40)) > call_value(Check()) + 10
