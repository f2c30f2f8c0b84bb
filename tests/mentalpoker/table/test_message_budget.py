"""Nobody can fill the others' disks, or make an honest player seem to have tried."""

import pytest

from games.actions import Check
from mentalpoker.table import messages as m
from mentalpoker.table.message_budget import BUDGET, FORGIVEN_EACH_DEAL, STRANGER_MESSAGES
from netmesh.wire import encode
from tests.support.table.scenes import calls, in_play, say
from tests.support.table.sim_table import table_of

FILLER = bytes(500_000)
JUNK = {
    "unreadable": lambda state: FILLER,
    "a late pass": lambda state: m.Relocked(1, bytes(32), m.Relock(FILLER, b"", b"", b"")),
    "padded keys": lambda state: m.Act(1, state.play.tag, Check(), (m.Key(999, 1, FILLER),)),
    "bad games": lambda state: m.Choose(FILLER),
}


def stored_bytes(guest):
    return sum(len(encode(entry)) for entry in guest.peer.store.entries)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("junk", JUNK)
def test_a_member_who_floods_is_ejected_and_their_junk_is_no_longer_stored(junk, players):
    evening, (ann, mal, *_) = in_play(players, clock=0)
    mal.peer.is_honest = False
    for _ in range(50):
        say(mal, JUNK[junk](mal.state))
        evening.run(0.3)
    assert "a flood" in ann.heard("ejected")[0].text and stored_bytes(ann) < 1.5 * BUDGET


def test_restarting_the_deck_over_and_over_runs_out_and_harms_nobody_else():
    evening, (ann, bob, mal) = in_play(3, clock=0)
    for _ in range(300):
        say(mal, m.SitOut())
        evening.run(0.01)
        say(mal, m.SitIn())
        evening.run(0.01)
    evening.until(lambda: ann.heard("ejected"))
    assert [seat.waste > 100_000 for seat in ann.state.lasting.seats] == [False, False, True]
    evening.play_until(lambda: len(bob.heard("hand_settled")) == 2, calls)


def test_an_honest_program_refuses_its_own_player_well_before_the_table_would():
    _, (ann, bob) = in_play(2, clock=0)
    for _ in range(300):
        ann.do(m.Pause(False), seconds=0.02)
    assert "play a few hands first" in ann.heard("refused")[-1].text
    assert ann.seat.waste <= BUDGET / 2
    ann.do(m.Leave(for_good=True), seconds=3)
    assert not bob.heard("ejected") and bob.state.seat(0).signed


def test_ordinary_play_wastes_far_less_than_is_forgiven():
    evening, (ann, *_) = table_of(3, "blind-mans-bluff", "random", hands=5, chips=10**6)
    evening.until(lambda: ann.heard("closed"))
    assert max(seat.waste for seat in ann.state.lasting.seats) < FORGIVEN_EACH_DEAL / 10


@pytest.mark.parametrize("version", [1, 2])
def test_a_key_with_no_seat_is_barred_after_a_few_dozen_messages(version):
    evening, (ann, _) = in_play(2, clock=0, version=version)
    stranger = evening.arrive(None, sits_at_once=False)
    stranger.peer.is_honest = False
    evening.run(2)
    for _ in range(100):
        say(stranger, b"junk")
        evening.run(0.4)
    committed = ann.player.reader.table.chain.counters[stranger.peer.key]
    assert STRANGER_MESSAGES <= committed < STRANGER_MESSAGES + 8
