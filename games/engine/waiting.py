"""The phases in which nobody acts."""

from games.engine.pending import Pause, Pending
from games.engine.showdown import showing_order
from games.engine.state import Phase, State
from games.events import RunTwice


class Wait(Phase):
    def __init__(self, seconds: int) -> None:
        self._pause = Pause(seconds) if seconds else None

    def next(self) -> Pending | None:
        return self._pause

    def proceed(self) -> None:
        self._pause = None


class AllIn(Phase):
    """No decision is left: the hands are shown before another card is dealt."""

    def __init__(self, state: State, runout: int) -> None:
        self._state, self._runout = state, runout
        state.layout.hands_open = True
        for seat in showing_order(state):
            state.layout.open_hand(seat)

    def next(self) -> Pending | None:
        state, layout = self._state, self._state.layout
        if layout.batches:
            return layout.delivery()
        agreed = all(seat in state.options.run_twice for seat in state.live)
        if agreed and 0 < 2 * self._runout <= layout.stub:
            layout.run = 1
            state.events.append(RunTwice())
        return None
