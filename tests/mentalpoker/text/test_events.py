"""Every event has a sentence and plain `--json` fields, under a name that the manual gives."""

import json
from enum import Enum
from functools import cache
from itertools import product
from random import Random
from typing import get_type_hints

import pytest

from games.cards import card_text, cards_text
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.events import Awarded
from games.format.library import bundled_game
from games.rules.stakes import first_levels
from games.turns import passive_action
from mentalpoker.player import events as own
from mentalpoker.table import events as e
from mentalpoker.table.errors import Refusal
from mentalpoker.table.messages import ChangeRules
from mentalpoker.text.notices import for_scripts, notice
from tests.support.paths import DOCS

KINDS = [
    kind
    for module in (e, own)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, e.TableEvent) and kind is not e.TableEvent
]
NAMES = ("ann", "bob")


@cache
def played(name):
    game = bundled_game(name)
    hand = Hand(game, [100, 100], first_levels(game).stakes)
    dealer = Dealer(hand, Random(1))
    while turn := dealer.next_turn():
        hand.act(turn.seat, passive_action(turn))
    return hand


def values(name, hint):
    hand = played("holdem")
    if isinstance(hint, type) and issubclass(hint, Enum):
        return list(hint)
    by_name = {
        "question": [e.Question(topic, "ann", "bob", 5, ("Razz",)) for topic in e.Topic],
        "vote": [e.EarlierVote(e.Question(e.Topic.BAN, "cy"), NAMES), "Ban cy? Passed by ann."],
        "failure": [None, Refusal("vote/lost"), Refusal("table-full", (2,))],
        "rules": [ChangeRules(clock=0, sealed=True), ChangeRules(unit=20)],
        "refusal": [Refusal("no-rebuys")],
        "what": [event for event in hand.events if isinstance(event, Awarded)],
        "view": [hand.view(None, {})],
        "stakes": [hand.stakes],
        "cards": [(0, 51)],
        "game": ["Razz" if hint is str else hand.game],
    }
    by_type = {
        int: [0, 1, 2],
        bool: [False, True],
        bytes: [b"key"],
        str: ["ann"],
        str | None: ["ann", None],
        tuple[str, ...]: [NAMES],
        dict[str, int]: [dict.fromkeys(NAMES, 5)],
    }
    return by_name.get(name) or by_type[hint]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_an_event_is_worded_and_documented(kind):
    hints, manual = get_type_hints(kind), (DOCS / "commands.md").read_text("utf-8")
    for fields in product(*(values(name, hints[name]) for name in kind.__struct_fields__)):
        told = notice(kind(*fields))
        assert told.text and "{" not in told.text and f"`{told.kind}`" in manual
        assert not {"event", "text"} & json.loads(json.dumps(dict(told.data))).keys()


@pytest.mark.parametrize("game", ["holdem", "criss-cross", "omaha-hi-lo", "seven-card-stud"])
def test_scripts_get_each_board_card_and_each_share_once(game):
    hand = played(game)
    told = [each for step in hand.events for each in for_scripts(notice(e.Played(1, NAMES, step)))]
    board = [card for each in told if each.kind == "board" for card in each.data["cards"]]
    assert sorted(board) == sorted(card_text(card.face) for card in hand.view(None, {}).board)
    won = [(each.data["name"], each.data["amount"]) for each in told if each.kind == "won"]
    awards = [step for step in hand.events if isinstance(step, Awarded)]
    assert won and won == [(NAMES[award.seat], award.amount) for award in awards]


def test_a_name_that_spells_cards_is_never_taken_for_them():
    view = played("holdem").view(None, {})
    board, first, second = (
        tuple(card.face for card in cards) for cards in (view.board, *(s.cards for s in view.seats))
    )
    names = cards_text(board)[:14], cards_text(first)
    assert notice(own.CardsRunOut(1, names, view)).pieces() == [
        *("In hand 1, the board is ", board),
        *(f", {names[0]} has ", first),
        *(f", {names[1]} has ", second),
        ".",
    ]
