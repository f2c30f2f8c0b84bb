"""One hand's cards: which position each of the engine's slots is, and when a new deck is due.

Players who are out of the hand owe nothing. If a card is needed that still has such a lock on it,
or the stub was shuffled away, the live players make a new deck. That one rule covers leavers,
cheats, incomplete folds and reshuffled discards.
"""

import hashlib
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice

from gmpy2 import mpz

from games.cards import Card
from games.engine.hand import Hand
from games.engine.pending import Deliver, Return
from games.slots import Audience, Place, Slot
from mentalpoker.deck.passes import Job
from mentalpoker.deck.position import Position
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.keys import unlock


class HandCards:
    def __init__(self, hand: Hand, seats: Sequence[int], deck: Job, is_strict: bool) -> None:
        """`is_strict` is the table version's `deals_strictly`."""
        self.hand = hand
        self.seats = tuple(seats)  # by the engine's seat numbers
        self.jobs: list[Job] = []  # finished
        self.job: Job | None = None
        self.positions: list[Position] = []  # by number
        self.at: dict[int, Position] = {}  # by slot
        self.physical: dict[int, int] = {}  # by slot, for face-up cards: the index in the deck
        self.to_copy: list[Position] = []  # a job waits for viewers to open these
        self.group = deck.checker.group
        self._is_strict = is_strict
        self._stub: deque[Position] = deque()
        self._bound = 0  # slots that have had their turn at the stub
        self._in_deck: set[int] = set()  # slots whose card may be dealt again
        self._delivered: set[int] = set()  # slots that have reached somebody
        self._shuffle_due = False  # put off until a card is needed, which may be never
        self._jobs_started = 0
        self._adopt(deck)

    @property
    def live(self) -> list[int]:
        return [self.seats[seat] for seat in self.hand.live]

    def owner(self, slot: Slot) -> int | None:
        return None if slot.owner is None else self.seats[slot.owner]

    def viewers(self, slot: Slot) -> set[int]:
        return set(self.live) - {self.owner(slot)}

    def deliver(self, slot_ids: Sequence[int]) -> dict[int, Card] | None:
        """The face-up cards once every slot has reached its audience, or None until then."""
        self.to_copy = []
        if self._is_working():
            return None
        self._bind_new_slots()
        slots = [self.hand.slots[slot] for slot in slot_ids]
        slots = [slot for slot in slots if slot.audience is not Audience.NONE]
        if not all(self._can_open(slot.id) for slot in slots):
            self._call_off_if_broken([slot.id for slot in slots])
            self._start_new_deck()
            return None
        if not all(self._has_arrived(slot) for slot in slots):
            return None
        for slot in slots:
            self._delivered.add(slot.id)
            if slot.audience is Audience.OPPONENTS and not self.at[slot.id].holders:
                self.at[slot.id].holders = frozenset(self.viewers(slot))
        return {slot.id: self._turn_up(slot.id) for slot in slots if slot.audience is Audience.ALL}

    def take_back(self, returned: Return) -> bool:
        """Whether these cards are back in the deck; False while that waits for passes or keys."""
        self.to_copy = []
        if self._is_working():
            return False
        self._bind_new_slots()
        slots = [slot for slot in returned.slots if slot not in self._in_deck]
        if returned.shuffle or self._shuffle_due or not all(map(self._can_open, slots)):
            self._shuffle_due = True
            self._stub.clear()
        elif slots and len(self._stub) < self.hand.cards_needed():
            self._start([], 0, [self.at[slot] for slot in slots])
            return False
        self._in_deck.update(slots)
        return True

    def still_usable(self, folder: int) -> list[Position]:
        """The positions that the others may yet need, bar the folder's own hidden cards."""
        in_play = [
            self.at[slot.id] for slot in self._hidden_in_play() if self._outlives(slot, folder)
        ]
        return in_play + list(islice(self._stub, self.hand.cards_needed()))

    def rest_of_hand(self) -> dict[int, Position] | None:
        """By slot: the hidden cards in play and those to come. None if a shuffle could be due."""
        needed = self.hand.cards_needed()
        may_shuffle = needed > len(self._stub) or 0 < needed >= self.hand.stub
        hidden = [
            slot.id
            for slot in self.hand.slots
            if self._must_be_dealt(slot) and slot.id not in self.physical
        ]
        unplaced = self._bound < len(self.hand.slots) or not self._in_deck.isdisjoint(hidden)
        if self.job or self.to_copy or may_shuffle or unplaced:
            return None
        coming = enumerate(islice(self._stub, needed), self._bound)
        return {slot: self.at[slot] for slot in hidden} | dict(coming)

    def face(self, position: Position, keys: Iterable[mpz]) -> Card:
        return self.hand.game.deck[self.identify(position, keys)]

    def identify(self, position: Position, keys: Iterable[mpz]) -> int:
        """The physical card, given every key to it. Some of them may be secret."""
        code = unlock(self.group, position.element, keys)
        try:
            return self.group.card_codes(len(self.hand.game.deck)).index(code)
        except ValueError:
            raise ProofError("a position unlocks to something that is not a card") from None

    def _outlives(self, slot: Slot, folder: int) -> bool:
        if self._is_strict:
            return self.owner(slot) != folder or slot.place is Place.BOARD
        return self.owner(slot) != folder and slot.audience is not Audience.OWNER

    def _call_off_if_broken(self, slots: Sequence[int]) -> None:
        """Whoever held a key back may have read the deal, and must not keep the part they liked."""
        is_broken = any(slot not in self._in_deck and not self._can_open(slot) for slot in slots)
        if is_broken and self._is_strict:
            self._in_deck.update(slot for slot in slots if slot not in self._delivered)

    def _is_working(self) -> bool:
        if self.job is not None and self.job.due is None:
            finished, self.job = self.job, None
            self._adopt(finished)
        elif self.job is not None and set(self.job.players) != set(self.live):
            self.job = None  # a retry starts from the held cards' first elements
        return self.job is not None

    def _adopt(self, job: Job) -> None:
        self.jobs.append(job)
        for position in job.positions:
            position.number = len(self.positions)
            self.positions.append(position)
        sources = set(job.sources)
        copied = {slot for slot, position in self.at.items() if position in sources}
        if not job.cards:
            self._stub.extend(job.positions)
            self._in_deck |= copied
            return
        self._stub, self._shuffle_due = deque(job.positions), False
        for slot in self.hand.slots[: self._bound]:
            if slot.id not in copied and slot.id not in self.physical:
                self._in_deck.add(slot.id)
                if self._must_be_dealt(slot):
                    self._bind(slot.id)

    def _bind_new_slots(self) -> None:
        for slot in self.hand.slots[self._bound :]:
            self._bind(slot.id)
        self._bound = len(self.hand.slots)

    def _bind(self, slot: int) -> None:
        if self._stub:
            self.at[slot] = self._stub.popleft()
            self._in_deck.discard(slot)
        else:
            self._in_deck.add(slot)

    def _can_open(self, slot: int) -> bool:
        return slot not in self._in_deck and not self.at[slot].is_stuck(self.live)

    def _must_be_dealt(self, slot: Slot) -> bool:
        held = slot.place is Place.HELD and slot.owner in self.hand.live
        pending = self.hand.pending
        wanted = isinstance(pending, Deliver) and slot.id in pending.slots
        return held or wanted or slot.place is Place.BOARD

    def _hidden_in_play(self) -> list[Slot]:
        return [
            slot
            for slot in self.hand.slots[: self._bound]
            if slot.id not in self._in_deck
            and slot.id not in self.physical
            and (slot.owner is None or slot.owner in self.hand.live or slot.place is Place.BOARD)
        ]

    def _start_new_deck(self) -> None:
        kept = {slot.id for slot in self._hidden_in_play() if self._can_open(slot.id)}
        face_up = {card for slot, card in self.physical.items() if slot not in self._in_deck}
        cards = [card for card in range(len(self.hand.game.deck)) if card not in face_up]
        again = sum(
            self._must_be_dealt(slot)
            for slot in self.hand.slots
            if slot.id not in kept and slot.id not in self.physical
        )
        sources = [self.at[slot] for slot in sorted(kept)]
        self._start(cards, again + self.hand.cards_needed(), sources)

    def _start(self, cards: Sequence[int], count: int, sources: Sequence[Position]) -> None:
        live = self.live
        self.to_copy = [source for source in sources if source.orphaned(live)]
        if self.to_copy:
            return
        first = self.jobs[0]
        self._jobs_started += 1
        name = hashlib.sha256(first.name + self._jobs_started.to_bytes(8)).digest()
        players = {seat: key for seat, key in first.players.items() if seat in live}
        self.job = Job(first.checker, first.table_id, name, players, cards, count, sources)

    def _has_arrived(self, slot: Slot) -> bool:
        position = self.at[slot.id]
        locked = set(position.unopened())
        if slot.audience is Audience.ALL:
            return not locked
        if slot.audience is Audience.OWNER:
            return locked <= {self.owner(slot)}
        viewers = self.viewers(slot)
        return bool(position.holders) or (
            locked <= viewers - position.disputed
            and (len(viewers) < 2 or viewers <= position.answered)
        )

    def _turn_up(self, slot: int) -> Card:
        if slot not in self.physical:
            position = self.at[slot]
            self.physical[slot] = self.identify(position, position.opened.values())
        return self.hand.game.deck[self.physical[slot]]
