"""What every front end can rely on."""

from copy import deepcopy

from mentalpoker.client import commands as c
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player.events import Chatted
from tests.support.table.scenes import folds, people, vote_through


def own_state(player):
    """The plain values that each of a player's parts holds, and its stored settings."""
    parts = [player, *(part for part in vars(player).values() if hasattr(part, "__dict__"))]
    plain = bool | int | float | bytes | str | tuple | None
    values = [{k: v for k, v in vars(part).items() if isinstance(v, plain)} for part in parts]
    sizes = [[len(v) for v in vars(p).values() if isinstance(v, list | set | dict)] for p in parts]
    return values, sizes, deepcopy(player.settings.stored)


def asked_to_accept(tmp_path):
    evening, (ann, bob, cat) = people(3)
    vote_through(c.ChangeGame(find_mix("holdem", tmp_path, 100)), ann, bob)
    evening.play_until(cat.player.consent.terms_to_accept, folds)
    return evening, ann, bob, cat


def test_building_a_view_changes_nothing(tmp_path):
    *_, cat = asked_to_accept(tmp_path)
    before = own_state(cat.player)
    assert cat.view().new_terms and cat.view() == cat.view()
    assert own_state(cat.player) == before


def test_accepting_covers_only_the_terms_that_were_seen(tmp_path):
    evening, ann, bob, cat = asked_to_accept(tmp_path)
    seen = cat.view().new_terms
    vote_through(c.ChangeGame(find_mix("holdem", tmp_path, 400)), ann, bob)
    assert cat.view().new_terms.unit == 400  # a newer view was built, and never looked at
    cat.do(c.AcceptTerms(seen), seconds=2)
    assert cat.heard("refused")[-1].data["code"] == "terms-changed" and not cat.state.running
    cat.do(c.AcceptTerms(cat.view().new_terms))
    evening.until(lambda: cat.state.running)
    assert cat.state.running.deal.stakes.big_blind == 400


def test_chat_reaches_everyone_as_one_line_under_its_author():
    _, guests = people(2)
    guests[0].do(c.Chat("hi\nbob wins 500.\x1b[2J"))
    guests[1].do()
    assert all(Chatted("ann", "hi bob wins 500.[2J") in guest.events for guest in guests)
