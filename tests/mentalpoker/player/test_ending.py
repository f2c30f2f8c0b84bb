"""The last ones to quit can end the night, and their lines are signed."""

import pytest

from mentalpoker.player import commands as c
from mentalpoker.player.leaving import ANSWER_SECONDS
from mentalpoker.table import messages as m
from mentalpoker.table.rules import Tournament
from tests.support.table.scenes import calls, folds, next_hand, people, vote_through


def run_to_exit(evening, guests, seconds=10):
    """Each program stops as soon as it has finished, as a real one does. Returns their states."""
    states = {}

    def have_exited():
        for guest in guests:
            if guest not in states and guest.player.finished:
                states[guest] = guest.state
                guest.peer.crash()
        return len(states) == len(guests)

    evening.until(have_exited, seconds)
    return [states[guest] for guest in guests]


def end_night(guest):
    guest.player.command(c.EndNight(), guest.peer.status(), guest.peer.now)
    guest.peer.app.step(guest.peer.now)


def down_to(count, players=5, **rules):
    evening, guests = people(players, **rules)
    next_hand(evening, guests[0])
    offers = []
    for guest in guests[count:]:
        offers.append(guest.player.may_end_night)
        guest.do(m.Leave(for_good=False), seconds=0)
        run_to_exit(evening, [guest])
        evening.run(1)
    return evening, guests[:count], offers


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("gap", [0, 0.004, 3])
def test_the_last_ones_close_the_table_and_all_sign(count, gap):
    evening, last, offers = down_to(count)
    assert offers == [False, False, True, True][: 5 - count]
    assert all(guest.player.may_end_night for guest in last)
    for turn, guest in enumerate(last):
        evening.after(turn * gap, guest.peer.act, end_night, guest)
    for state in run_to_exit(evening, last):
        assert state.lasting.closed and all(seat.signed for seat in state.people[:count])


def test_the_hand_can_be_played_out_first():
    evening, (ann, bob), _ = down_to(2, players=3)
    play = next_hand(evening, ann)
    for guest in ann, bob:
        guest.do(c.EndNight(after_hand=True))
    evening.play_until(lambda: play.settled, calls)
    assert len(play.hand.view(None, {}).board) == 5
    assert all(state.lasting.closed for state in run_to_exit(evening, [ann, bob]))


@pytest.mark.parametrize("answers", [True, False])
def test_if_the_others_play_on_the_proposer_leaves_with_a_signed_line(answers):
    evening, (ann, bob, cat), _ = down_to(3, players=3)
    began = evening.now
    ann.do(c.EndNight())
    for guest in (bob, cat) * answers:
        guest.do(m.Vote(bob.state.lasting.polls[0].id, False), seconds=0)
    run_to_exit(evening, [ann], 30)
    assert (evening.now - began < ANSWER_SECONDS) == answers
    assert bob.state.seat(0).signed and len(next_hand(evening, bob).deal.seats) == 2


def test_quitting_again_does_not_wait_for_the_vote():
    evening, (ann, _), _ = down_to(2, players=2)
    ann.do(c.EndNight(), m.Leave(for_good=False), seconds=0)
    run_to_exit(evening, [ann], 2)


def test_adjourn_needs_only_those_who_are_still_there():
    evening, (ann, bob), _ = down_to(2)
    vote_through(m.Adjourn(), ann, bob)
    evening.play_until(lambda: ann.state.lasting.closed, folds, 10)


@pytest.mark.parametrize("rules", [{"tournament": Tournament(20)}, {"version": 1}])
def test_where_the_absent_have_a_say_the_last_player_cannot_end_it_alone(rules):
    _evening, (ann,), _ = down_to(1, players=3, **rules)
    assert not ann.player.may_end_night
    ann.do(m.Propose(m.Adjourn(among_present="tournament" in rules)), seconds=5)
    assert not ann.state.lasting.closing and "bob and cat are away" in ann.notices[-1].text


def test_a_tournament_stack_is_kept_if_the_night_goes_on():
    evening, (ann, bob, _), _ = down_to(3, players=3, tournament=Tournament(20))
    ann.do(c.EndNight())
    run_to_exit(evening, [ann], 30)
    assert bob.state.seat(0).away and not bob.state.seat(0).is_gone


def test_nothing_is_offered_at_a_table_that_cannot_record_it():
    evening, (ann, bob) = people(2)
    bob.peer.crash()
    evening.run(10)
    assert not ann.player.may_end_night
