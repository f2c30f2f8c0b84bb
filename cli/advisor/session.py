"""The hands typed so far. The current one is replayed after each word, which allows undo."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cli.advisor.hand import TrackedHand
from cli.advisor.parser import WordError, take_action, take_number
from games.actions import Show
from games.bots.advice import Advice, advise
from games.bots.opponent_stats import OpponentStats
from games.cards import parse_cards
from games.events import Acted, Event
from games.rules.model import Game
from games.rules.stakes import first_levels
from games.turns import ShowTurn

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
