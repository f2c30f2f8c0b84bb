"""Bugs planted in the table and the player on purpose, to show that the schedules would catch them.

python -m tests.night.planted    # the first seed that catches each
"""

from unittest.mock import patch

from mentalpoker.dealing import owed
from mentalpoker.player.keyring import Keyring
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import settling
from tests.night.schedules import build, play

_add_slot, _settle = owed._add_slot, settling.settle


def _owner_opens_too(debt, cards, slot, seat):
    _add_slot(debt, cards, slot, seat)
    if cards.owner(slot) == seat and slot.id in cards.at and seat in cards.at[slot.id].unopened():
        debt.open.append((cards.at[slot.id], seat))


def _opens_everything(cards, seat):
    return [(position, seat) for position in cards.positions if seat in position.unopened()]


def _refunds_leavers(state, hand):
    _settle(state, hand)
    for seat, before in zip(hand.deal.seats, hand.deal.stacks, strict=True):
        if state.seat(seat).away:
            state.seat(seat).stack = before


def _sows_again(keyring, seat, task):
    keyring._store.put(f"seed/{task.context.deck.hex()}/{seat}", keyring._rng.randbytes(32))


BUGS = {
    "an owner opens his own card": lambda: patch.object(owed, "_add_slot", _owner_opens_too),
    "a fold opens the folder's cards": lambda: patch(
        "mentalpoker.player.paying.owed_on_folding", _opens_everything
    ),
    "a leaver gets his bets back": lambda: patch.object(settling, "settle", _refunds_leavers),
    "opened keys are not checked": lambda: patch("mentalpoker.table.play.check_keys"),
    "a deck's keys are not kept": lambda: patch.object(Keyring, "sow", _sows_again),
    "nobody keeps the others' time": lambda: patch("mentalpoker.player.routine.keep_time"),
}


def first_catch(bug, seeds):
    """The first of these seeds whose schedule fails with the bug planted, and how."""
    with BUGS[bug]():
        for seed in seeds:
            try:
                play(build(seed))
            except (AssertionError, ProofError) as failure:
                return seed, str(failure)
    return None


if __name__ == "__main__":
    for name in BUGS:
        print(f"{name}: {first_catch(name, range(200))}", flush=True)
