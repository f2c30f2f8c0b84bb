"""Reading the betting decisions from a hand's events."""

import pytest

from games.actions import Call, Check, Raise
from games.bots.opponent_stats import BettingHistory, Choice, Facing, RoundKind
from tests.support.games.bot_spots import table


def test_history():
    decisions = BettingHistory(
        table("holdem", "", Raise(30), Call(20), Check(), Raise(60)).hand.events
    ).decisions
    assert [(move.seat, move.round_kind, move.facing, move.choice) for move in decisions] == [
        (1, RoundKind.SHORT_OPENING, Facing.BET, Choice.RAISE),
        (0, RoundKind.SHORT_OPENING, Facing.RAISE, Choice.STAY),
        (0, RoundKind.LATER, Facing.LAST_RAISER, Choice.STAY),
        (1, RoundKind.LATER, Facing.NO_BET, Choice.RAISE),
    ]
    assert (decisions[1].price, decisions[3].size) == (pytest.approx(1 / 3), 1)
