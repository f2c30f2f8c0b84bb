"""Follows the hands at a real table in the engine, knowing only what the user sees.

The current hand is replayed after each word, which allows undo.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cli.advisor.parser import WordError, take_action, take_number
from games.actions import Action, Show
from games.bots.advice import Advice, advise
from games.bots.opponent_stats import OpponentStats
from games.cards import Card, parse_cards
from games.engine.hand import Hand
from games.engine.pending import Delay, Deliver, Return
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

    def see(self, card: Card) -> None:
        """Records the face of the next card that the user has to type."""
        if not self.wanted():
            raise WordError("That is more cards than were dealt.")
        slots = self.hand.slots
        out = [face for s, face in self._known.items() if slots[s].place is not Place.RETURNED]
        check_in_deck(self.hand.game, [*out, card])
        self._known[self.wanted()[0].id] = card
        self._advance()

    def act(self, action: Action) -> None:
        turn = self.hand.turn
        if turn is None:
            raise WordError("That does not fit what has happened in this hand.")
        check_action(turn, action)
        self.hand.act(turn.seat, action)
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


HERO = "hero"
"""What poker players call the seat whose hand is being discussed."""

_Entry = Callable[[TrackedHand], None]
_Played = tuple[tuple[str, ...], tuple[Event, ...]]


@dataclass(frozen=True)
class _Snapshot:
    """Players are listed clockwise from the user. `seat` is the user's, from the dealer's left."""

    names: tuple[str, ...]
    stacks: tuple[int, ...]
    seat: int
    unit: int | None
    entries: tuple[_Entry, ...] = ()
    played: tuple[_Played, ...] = ()


def table_names(players: int, opponents: Sequence[str] = ()) -> tuple[str, ...]:
    """The user, then those named, then p3, p4 and so on."""
    return (HERO, *opponents, *(f"p{n + 1}" for n in range(len(opponents) + 1, players)))[:players]


class AdvisorSession:
    def __init__(
        self, game: Game, names: Sequence[str], chips: int, seat: int, unit: int | None
    ) -> None:
        self._game, self._chips = game, chips
        self._history = [_Snapshot(tuple(names), (chips,) * len(names), seat, unit)]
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
        if words[0] in ("u", "undo"):
            words.popleft()
            if len(self._history) == 1:
                raise WordError("There is nothing to undo.")
            self._history.pop()
            self.tracked = self._rebuilt(self._history[-1])
            return
        state = self._changed(self._history[-1], words)
        self.tracked = self._rebuilt(state)
        self._history.append(state)

    def _changed(self, state: _Snapshot, words: deque[str]) -> _Snapshot:
        if words[0] in ("next", "new"):
            words.popleft()
            return self._next_hand(state)
        if words[0] in ("seat", "stack", "players", "stakes"):
            return self._adjusted(state, words.popleft(), words)
        return replace(state, entries=(*state.entries, *self._entries(words)))

    def _entries(self, words: deque[str]) -> list[_Entry]:
        tracked = self.tracked
        turn = tracked.hand.turn
        if tracked.wanted():
            return [partial(TrackedHand.see, card=card) for card in parse_cards(words.popleft())]
        if turn is None:
            raise WordError("The hand is over: type next for another, or u to undo.")
        if words[0] == ".":
            words.popleft()
            if advice := self.advice():
                return [partial(TrackedHand.act, action=advice.action)]
            raise WordError(f"There is no advice to take: it is {tracked.names[turn.seat]}'s turn.")
        if isinstance(turn, ShowTurn) and turn.seat != tracked.seat and _are_cards(words[0]):
            return [
                partial(TrackedHand.act, action=Show()),
                *(partial(TrackedHand.see, card=c) for c in parse_cards(words.popleft())),
            ]
        return [partial(TrackedHand.act, action=take_action(words, tracked.view, turn))]

    def _next_hand(self, state: _Snapshot) -> _Snapshot:
        """An unfinished hand changes no stack. A player with no chips buys in again."""
        hand, count = self.tracked.hand, len(state.names)
        stacks = state.stacks
        if hand.pending is None:
            stacks = tuple(
                hand.stacks[(state.seat + n) % count] or self._chips for n in range(count)
            )
        played = (*state.played, (self.tracked.names, tuple(hand.events)))
        return replace(
            state, stacks=stacks, seat=(state.seat - 1) % count, entries=(), played=played
        )

    def _adjusted(self, state: _Snapshot, setting: str, words: deque[str]) -> _Snapshot:
        name = words.popleft() if setting == "stack" and words and words[0] in state.names else HERO
        number = take_number(words, f"{setting} {'p2 500' if setting == 'stack' else 3}")
        game, count = self._game, len(state.names)
        least, most = {"seat": (1, count), "players": (game.min_players, game.max_players)}.get(
            setting, (1, 10**15)
        )
        if not least <= number <= most:
            raise WordError(f"For {setting}, give a number from {least} to {most:,}.")
        if setting == "stack":
            pairs = zip(state.names, state.stacks, strict=True)
            return replace(state, stacks=tuple(number if n == name else old for n, old in pairs))
        if self._has_actions():
            raise WordError(f"Set {setting} before the hand's first action: undo, or type next.")
        if setting == "players":
            stacks = (*state.stacks, *[self._chips] * number)[:number]
            names, seat = table_names(number, state.names[1:]), min(state.seat, number - 1)
            return replace(state, names=names, stacks=stacks, seat=seat)
        return replace(state, seat=number - 1) if setting == "seat" else replace(state, unit=number)

    def _has_actions(self) -> bool:
        return any(isinstance(event, Acted) for event in self.tracked.hand.events)

    def _rebuilt(self, state: _Snapshot) -> TrackedHand:
        order = [(seat - state.seat) % len(state.names) for seat in range(len(state.names))]
        names, stacks = [state.names[n] for n in order], [state.stacks[n] for n in order]
        stakes = first_levels(self._game, state.unit).stakes
        tracked = TrackedHand(self._game, stakes, names, stacks, state.seat)
        for entry in state.entries:
            entry(tracked)
        return tracked


def _are_cards(word: str) -> bool:
    return word[0].isdecimal() or word[0] in "tjqka"
