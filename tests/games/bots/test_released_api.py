"""What docs/bots.md promises to people who write bots."""

import importlib
import json
import pkgutil
import re

import msgspec
import pytest
from click.testing import CliRunner

from cli.main import main
from games.actions import Raise, Verb
from games.events import Acted
from tests.support.games.bot_spots import table, to_act
from tests.support.paths import DOCS

EXAMPLE = DOCS / "example_bot.py"


def test_the_example_plays_without_a_fault():
    arguments = ["arena", f"{EXAMPLE}:Valuer", "call", "--hands", "20", "--seed", "1", "--json"]
    example, _ = map(json.loads, CliRunner().invoke(main, arguments).output.splitlines())
    assert (example["hands"], example["faults"]) == (20, 0)
    assert example["bb_per_100"] != 0
    assert len(EXAMPLE.read_text().splitlines()) <= 20


RELEASED = {
    "games.actions": "Action Fold Check Call Raise BringIn Discard Expose Accept Decline Show Muck",
    "games.turns": (
        "BetTurn DiscardTurn ExposeTurn OfferTurn ShowTurn passive_action default_action"
    ),
    "games.view": "HandView SeatView Status",
    "games.events": (
        "Event Posted Street Dealt Acted Killed Changed Revealed WildsChanged Recycled RunTwice "
        "Shown Uncalled Awarded"
    ),
    "games.cards": "card_text",
    "games.bots.base": "Bot",
    "games.bots.advice": "advise",
    "games.odds.panel": "seat_odds",
}
PAGE = (DOCS / "bots.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("module", RELEASED)
def test_released_names_are_documented_and_defined_where_they_were(module):
    found = vars(importlib.import_module(module))
    assert f"`{module}" in PAGE
    for name in RELEASED[module].split():
        assert re.search(rf"[`. ]{name}\b", PAGE), name
        # A union such as Action belongs to no module of ours.
        assert found[name].__module__ in (module, "types"), name


def test_every_dotted_name_on_the_page_exists():
    names = set(re.findall(r"`(games\.[\w.]+)", PAGE))
    assert len(names) >= len(RELEASED)
    for name in names:
        pkgutil.resolve_name(name)


@pytest.mark.parametrize(
    ("owner", "members"),
    [
        ("games.bots.base.Bot", "decide observe start_hand rng"),
        ("games.view.HandView", "seat seats turn board wilds pot stakes street game events"),
        ("games.view.SeatView", "stack bet status cards"),
        ("games.view.CardView", "face slot"),
        ("games.turns.BetTurn", "to_call min_to max_to bring_in can_raise raise_to verb"),
        ("games.turns.DiscardTurn", "slots least most"),
        ("games.turns.ExposeTurn", "slots count"),
    ],
)
def test_released_members(owner, members):
    assert not set(members.split()) - set(dir(pkgutil.resolve_name(owner)))


def test_a_verb_still_behaves_as_a_string():
    view = to_act(table("holdem", "", Raise(30)))
    (acted,) = (event for event in view.events if isinstance(event, Acted))
    for verb in (acted.verb, view.turn.verb):
        assert verb is Verb.RAISE
        assert (verb, {"raise": 1}[verb], f"{verb}", repr(verb)) == ("raise", 1, "raise", "'raise'")
        assert json.dumps(verb) == msgspec.json.encode(verb).decode() == '"raise"'
