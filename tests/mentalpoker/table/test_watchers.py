"""The invite alone shows the rules and the roster, and no hand."""

import copy

import pytest
from msgspec.structs import replace

from mentalpoker.player import briefing
from mentalpoker.player import commands as c
from mentalpoker.player.waiting import Holdup
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Refusal
from mentalpoker.table.lasting_state import Seat, Standing, Watcher
from mentalpoker.table.state import AdmissionAnswer
from netmesh.chain.events import Briefing
from tests.support.paths import ROOT
from tests.support.table.refusals import refusals_in
from tests.support.table.scenes import calls, in_play, people, restart, say, sit
from tests.support.table.sim_table import SimTable, rules_for


def lurker(evening, name="spy"):
    guest = evening.arrive(None, name, sits_at_once=False)
    evening.run(2)
    return guest


def hands_held(guest):
    """By the guest's log, which holds all that it was ever sent and could commit."""
    return guest.player.reader.table.state.lasting.hands


def play_hands(evening, guest, count):
    goal = len(guest.heard("hand_verified")) + count
    evening.play_until(lambda: len(guest.heard("hand_verified")) >= goal, calls)


def everyone_votes(guests, yes=True):
    poll = guests[0].state.lasting.polls[-1].id
    for guest in guests:
        guest.do(m.Vote(poll, yes), seconds=1.5)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("comes", ["before the start", "after it"])
def test_a_key_that_is_not_admitted_gets_no_hand(version, comes):
    evening = SimTable(1, rules_for(players=2, version=version))
    ann = sit(evening)
    spy = lurker(evening) if comes == "before the start" else None
    sit(evening)
    play_hands(evening, ann, 1)
    spy = spy or lurker(evening)
    play_hands(evening, ann, 2)
    evening.run(2)
    view = spy.view()
    assert not hands_held(spy) and view.hand is None and view.outside and view.may_sit
    assert [(seat.name, seat.stack) for seat in view.seats] == [
        (seat.name, seat.stack) for seat in ann.state.lasting.seats
    ]


def test_a_watcher_is_voted_in_announced_listed_and_can_be_sent_away():
    evening, guests = in_play(2)
    ann, eve = guests[0], lurker(evening, "eve")
    eve.do(c.Watch(True), seconds=2)
    assert "Let eve" in ann.view().polls[0].question and not hands_held(eve)
    assert eve.view().wait.reason is Holdup.VOTE
    everyone_votes(guests)
    assert "can read folded cards" in ann.heard("watcher")[0].text
    assert [watcher.name for watcher in ann.view().watchers] == ["eve"]
    play_hands(evening, ann, 1)
    evening.run(1)
    assert eve.view().watching
    assert eve.heard("hand_verified") and len(ann.state.members) == 2
    ann.do(m.Propose(m.Dismiss(eve.peer.key)))
    everyone_votes(guests[1:])
    seen = hands_held(eve)
    play_hands(evening, ann, 2)
    assert hands_held(eve) == seen and not ann.view().watchers


def test_someone_who_is_waiting_for_a_vote_can_quit_at_once():
    evening, _ = in_play(2)
    eve = lurker(evening, "eve")
    eve.do(c.Sit(), seconds=2)
    eve.do(m.Leave(for_good=False), seconds=0.1)
    assert eve.player.finished and eve.player.took_part


def test_before_the_start_asking_is_enough_and_is_announced():
    evening = SimTable(1, rules_for(players=2))
    ann, eve = sit(evening), lurker(evening, "eve")
    eve.do(c.Watch(True), seconds=2)
    bob = sit(evening)
    play_hands(evening, ann, 1)
    assert ann.heard("watcher") and bob.view().watchers and hands_held(eve)


def test_one_who_is_refused_is_told_and_may_ask_again():
    evening, guests = in_play(2, clock=0)
    eve = lurker(evening, "eve")
    for attempt in range(6):
        eve.do(c.Watch(True), seconds=2)
        everyone_votes(guests[:1], yes=False)
        assert len(eve.heard("refused")) == attempt + 1 and not hands_held(eve)
    eve.do(c.Sit(), seconds=2)
    everyone_votes(guests)
    assert eve.seat.stack == 1000 and hands_held(eve)


@pytest.mark.parametrize("how", ["leaves", "is removed", "is banned"])
def test_whoever_has_gone_sees_their_last_hand_out_and_no_more(how):
    evening, (ann, bob, cat) = in_play(3)
    if how == "leaves":
        cat.do(m.Leave(for_good=True))
    for guest in (ann, bob) * (how != "leaves"):
        guest.do(m.Propose(m.Remove(2, ban=how == "is banned")))
    play_hands(evening, ann, 1)
    restart(ann)
    restart(bob)
    play_hands(evening, ann, 3)
    assert cat.store.record(1) and not cat.store.record(2)


def test_a_ban_ends_a_watchers_reading_too():
    evening = SimTable(1, rules_for(players=3))
    ann, mal = sit(evening), sit(evening, "mal")
    mal.do(m.Leave(for_good=True))
    say(mal, m.AskToWatch("mal"))
    evening.until(lambda: ann.state.lasting.watchers)
    ann.do(m.Propose(m.Remove(1, ban=True)))
    sit(evening), sit(evening)
    play_hands(evening, ann, 1)
    assert not ann.state.lasting.watchers and not hands_held(mal)


def test_a_table_of_version_1_takes_no_watchers():
    evening, _ = in_play(2, version=1)
    eve = lurker(evening)
    eve.do(c.Watch(True), seconds=2)
    assert "takes no watchers" in eve.heard("refused")[0].text


@pytest.mark.parametrize("players", [2, 3], ids=["in the lobby", "after the start"])
def test_a_newcomer_is_told_when_the_table_lacks_its_majority(players):
    evening = SimTable(1, rules_for(players=3))
    ann, *others = (sit(evening) for _ in range(players))
    evening.until(lambda: len(ann.state.members) == players)
    evening.run(1)
    for guest in others:
        guest.peer.crash()
    dan = evening.arrive(None, "dan")
    evening.run(10)
    assert "waits for bob" in dan.heard("warning")[0].text and dan.player.sees_table


@pytest.mark.parametrize("lie", ["it is closing", "you are banned", "you are a watcher"])
def test_a_false_briefing_that_arrives_first_does_not_turn_a_newcomer_away(lie):
    evening, (ann, bob, mal) = in_play(3)
    dan, false = evening.arrive(None, "dan"), copy.deepcopy(mal.state.lasting)
    false.closing = lie == "it is closing"
    if lie == "you are banned":
        false.seats.append(Seat(3, dan.peer.key, "dan", b"", None, standing=Standing.BANNED))
    if lie == "you are a watcher":
        false.watchers.append(Watcher(dan.peer.key, "dan"))
    data = briefing.write(replace(mal.state, lasting=false), b"", ())
    mal.player._briefer._send = lambda key, _: mal.peer.replica.brief(key, data)
    evening.network.cut([ann.peer, bob.peer], [dan.peer])
    evening.until(lambda: dan.player.has_table and dan.player.here.briefed)
    assert [each.data for each in dan.peer.status().briefings] == [data]
    evening.run(1)
    evening.heal()
    evening.until(lambda: ann.state.lasting.polls)
    evening.run(3)
    assert not dan.player.failure


@pytest.mark.parametrize(
    ("sent", "is_kept"),
    [
        (Refusal("table-full", (9,)), True),
        (Refusal("vote/displaced"), True),
        (Refusal("table-full", ("Pay mal 500 to come in",)), False),
        (Refusal("illegal-action", ("Pay mal 500 to come in.",)), False),
        (Refusal("\x1b[2J Ah Kd"), False),
    ],
)
def test_a_briefing_cannot_choose_the_words_of_a_refusal(sent, is_kept):
    _, (mal, _) = in_play(2)
    mal.state.admissions[b"dan"] = AdmissionAnswer(b"turn", sent)
    heard = [Briefing(mal.peer.key, 9, briefing.write(mal.state, b"dan", ()))]
    answer = briefing.read(mal.state, heard, lambda state: True).answer
    assert answer == AdmissionAnswer(b"turn", sent if is_kept else Refusal("not-admitted"))


def test_a_briefing_may_give_only_reasons_that_the_table_has():
    assert refusals_in(ROOT / "mentalpoker/table").keys() >= briefing._REFUSALS


@pytest.mark.parametrize("liars", [1, 5])
def test_false_briefings_neither_turn_a_newcomer_away_nor_break_their_screen(liars):
    evening, (ann, bob, _) = in_play(3)
    dan = evening.arrive(None, "dan")
    evening.run(2)
    key, player = dan.peer.key, dan.player
    honest = briefing.write(ann.state, key, ())
    bob.state.admissions[key] = AdmissionAnswer(bob.state.admissions[key].turn, Refusal("barred"))
    bob.state.lasting.closing, bob.state.lasting.polls = True, []
    for lie in [briefing.write(bob.state, key, ()), honest[:-3], b"\x91" * 10_000]:
        heard = [Briefing(bytes([n]), 9, d) for n, d in enumerate([lie] * liars + [honest] * 2)]
        told = briefing.read(dan.state, heard, player.applicant.has_room)
        assert told.answer is None and told.is_voting and not told.state.lasting.closing


def test_a_spectator_sees_the_hand_and_no_hidden_card():
    evening, players = people(2)
    watcher = evening.arrive(None, sits_at_once=False)
    watcher.do(c.Watch(True), seconds=2)
    for player in players:
        player.do(m.Vote(1, True), seconds=2)
    view = watcher.view()
    assert view.watching and not view.may_sit and view.hand.view.pot == 15
    assert [card.face for seat in view.hand.view.seats for card in seat.cards] == [None] * 4
