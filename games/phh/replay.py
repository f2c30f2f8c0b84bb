"""Plays a recorded hand through the engine, which checks every action.

A record may list shows in any order, before or after an all-in board, but the engine turns hands up
at fixed moments. At those moments the replay reads ahead to each player's last show or muck. Each
show is still checked when the replay reaches it.
"""

from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct, structs

from games import actions
from games.cards import Card, card_text
from games.engine.hand import Hand
from games.engine.pending import Deliver
from games.phh import notation
from games.phh.notation import Faces, Number, PhhAction, RuleBroken, action_place
from games.phh.reader import PhhHand
from games.phh.variants import replay_game
from games.slots import Audience, Place, Slot, Visibility
from games.text.choices import choices_text
from games.text.wording import counted
from games.turns import BetTurn, DiscardTurn, ShowTurn

_BETTING = (notation.FOLD, notation.CHECK_OR_CALL, notation.RAISE, notation.BRING_IN)
# A dealer burns up to four cards that no record lists, and may hold back the last one.
_UNLISTED_CARDS = 5


class Replayed(Struct, frozen=True):
    history: PhhHand
    hand: Hand
    faces: dict[int, Card]  # by slot: every face that the record gives
    awaited: str  # what would have come next; empty when the hand is over

    @property
    def stacks(self) -> list[Number]:
        """In the record's own units. In an unfinished hand, without what has been bet."""
        return [self.history.scale.amount(chips) for chips in self.hand.stacks]


def replay(history: PhhHand) -> Replayed:
    """Raises RuleBroken, with the place and the cause, at the first illegal action."""
    return _Replay(history).run()


class _Replay:
    def __init__(self, history: PhhHand) -> None:
        self._history, self._actions = history, history.actions
        variant = history.variant
        common_card = variant.stud and any(e.verb == notation.DEAL_BOARD for e in self._actions)
        game = replay_game(variant.code, common_card)
        self._hand = Hand(game, history.stacks, history.stakes)
        self._faces = _RecordedCards(self._hand, variant.model.deck)
        self._next = 0  # the index of the next action
        self._undealt: list[Slot] = []  # the engine has made them, but the record has not
        self._slots_seen = 0
        self._first_deal = len(self._hand.slots)
        self._gone: dict[int, str] = {}  # how each seat left the hand, by the record so far
        self._acted: set[int] = set()  # since the last card was dealt
        self._opener = history.opener
        self._last_shows = {e.seat: e for e in self._actions if e.verb == notation.SHOW_OR_MUCK}

    def run(self) -> Replayed:
        self._advance()
        for index, recorded in enumerate(self._actions):
            self._next = index + 1
            try:
                self._apply(recorded)
            except RuleBroken as error:
                place = action_place(index, self._history.texts[index])
                raise RuleBroken(f"{place} is illegal: {error}") from None
            # Shows have been read ahead, so only a muck can move the hand on.
            shows = recorded.verb == notation.SHOW_OR_MUCK and not recorded.mucks
            idle = shows or not recorded.verb
            if not (idle or self._undealt or isinstance(self._hand.pending, BetTurn)):
                self._advance()
        return Replayed(self._history, self._hand, self._faces.by_slot, self._awaited())

    def _apply(self, recorded: PhhAction) -> None:
        verb = recorded.verb
        if recorded.seat in self._gone:
            raise RuleBroken(f"p{recorded.seat + 1} has {self._gone[recorded.seat]}.")
        if verb in _BETTING:
            self._bet(recorded)
        elif verb in (notation.DEAL_HOLE, notation.DEAL_BOARD):
            self._deal(recorded)
        elif verb == notation.DISCARD:
            self._discard(recorded)
        elif verb == notation.SHOW_OR_MUCK:
            self._show_or_muck(recorded)

    def _bet(self, recorded: PhhAction) -> None:
        turn, seat, verb = self._hand.pending, recorded.seat, recorded.verb
        if not isinstance(turn, BetTurn) or turn.seat != seat:
            if verb != notation.CHECK_OR_CALL or not self._may_check_idly(seat):
                raise self._refusal()
        else:
            action: actions.Action
            if verb == notation.FOLD:
                action = actions.Fold()
                self._gone[seat] = "folded"
            elif verb == notation.CHECK_OR_CALL:
                action = actions.Call(turn.to_call) if turn.to_call else actions.Check()
            elif verb == notation.RAISE:
                to = self._history.scale.chips(recorded.amount)
                # Some records write a bring-in of a player's last chips as a completion.
                action = (
                    actions.BringIn() if to == turn.stack == turn.bring_in else actions.Raise(to)
                )
            else:
                action = actions.BringIn()
            try:
                self._hand.act(seat, action)
            except actions.IllegalAction:
                raise self._refusal() from None
        self._acted.add(seat)

    def _may_check_idly(self, seat: int) -> bool:
        """Some records have a check by a player whose opponents are all all-in. It is allowed."""
        hand = self._hand
        alone = [each for each in hand.live if hand.stacks[each]] == [seat] and len(hand.live) > 1
        unasked = bool(self._acted) and seat not in self._acted
        return alone and unasked and not isinstance(hand.pending, BetTurn)

    def _deal(self, recorded: PhhAction) -> None:
        owner = recorded.seat if recorded.verb == notation.DEAL_HOLE else None
        due = [slot for slot in self._undealt if slot.owner == owner]
        if len(recorded.cards) > len(due):
            raise self._refusal()
        if self._history.variant.stud:
            self._check_stud_deck(owner)
        for slot, face in zip(due, recorded.cards, strict=False):
            self._faces.learn(slot, face)
            self._undealt.remove(slot)
        self._acted.clear()

    def _check_stud_deck(self, owner: int | None) -> None:
        hand, size = self._hand, len(self._faces.deck)
        if owner is None and size - (len(hand.slots) - 1) - _UNLISTED_CARDS >= len(hand.live):
            raise RuleBroken("The deck still has a card for every player.")
        if sum(slot.owner in hand.live for slot in hand.slots) > size:
            raise RuleBroken("The deck is too short for that, so one shared card is dealt.")

    def _discard(self, recorded: PhhAction) -> None:
        turn, seat = self._hand.pending, recorded.seat
        if not isinstance(turn, DiscardTurn) or turn.seat != seat:
            raise self._refusal()
        slots = self._faces.match(seat, self._faces.held(seat), recorded.cards, exact=True)
        self._hand.act(seat, actions.Discard(tuple(slot.id for slot in slots)))
        self._acted.clear()

    def _show_or_muck(self, recorded: PhhAction) -> None:
        hand, seat = self._hand, recorded.seat
        if not isinstance(hand.pending, ShowTurn | None):
            betting_is_over = sum(hand.stacks[each] > 0 for each in hand.live) < 2
            dealt_in = not self._undealt or self._undealt[-1].id >= self._first_deal
            if isinstance(hand.pending, BetTurn) or not (betting_is_over and dealt_in):
                raise self._refusal()
        if recorded.mucks:
            self._gone[seat] = "mucked"
            hand.kill(seat)
            over = hand.pending is None
            self._undealt = [] if over else [s for s in self._undealt if s.owner != seat]
        else:
            held = [slot for slot in self._faces.held(seat) if slot not in self._undealt]
            self._faces.match(seat, held, recorded.cards, exact=False)

    def _advance(self) -> None:
        """Runs the engine until it needs the record's next action."""
        hand = self._hand
        while True:
            pending = hand.pending
            if isinstance(pending, Deliver):
                self._undealt = hand.slots[self._slots_seen :]
                self._slots_seen = len(hand.slots)
                if self._undealt:
                    return
                self._deliver(pending)
            elif isinstance(pending, ShowTurn) and (answer := self._answer(pending.seat)):
                hand.act(pending.seat, answer)
            else:
                return

    def _deliver(self, pending: Deliver) -> None:
        hand, known = self._hand, self._faces.by_slot
        slots = map(hand.slots.__getitem__, pending.slots)
        public = [slot for slot in slots if slot.audience is Audience.ALL]
        for seat in {slot.owner for slot in public if slot.owner is not None}:
            self._read_ahead(seat)
        hiding = {seat for seat, show in self._last_shows.items() if show.mucks}
        faces = {
            slot.id: known.get(slot.id)
            if slot.owner not in hiding or slot.visibility is Visibility.ALL
            else None
            for slot in public
        }
        opener, self._opener = self._opener, None
        if self._history.variant.stud:
            opener = self._unknown_opener()
        if opener is not None:
            hand.open_with(opener)
        hand.delivered(faces)

    def _unknown_opener(self) -> int | None:
        """With an upcard unknown, only the record can say who acts first."""
        hand, known = self._hand, self._faces.by_slot
        upcards = (s for s in hand.slots if s.visibility is Visibility.ALL and s.owner in hand.live)
        unknown = {slot.owner for slot in upcards if slot.id not in known}
        first = next((e for e in self._actions[self._next :] if e.verb), None) if unknown else None
        return first.seat if first and first.verb in _BETTING and first.seat in unknown else None

    def _read_ahead(self, seat: int) -> None:
        """Learns the faces that the seat's later shows name."""
        held = self._faces.held(seat)
        if any(slot.id not in self._faces.by_slot for slot in held):
            coming = [recorded for recorded in self._actions[self._next :] if recorded.seat == seat]
            later = {face for e in coming if e.verb == notation.DEAL_HOLE for face in e.cards}
            for cards in dict.fromkeys(e.cards for e in coming if e.verb == notation.SHOW_OR_MUCK):
                named = tuple(face for face in cards if face is not None and face not in later)
                # A wrong show is reported later, when the replay reaches it.
                with suppress(RuleBroken):
                    self._faces.match(seat, held, named[: len(held)], exact=False)

    def _shows_all(self, seat: int) -> bool:
        self._read_ahead(seat)
        held, show = self._faces.held(seat), self._last_shows.get(seat)
        hidden, known = [slot for slot in held if slot.face is None], self._faces.by_slot
        if not hidden or show is None:
            return not hidden
        can_turn = all(slot.id in known and slot.audience is not Audience.ALL for slot in hidden)
        return can_turn and not show.mucks and None not in show.cards

    def _answer(self, seat: int) -> actions.Action | None:
        """Shows a fully known hand, and mucks another if one is shown. None if nobody can tell."""
        if self._shows_all(seat):
            return actions.Show()
        if seat in self._last_shows and any(map(self._shows_all, self._hand.live)):
            return actions.Muck()
        return None

    def _refusal(self) -> RuleBroken:
        return RuleBroken(self._awaited() or "The hand is over.")

    def _awaited(self) -> str:
        turn = self._hand.turn
        if self._hand.pending is None:
            return ""
        if turn is None:
            owner = self._undealt[0].owner
            count = counted(sum(slot.owner == owner for slot in self._undealt), "card")
            to = "the board" if owner is None else f"p{owner + 1}"
            return f"The dealer is to deal {count} to {to}."
        if isinstance(turn, ShowTurn) and turn.seat in self._last_shows:
            return "No hand is shown in full, so the record does not say who wins."
        if isinstance(turn, BetTurn):
            sizes = ("to_call", "min_to", "max_to", "bring_in")
            amount = self._history.scale.amount
            turn = structs.replace(turn, **{name: amount(getattr(turn, name)) for name in sizes})
        return f"It is p{turn.seat + 1}'s turn to {choices_text(turn)}."


class _RecordedCards:
    """Which face each dealt card has, as far as the record has said."""

    def __init__(self, hand: Hand, deck: tuple[Card, ...]) -> None:
        self.by_slot: dict[int, Card] = {}
        self._slots = hand.slots
        self.deck = deck
        self._holder: dict[Card, Slot] = {}

    def learn(self, slot: Slot, face: Card | None) -> None:
        if face is None:
            return
        if face not in self.deck:
            raise RuleBroken(f"This game's deck has no {card_text(face)}.")
        if earlier := self._holder.get(face):
            ran_out = len(self._slots) > len(self.deck) - _UNLISTED_CARDS
            if not (ran_out and earlier.place in (Place.DISCARDED, Place.MUCKED)):
                raise RuleBroken(f"{card_text(face)} has been dealt already.")
        self._holder[face] = slot
        self.by_slot[slot.id] = face

    def held(self, seat: int) -> list[Slot]:
        in_hand = (Place.HELD, Place.MUCKED)
        return [slot for slot in self._slots if slot.owner == seat and slot.place in in_hand]

    def match(self, seat: int, held: Iterable[Slot], faces: Faces, exact: bool) -> list[Slot]:
        """The slots that these faces name. A new face goes to a slot that had none.

        Without `exact`, an unknown face may stand for any card, as in a partial show.
        """
        left = list(held)
        if len(faces) > len(left):
            raise RuleBroken(f"p{seat + 1} holds only {counted(len(left), 'card')}.")
        picked = []
        # Named cards go first, since an unknown one could take the slot that they need.
        for face in sorted(faces, key=lambda face: face is None):
            if face is None and not exact:
                break
            slot = next((slot for slot in left if self.by_slot.get(slot.id) == face), None)
            if slot is None:
                slot = next((slot for slot in left if slot.id not in self.by_slot), None)
                if slot is None:
                    name = "an unknown card" if face is None else card_text(face)
                    again = " twice" if face is not None and faces.count(face) > 1 else ""
                    raise RuleBroken(f"p{seat + 1} does not hold {name}{again}.")
                self.learn(slot, face)
            left.remove(slot)
            picked.append(slot)
        return picked
