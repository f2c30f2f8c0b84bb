"""Odds and hints, worked out on another thread so that the screen never waits for them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from games.bots.opponent_stats import OpponentStats, PlayerStats
from games.text.wording import counted
from games.view import HandView
from mentalpoker.client.view import TableView


class _Worker:
    """Works on the newest question only, and calls `wake` when the answer is ready."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake, self._thread = wake, ThreadPoolExecutor(1)
        self._key: object = None
        self._answer: Future[list[str]] = Future()

    def ask(self, key: object, work: Callable[[], list[str]]) -> list[str]:
        """Empty until the answer for this key is ready."""
        if key != self._key:
            self._answer.cancel()
            self._key, self._answer = key, self._thread.submit(work)
            self._answer.add_done_callback(lambda _: self._wake())
        try:
            return self._answer.result() if self._answer.done() else []
        except Exception as error:  # Advice is optional, and must not spoil the screen.
            return [f"No advice here ({type(error).__name__})"]


class OddsPanel:
    def __init__(self, wake: Callable[[], None]) -> None:
        self._odds, self._hints = _Worker(wake), _Worker(wake)
        self.hint_for: bytes | None = None  # the turn for which a hint is owed
        self._stats = OpponentStats()
        self._learned = 0  # the last hand in the statistics

    def odds(self, view: TableView) -> list[str]:
        """Phrases for the panel, the most useful first."""
        holding = view.my_holding
        if not (view.allows_odds and view.hand and holding and holding.cards and view.in_hand):
            return []
        hand = view.hand.view
        # Bets do not change the equity, so it stays on show while they are made.
        cards = tuple(seat.cards if seat.live else None for seat in hand.seats)
        chances = self._odds.ask((view.hand.number, cards, hand.board), partial(_chances, hand))
        if not (price := view.price):
            return chances
        # Chips above my own stake are not mine to win.
        pot = sum(min(seat.total, holding.total + price) for seat in hand.seats)
        needed = price / (price + (pot if price == holding.stack else hand.pot))
        return [*chances[:1], f"a call needs {needed:.0%}", *chances[1:]]

    def follow(self, view: TableView) -> str | None:
        """Learns from finished hands. Returns the hint that was asked for, once it is ready."""
        hand = view.hand
        if hand is not None and hand.view.over and hand.number > self._learned:
            self._learned = hand.number
            self._stats.learn(hand.names, hand.view.events)
        if hand is None or view.turn is None or view.turn != self.hint_for:
            self.hint_for = None
            return None
        work = partial(_hint, hand.view, self._stats.profiles(hand.names))
        if answer := self._hints.ask(view.turn, work):
            self.hint_for = None
            return answer[0]
        return None


def _chances(hand: HandView) -> list[str]:
    from games.odds.panel import seat_odds  # NumPy loads here, off the screen's thread.

    if (odds := seat_odds(hand)) is None:
        return []
    return [f"equity {odds.equity:.0%}", *([counted(len(odds.outs), "out")] if odds.outs else [])]


def _hint(hand: HandView, profiles: Sequence[PlayerStats]) -> list[str]:
    from games.bots.advice import advise

    advice = advise(hand, profiles)
    return [f"Hint: {advice.label}. {advice.reason}"]
