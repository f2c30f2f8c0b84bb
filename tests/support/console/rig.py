"""A console at a real table on the simulator. The table moves only when a test tells it to."""

from random import Random
from unittest import mock

from cli.console.draw import screen
from cli.console.draw.canvas import Canvas
from cli.console.model import ConsoleModel
from cli.console.plain import PlainConsole
from games.cards import parse_cards
from games.format.library import bundled_game
from games.turns import passive_action
from mentalpoker.client import commands
from mentalpoker.client.channel import Channel
from mentalpoker.player import keyring
from mentalpoker.sra.shuffle import prove_shuffle
from mentalpoker.table.rules import Mix, Order, game_of
from tests.support.table.scenes import sit
from tests.support.table.sim_table import SimTable, rules_for

NAMES = ("ann", "bob", "cleo", "dev", "eve", "fay", "gus", "hal", "ida", "joe")


def rows_of(canvas):
    return ["".join(row).rstrip() for row in canvas.cells]


def _lucky_shuffles(deck, top, seed):
    """The first deck comes out with `top` on top. Its shuffles are proved and checked as usual."""
    first = [deck.index(card) for card in parse_cards(top)]
    rest = [index for index in range(len(deck)) if index not in first]
    Random(seed).shuffle(rest)
    decks = []

    def prove(group, context, cards, key, rng):
        decks.append(context.deck)
        lucky = Random(rng.random())
        if context.deck == decks[0]:
            order = first + rest if context.step == 0 else range(len(deck))
            lucky.shuffle = lambda items: items.__setitem__(slice(None), order)
        return prove_shuffle(group, context, cards, key, lucky)

    return mock.patch.object(keyring, "prove_shuffle", prove)


class Rig:
    """People at the first turn of the first hand, or with `start=False` in the lobby.

    `names`, `stacks` and `me` count from the dealer's left, so the last player deals. `top` gives
    the first cards of the deck, and `rules` are the table's.
    """

    def __init__(
        self, home, game="holdem", players=3, me=0, names=NAMES, stacks=(1000,), top="", **rules
    ):
        seed, start, plain = rules.pop("seed", 1), rules.pop("start", True), rules.pop("plain", 0)
        mix = game if isinstance(game, Mix) else Mix((bundled_game(game).source,), unit=10)
        if len(stacks) > 1:
            mix = Mix(mix.games, Order.DEALERS_CHOICE, hands_each=100, unit=10)
        self.home, self.game, self.names = home, game_of(mix.games[0]), tuple(names[:players])
        rules = {"odds": False, "chips": min(stacks)} | rules
        self.table = SimTable(seed, rules_for(mix, **rules))
        dealer, *others = (
            sit(self.table, name, result_seconds=5) for name in (self.names[-1], *self.names[:-1])
        )
        self.guests = [*others, dealer]
        self.look_as(self.guests[me], plain=plain)
        if start:
            with _lucky_shuffles(self.game.deck, top, seed):
                self.vote(commands.Start())
                if len(stacks) > 1:
                    self._grant(stacks)
                self.until(lambda: self._to_act() or dealer.view().choosing)

    def _grant(self, stacks):
        """Chips can be granted only after the start, so the dealer is slow to choose the game."""
        for guest, stack in zip(self.guests, stacks, strict=True):
            if stack > min(stacks):
                self.vote(commands.Grant(guest.seat.id, stack - min(stacks)))
        assert [guest.seat.stack for guest in self.guests] == stacks
        self.do(-1, commands.Choose(None))

    def look_as(self, guest, scripted=False, plain=False):
        """Opens a new console for this person. A plain one prints its lines."""
        self.me, self.channel, self._told = guest, Channel(), 0
        self.model = ConsoleModel(self.channel, self.home, scripted)
        self.model.clock = lambda: guest.peer.now
        self.refresh = PlainConsole(self.model, False).report if plain else self.model.refresh
        self.until(lambda: guest.view() is not None)

    def until(self, condition):
        self.table.until(condition)
        self.publish()

    def run(self, seconds=0.2):
        self.table.run(seconds)
        self.publish()

    def publish(self):
        """Hands the console its player's newest view and events, as the table's thread does."""
        events, self._told = self.me.events[self._told :], len(self.me.events)
        self.channel.publish(self.me.view(), events)
        self.refresh()

    def do(self, seat, *given):
        self.guests[seat].do(*given, seconds=0)
        self.run()

    def vote(self, motion, abstainer=None):
        """The dealer proposes it, and the others agree."""
        self.do(-1, commands.Propose(motion))
        for guest in self.guests:
            if guest is not abstainer and (poll := guest.view().open_poll):
                guest.do(commands.Vote(poll.id, True), seconds=0)
        self.run(0.05)

    def change_game(self, name):
        """The others vote for it, and the hand ends. The player has yet to accept it."""
        self.vote(commands.ChangeGame(Mix((bundled_game(name).source,))), abstainer=self.me)
        self.finish_hand()

    @property
    def hand(self):
        return self.me.state.play.hand

    def _to_act(self):
        if all(guest.state.index == self.me.state.index for guest in self.guests if guest.peer.app):
            return next((guest for guest in self.guests if guest.turn()), None)
        return None

    def act(self, action=None):
        """The seat to act does this, or stays in as cheaply as it can."""
        self.table.until(self._to_act)
        guest, hand = self._to_act(), self.me.state.play
        guest.decide(action or passive_action(self.hand.turn), seconds=0)
        self.until(lambda: self._to_act() or hand.hand.pending is None)
        if hand.hand.pending is None:
            self.run()

    def play_until(self, kind):
        while not (isinstance(self.hand.turn, kind) and self.me.turn()):
            self.act()

    def finish_hand(self):
        while self.hand.turn:
            self.act()

    def next_hand(self):
        self.finish_hand()
        for guest in self.guests:
            guest.do(commands.DealNow(), seconds=0)
        self.until(self._to_act)

    def sent(self):
        """Takes the console's commands before the table sees them. A Decide gives its action."""
        taken = iter(self.channel.next_command, None)
        return [each.action if isinstance(each, commands.Decide) else each for each in taken]

    def enter(self, *lines):
        """What these lines send. It goes no further."""
        for line in lines:
            self.model.enter(line, self.model.view)
        return self.sent()

    def play(self, *lines):
        """Enters these lines, and lets the table take all that the console has sent."""
        for line in lines:
            self.model.enter(line, self.model.view)
        self.me.do(*iter(self.channel.next_command, None), seconds=0)
        self.run()

    def canvas(self, width=80, height=24, line="", solid=True):
        """Without the prompt's row."""
        canvas = Canvas(width, height - 1, solid)
        screen.draw(canvas, self.model, line)
        return canvas

    def rows(self, **how):
        return rows_of(self.canvas(**how))

    def screen(self, **how):
        return "\n".join(self.rows(**how))

    def words(self):
        return " ".join(self.screen().split())
