"""A whole hand as text."""

import pytest

from games.format.library import bundled_game, bundled_names
from games.text.history import HandDetails, history_lines
from tests.support.games.phh_records import calling, played


@pytest.mark.parametrize("name", bundled_names())
def test_every_game_has_a_text_history(name):
    dealer = played(bundled_game(name), [200, 200], decide=calling)
    details = HandDetails("Title", ["ann", "bob"], [200, 200], dealer.faces, ["A note."])
    lines = history_lines(dealer.hand, details)
    assert lines[:2] == ["Title", "Stacks: ann 200, bob 200 (dealer)"]
    assert lines[-2].startswith(f"Result: ann {dealer.hand.stacks[0]}")
    assert any(" wins " in line for line in lines)
