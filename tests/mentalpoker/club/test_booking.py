"""Real tables, booked by each player's own copy: the club must come to what the ledger says."""

from unittest import mock

import pytest

from mentalpoker.club import booking
from mentalpoker.player import commands as c
from mentalpoker.storage.clubs import account_of
from mentalpoker.table import messages as m
from mentalpoker.table.ledger import counted, tonight, totals
from mentalpoker.table.rules import Tournament
from tests.mentalpoker.table.test_set_aside_pots import dropped
from tests.support.club import club_of, meet
from tests.support.processes import NAMES
from tests.support.table.scenes import calls, in_play, next_hand, shoves
from tests.support.table.sim_table import SimTable

# Of the club. At a table of three, two players are most of the smaller only.
sizes = pytest.mark.parametrize("size", [3, 7])


class Evening:
    def __init__(self, size, scene, *arguments, **rules):
        self.people = club_of(" ".join(NAMES[:size]))
        arriving, add = iter(self.people), SimTable.add
        with mock.patch.object(SimTable, "add", lambda world: add(world, next(arriving).identity)):
            self.table, *self.guests = scene(*arguments, club=self.people[0].club.tag, **rules)

    def club(self, guest):
        return next(each.club for each in self.people if each.key == guest.peer.key)

    def book(self, *guests):
        for each in guests:
            booking.book(self.club(each), account_of(each.store, each.state, each.peer.key))

    def check(self, guest):
        meet(self.people)
        standings = self.people[-1].club.books.standings
        assert {s.name: s.net for s in standings if s.net} == ledger_of(guest)
        assert all(s.balance == s.net for s in standings)
        assert not self.people[-1].club.books.nights[0].disputed


def ledger_of(guest):
    night = tonight(guest.state, guest.store.outside_log(()))
    return {line.name: line.net for line in totals([counted(night)]) if line.net}


def with_pot_that_the_absentee_wins(size, **rules):
    for seed in range(1, 20):
        trial = Evening(size, dropped, seed=seed, **rules)
        absentee, caller, _ = trial.guests
        absentee.peer.start()
        trial.table.run(5)
        if ledger_of(caller).get(absentee.name, 0) > 0:
            return Evening(size, dropped, seed=seed, **rules)
    raise AssertionError("the absentee never wins")


@sizes
def test_a_players_bot_rebuys_and_an_early_leaver(size):
    evening = Evening(size, in_play, 3, clock=0)
    ((ann, bob, cat),) = evening.guests
    ann.do(c.AddBot("call"), seconds=1)
    for each in (bob, cat):
        if each.state.lasting.polls:
            each.do(m.Vote(each.state.lasting.polls[-1].id, True))
    for _ in range(3):
        next_hand(evening.table, bob, calls)
        bob.do(m.BuyChips())
    assert len(ann.state.seats_of(ann.peer.key)) == 2
    ann.do(m.Leave(for_good=True), seconds=3)
    evening.book(ann)
    for _ in range(2):
        next_hand(evening.table, bob, calls)
    evening.book(bob, cat)
    evening.check(bob)


@sizes
def test_leaving_a_tournament_is_no_way_to_cash_out(size):
    evening = Evening(size, in_play, 3, tournament=Tournament(5), clock=0)
    ((ann, bob, cat),) = evening.guests
    next_hand(evening.table, bob)
    ann.do(m.Leave(for_good=True), seconds=3)
    evening.book(ann)
    seen = booking.LastSeen.at(ann.state, ann.peer.key)
    evening.table.play_until(lambda: bob.state.lasting.closed, shoves)
    evening.table.run(1)
    evening.book(bob, cat)
    evening.check(bob)
    booking.accept_own_line(evening.club(ann), seen)
    evening.check(bob)
    assert ledger_of(bob)["ann"] == -1000


@sizes
def test_a_pot_that_is_claimed_after_the_others_have_booked_it(size):
    evening = with_pot_that_the_absentee_wins(size, rebuys=False)
    absentee, caller, folder = evening.guests
    evening.book(caller, folder)
    absentee.peer.start()
    evening.table.run(0.01)
    for each in evening.guests:
        each.doctor = lambda app, sent: [] if isinstance(sent, m.Ready) else [sent]
    evening.table.run(3)
    evening.book(absentee, caller, folder)
    evening.check(caller)


@pytest.mark.parametrize("size", [3, 5, 7])
def test_a_pot_that_is_claimed_after_the_close(size):
    evening = with_pot_that_the_absentee_wins(size, hands=1)
    absentee, caller, folder = evening.guests
    evening.table.run(5)
    evening.book(caller, folder)
    if size == 3:
        evening.check(caller)
    folder.peer.crash()
    absentee.peer.start()
    evening.table.run(20)
    evening.book(absentee, caller)
    evening.check(caller)
    assert ledger_of(caller)[absentee.name] > 0
