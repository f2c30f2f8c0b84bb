"""The bots that play this player's seats, kept informed of each hand."""

from collections.abc import Callable, Iterable

from games.bots.base import Bot, BotError
from mentalpoker.player.private_cards import PrivateCards
from mentalpoker.player.settings import MANUAL, Settings
from mentalpoker.table.errors import Refused
from mentalpoker.table.hand import TableHand
from mentalpoker.table.lasting_state import Seat


class Bots:
    def __init__(
        self, settings: Settings, cards: PrivateCards, make_bot: Callable[[str], Bot]
    ) -> None:
        self.by_seat: dict[int, Bot] = {}
        self._settings, self._cards, self._make_bot = settings, cards, make_bot
        self._observed = 0  # of the hand's events

    def check_strategy(self, strategy: str) -> None:
        try:
            if strategy != MANUAL:
                self._make_bot(strategy)
        except BotError as error:
            raise Refused("bad-strategy", str(error)) from None

    def begin_hand(self, play: TableHand, seats: Iterable[Seat]) -> None:
        self._observed = 0
        for seat in seats:
            if seat.id in self._cards.by_seat and (strategy := self._settings.strategy(seat)):
                if seat.id not in self.by_seat:
                    self.by_seat[seat.id] = self._make_bot(strategy)
                self.by_seat[seat.id].start_hand(play.deal.names)

    def observe(self, play: TableHand) -> None:
        events, self._observed = play.hand.events[self._observed :], len(play.hand.events)
        for seat, cards in self._cards.by_seat.items() if events else ():
            bot = self.by_seat.get(seat)
            if bot and type(bot).observe is not Bot.observe:
                view = cards.view()
                for event in events:
                    bot.observe(event, view)
