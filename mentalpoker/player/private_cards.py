"""The hidden cards that our seats can read, and the messages by which they pass keys on."""

from collections.abc import Iterable
from contextlib import suppress

from gmpy2 import mpz

from games.cards import Card
from games.slots import Audience, Place
from games.view import HandView
from mentalpoker.deck.keys_owed import Lock, owed_by, owed_on_folding, owed_on_showing
from mentalpoker.deck.position import Position
from mentalpoker.player.keyring import Keyring, LostKey
from mentalpoker.player.settings import Settings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.keys import check_keys, read_key
from mentalpoker.sra.sealing import seal, unseal
from mentalpoker.table.hand import TableHand
from mentalpoker.table.messages import Answer, Key, Open, Seal
from mentalpoker.table.state import TableState
from netmesh.wire import WireError, decode, encode


class SeatCards:
    """One of our seats in one hand. A restart rebuilds it from the log and the keyring."""

    def __init__(self, play: TableHand, seat: int, keyring: Keyring, sealing_key: bytes) -> None:
        self.play, self.seat, self.index = play, seat, play.deal.seats.index(seat)
        self._keyring, self._sealing_key, self._group = keyring, sealing_key, play.cards.group
        self._received: dict[Lock, mpz] = {}  # sealed to us, and checked
        self._seals_read = 0
        self._own_jobs: set[bytes] = set()
        self._faces: dict[Position, Card] = {}

    def known(self) -> dict[int, Card]:
        """By slot: the hidden cards that this seat is entitled to and has the keys for."""
        cards, known = self.play.cards, {}
        for slot_id, position in cards.at.items():
            slot = cards.hand.slots[slot_id]
            if position not in self._faces and slot.audience is not Audience.ALL:
                if not slot.seen_by(self.index):
                    continue
                with suppress(LostKey):
                    keys = [self._key(position, seat) for seat in position.locks]
                    self._faces[position] = cards.face(position, keys)
            if position in self._faces:
                known[slot_id] = self._faces[position]
        return known

    def view(self) -> HandView:
        return self.play.hand.view(self.index, self.known())

    def held(self) -> tuple[Card, ...]:
        """The seat's own cards, as far as it knows them. A fold does not take them away."""
        known = self.known()
        faces = [
            known.get(slot.id, slot.face)
            for slot in self.play.hand.slots
            if slot.owner == self.index and slot.place in (Place.HELD, Place.MUCKED)
        ]
        return tuple(face for face in faces if face is not None)

    def keys(self, locks: Iterable[Lock]) -> tuple[Key, ...]:
        return tuple(
            Key(position.number, seat, self._group.encode_scalars([self._key(position, seat)]))
            for position, seat in locks
        )

    def fold_keys(self) -> tuple[Key, ...]:
        return self._keys_if_held(owed_on_folding(self.play.cards, self.seat))

    def show_keys(self) -> tuple[Key, ...]:
        return self._keys_if_held(owed_on_showing(self.play.cards, self.seat))

    def keys_owed(self, state: TableState) -> Open | Seal | Answer:
        owed = owed_by(self.play.cards, self.seat)
        if owed.open:
            return Open(self.seat, self.play.tag, self.keys(owed.open))
        if owed.seal:
            return self._seal(owed.seal, state)
        self._read_seals()
        rejected = tuple(
            (position.number, sender)
            for position in owed.answer
            for sender in position.unopened()
            if sender in position.sealed - {self.seat} and (position, sender) not in self._received
        )
        return Answer(self.seat, self.play.tag, _numbers(owed.answer), rejected)

    def _keys_if_held(self, locks: Iterable[Lock]) -> tuple[Key, ...]:
        with suppress(LostKey):
            return self.keys(locks)
        return ()

    def _key(self, position: Position, seat: int) -> mpz:
        if seat in position.opened:
            return position.opened[seat]
        if seat == self.seat:
            return self._own_key(position)
        self._read_seals()
        if (position, seat) not in self._received:
            raise LostKey
        return self._received[position, seat]

    def _own_key(self, position: Position) -> mpz:
        key, job = self._keyring.key(self.seat, position.key_name), position.key_name.job
        if job not in self._own_jobs:
            self._keyring.confirm(key, position.locks[self.seat])
            self._own_jobs.add(job)
        return key

    def _seal(self, positions: list[Position], state: TableState) -> Seal:
        cards = self.play.cards
        owners = {at: cards.owner(cards.hand.slots[slot]) for slot, at in cards.at.items()}
        boxes = []
        for reader in cards.live:
            locks = [(at, self.seat) for at in positions if owners[at] != reader]
            if reader != self.seat and locks:
                public = state.seat(reader).sealing_key
                context = encode((self.play.tag, self.seat, reader))
                boxes.append((reader, seal(public, context, encode(self.keys(locks)))))
        return Seal(self.seat, self.play.tag, _numbers(positions), tuple(boxes))

    def _read_seals(self) -> None:
        for message in self.play.seals[self._seals_read :]:
            for reader, box in message.boxes:
                if reader == self.seat:
                    with suppress(ProofError, WireError):
                        self._read_box(message.hand, message.seat, box)
        self._seals_read = len(self.play.seals)

    def _read_box(self, tag: bytes, sender: int, box: bytes) -> None:
        """Stops at the first key that does not fit; whatever is missing, we then reject."""
        positions = self.play.cards.positions
        contents = unseal(self._sealing_key, encode((tag, sender, self.seat)), box)
        for key in decode(contents, tuple[Key, ...])[: len(positions)]:
            if key.position >= len(positions) or sender not in positions[key.position].locks:
                return
            position, value = positions[key.position], read_key(self._group, key.value)
            check_keys(self._group, [position.locks[sender]], [value], secret=True)
            self._received[position, sender] = value


class PrivateCards:
    """All of our seats, in the table's latest hand."""

    def __init__(self, here: Viewpoint, settings: Settings, keyring: Keyring) -> None:
        self.keyring = keyring
        self.by_seat: dict[int, SeatCards] = {}
        self._here, self._settings = here, settings

    def begin_hand(self, play: TableHand) -> None:
        self.by_seat = {
            seat.id: SeatCards(play, seat.id, self.keyring, self._settings.stored.sealing_key)
            for seat in self._here.seats
            if seat.id in play.cards.jobs[0].players
        }

    def known(self) -> dict[int, Card]:
        """The hidden cards that the person may look at: never those of their bots."""
        known: dict[int, Card] = {}
        for seat in self._here.seats:
            is_theirs = seat.owner is None or self._settings.strategy(seat) is None
            if seat.id in self.by_seat and is_theirs:
                known |= self.by_seat[seat.id].known()
        return known

    def forget_old_keys(self) -> None:
        state, key = self._here.table.state, self._here.key
        owed = [seat.owed_reveal for seat in state.seats_of(key)]
        kept = [job for reveal in owed if reveal for job, _, _ in reveal.jobs]
        kept += [card.job for pot in state.lasting.pots_aside for card in pot.cards]
        play, is_over = state.play, state.lasting.closed or not state.is_at_table(key)
        # At an open table, a hand that we left will call for our keys if we ever come back.
        if play and (not is_over or not (play.settled or state.rules.sealed)):
            kept += [job.name for job in play.cards.jobs]
        self.keyring.forget_all_but(kept)


def _numbers(positions: Iterable[Position]) -> tuple[int, ...]:
    return tuple(position.number for position in positions)
