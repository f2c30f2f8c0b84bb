"""How many cards a game can use, whatever its players do.

This walks through the steps once, keeping upper bounds on each seat's cards and lower bounds on the
cards left in the deck. It assumes the worst: nobody folds, and everyone draws the maximum.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from games.rules import model
from games.rules.model import MAX_PLAYERS, Effect, Game, IfShort, Step
from games.slots import Kind, Visibility

Sort = tuple[Kind, Visibility]


class Shortage(NamedTuple):
    step: Step
    wanted: int
    left: int


def cards_needed(game: Game, players: int, run_twice: bool = False) -> int:
    """At most how many slots a hand makes before its first shuffle."""
    use = card_use(game, players)
    needed = use.cards_from(0, players) + use.extra_cards
    if run_twice:
        needed += max(steps_ahead(game).runouts)
    return needed if use.returns_unshuffled else min(needed, len(game.deck))


def most_players(game: Game) -> int:
    """The largest table, from the game's smallest up, for which the deck always lasts."""
    sizes = range(game.min_players, MAX_PLAYERS + 1)
    return next((size - 1 for size in sizes if card_use(game, size).shortage), MAX_PLAYERS)


@dataclass(slots=True)
class _Pile:
    """Upper bounds on a seat's cards or the board's: of each sort, in all, and ever."""

    sorts: Counter[Sort] = field(default_factory=Counter)
    total: int = 0
    peak: int = 0

    def add(self, sort: Sort, count: int) -> None:
        self.total += count
        self.peak = max(self.peak, self.total)
        self.may_hold(sort, count)

    def may_hold(self, sort: Sort, count: int) -> None:
        self.sorts[sort] = min(self.total, self.sorts[sort] + count)

    def matching(self, step: model.PickingStep) -> tuple[dict[Sort, int], int]:
        """The most that the step can pick, of each sort and in all."""
        most = step.most_of(self.total)
        found = {sort: min(n, most) for sort, n in self.sorts.items() if n and step.matches(*sort)}
        return found, min(most, sum(found.values()))


class CardUse:
    """The bounds for one game and number of players. Get it from `card_use`, and only read it."""

    def __init__(self, game: Game, players: int) -> None:
        self._game = game
        self._seats = [_Pile() for _ in range(players)]
        self._board = _Pile()
        self._stub = len(game.deck)
        self._pool = len(game.deck)  # the stub with the discards and folded cards
        self._extras: Counter[int] = Counter()  # by trigger
        discards = game.steps_of(model.DiscardStep)
        self._recycles = any(step.returns or step.if_short for step in discards) or any(
            step.if_short is IfShort.RESHUFFLE for step in game.deals
        )
        self.returns_unshuffled = any(step.returns and not step.shuffles for step in discards)
        self.shortage: Shortage | None = None  # the first step for which the deck may not last
        self.matching_nothing: set[int] = set()  # the indices of the steps that can match no card
        self.hiding_seen_cards: set[int] = set()  # and of those that hide a card someone has seen
        self._needs = [self._take(index, step) for index, step in enumerate(game.steps)]
        self.extra_cards = self._extras.total()  # the most that face-up rules can give
        self.most_held = max(pile.peak for pile in self._seats)
        self.most_on_board = self._board.peak

    def cards_from(self, step: int, live: int) -> int:
        return sum(each * live + in_all for each, in_all in self._needs[step:])

    def _take(self, index: int, step: Step) -> tuple[int, int]:
        """The cards that the step needs for each live seat, and those that it needs in all."""
        only = step.seat(len(self._seats))
        piles = self._seats if only is None else [self._seats[only]]
        each = 0
        if isinstance(step, model.DealStep):
            self._deal(step, piles)
            if not step.to_players:
                return 0, step.count
            each = step.count
        elif isinstance(step, model.PickingStep):
            on_board = isinstance(step, model.ChangeStep) and step.kind is Kind.COMMUNITY
            sources = [self._board] if on_board else piles
            if not any(pile.matching(step)[1] for pile in sources):
                self.matching_nothing.add(index)
            if isinstance(step, model.DiscardStep):
                each = self._discard(step, piles)
            else:
                for pile in sources:
                    self._change(index, step, pile, piles[0])
        return (each, 0) if only is None else (0, each)

    def _deal(self, step: model.DealStep, piles: list[_Pile]) -> None:
        wanted = step.count * (len(piles) if step.to_players else 1)
        left = self._pool if step.if_short is IfShort.RESHUFFLE else self._stub
        if step.if_short is IfShort.COMMUNITY:
            self._require(step, step.count, left)
            if left < wanted:
                self._board.add((Kind.COMMUNITY, Visibility.ALL), step.count)
        else:
            self._require(step, wanted, left)
        if step.to_players:
            for pile in piles:
                pile.add((step.kind, step.visibility), step.count)
        elif step.kind is Kind.COMMUNITY:
            self._board.add((step.kind, step.visibility), step.count)
        if step.deals_upcards:
            wanted += self._extra_cards(step, piles)
        self._stub, self._pool = max(0, self._stub - wanted), max(0, self._pool - wanted)

    def _extra_cards(self, step: model.DealStep, piles: list[_Pile]) -> int:
        """How many extra cards this deal can add to those that face-up rules may have given."""
        before = self._extras.total()
        for number, trigger in enumerate(self._game.triggers):
            if trigger.effect is Effect.EXTRA_CARD:
                self._extras[number] += step.count * len(piles)
                if not self._recycles:
                    in_deck = _count_faces(self._game, number)
                    self._extras[number] = min(self._extras[number], in_deck)
                for pile in piles:
                    pile.add((Kind.PLAYER, trigger.visibility), step.count)
        return self._extras.total() - before

    def _discard(self, step: model.DiscardStep, piles: list[_Pile]) -> int:
        drawn = []
        for pile in piles:
            found, most = pile.matching(step)
            if step.redeal_kind is None:
                if len(found) == len(+pile.sorts):
                    pile.total = max(0, pile.total - step.least)
                continue
            drawn.append(most)
            for sort, count in found.items():
                new = (step.redeal_kind, step.redeal_visibility or sort[1])
                if step.redeal_kind is Kind.COMMUNITY:
                    self._to_board(new[1], count)
                elif new != sort:
                    pile.may_hold(new, count)
        if not step.returns:
            if step.if_short is None:
                self._require(step, sum(drawn), self._stub)
            self._stub = max(0, self._stub - sum(drawn))
        return max(drawn, default=0)

    def _change(
        self, index: int, step: model.ChangeStep | model.ExposeStep, pile: _Pile, taker: _Pile
    ) -> None:
        found, _ = pile.matching(step)
        if isinstance(step, model.ExposeStep):
            for (kind, _), count in found.items():
                pile.may_hold((kind, Visibility.ALL), count)
            return
        if len(found) == 1 or step.most_of(pile.total) == pile.total:
            pile.sorts.subtract(found)
        for (kind, seen), count in found.items():
            new = (step.new_kind or kind, step.new_visibility or seen)
            if seen is not Visibility.NONE and new[1] not in (seen, Visibility.ALL):
                self.hiding_seen_cards.add(index)
            if pile is not self._board and new[0] is Kind.COMMUNITY:
                self._to_board(new[1], count)
            elif pile is self._board and new[0] is Kind.PLAYER:
                taker.add(new, count)
            elif pile is not self._board or new[0] is Kind.COMMUNITY:
                pile.may_hold(new, count)

    def _to_board(self, visibility: Visibility, count: int) -> None:
        self._board.add((Kind.COMMUNITY, Visibility.ALL), count)
        if visibility is Visibility.NONE:
            self._board.may_hold((Kind.COMMUNITY, Visibility.NONE), count)

    def _require(self, step: Step, wanted: int, left: int) -> None:
        if wanted > left and self.shortage is None:
            self.shortage = Shortage(step, wanted, left)


card_use = lru_cache(maxsize=256)(CardUse)


@lru_cache(maxsize=64)
def _count_faces(game: Game, trigger: int) -> int:
    return sum(card in game.triggers[trigger].faces for card in game.deck)


class StepsAhead(NamedTuple):
    last_choice: int  # the last step, betting aside, at which a player decides anything; or -1
    last_upcards: int  # the last step that deals upcards; or -1
    # By step: the cards needed to finish the board, or 0 if anything but a board is still to come.
    runouts: tuple[int, ...]


@lru_cache(maxsize=64)
def steps_ahead(game: Game) -> StepsAhead:
    offers = any(trigger.asks for trigger in game.triggers)
    last_choice = last_upcards = -1
    for index, step in enumerate(game.steps):
        if isinstance(step, model.DealStep) and step.deals_upcards:
            last_upcards = index
        if isinstance(step, model.DiscardStep | model.ExposeStep) or (
            offers and last_upcards == index
        ):
            last_choice = index
    runouts = [0] * (len(game.steps) + 1)
    cards, has_board = 0, False
    for index, step in reversed(list(enumerate(game.steps))):
        if isinstance(step, model.DealStep):
            if step.to_players or step.wild or step.seats_left is not None:
                break
            cards += step.count
            has_board = has_board or step.kind is Kind.COMMUNITY
        elif not isinstance(step, model.BetStep | model.WaitStep):
            break
        if has_board and index and isinstance(game.steps[index - 1], model.BetStep):
            runouts[index] = cards
    return StepsAhead(last_choice, last_upcards, tuple(runouts))
