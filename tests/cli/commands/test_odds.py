"""`mentalpoker odds`."""

import json

import pytest

from tests.support.games.commands import run


def test_ace_king_suited_against_queens():
    assert "46.2145%" in run("odds", "AhKh", "QsQd").output
    answer = json.loads(run("odds", "A♥ k♥", "qs,QD", "--json").output)
    assert answer["exact"] is True
    assert answer["deals"] == 1_712_304
    assert [round(100 * equity, 4) for equity in answer["equity"]] == [46.2145, 53.7855]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("AhKh Ah2c", "Ah is given twice"),
        ("AhKh QsQd --board Qs7c2d", "Qs is given twice"),
        ("AhKh QsXd", "'Xd' is not a card"),
        ("AhKh 2c2d --game short-deck", "2c is not in the deck"),
        ("AhKh QsQd --board Qh 7h 2c", "7h is one card"),
        ("AhKhQh", "Player 1 is given 3 cards, but has only 2"),
        ("AhKh --board 2c3c4c5c6c7c", "The board is given 6 cards"),
        ("AhKh QQ+,AKx", "'AKX' is not part of a range"),
        ("AhAd AA --dead Ac", "No hand in player 2's range"),
        ("AA AA AA", "ranges"),
        ("AsKsQsJs QQ+ --game omaha", "A range is for hands of two cards"),
        ("AhKh --opponents 0", "is for 2 to 10 players, not 1"),
        ("AhKh --opponents 3 --exact", "can only be sampled"),
        ("AhKh --game holdum", "Did you mean holdem"),
    ],
)
def test_bad_questions(arguments, named):
    result = run("odds", *arguments.split())
    assert result.exit_code == 2
    assert named in result.output
