"""A table behind a port, dealt by the plain dealer, that moves only when a test tells it to."""

import time
from dataclasses import replace
from random import Random

from cli.console.draw import screen
from cli.console.model import ConsoleModel
from games.cards import parse_cards
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game
from games.rules.hand_options import HandOptions
from games.rules.stakes import first_levels
from games.text.stakes import stakes_text
from games.turns import passive_action
from mentalpoker.client.channel import Channel
from mentalpoker.client.commands import Decide
from mentalpoker.client.view import Exit, Phase, PlayedHand, SeatStatus, SeatView, TableView, Wait
from mentalpoker.table.events import Played
from mentalpoker.table.hand_record import Outcome, Verdict
from mentalpoker.table.messages import Task
from mentalpoker.table.rules import TABLE_VERSION, Mix, Rules

NAMES = ("ann", "bob", "cleo", "dev", "eve", "fay", "gus", "hal", "ida", "joe")


class Rig:
    """Seats are in the engine's order, so the last one deals. `top` stacks the deck."""

    def __init__(
        self, home, game="holdem", players=3, me=0, names=NAMES, stacks=None, top="", **more
    ):
        self.game = bundled_game(game) if isinstance(game, str) else game
        self.names, self.me = tuple(names[:players]), me
        self.stacks = stacks or [1000] * players
        rng = Random(more.pop("seed", 1))
        first = parse_cards(top)
        rest = [card for card in self.game.deck if card not in first]
        rng.shuffle(rest)
        stakes = first_levels(self.game, 10).stakes
        self.hand = Hand(self.game, self.stacks, stakes, more.pop("options", HandOptions()))
        self.dealer = Dealer(self.hand, rng, [*first, *rest])
        self.rules = Rules(TABLE_VERSION, Mix((self.game.source,)), **{"odds": False, **more})
        self.channel = Channel()
        self.model = ConsoleModel(self.channel, home)
        self.changes = {}
        self.told = 0
        self.publish()

    def publish(self, *events, **changes):
        """`changes` to the view stay until they are changed again."""
        self.changes |= changes
        self.dealer.next_turn()
        told = [Played(1, self.names, event) for event in self.hand.events[self.told :]]
        self.told = len(self.hand.events)
        self.channel.publish(replace(self._view(), **self.changes), [*told, *events])
        if self.model is not None:
            self.model.refresh()

    def _view(self):
        turn, now = self.hand.turn, time.monotonic()
        stacks = self.stacks if turn else self.hand.stacks
        seats = tuple(
            SeatView(
                n, name, f"{n}f2a 91c0", n, stacks[n], 1000, SeatStatus.PLAYING, mine=n == self.me
            )
            for n, name in enumerate(self.names)
        )
        ids, put_in = tuple(range(len(seats))), self.stacks[self.me] - self.hand.stacks[self.me]
        is_live = bool(turn) and self.me in self.hand.live
        is_all_in = is_live and not self.hand.stacks[self.me]
        revealed = {} if turn else dict(self.dealer.faces)
        return TableView(
            Phase.HAND if turn else Phase.BETWEEN_HANDS,
            table="3fa9c2",
            rules=self.rules,
            mix=self.rules.mix,
            game=self.game,
            stakes_text=stakes_text(self.game, self.hand.stakes),
            places=10,
            seats=seats,
            me=self.me,
            button=ids[-1],
            hand=PlayedHand(
                1,
                ids,
                self.names,
                self.dealer.view(self.me),
                0,
                Verdict(Outcome.UNFINISHED),
                revealed=revealed,
            ),
            turn=str(len(self.hand.events)).encode() if turn and turn.seat == self.me else None,
            exit=Exit(bool(turn), is_live, put_in * is_live, is_all_in, net=-put_in),
            wait=Wait((self.names[turn.seat],), Task.DECIDE, now, now + 30) if turn else None,
        )

    def act(self, action=None):
        """The seat to act does this, or stays in as cheaply as it can."""
        self.hand.act(self.hand.turn.seat, action or passive_action(self.hand.turn))
        self.publish()

    def play_until(self, kind, seat=None):
        seat = self.me if seat is None else seat
        while not (isinstance(self.hand.turn, kind) and self.hand.turn.seat == seat):
            self.act()

    def sent(self):
        """The commands sent since the last call, with each Decide as its action."""
        commands = iter(self.channel.next_command, None)
        return [each.action if isinstance(each, Decide) else each for each in commands]

    def enter(self, *lines):
        for line in lines:
            self.model.enter(line, self.model.view)
        return self.sent()

    def canvas(self, width=80, height=24, line="", solid=True):
        """Without the prompt's row."""
        look = screen.Look(solid)
        return screen.draw(self.model, look, line, width, height - 1, time.monotonic())

    def screen(self, **how):
        return "\n".join(self.canvas(**how).lines())
