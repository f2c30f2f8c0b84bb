"""The running totals that charts draw."""

import pytest

from mentalpoker.player.commands import AddBot
from mentalpoker.storage.home import Home, open_copy, reading
from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.ledger import counted, totals
from mentalpoker.table.messages import Vote
from mentalpoker.table.winnings import Winnings, running_totals
from tests.mentalpoker.table.test_set_aside_pots import dropped
from tests.support.compat.pins import PINS
from tests.support.table.scenes import calls, next_hand, people, sit
from tests.support.table.sim_table import SimTable, rules_for


def test_each_point_is_the_ledger_after_that_hand_and_a_latecomer_starts_late():
    evening, (ann, bob) = people(2)
    winnings, nets = Winnings(ann.store.record), {}
    for _ in range(6):
        hand = next_hand(evening, ann, calls).deal.number
        nets[hand - 1] = {seat.name: ann.state.net(seat.key) for seat in ann.state.people}
        series = winnings.series(ann.state, OutsideLog())
        if hand == 2:
            evening.arrive("call")
            evening.until(lambda: ann.state.lasting.polls)
            for guest in (ann, bob):
                guest.do(Vote(ann.state.lasting.polls[0].id, True))
    for hand, ledger in nets.items():
        assert {each.name: each.after(hand) for each in series if each.name in ledger} == ledger
    assert [each.start > 1 for each in series] == [False, False, True] and series[2].totals


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_a_pot_that_is_set_aside_counts_at_its_own_hand_before_and_after_it_is_run_out(seed):
    evening, first, caller, folder = dropped(seed=seed)
    winnings = Winnings(caller.store.record)

    def after_first_hand():
        return {each.name: each.after(1) for each in winnings.series(caller.state, OutsideLog())}

    before, (absentee,) = after_first_hand(), caller.view().pots_aside[0].awaited
    assert before[absentee] == -1000 and sum(before.values()) == 0
    first.peer.start()
    evening.until(lambda: not caller.state.lasting.pots_aside)
    next_hand(evening, folder)
    record = caller.store.record(1)
    stacks = zip(record.deal.names, record.replay().stacks, strict=True)
    assert after_first_hand() == {name: stack - 1000 for name, stack in stacks}


@pytest.mark.parametrize("pin", PINS, ids=repr)
def test_stored_nights_with_bots_and_rebuys_need_nothing_added_to_reach_the_ledger(pin, tmp_path):
    home = pin.unpack(tmp_path) / next(iter(pin.recorded()["printed"]))
    with reading(Home(home).find(pin.recorded()["table"]).path) as store:
        copy = open_copy(store)
        state = copy.table.state
        series = Winnings(store.record).series(state, copy.known)
        last = store.record(max(each.end for each in series))
    assert {s.name: s.last for s in series} == {
        r.name: r.net for r in totals([counted(copy.night)])
    }
    if last:
        gains = dict.fromkeys((seat.key for seat in state.people), 0)
        for seat, was, now in zip(
            last.deal.seats, last.deal.stacks, last.replay().stacks, strict=True
        ):
            gains[state.seat(seat).key] += now - was
        assert [s.last - s.after(last.deal.number - 1) for s in series] == list(gains.values())


def test_a_season_holds_a_total_through_a_missed_night():
    nights = [{"ann": 5, "bob": -5}, {"ann": -2, "cy": 2}, {"bob": 1, "cy": -1}]
    assert running_totals(nights) == [
        ("ann", (5, 3, 3), 0),
        ("bob", (-5, -5, -4), 0),
        ("cy", (2, 1), 1),
    ]


def test_someone_alone_with_their_bot_sees_a_line_for_each():
    evening = SimTable(1, rules_for(players=2, hands=1))
    ann = sit(evening, strategy="call")
    ann.do(AddBot("call", "tin"))
    evening.until(lambda: ann.heard("closed"))
    series = Winnings(ann.store.record).series(ann.state, OutsideLog())
    assert [(each.name, abs(each.last)) for each in series] == [("ann", 10), ("tin", 10)]
