"""Attacks that need several well-timed messages, or a host who lies in the rules."""

import hashlib
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from games.actions import Fold
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player.commands import AddBot
from mentalpoker.sra.challenges import Context
from mentalpoker.sra.shuffle import prove_shuffle
from mentalpoker.table import messages as m
from mentalpoker.table.errors import TableError
from mentalpoker.table.first_entry import read_rules, write_rules
from mentalpoker.table.rules import Night, Result
from mentalpoker.table.stakes import terms_for
from netmesh.identity import Identity
from netmesh.replica.replica import found
from netmesh.wire import encode
from tests.support.sim.disk import MemoryStore
from tests.support.table.sim_table import SimTable, rules_for, table_of


def test_a_pass_cannot_be_slipped_in_under_an_honest_name():
    """A liar restarts a mid-hand deck and, in the same entry, makes ann's first pass for it.

    Only at version 1 does a key have seats left to do it with after a fold without keys.
    """
    evening, (ann, bob, liar) = table_of(3, version=1)
    evening.until(lambda: ann.state.running)
    liar.do(AddBot("call"), AddBot("call"), seconds=0)
    group, stage = evening.checker.group, []

    def doctor(app, message):
        play = app.state.running
        if isinstance(message, m.Act) and message.seat == 4 and not stage:
            stage.append("a fold without keys brings a new deck")
            return [m.Act(4, play.tag, Fold())]
        job = play and play.cards.job
        if job and isinstance(message, m.Shuffled) and message.job == job.name and len(stage) == 1:
            stage.append("forged")
            name = hashlib.sha256(play.cards.jobs[0].name + (2).to_bytes(8)).digest()
            context, rng = Context(evening.table_id, name, 0, ann.peer.key), Random(1)
            proof = prove_shuffle(
                group, context, group.card_codes(52), group.random_keys(rng, 1)[0], rng
            )
            return [m.Back(), m.Act(3, play.tag, Fold()), m.Shuffled(message.seat, name, proof)]
        return [message]

    liar.doctor = doctor
    evening.until(lambda: bob.heard("new_deck") or bob.heard("ejected"))
    assert len(stage) == 2 and not bob.heard("ejected")


def never_sends(guest, *kinds):
    guest.doctor = lambda app, message: [] if isinstance(message, kinds) else [message]


def keeps_sending(evening, guest, messages):
    """Every five seconds, which is inside every clock."""
    for tick in range(1, 40):
        evening.after(
            5 * tick,
            lambda t=tick: [guest.peer.act(guest.peer.app.send, each) for each in messages(t)],
        )


def test_changing_places_cannot_hold_up_the_deal():
    evening, (ann, bob, liar) = table_of(3)
    bob.do(m.SitIn(5), seconds=0)
    never_sends(liar, m.Ready)
    keeps_sending(evening, liar, lambda tick: [m.SitIn(7 if tick % 2 else 2)])
    evening.until(lambda: ann.state.lasting.hands > 1, 60)


def test_a_ready_cannot_be_taken_back():
    evening, (ann, _, liar) = table_of(3)
    liar.do(AddBot("call"), seconds=0)
    evening.until(lambda: len(ann.state.lasting.seats) == 4 and ann.state.running)
    never_sends(liar, m.Ready)

    def take_turns(tick):
        state = liar.state
        if state.running or not state.upcoming:
            return []
        terms, seats = terms_for(state, state.upcoming.plan), (2 + tick % 2, 3 - tick % 2)
        pairs = zip(seats, (replace(terms, unit=7), terms), strict=True)
        return [m.Ready(seat, each, 0, 0, False, False) for seat, each in pairs]

    keeps_sending(evening, liar, take_turns)
    dealt = ann.state.lasting.hands
    evening.until(lambda: ann.state.lasting.hands > dealt, 60)


def test_a_dealer_cannot_dodge_their_choice_for_ever(tmp_path):
    _, (liar, bob, _) = table_of(3, find_mix("dealers-choice", tmp_path))
    never_sends(liar, m.Choose)
    for tick in count(1):
        liar.do(m.SitOut(), seconds=0.004)
        liar.do(m.SitIn(), seconds=2)
        if bob.state.lasting.hands:
            break
        assert tick < 10


def test_a_host_cannot_pass_a_real_table_off_as_practice():
    evening = SimTable(1, rules_for(practice=True))
    evening.arrive(practises=True)
    guest = evening.arrive()
    evening.run(2)
    assert "practice table" in guest.failure and not guest.state.seats_of(guest.peer.key)


def night(*results):
    return write_rules(rules_for(nights=(Night(b"", b"", 0, results),)))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (encode((3, "whatever comes later")), "protocol version 3"),
        (b"\x92\x01" + b"\x91" * 100_000, "cannot be used"),
        (write_rules(rules_for("<!DOCTYPE x><PokerGame/>")), "DOCTYPE"),
        (night(Result(b"a", "ann", 5)), "does not add up"),
        (night(Result(b"a", "\x1b[2J", 0)), "bad name"),
    ],
    ids=["version", "nesting", "game", "sum", "name"],
)
def test_rules_from_a_host_are_checked(body, cause):
    found(Identity.generate(), store := MemoryStore(), body, Random(1))
    with pytest.raises(TableError, match=cause):
        read_rules(store.entries[0])
