"""A name that reads like the table's own words is shown like any other."""

import re

import pytest

from games.actions import Fold
from mentalpoker.table import names
from tests.support.console.rig import Rig

NAMES = ["al wins it", "As", "x is dealt 2 cards", "the table"]


def play_hand(home, name, seat, look, plain=False):
    """What `look` sees at each turn of a hand in which As is shown, and then on its page."""
    everyone = ["ann", "bob", "cleo", "dev"]
    everyone[seat] = name
    rig = Rig(home, players=4, me=1, names=everyone, top="2c As 3d 4h 7d Ah", plain=plain)
    yield look(rig)
    rig.act(Fold())
    while rig.hand.turn:
        rig.act()
        yield look(rig)
    rig.enter("last")
    yield look(rig)


@pytest.fixture(params=[0, 3], ids=["small blind", "dealer"])
def seat(request):
    """Sentences start with the one's name, and have the other's in the middle too."""
    return request.param


@pytest.fixture(autouse=True)
def longer_names(monkeypatch):
    """One of these is two letters more than a table allows."""
    monkeypatch.setattr(names, "MAX_NAME", max(map(len, NAMES)))
    monkeypatch.setattr(names.name_refusal, "__defaults__", (names.MAX_NAME,))


def ordinary(name):
    """As long, and with the same places to wrap at."""
    return re.sub(r"\S", "z", name)


@pytest.mark.parametrize("name", NAMES)
def test_every_cell_of_the_screen_and_the_hand_page_has_the_same_style(tmp_path, name, seat):
    def look(rig):
        wide = rig.screen(width=120, height=100)
        return wide, rig.canvas().styles, rig.canvas(160, 60).styles, rig.canvas(60, 20).styles

    odd, usual = (list(play_hand(tmp_path, n, seat, look)) for n in (name, ordinary(name)))
    assert [styles for _, *styles in odd] == [styles for _, *styles in usual]
    assert (f"{name} deals" if seat else f"{name} posts the small blind") in odd[0][0]
    assert "Hand 1 at" in odd[-1][0] and f"{name} shows" in odd[-1][0]


@pytest.mark.parametrize("name", NAMES)
def test_plain_mode_prints_the_same_lines(tmp_path, name, seat, capsys):
    def look(rig):
        rig.refresh()
        return capsys.readouterr().out

    odd, usual = (
        "".join(play_hand(tmp_path, each, seat, look, plain=True))
        for each in (name, ordinary(name))
    )
    assert odd == usual.replace(ordinary(name), name)
    assert f"{name} calls " in odd and f"{name} shows " in odd
