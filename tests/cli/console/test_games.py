"""Choosing a game, being told how it plays, and its boards and winners on the screen."""

import re

import pytest

from cli.console.draw.status_bar import preview
from cli.console.piped_input import Script
from games.actions import Fold, Raise
from games.format.library import bundled_game, bundled_listings, save_game
from games.format.loader import load_game
from games.text.gist import gist
from mentalpoker.client.commands import Choose, Propose
from mentalpoker.table.rules import Mix, Order
from tests.support.console.rig import Rig
from tests.support.games.tables import named

CHOICE = Mix((bundled_game("holdem").source,), Order.DEALERS_CHOICE)


@pytest.fixture
def dealer(tmp_path):
    return Rig(tmp_path, CHOICE, players=2, me=1)


def test_the_dealer_types_a_game_as_it_is_said(dealer, tmp_path):
    save_game(mine := named("Kitchen sink"), tmp_path / "games")
    names = {"5 card draw": "five-card-draw", "pot limit omaha": "omaha", "16": "razz"}
    names |= {"no limit hold em": "holdem", "draw": "five-card-draw", "follow": "follow-the-queen"}
    for line, game in [*((a, bundled_game(b)) for a, b in names.items()), ("kitchen", mine)]:
        dealer.publish()
        assert dealer.enter(line) == [Choose(game.source)], line


def test_nothing_else_deals_a_game(dealer):
    assert dealer.enter("k", "fold", "r 60", "hi", "nice hand", "horse", "99", "2-7") == []
    assert dealer.model.reply.text == "Did you mean 2-7 single draw (24) or 2-7 triple draw (25)?"
    dealer.model.reply = None
    assert preview(dealer.model, "7 stud", 76)[1].strip().startswith("Enter: deal Seven-card stud")


def test_a_bet_begun_on_ones_turn_does_not_become_a_games_number(tmp_path):
    rig = Rig(tmp_path, CHOICE, players=2)
    rig.do(-1, Choose(None))
    rig.until(rig.guests[-1].turn)
    rig.act()
    seen = rig.model.view
    rig.act(Fold())
    assert seen.turn and rig.model.view.must_choose
    rig.sent()
    rig.model.enter("20", seen)
    assert rig.sent() == [] and "table changed" in rig.model.reply.text


def test_the_whole_list_fits_80_by_24_and_typing_narrows_it(dealer):
    dealer.enter("")
    for each in bundled_listings():
        assert re.search(rf"{each.number} {re.escape(each.title)} +\S", dealer.screen()), each.title
    assert " more" not in dealer.screen() and "…" not in dealer.screen()
    narrowed = dealer.screen(line="2-7")
    assert "5 down; 3 draws; 2-7 low wins" in narrowed and "Razz" not in narrowed
    assert gist(bundled_game("omaha-hi-lo")) in dealer.screen(width=120, height=45)


def test_out_of_turn_a_games_name_says_how_to_propose_it(tmp_path):
    rig = Rig(tmp_path)
    for line in ("5 card draw", "follow the queen"):
        assert rig.enter(line) == [] and f"type: game {line}" in rig.model.log[-1].text
    [stud, mix] = rig.enter("game 7 stud", "game 8 game")
    assert isinstance(stud, Propose) and len(mix.motion.mix.games) == 8
    assert stud.motion.mix.games == (bundled_game("seven-card-stud").source,)


def test_a_piped_name_waits_for_the_deal(tmp_path):
    rig = Rig(tmp_path, CHOICE, players=2)
    rig.look_as(rig.me, scripted=True)
    assert not Script(rig.model).offer("5 card draw")
    rig.look_as(rig.guests[-1], scripted=True)
    assert Script(rig.model).offer("5 card draw")
    assert rig.sent() == [Choose(bundled_game("five-card-draw").source)]


def test_a_new_game_is_summed_up_once_and_stays_in_sight(tmp_path):
    rig = Rig(tmp_path, "razz", players=8)
    for _ in range(20):
        rig.act()
    assert "The game: stud, 3 down, 4 up; A-5 low wins." in rig.screen()
    rig.next_hand()
    assert [each.data["hand"] for each in rig.model.log if each.kind == "game"] == [1]
    rig.change_game("badugi")
    assert "The game: 4 down; 3 draws; badugi low wins." in rig.screen()


@pytest.mark.parametrize("size", [(80, 24), (130, 45)])
def test_boards_that_share_a_card_are_drawn_as_a_cross(tmp_path, size):
    source = bundled_game("criss-cross").source
    for old, new in (b"Criss-cross", b"Plus"), (b"column", b"one"), (b"row", b"two"):
        source = source.replace(old, new)
    top = "2c 3c 4c 5c 7c 2d 3d 4d 5d 7d As Ks Qs Js 9s"
    rig = Rig(tmp_path, Mix((load_game(source).source,)), players=2, top=top)
    rig.finish_hand()
    rows = rig.rows(width=size[0], height=size[1])
    table = [row[:88] for row in rows]
    top, right, bottom, left, (x, y) = (
        next((row.index(f"{rank}♠"), y) for y, row in enumerate(table) if f"{rank}♠" in row)
        for rank in "AKQJ9"
    )
    assert top[0] == x == bottom[0] and top[1] < y < bottom[1]
    assert left[1] == y == right[1] and left[0] < x < right[0]


def test_winners_of_different_pots_do_not_share(tmp_path):
    rig = Rig(tmp_path, stacks=[50, 200, 200], top="As Ah Ks Kh 7c 2d 3c 8d 9h Js 4d")
    rig.act(Raise(200))
    rig.finish_hand()
    assert "bob wins 300, ann wins 150" in rig.screen() and "share" not in rig.screen()
    assert "main pot: ann · side pot: bob" in rig.screen()
