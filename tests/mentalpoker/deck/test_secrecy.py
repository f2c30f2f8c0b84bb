"""Pools everything that the seats not entitled to a card hold or have received, and tries it."""

from contextlib import suppress
from random import Random

import pytest
from gmpy2 import mpz

from games.actions import Fold, Muck, Raise
from games.slots import Audience
from games.turns import BetTurn, ShowTurn, passive_action
from mentalpoker.deck.position import SHUFFLE_KEY, KeyName
from mentalpoker.player.keyring import LostKey
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import standard_group
from mentalpoker.sra.keys import unlock
from mentalpoker.sra.sealing import unseal
from mentalpoker.table.messages import Leave
from netmesh.wire import encode
from tests.support.table.games import BET, EVERY_VISIBILITY, deal, game
from tests.support.table.sim_table import table_of


class Pool:
    """The colluders' own keys, and every run of bytes on the wire or in their boxes as a key."""

    def __init__(self, evening):
        self.group = evening.checker.group
        self._frames = set()
        evening.taps.append(lambda peer, recipient, frame: self._frames.add(frame))

    def keys(self, play, colluders):
        """By commitment."""
        size, texts, candidates = self.group.scalar_bytes, set(self._frames), set()
        for guest in colluders:
            player, seat = guest.player, guest.seat.id
            texts.update(encode(entry) for entry in guest.peer.store.entries)
            texts.update(self._opened_boxes(play, player))
            for job in play.cards.jobs:
                for number in range(SHUFFLE_KEY, len(job.positions)):
                    with suppress(LostKey):
                        candidates.add(player.cards.keyring.key(seat, KeyName(job.name, number)))
        # A key is only of use if it fits a commitment, so look for the true keys in every text.
        heard = b"".join(texts)
        candidates.update(key for key in self.true_keys if key.to_bytes(size) in heard)
        return {self.group.powers.of_generator(key): key for key in candidates}

    def learn_true_keys(self, play, guests):
        self.true_keys = [
            guest.player.cards.keyring.key(guest.seat.id, KeyName(job.name, number))
            for guest in guests
            for job in play.cards.jobs
            if guest.seat.id in job.players
            for number in range(SHUFFLE_KEY, len(job.positions))
        ]

    def opens(self, play, slot, colluders):
        """Whether the card falls, by its own locks or by the shuffle's."""
        keys, position = self.keys(play, colluders), play.cards.at[slot.id]
        deck = next(job for job in play.cards.jobs if job.name == position.origin.job)
        codes = self.group.card_codes(len(play.hand.game.deck))
        return any(
            unlock(self.group, element, [keys.get(lock, mpz(1)) for lock in locks.values()])
            in codes
            for element, locks in (
                (position.element, position.locks),
                (deck.shuffled[position.origin.number], deck.shuffle_locks),
            )
        )

    def _opened_boxes(self, play, player):
        for message in play.seals:
            for reader, box in message.boxes:
                with suppress(ProofError):
                    context = encode((play.tag, message.seat, reader))
                    yield unseal(player.settings.stored.sealing_key, context, box)


def seated(players, xml, **rules):
    evening, guests = table_of(players, xml, strategy=None, clock=0, **rules)
    return evening, guests, Pool(evening)


def assert_hidden_cards_stay_hidden(pool, play, guests):
    """For each card, the largest group that is not entitled fails, and one more player succeeds."""
    pool.learn_true_keys(play, guests)
    by_index = {play.deal.seats.index(guest.seat.id): guest for guest in guests}
    live = [by_index[index] for index in play.hand.live]
    checked = set()
    for slot in play.hand.slots:
        if slot.audience is Audience.ALL:
            continue
        owner = by_index.get(slot.owner)
        if slot.audience is Audience.OPPONENTS:
            groups = [[owner]]
        elif owner and owner not in live:
            groups = [[guest for guest in guests if guest is not owner]]
        else:
            keepers = live if slot.audience is Audience.NONE else [owner]
            groups = [[guest for guest in guests if guest is not keeper] for keeper in keepers]
        for colluders in groups:
            assert not pool.opens(play, slot, colluders), slot
        assert pool.opens(play, slot, guests)
        checked.add((slot.audience, owner is None or owner in live))
    return checked


@pytest.mark.parametrize("players", [2, 4])
def test_no_visibility_opens_to_those_not_entitled(players):
    evening, guests, pool = seated(players, EVERY_VISIBILITY)
    checked = set()

    def choose(guest, turn):
        play = guest.state.play
        checked.update(assert_hidden_cards_stay_hidden(pool, play, guests))
        folds = isinstance(turn, BetTurn) and len(play.hand.live) > 2
        return Fold() if folds else passive_action(turn)

    evening.play_until(lambda: guests[0].heard("hand_settled"), choose)
    hidden = [Audience.NONE, Audience.OWNER, Audience.OPPONENTS]
    assert checked == {(audience, live) for audience in hidden for live in (True, players == 2)}


def test_the_same_in_the_real_group():
    evening, guests, pool = seated(3, EVERY_VISIBILITY, group=standard_group())
    evening.until(lambda: any(guest.turn() for guest in guests))
    next(guest for guest in guests if guest.turn()).decide(Fold())
    assert len(assert_hidden_cards_stay_hidden(pool, guests[0].state.play, guests)) == 6


def test_each_seat_reads_exactly_its_own_share():
    evening, guests, _ = seated(3, EVERY_VISIBILITY)
    seen = {}

    def choose(guest, turn):
        play = guest.state.play
        index = play.deal.seats.index(guest.seat.id)
        entitled = {s.id for s in play.hand.slots if s.seen_by(index) and s.face is None}
        known = guest.player.cards.known()
        assert {slot for slot in known if play.hand.slots[slot].face is None} == entitled
        seen.update(known)
        return passive_action(turn)

    evening.play_until(lambda: guests[0].heard("hand_verified"), choose)
    assert len(seen) == 6
    assert seen.items() <= dict(guests[0].store.record(1).revealed).items()


def test_cards_stay_hidden_through_a_new_deck():
    xml = game(deal("player"), deal("opponents"), deal("none"), BET, deal("player"), BET)
    evening, guests, pool = seated(4, xml, grace=1)
    evening.until(lambda: any(guest.turn() for guest in guests))
    leaver = next(guest for guest in guests if guest.turn())
    stayers = [guest for guest in guests if guest is not leaver]
    leaver.peer.crash()
    evening.play_until(lambda: stayers[0].heard("new_deck"), lambda _, turn: passive_action(turn))
    evening.until(lambda: any(guest.turn() for guest in stayers))
    leaver.peer.start()
    evening.run(2)
    assert len(assert_hidden_cards_stay_hidden(pool, stayers[0].state.play, guests)) == 6


@pytest.mark.parametrize("sealed", [True, False])
def test_a_mucked_card_outlasts_the_hand_only_at_a_sealed_table(sealed):
    evening, guests, pool = seated(4, "holdem", sealed=sealed, hands=2)
    rng, plays = Random(1), {}

    def choose(guest, turn):
        play = guest.state.play
        if play.deal.number == 1:
            plays[guest] = play
            pool.learn_true_keys(play, guests)
        if isinstance(turn, ShowTurn):
            return Muck()
        if len(play.hand.live) == 4:
            return Fold()
        return Raise(turn.min_to) if rng.random() < 0.1 else passive_action(turn)

    evening.play_until(lambda: guests[0].heard("hand_settled"), choose)
    play = plays[guests[0]]
    mucked = [slot for slot in play.hand.slots if slot.face is None]
    assert len(mucked) >= 6
    # Their keys are taken while they still hold them, and the log as it stands at the very end.
    held = {guest: pool.keys(play, [guest]) for guest in guests}
    evening.play_until(lambda: guests[0].heard("closed"), choose)
    everything_said = pool.keys(play, guests[:0])
    for slot in mucked:
        others = [guest for guest in guests if guest.seat.id != play.deal.seats[slot.owner]]
        pooled = everything_said | {k: v for guest in others for k, v in held[guest].items()}
        pool.keys = lambda *_, pooled=pooled: pooled
        assert pool.opens(play, slot, others) is not sealed
    assert len(guests[0].heard("hand_verified")) == 2


@pytest.mark.parametrize("how", ["the table closes", "they leave"])
def test_a_sealed_table_keeps_no_key_once_a_player_is_done_with_it(how):
    evening, (ann, *_) = table_of(3, sealed=True, hands=2 if how == "the table closes" else 0)
    evening.until(lambda: ann.state.lasting.hands == 2)
    assert ann.peer.store.names("seed/")
    if how == "they leave":
        ann.do(Leave(for_good=True))
    evening.until(lambda: ann.player.finished)
    assert not ann.peer.store.names("seed/")
