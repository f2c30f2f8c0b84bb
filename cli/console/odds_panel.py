"""Odds and hints, worked out on another thread so that the screen never waits for them."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from cli.console import facts
from games.bots.opponent_stats import OpponentStats, PlayerStats
from games.text.wording import counted
from games.view import HandView
from mentalpoker.client.view import TableView

_Work = Callable[[], list[str]]


class _Latest:
    """Works on the newest question only, and keeps the last answer."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._question: tuple[object, _Work] | None = None
        self._answer: tuple[object, list[str]] | None = None

    def ask(self, key: object, work: _Work) -> list[str]:
        """The answer for this key if it is ready; `wake` is called when it becomes so."""
        with self._lock:
            if self._answer is not None and self._answer[0] == key:
                return self._answer[1]
            if self._question is None:
                threading.Thread(target=self._run, daemon=True).start()
            self._question = key, work
        return []

    def _run(self) -> None:
        with self._lock:
            question = self._question
        while question is not None:
            key, work = question
            try:
                answer = work()
            except Exception as error:  # Advice is optional, and must not spoil the screen.
                answer = [f"No advice here ({type(error).__name__})"]
            with self._lock:
                self._answer = key, answer
                if self._question is not None and self._question[0] == key:
                    self._question = None
                question = self._question
            self._wake()


class Adviser:
    def __init__(self, wake: Callable[[], None]) -> None:
        self._odds, self._hints = _Latest(wake), _Latest(wake)
        self._hint_for: bytes | None = None
        self._notes = OpponentStats()
        self._learned = 0  # the last hand in the notes

    @property
    def owes_hint(self) -> bool:
        return self._hint_for is not None

    def odds(self, view: TableView) -> list[str]:
        """Phrases for the panel, the most useful first."""
        holding = facts.my_holding(view)
        allowed = view.rules is not None and view.rules.odds
        if not (allowed and view.hand and holding and holding.cards and facts.in_hand(view)):
            return []
        hand = view.hand.view
        # Bets do not change the equity, so it stays on show while they are made.
        cards = tuple(seat.cards if seat.live else None for seat in hand.seats)
        chances = self._odds.ask((view.hand.number, cards, hand.board), partial(_chances, hand))
        price = facts.price(view)
        if not price:
            return chances
        # Chips above my own stake are not mine to win.
        pot = sum(min(seat.total, holding.total + price) for seat in hand.seats)
        needed = price / (price + (pot if price == holding.stack else hand.pot))
        return [*chances[:1], f"a call needs {needed:.0%}", *chances[1:]]

    def ask_hint(self, view: TableView) -> None:
        self._hint_for = view.turn

    def follow(self, view: TableView) -> str | None:
        """Takes notes on finished hands. Returns the hint that was asked for, once it is ready."""
        hand = view.hand
        if hand is not None and hand.view.over and hand.number > self._learned:
            self._learned = hand.number
            self._notes.learn(hand.names, hand.view.events)
        if hand is None or view.turn is None or view.turn != self._hint_for:
            self._hint_for = None
            return None
        work = partial(_hint, hand.view, self._notes.profiles(hand.names))
        if answer := self._hints.ask(view.turn, work):
            self._hint_for = None
            return answer[0]
        return None


def _chances(hand: HandView) -> list[str]:
    from games.odds.panel import seat_odds  # NumPy loads here, off the screen's thread.

    odds = seat_odds(hand)
    if odds is None:
        return []
    return [f"equity {odds.equity:.0%}", *([counted(len(odds.outs), "out")] if odds.outs else [])]


def _hint(hand: HandView, profiles: Sequence[PlayerStats]) -> list[str]:
    from games.bots.advice import advise

    advice = advise(hand, profiles)
    return [f"Hint: {advice.label}. {advice.reason}"]
