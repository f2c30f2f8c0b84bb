"""Nobody swaps a card after reading it, and no key can be held against its sender elsewhere."""

import pytest

from games.actions import Decline, Fold
from mentalpoker.deck.keys_owed import owed_by, owed_on_folding
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.events import Ejected
from netmesh.replica.frames import Submission
from netmesh.wire import encode
from tests.support.table.scenes import calls, in_play, say, sit
from tests.support.table.sim_table import SimTable, rules_for, table_of

MAL, BOT = 2, 3


def with_silent_bot(game="holdem", **rules):
    """At the first deal, with every key open but the bot's."""
    evening = SimTable(3, rules_for(game, players=4, **rules))
    ann, _, mal = (sit(evening, name, "call") for name in ("ann", "bob", "mal"))
    mal.doctor = lambda app, sent: [] if isinstance(sent, m.Open) and sent.seat == BOT else [sent]
    mal.do(c.AddBot("call"), seconds=0)
    evening.until(lambda: mal.state.running)
    evening.run(1)
    mal.doctor = lambda app, sent: [sent]
    return evening, ann, mal, mal.state.play, mal.player.cards.by_seat[BOT]


@pytest.mark.parametrize(("version", "plays_on"), [(1, True), (2, False)])
def test_a_bot_that_folds_without_its_key_to_a_low_card_costs_its_owners_hand(version, plays_on):
    evening, ann, mal, play, sight = with_silent_bot(version=version)
    owed = owed_by(play.cards, BOT).open
    low = next(
        at for slot, at in play.cards.at.items() if play.cards.owner(play.hand.slots[slot]) == MAL
    )
    rest = {*owed, *owed_on_folding(play.cards, BOT)} - {(low, BOT)}
    keys = sight.keys(sorted(rest, key=lambda lock: lock[0].number))
    say(mal, m.Open(BOT, play.tag, keys))
    say(mal, m.Act(BOT, play.tag, Fold(), keys))
    evening.until(lambda: ann.heard("hand_settled"))
    acts = [notice for notice in ann.heard("action") if notice.data["name"] == "mal"]
    assert bool(acts) is plays_on
    assert bool(ann.state.seat(MAL).misses) is not plays_on


def test_a_whole_fold_in_mid_deal_needs_no_new_deck():
    evening, (ann, bob, cat) = table_of(3, strategy=None)
    cat.doctor = lambda app, sent: [] if isinstance(sent, m.Open) else [sent]
    evening.until(lambda: cat.state.running)
    cat.do(m.Leave(for_good=False), seconds=3)
    assert (ann.turn() or bob.turn()) and not ann.heard("new_deck")
    assert not ann.state.seat(2).misses


def test_a_bot_cannot_be_folded_to_call_off_an_upcard_that_its_owner_has_read():
    evening, ann, mal, play, sight = with_silent_bot("follow-the-queen", grace=0)
    mal.doctor = lambda app, sent: []
    say(mal, m.Act(BOT, play.tag, Fold(), sight.keys(owed_on_folding(play.cards, BOT))))
    evening.run(1)
    assert ann.state.play.is_live(BOT)
    evening.until(lambda: ann.heard("forfeit"))
    assert not ann.state.play.is_live(MAL)


@pytest.mark.parametrize(("version", "kept"), [(1, 3), (2, 0)])
def test_a_partner_who_breaks_a_deal_cannot_pick_which_cards_stay(version, kept):
    evening, (ann, _, partner) = table_of(3, strategy=None, version=version, grace=0)

    def all_but_one(app, sent):
        return [m.Open(2, sent.hand, sent.keys[1:])] if isinstance(sent, m.Open) else [sent]

    partner.doctor = lambda app, sent: (
        all_but_one(app, sent) if len(getattr(sent, "keys", "1234")) > 1 else []
    )
    evening.until(lambda: ann.state.running)
    cards = ann.state.play.cards
    before = {s: at for s, at in cards.at.items() if cards.owner(cards.hand.slots[s]) != 2}
    evening.until(lambda: ann.heard("new_deck"))
    assert len(before) == 4 and sum(cards.at[slot] is at for slot, at in before.items()) == kept


@pytest.mark.parametrize(("version", "misses"), [(1, 0), (2, 1)])
def test_declining_to_pay_is_a_fold_and_owes_its_keys(version, misses):
    evening, guests = table_of(4, "baseball", strategy=None, version=version, seed=2)
    declined = []

    def choose(guest, turn):
        play = guest.state.play
        if (
            getattr(turn, "or_fold", False)
            and not declined
            and owed_on_folding(play.cards, guest.seat.id)
        ):
            declined.append(guest)
            say(guest, m.Act(guest.seat.id, play.tag, Decline()), guest.turn().turn)
            evening.run(0.5)
            return None
        return calls(guest, turn)

    evening.play_until(lambda: declined, choose)
    assert guests[0].state.seat(declined[0].seat.id).misses == misses


def test_an_honest_fold_that_a_new_deck_overtakes_is_sent_again_and_costs_nothing():
    evening, guests = in_play(4)
    ann, bob, cat, dan = guests
    say(dan, m.Act(3, dan.state.play.tag, Fold()))
    held = []

    def last_pass_waits(app, sent):
        job = app.state.play.cards.job
        if (
            job
            and isinstance(sent, m.Relocked)
            and job.name == sent.job
            and job.step == job.steps - 1
        ):
            held.append((sent, app.state.duties[2, m.Task.HAND_PASS].turn))
            return []
        return [sent]

    cat.doctor = last_pass_waits
    evening.play_until(lambda: held, calls)
    say(cat, *held[0])
    ann.do(m.Leave(for_good=False), seconds=3)
    play = bob.state.play
    assert len(play.cards.jobs) == 2 and play.cards.job is None and not play.is_live(0)
    assert bob.state.seat(0).away and not bob.state.seat(0).misses


def rival_history(version):
    """Two of three go back to the first bet, change whether a new deck came, and replay ann."""
    evening, (ann, bob, cat) = in_play(3, version=version, hands=1)
    evening.run(1)
    copies, fork = [(liar, liar.peer.store.clone()) for liar in (bob, cat)], ann.state.index
    cat.doctor = lambda app, sent: (
        [m.Act(2, sent.hand, Fold())] if isinstance(sent, m.Act) else [sent]
    )
    evening.play_until(lambda: ann.heard("hand_verified"), calls)
    hers = [
        message
        for entry in bob.peer.store.entries[fork + 1 :]
        for message in getattr(entry.payload, "messages", ())
        if message.author == ann.peer.key
    ]
    for guest in (ann, bob, cat):
        guest.peer.crash()
    for liar, store in copies:
        liar.doctor, liar.peer.store = lambda app, sent: [sent], store
        liar.peer.start()
    evening.run(6)
    for liar in (bob, cat):
        say(liar, m.Act(liar.seat.id, liar.state.play.tag, Fold()))
    evening.run(1)
    for message in hers:
        for liar in (bob, cat):
            liar.peer.send(None, encode(Submission(message)))
        evening.run(0.2)
    reveal = next(each for each in hers if b"Reveal" in each.body[:8])
    assert bob.player.reader.table.chain.counters[ann.peer.key] >= reveal.counter
    return [found.name for found in evening.verify(bob)[0] if isinstance(found, Ejected)]


@pytest.mark.parametrize(("version", "framed"), [(1, ["ann"]), (2, [])])
def test_honest_keys_replayed_into_another_history_convict_nobody(version, framed):
    assert rival_history(version) == framed
