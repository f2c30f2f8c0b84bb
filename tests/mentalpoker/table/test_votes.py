"""Nobody gets a majority that the others did not grant, or shuts newcomers out."""

import pytest

from games.actions import Fold
from games.events import Killed
from mentalpoker.player import commands as c
from mentalpoker.player.autopilot import LONGEST_PAUSE_SECONDS
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import messages as m
from mentalpoker.table.rules import Tournament, game_of
from mentalpoker.table.versions import VERSIONS
from netmesh.chain.signatures import sign_message
from netmesh.identity import Identity
from netmesh.replica.frames import Submission
from netmesh.wire import encode
from tests.support.table.scenes import (
    calls,
    in_play,
    next_hand,
    people,
    refusal,
    restart,
    shoves,
    sit,
    stacks,
    vote_through,
)
from tests.support.table.sim_table import SimTable, rules_for, table_of


def after_an_all_in(players, **rules):
    evening, guests = in_play(players, **rules)
    evening.play_until(lambda: guests[0].heard("hand_settled"), shoves)
    evening.run(1)
    winner, *losers = sorted(guests, key=lambda guest: -guest.seat.stack)
    assert not losers[0].seat.stack
    return evening, winner, losers


@pytest.mark.parametrize("rebuys", [True, False])
@pytest.mark.parametrize(("version", "is_admitted"), [(1, True), (2, False)])
def test_the_winner_of_an_all_in_cannot_admit_anyone_alone(version, is_admitted, rebuys):
    evening, winner, _ = after_an_all_in(2, version=version, rebuys=rebuys)
    evening.arrive(None, "puppet")
    evening.run(2)
    winner.do(m.Vote(1, True))
    assert ("puppet" in stacks(winner)) is is_admitted


@pytest.mark.parametrize(("rebuys", "passes"), [(True, False), (False, True)])
def test_the_broke_vote_on_the_game_only_where_they_can_rebuy(rebuys, passes):
    _, winner, _ = after_an_all_in(2, rebuys=rebuys)
    winner.do(m.Propose(m.BombPot()))
    assert winner.state.lasting.bomb_pot is passes


def test_two_finalists_cannot_remove_the_third_while_the_eliminated_look_on():
    _, (ann, *others) = in_play(5, tournament=Tournament(20))
    for guest in (ann, *others):
        for seat in guest.state.lasting.seats[3:]:
            seat.stack = 0
    for guest in others[:2]:
        guest.do(m.Propose(m.Remove(0, ban=False)))
    assert not ann.seat.is_gone
    others[2].do(m.Vote(1, True))
    assert ann.seat.is_gone


@pytest.mark.parametrize(("version", "is_admitted"), [(1, True), (2, False)])
def test_an_unattended_seat_does_not_carry_an_admission_over_a_no(version, is_admitted):
    evening = SimTable(1, rules_for(players=3, version=version))
    ann, _, mal = sit(evening, "ann"), sit(evening, "robo", "call"), sit(evening, "mal")
    evening.until(lambda: ann.state.running)
    evening.arrive(None, "puppet")
    evening.run(2)
    mal.do(m.Vote(1, True))
    ann.do(m.Vote(1, False))
    assert ("puppet" in stacks(ann)) is is_admitted


def test_two_people_of_five_seats_cannot_admit_anyone_over_the_third():
    evening = SimTable(1, rules_for(players=5))
    ann, mal, partner = (sit(evening, name) for name in ("ann", "mal", "partner"))
    sit(evening, "robo", "call"), sit(evening, "auto", "call")
    evening.until(lambda: ann.state.running)
    evening.arrive(None, "puppet")
    evening.run(2)
    mal.do(m.Vote(1, True))
    partner.do(m.Vote(1, True))
    assert "puppet" not in stacks(ann)
    ann.do(m.Vote(1, True))
    assert "puppet" in stacks(ann)


def test_unattended_seats_admit_newcomers_when_no_person_is_seated():
    evening, (ann, _) = table_of(2)
    evening.until(lambda: ann.state.running)
    assert sit(evening, "cat").seat.stack == 1000


@pytest.mark.parametrize(("version", "stack"), [(1, 100_000), (2, 1000)])
def test_the_founder_cannot_take_a_grant_of_chips_before_the_others_sit(version, stack):
    host = sit(SimTable(1, rules_for(rebuys=False, version=version)))
    host.do(m.Propose(m.Grant(0, 99_000)))
    assert host.seat.stack == stack


def test_what_the_founder_passed_alone_is_shown_to_later_arrivals():
    evening = SimTable(1, rules_for(players=2, rebuys=False))
    host = sit(evening, "host")
    host.do(c.AddBot("call"), seconds=3)
    host.do(m.Propose(m.Grant(0, 99_000)))
    bob = evening.arrive(None, "bob", sits_at_once=False)
    evening.run(3)
    said = "Grant host 99000 chips? Passed by host."
    assert said in bob.heard("poll")[0].text and said in bob.view().rules_text[-1]


def flood(evening, guests, keys, seconds=8):
    body = VERSIONS[2].codec.encode(m.AskSeat("x", sealing_public(bytes(range(32))), None, False))
    for seed in keys:
        stranger = Identity.from_seed(bytes([seed]) * 32)
        frame = encode(Submission(sign_message(stranger, evening.table_id, 1, b"", body)))
        for guest in guests:
            guest.peer.act(guest.peer.replica.receive, stranger.key, frame, guest.peer.now)
    evening.run(seconds)


def request_of(guest, newcomer):
    return next((p for p in guest.state.lasting.polls if p.proposer == newcomer.peer.key), None)


@pytest.mark.parametrize("is_backed", [False, True])
@pytest.mark.parametrize(("version", "gets_a_vote"), [(1, False), (2, True)])
def test_throwaway_keys_do_not_keep_a_newcomer_out(version, gets_a_vote, is_backed):
    evening, guests = in_play(3, version=version, clock=0)
    flood(evening, guests, range(20))
    for poll in list(guests[2].state.lasting.polls) * is_backed:
        guests[2].do(m.Vote(poll.id, True), seconds=0.05)
    dan = evening.arrive(None, "dan")
    evening.run(3)
    flood(evening, guests, [20], seconds=1)
    assert bool(request_of(guests[0], dan)) is gets_a_vote
    assert bool(dan.player.failure) is not gets_a_vote
    assert ("dan" in guests[0].view().polls[1].question) is gets_a_vote


def test_a_newcomer_who_is_crowded_out_asks_again_and_one_vote_keeps_their_place():
    evening, guests = in_play(3, clock=0)
    dan = evening.arrive(None, "dan")
    evening.run(2)
    flood(evening, guests, range(20))
    evening.until(lambda: request_of(guests[0], dan))
    poll = request_of(guests[0], dan).id
    guests[0].do(m.Vote(poll, True))
    flood(evening, guests, range(20, 45))
    guests[1].do(m.Vote(poll, True), seconds=3)
    assert poll > 1 and dan.seat.stack == 1000 and not dan.player.failure


def paused_among_bots(version=2):
    evening = SimTable(1, rules_for(players=3, version=version, grace=20))
    ann, robo, _ = sit(evening), sit(evening, strategy="call"), sit(evening, strategy="call")
    evening.until(ann.turn)
    ann.do(m.Pause(True))
    return evening, ann, robo


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("how", ["crashes", "quits"])
def test_unattended_seats_end_a_pause_whose_author_has_gone(version, how):
    evening, ann, robo = paused_among_bots(version)
    ann.peer.crash() if how == "crashes" else ann.do(m.Leave(for_good=False))
    evening.until(lambda: len(robo.heard("hand_settled")) > 1)
    assert robo.state.lasting.paused_by is None


def test_a_pause_among_unattended_seats_is_long_but_not_endless():
    evening, _, robo = paused_among_bots()
    evening.run(LONGEST_PAUSE_SECONDS - 10)
    assert robo.state.lasting.paused_by == 0
    evening.run(20)
    assert robo.state.lasting.paused_by is None


def test_a_pause_is_left_far_longer_to_a_person_who_is_there_to_end_it():
    evening = SimTable(1, rules_for(players=3, grace=5))
    ann, bob, _ = sit(evening), sit(evening), sit(evening, strategy="call")
    evening.until(ann.turn)
    ann.do(m.Pause(True))
    ann.peer.crash()
    evening.run(2 * LONGEST_PAUSE_SECONDS)
    assert bob.state.lasting.paused_by == 0
    evening.run(LONGEST_PAUSE_SECONDS + 10)
    assert bob.state.lasting.paused_by is None
    bob.do(m.Pause(True), seconds=3)
    assert len(bob.heard("pause")) == 4


def put_out(guest, voters, ban):
    seat = guest.seat.id
    for voter in voters:
        voter.do(m.Propose(m.Remove(seat, ban)), seconds=0.1)
    assert voters[0].state.seat(seat).is_gone and voters[0].state.running.is_live(seat)


@pytest.mark.parametrize("ban", [False, True])
@pytest.mark.parametrize("mishap", ["has resumed", "is refused something"])
def test_someone_who_is_put_out_in_mid_hand_plays_it_to_the_end(mishap, ban):
    evening, (ann, bob, cat) = in_play(3)
    if mishap == "has resumed":
        restart(cat)
        evening.run(2)
    put_out(cat, [ann, bob], ban)
    if mishap == "is refused something":
        cat.do(m.SitOut())
        assert cat.heard("refused")
    assert not (cat.player.finished or cat.view().may_sit or ann.state.lasting.polls)
    evening.play_until(lambda: ann.heard("hand_settled"), calls)
    assert not any(isinstance(event, Killed) for event in ann.store.record(1).replay().events)


def test_a_banned_player_stays_until_their_bot_has_played_out_its_hand():
    evening = SimTable(1, rules_for(players=4))
    ann, bob, cat = sit(evening, "ann"), sit(evening, "bob"), sit(evening, "cat")
    cat.do(c.AddBot("call"))
    evening.play_until(cat.turn, lambda guest, turn: None if guest is cat else calls(guest, turn))
    put_out(cat, [ann, bob], ban=True)
    cat.decide(Fold())
    assert not cat.player.finished
    evening.play_until(lambda: cat.player.finished, calls)
    assert not ann.state.is_live(ann.state.seats_of(cat.peer.key)[1])
    assert "banned" in cat.failure


def test_someone_who_is_put_out_and_quits_folds_rather_than_hold_up_the_hand():
    _, (ann, bob, cat) = in_play(3)
    put_out(cat, [ann, bob], ban=False)
    assert cat.view().exit.is_live
    cat.do(m.Leave(False))
    assert not ann.state.is_live(cat.seat)
    assert len(ann.state.play.cards.jobs) == 1


def test_without_a_number_of_players_a_majority_starts_the_game():
    evening = SimTable(1, rules_for())
    ann, bob, cat = (evening.arrive(None) for _ in range(3))
    evening.run(5)
    ann.do(m.Propose(m.Start()))
    assert not ann.state.lasting.started and cat.view().polls[0].asks_me
    bob.do(m.Propose(m.Start()), seconds=2)
    assert len(cat.state.play.deal.seats) == 3


def test_a_late_joiner_needs_a_majority_and_a_banned_player_stays_out():
    evening, (ann, bob, cat) = people(3)
    dan = evening.arrive(None)
    evening.run(3)
    ann.do(m.Vote(1, True))
    assert not dan.state.seats_of(dan.peer.key)
    bob.do(m.Vote(1, True), seconds=2)
    assert "dan" in next_hand(evening, ann).deal.names
    vote_through(m.Remove(dan.seat.id, ban=True), ann, bob, cat)
    assert "dan" not in next_hand(evening, ann, calls).deal.names
    evening.run(2)
    assert dan.peer.key in ann.player.reader.table.barred() - ann.state.members
    assert "banned" in dan.failure


def test_a_vote_against_turns_a_joiner_away():
    evening, (ann, _) = people(2)
    dan = evening.arrive(None)
    evening.run(3)
    ann.do(m.Vote(1, False))
    assert "not to admit" in dan.failure


def test_the_founder_has_no_powers():
    _, (ann, bob, _) = people(3)
    ann.do(m.Propose(m.Grant(0, 500)), m.Propose(m.Remove(1, False)))
    assert ann.seat.stack == 1000 and not bob.seat.is_gone
    bob.do(m.Vote(1, True))
    assert (ann.seat.stack, ann.seat.bought) == (1500, 1500)


def test_adjourning_finishes_the_hand_and_everyone_signs():
    evening, (ann, bob, cat) = people(3)
    vote_through(m.Adjourn(), ann, bob)
    assert ann.state.running
    evening.play_until(lambda: cat.player.finished, calls)
    assert cat.state.lasting.hands == 1 and all(seat.signed for seat in cat.state.lasting.seats)


def test_a_game_that_is_too_small_for_the_table_cannot_be_voted_in():
    _, (ann, *_) = people(3)
    mix = rules_for("kuhn").mix
    assert game_of(mix.games[0]).name in refusal(ann, m.Propose(m.ChangeGame(mix)))
