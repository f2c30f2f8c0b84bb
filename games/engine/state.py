"""The state that the steps of one hand share, and the base class of a step in progress."""

from collections.abc import Sequence

from games.actions import Action
from games.cards import Card
from games.engine.card_piles import CardPiles
from games.engine.pending import Pending
from games.events import Event, Post, Posted, Uncalled, WildsChanged
from games.rules.hand_options import HandOptions
from games.rules.judging import followed_wilds, made_wild
from games.rules.model import BaseStep, Game, WildBy
from games.rules.pots import Pot, build_pots
from games.rules.stakes import Stakes
from games.slots import Slot


class HandState:
    def __init__(
        self, game: Game, stacks: Sequence[int], stakes: Stakes, options: HandOptions
    ) -> None:
        self.game = game
        self.stakes = stakes
        self.options = options
        self.players = len(stacks)
        self.live = [seat for seat in range(self.players) if seat not in options.absent]
        self.events: list[Event] = []
        self.piles = CardPiles(self.players, len(game.deck), self.events)

        # These four always add up to the chips that the hand began with.
        self.stacks = list(stacks)
        self.bets = [0] * self.players  # in front of each seat
        self.paid = [0] * self.players  # gathered in, and counted towards side pots
        self.dead = [0] * self.players  # dead money: in the main pot, with no effect on side pots

        self.opening = True  # until the first betting round
        # Live forced bets since the last round, in full even where a seat could not pay them.
        self.owed = [0] * self.players
        self.last_blind: int | None = None
        self.blind_bets = 0  # how many blinds count as bets, for the betting cap
        self.straddle = 0
        self.next_opener: int | None = None  # given by a record, in place of the game's rule
        self.aggressor: int | None = None  # the last to bet or raise in the latest round

        self.wilds = game.wilds
        self.wild_makers: list[tuple[Slot, WildBy]] = []
        self.upcards: list[Card] = []  # kept only in games with face-up rules
        self.extra_cards = 0

    @property
    def pot(self) -> int:
        return sum(self.bets) + sum(self.paid) + sum(self.dead)

    def post(self, seat: int, post: Post, amount: int, pile: list[int]) -> None:
        """Moves a forced bet, or as much of it as the seat has, to one of the piles."""
        amount = min(amount, self.stacks[seat])
        if amount:
            self.stacks[seat] -= amount
            pile[seat] += amount
            self.events.append(Posted(seat, post, amount, pile is self.bets, not self.stacks[seat]))

    def gather(self, pile: list[int]) -> None:
        """Moves a round's bets or antes into the pot. An uncalled part goes back to a live seat."""
        second, top = sorted(pile)[-2:]
        if not top:
            return
        if top > second and (seat := pile.index(top)) in self.live:
            pile[seat] = second
            self.stacks[seat] += top - second
            self.events.append(Uncalled(seat, top - second))
        for seat, amount in enumerate(pile):
            self.paid[seat] += amount
            pile[seat] = 0

    def pots(self) -> list[Pot]:
        return build_pots(self.paid, sum(self.dead), self.live)

    def seats_for(self, step: BaseStep) -> list[int]:
        seat = step.seat(self.players)
        if seat is None:
            return self.live.copy()
        return [seat] if seat in self.live else []

    def live_from(self, first: int) -> list[int]:
        """The live seats clockwise, starting at this seat or the next live one."""
        live = self.live
        for index, seat in enumerate(live):
            if seat >= first:
                return live[index:] + live[:index]
        return live.copy()

    def fold(self, seat: int) -> None:
        self.live.remove(seat)
        self.piles.muck(seat)

    def update_wilds(self) -> None:
        wilds = self.game.wilds.union(
            followed_wilds(self.game, self.upcards),
            *(made_wild(by, slot.face) for slot, by in self.wild_makers if slot.face is not None),
        )
        if wilds != self.wilds:
            self.wilds = wilds
            self.events.append(WildsChanged(wilds))


class RunningStep:
    """A step in progress, which has to wait for a player, a delivery or a delay."""

    # Whether the step may yet take cards from the stub.
    will_deal = False

    def next(self) -> Pending | None:
        """What the step waits for now, or None once it is done.

        This is called again after each answer, but also after a kill, when there was no answer.
        So it must look at the state, and never assume that its last question was answered.
        """
        raise NotImplementedError

    def act(self, seat: int, action: Action) -> None:
        """Applies a legal answer to the turn that `next` gave."""
        raise NotImplementedError

    def proceed(self) -> None:
        """The Return or Delay that `next` gave is done."""
