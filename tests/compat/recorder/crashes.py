"""Hands in which a machine dies at an awkward moment, and its player forfeits."""

from games.actions import Discard
from mentalpoker import commands as c
from mentalpoker.table import messages as m
from tests.compat.recorder import games
from tests.compat.recorder.staging import calls, folds, keep, next_hand, people, shoves, to_the_end


def dies(guest, is_time):
    """Just before sending the first message of which `is_time` holds."""

    def doctor(app, message):
        if not is_time(message):
            return [message]
        guest.doctor = lambda app, message: []
        guest.peer.world.after(0, guest.peer.crash)
        return []

    guest.doctor = doctor


def is_a(kind):
    return lambda message: isinstance(getattr(message, "action", message), kind)


def ending(folder, evening, ann, forfeits, choose=calls):
    to_the_end(evening, ann, choose)
    assert len(ann.heard("forfeit")) == forfeits
    return keep(folder, evening, ann)


def crash_in_the_deal(folder):
    """One dies before unlocking the first cards, and another while the new deck is made."""
    evening, (ann, _, cat, dan) = people(4, games.TWO_STREETS, hands=2)
    dies(dan, lambda message: isinstance(message, m.Open) and dan.state.lobby.hands == 2)
    dies(cat, lambda message: isinstance(message, m.Relocked) and cat.state.play.cards.job)
    next_hand(evening, ann, folds)
    return ending(folder, evening, ann, 2)


def crash_of_a_viewer(folder):
    """The others must open a dead viewer's locks on opponents-only cards, to copy those cards."""
    evening, (ann, _, _, dan) = people(4, games.FOREHEAD, hands=1)
    dies(dan, lambda message: isinstance(message, m.Act))
    return ending(folder, evening, ann, 1)


def crash_in_a_draw(folder):
    """A player dies on their turn to discard, when discards go under the stub."""
    evening, (ann, bob, _) = people(3, games.UNDER_THE_STUB, hands=1)
    dies(bob, is_a(Discard))
    return ending(folder, evening, ann, 1)


def crash_when_all_in(folder):
    """An all-in player dies in the first of two runs of the board."""
    evening, guests = people(3, games.TWO_STREETS, hands=2, run_twice=True)
    ann, _, cat = guests
    for guest in guests:
        guest.do(c.Prefer(run_twice=True))
    next_hand(evening, ann, folds)
    dies(cat, lambda _: any(slot.owner is None for slot in cat.state.play.hand.slots))
    return ending(folder, evening, ann, 1, shoves)


SCENES = (crash_in_the_deal, crash_of_a_viewer, crash_in_a_draw, crash_when_all_in)
