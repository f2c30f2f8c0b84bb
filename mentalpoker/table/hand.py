"""One hand at the table: the engine, driven by the keys and passes that the log brings."""

import hashlib
from collections.abc import Collection, Sequence

from gmpy2 import mpz

from games.actions import Action, Decline, Fold, IllegalAction, Muck
from games.cards import Card
from games.engine.pending import Delay, Deliver, Return
from games.turns import BetTurn, OfferTurn
from mentalpoker.deck.hand_cards import HandCards
from mentalpoker.deck.keys_owed import Lock, owed_by, own_hidden_cards
from mentalpoker.deck.passes import Job
from mentalpoker.deck.position import KeyName
from mentalpoker.sra.keys import check_keys, read_key
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.events import HandNote
from mentalpoker.table.hand_record import Deal, HandRecord, Move, Outcome, Verdict
from mentalpoker.table.messages import HAND_TAG_BYTES, Answer, Key, Seal
from mentalpoker.table.versions import Version
from netmesh.chain.election_rule import is_majority


def tag_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:HAND_TAG_BYTES]


class TableHand:
    """Seats are the table's ids. Methods that take keys raise ProofError for a false one."""

    def __init__(self, version: Version, deal: Deal, tag: bytes, deck: Job) -> None:
        self.deal = deal
        self.tags = [tag]  # the checkpoint's, and then one for each later job
        self.hand = deal.new_hand()
        self.cards = HandCards(self.hand, deal.seats, deck, version.deals_strictly)
        self.steps = 0  # moves other than kills; it tells one turn from the next
        self.pause = 0  # seconds of `wait` steps just before what is pending
        self.banked = 0  # seconds added to the present turn
        self.seals: list[Seal] = []
        self.shown: dict[int, Card] = {}
        self.notes: list[HandNote] = []
        self.signers: set[int] = set()  # seats that have signed this hand's tag
        self.events_told = 0
        self.settled = False
        self.is_set_aside = False  # it ended unfinished, with its pot off the table
        self.outstanding: set[int] = set()  # seats that have yet to reveal
        self.reveals: dict[int, dict[KeyName, mpz]] = {}
        self.revealed: dict[int, Card] = {}
        self.fault = ""  # why the revealed deck did not check
        self.last_entry = 0
        self._version = version
        self._moves: list[Move] = []
        self._faces: dict[int, Card] = {}
        self.advance()

    @property
    def tag(self) -> bytes:
        return self.tags[-1]

    @property
    def over(self) -> bool:
        return self.hand.pending is None or self.is_set_aside

    @property
    def actor(self) -> int | None:
        turn = self.hand.turn
        return None if turn is None else self.deal.seats[turn.seat]

    @property
    def verdict(self) -> Verdict:
        if not self.settled:
            return Verdict(Outcome.UNFINISHED)
        if self.is_set_aside:
            return Verdict(Outcome.SET_ASIDE)
        if names := [self.name(seat) for seat in self.deal.seats if seat in self.outstanding]:
            return Verdict(Outcome.KEYS_OUTSTANDING, tuple(names))
        return Verdict(Outcome.FAILED if self.fault else Outcome.VERIFIED, failed_check=self.fault)

    @property
    def keys(self) -> frozenset[bytes]:
        """Of those who were dealt cards. A player and their bots have one."""
        return frozenset(self.cards.jobs[0].players.values())

    @property
    def is_signed_for(self) -> bool:
        """Whether most of the hand's keys have signed its checkpoint."""
        players = self.cards.jobs[0].players
        return is_majority({players[seat] for seat in self.signers & players.keys()}, self.keys)

    @property
    def pot(self) -> int:
        return sum(self.deal.stacks) - sum(self.hand.stacks)

    def name(self, seat: int) -> str:
        return self.deal.names[self.deal.seats.index(seat)]

    def put_in(self, seat: int) -> int:
        """The chips that a seat has in the pot so far; 0 if it was not dealt in."""
        index = self.deal.index_of(seat)
        return 0 if index is None else self.deal.stacks[index] - self.hand.stacks[index]

    def is_live(self, seat: int) -> bool:
        return not self.over and seat in self.cards.live

    def is_all_in(self, seat: int) -> bool:
        """Whether the seat is in the hand, but has no chips to bet or nobody left to call."""
        if not self.is_live(seat):
            return False
        stacks, index = self.hand.stacks, self.deal.seats.index(seat)
        is_opposed = any(stacks[other] for other in self.hand.live if other != index)
        return not stacks[index] or not (is_opposed or isinstance(self.hand.turn, BetTurn))

    def is_fold(self, action: Action) -> bool:
        """Whether this answer to the pending turn gives up the hand."""
        turn = self.hand.turn
        declines_to_stay = isinstance(turn, OfferTurn) and turn.or_fold and action == Decline()
        return declines_to_stay or isinstance(action, Fold | Muck)

    def act(self, seat: int, action: Action) -> None:
        try:
            self._make(Move(self.deal.seats.index(seat), action))
        except IllegalAction as error:
            raise Refused("illegal-action", str(error)) from None
        self.advance()

    def kill(self, seat: int) -> None:
        if self.is_live(seat):
            self._make(Move(self.deal.seats.index(seat)))
            self.advance()

    def open(self, seat: int, keys: Sequence[Key]) -> None:
        if not self.take_keys(keys, owed_by(self.cards, seat).open):
            raise Late("keys-not-owed")
        self.advance()

    def take_keys(self, keys: Sequence[Key], allowed: Collection[Lock]) -> int:
        """Opens the allowed locks among these, and says how many. The others may just be late."""
        by_name = {(position.number, seat): position for position, seat in allowed}
        group = self.cards.group
        given = {
            (position, key.seat): read_key(group, key.value)
            for key in keys
            if (position := by_name.get((key.position, key.seat)))
        }
        check_keys(group, [position.locks[seat] for position, seat in given], list(given.values()))
        for (position, seat), value in given.items():
            position.opened[seat] = value
        return len(given)

    def seal(self, message: Seal) -> None:
        named = set(message.positions)
        owed = owed_by(self.cards, message.seat).seal
        if not owed or any(position.number not in named for position in owed):
            raise Late("seal-not-owed")
        for position in owed:
            position.sealed.add(message.seat)
        self.seals.append(message)

    def answer(self, message: Answer) -> None:
        named = set(message.positions)
        owed = {at.number: at for at in owed_by(self.cards, message.seat).answer}
        if not owed or not named.issuperset(owed):
            raise Late("answer-not-owed")
        for position in owed.values():
            position.answered.add(message.seat)
        for number, sender in message.rejected:
            if number in owed and sender in owed[number].sealed and sender != message.seat:
                owed[number].disputed.add(sender)
        self.advance()

    def show_after(self, seat: int, keys: Sequence[Key]) -> list[Card]:
        hidden = own_hidden_cards(self.cards, seat)
        if not self.over or not self.take_keys(keys, [(at, seat) for at in hidden.values()]):
            raise Late("nothing-to-show")
        shown = {
            slot: self.cards.face(position, position.opened.values())
            for slot, position in sorted(hidden.items())
            if not position.unopened()
        }
        self.shown |= shown
        return list(shown.values())

    def advance(self) -> None:
        """Runs the engine until it needs a key, a pass or a decision."""
        while not self.over and self.hand.turn is None:
            pending = self.hand.pending
            if isinstance(pending, Deliver):
                faces = self.cards.deliver(pending.slots)
                if faces is None:
                    break
                self._faces |= faces
            elif isinstance(pending, Return) and not self.cards.take_back(pending):
                break
            waited = self.pause + pending.seconds if isinstance(pending, Delay) else 0
            self._make(Move())
            self.pause = waited
        for job in self.cards.jobs[len(self.tags) :] if self._version.tags_each_deck else ():
            self.tags.append(tag_of(self.tag + job.fingerprint()))

    def record(self) -> HandRecord:
        return HandRecord(
            self.deal,
            tuple(self._moves),
            tuple(self._faces.items()),
            tuple(self.shown.items()),
            tuple(self.revealed.items()),
            tuple(self.notes),
            self.verdict,
            self.last_entry,
        )

    def _make(self, move: Move) -> None:
        actor = self.actor
        move.make(self.hand, self._faces)
        self._moves.append(move)
        if move.seat is None or move.action is not None or self.actor != actor:
            self.steps += 1
            self.pause = self.banked = 0
