"""The table's events as notices, with what depends on the evening so far."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from games.rules.model import Game
from games.text.gist import how_it_plays
from mentalpoker.client.view import (
    HandStarted,
    InviteReady,
    SeatChange,
    SeatChanged,
    SpokenCodeRenewed,
    TableEvent,
    TableView,
)
from mentalpoker.text.notices import Notice, notices


class Commentary:
    def __init__(self) -> None:
        self.new_game_hand = 0  # the hand in which the game last changed
        self._game: Game | None = None

    def on(self, events: Iterable[TableEvent], view: TableView) -> Iterator[Notice]:
        for event in events:
            for notice in notices([event]):
                yield _reworded(event, notice, view)
            if isinstance(event, HandStarted) and event.game != self._game:
                self._game, self.new_game_hand = event.game, event.hand
                fields = {"hand": event.hand, "game": event.game.name}
                yield Notice("game", how_it_plays(event.game), fields)


def _reworded(event: TableEvent, notice: Notice, view: TableView) -> Notice:
    match event:
        case InviteReady(words=short) | SpokenCodeRenewed(short):
            return replace(notice, data={**notice.data, "short": short})
        case SeatChanged(name, SeatChange.STEPPED_AWAY) if view.is_practice:
            return replace(notice, text=f"{name} quits.")
    return notice
