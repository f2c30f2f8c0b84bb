"""Follows the hands at a real table in the engine, knowing only what the user sees.

The current hand is replayed after each word, which allows undo.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cli.advisor.parser import take_action, take_number
from games.actions import Action, Show
from games.bots.advice import Advice, advise
from games.bots.opponent_stats import OpponentStats
from games.cards import Card, parse_cards
from games.engine.hand import Hand
from games.engine.pending import Delay, Deliver, Return
from games.errors import InputError
from games.events import Acted, Event
from games.odds.typed_hands import check_in_deck
from games.rules.model import Game
from games.rules.stakes import Stakes, first_levels
from games.slots import Place, Slot
from games.text.choices import check_action
from games.turns import ShowTurn
from games.view import HandView


class TrackedHand:
    def __init__(
        self, game: Game, stakes: Stakes, names: Sequence[str], stacks: Sequence[int], seat: int
    ) -> None:
        self.hand = Hand(game, stacks, stakes)
        self.names = tuple(names)
        self.seat = seat
        self._known: dict[int, Card] = {}
        self._advance()

    @property
    def view(self) -> HandView:
        return self.hand.view(self.seat, self._known)

    def wanted(self) -> list[Slot]:
        """The cards that the user can see now and has not typed yet."""
        pending = self.hand.pending
        slots = (self.hand.slots[s] for s in pending.slots) if isinstance(pending, Deliver) else ()
        return [slot for slot in slots if slot.seen_by(self.seat) and slot.id not in self._known]

    def enter(self, entry: Card | Action) -> None:
        """Takes the face of the next card that the user has to type, or the action in turn."""
        if isinstance(entry, Card):
            if not self.wanted():
                raise InputError("That is more cards than were dealt.")
            slots = self.hand.slots
            out = [face for s, face in self._known.items() if slots[s].place is not Place.RETURNED]
            check_in_deck(self.hand.game, [*out, entry])
            self._known[self.wanted()[0].id] = entry
        elif turn := self.hand.turn:
            check_action(turn, entry)
            self.hand.act(turn.seat, entry)
        else:
            raise InputError("That does not fit what has happened in this hand.")
        self._advance()

    def _advance(self) -> None:
        """Runs on until the user has something to type."""
        while True:
            if isinstance(self.hand.pending, Return | Delay):
                self.hand.proceed()
            elif isinstance(self.hand.pending, Deliver) and not self.wanted():
                self.hand.delivered(self._known)
            else:
                return


HERO = "hero"  # what poker players call the seat whose hand is being discussed

_Played = tuple[tuple[str, ...], tuple[Event, ...]]


@dataclass(frozen=True)
class _Position:
    """Players are listed clockwise from the user. `seat` is the user's, from the dealer's left."""

    names: tuple[str, ...]
    stacks: tuple[int, ...]
    seat: int
    unit: int | None
    entries: tuple[Card | Action, ...] = ()
    played: tuple[_Played, ...] = ()


def table_names(players: int, opponents: Sequence[str] = ()) -> tuple[str, ...]:
    """The user, then those named, then p3, p4 and so on."""
    return (HERO, *opponents, *(f"p{n + 1}" for n in range(len(opponents) + 1, players)))[:players]


class AdvisorSession:
    def __init__(
        self, game: Game, names: Sequence[str], chips: int, seat: int, unit: int | None
    ) -> None:
        self._game, self._chips = game, chips
        self._history = [_Position(tuple(names), (chips,) * len(names), seat, unit)]
        self.tracked = self._rebuilt(self._history[-1])

    @property
    def hand_number(self) -> int:
        return len(self._history[-1].played) + 1

    def advice(self) -> Advice | None:
        """None unless it is the user's turn."""
        tracked = self.tracked
        if tracked.hand.turn is None or tracked.hand.turn.seat != tracked.seat:
            return None
        stats = OpponentStats()
        for names, events in self._history[-1].played:
            stats.learn(names, events)
        return advise(tracked.view, stats.profiles(tracked.names))

    def take(self, words: deque[str]) -> None:
        """Applies the first command in `words`. A mistake changes nothing."""
        *earlier, state = self._history
        if words[0] in ("u", "undo"):
            words.popleft()
            if not earlier:
                raise InputError("There is nothing to undo.")
            history = earlier
        elif words[0] in ("next", "new"):
            words.popleft()
            history = [*self._history, self._next_hand(state)]
        elif words[0] in ("seat", "stack", "players", "stakes"):
            history = [*self._history, self._adjusted(state, words.popleft(), words)]
        else:
            entries = (*state.entries, *self._entries(words))
            history = [*self._history, replace(state, entries=entries)]
        self.tracked, self._history = self._rebuilt(history[-1]), history

    def _entries(self, words: deque[str]) -> Sequence[Card | Action]:
        tracked, turn = self.tracked, self.tracked.hand.turn
        if tracked.wanted():
            return parse_cards(words.popleft())
        if turn is None:
            raise InputError("The hand is over: type next for another, or u to undo.")
        if words[0] == ".":
            words.popleft()
            if advice := self.advice():
                return [advice.action]
            raise InputError(
                f"There is no advice to take: it is {tracked.names[turn.seat]}'s turn."
            )
        are_cards = words[0][0].isdecimal() or words[0][0] in "tjqka"
        if isinstance(turn, ShowTurn) and turn.seat != tracked.seat and are_cards:
            return [Show(), *parse_cards(words.popleft())]
        return [take_action(words, tracked.view, turn)]

    def _next_hand(self, state: _Position) -> _Position:
        """An unfinished hand changes no stack. A player with no chips buys in again."""
        hand, stacks, seat = self.tracked.hand, state.stacks, state.seat
        if hand.pending is None:
            stacks = tuple(
                chips or self._chips for chips in hand.stacks[seat:] + hand.stacks[:seat]
            )
        played = (*state.played, (self.tracked.names, tuple(hand.events)))
        return _Position(state.names, stacks, (seat - 1) % len(stacks), state.unit, (), played)

    def _adjusted(self, state: _Position, setting: str, words: deque[str]) -> _Position:
        name = words.popleft() if setting == "stack" and words and words[0] in state.names else HERO
        number = take_number(words, f"{setting} {'p2 500' if setting == 'stack' else 3}")
        game = self._game
        limits = {"seat": (1, len(state.names)), "players": (game.min_players, game.max_players)}
        least, most = limits.get(setting, (1, 10**15))
        if not least <= number <= most:
            raise InputError(f"For {setting}, give a number from {least} to {most:,}.")
        if setting == "stack":
            pairs = zip(state.names, state.stacks, strict=True)
            return replace(state, stacks=tuple(number if n == name else old for n, old in pairs))
        if any(isinstance(event, Acted) for event in self.tracked.hand.events):
            raise InputError(f"Set {setting} before the hand's first action: undo, or type next.")
        if setting == "players":
            stacks = (*state.stacks, *[self._chips] * number)[:number]
            names, seat = table_names(number, state.names[1:]), min(state.seat, number - 1)
            return replace(state, names=names, stacks=stacks, seat=seat)
        return replace(state, seat=number - 1) if setting == "seat" else replace(state, unit=number)

    def _rebuilt(self, state: _Position) -> TrackedHand:
        names, stacks = deque(state.names), deque(state.stacks)
        names.rotate(state.seat)
        stacks.rotate(state.seat)
        stakes = first_levels(self._game, state.unit).stakes
        tracked = TrackedHand(self._game, stakes, names, stacks, state.seat)
        for entry in state.entries:
            tracked.enter(entry)
        return tracked
