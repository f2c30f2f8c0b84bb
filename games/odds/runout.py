"""Deals the rest of a hand in many trials at once, with the best discards and no betting."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import combinations, islice
from typing import Protocol

import numpy as np
from numpy.random import Generator

from games.odds.dealers import RandomDeals
from games.odds.known_hand import KnownHand
from games.odds.potential import CERTAIN, Potential, potentials
from games.odds.rank_multisets import BLANK, Column, Flags, Ints, column_of
from games.odds.ranker import Ranker, ranker_of
from games.odds.wilds import Wilds, among, bits
from games.rules import model
from games.rules.model import ChangeStep, DealStep, DiscardStep, ExposeStep
from games.slots import Kind, Visibility

UNDEALT = 1 << 30  # the slot of a card that is still to come
_DISCARD_TRIALS = 64  # they differ only where some of the seat's cards, or the board's, are unknown
_MOST_KEEPS = 40  # of each size; only a draw from eight cards or more has more ways than this


class CardSource(Protocol):
    trials: int

    def deal(self, pile: object = None) -> Column:
        """An unknown card. Within one `pile`, the order of the cards does not matter."""


@dataclass(slots=True, eq=False)
class TrialCard:
    column: Column
    kind: Kind
    visibility: Visibility
    boards: tuple[str, ...] = ()
    slot: int = UNDEALT


def _matching(step: model.PickingStep, pile: list[TrialCard]) -> list[TrialCard]:
    return [held for held in pile if step.matches(held.kind, held.visibility)]


def sampled_runout(known: KnownHand, trials: int, rng: Generator) -> "Runout":
    return Runout(known, RandomDeals(known.unseen(), len(known.game.deck), trials, rng))


def needs_sampling(known: KnownHand) -> bool:
    """Whether the cards to come depend on those before them, so that deals cannot be listed."""
    game = known.game
    upcards = any(step.deals_upcards for step in game.steps_of(DealStep, known.step))
    upcards |= any(placed.upcard and placed.card.face is None for placed in known.cards)
    extras = upcards and game.triggers_of(model.Effect.EXTRA_CARD)
    return bool(extras or game.steps_of(DiscardStep, known.step))


class Runout:
    """Starts by filling in the cards that are dealt but unknown. `finish` deals the rest.

    `given` holds the first unknown cards of some seats. Players make their best draw, and
    take every extra card on offer.
    """

    def __init__(
        self,
        known: KnownHand,
        source: CardSource,
        given: Mapping[int, Sequence[Column]] | None = None,
    ) -> None:
        self._known, self._source = known, source
        self._game = game = known.game
        self._stub = known.stub
        self._wilds = Wilds(game, known.wilds)
        self._given = {seat: list(columns) for seat, columns in (given or {}).items()}
        self._dealt = 0
        self._in_order = bool(self._wilds.leaders) or any(
            isinstance(step, ChangeStep | ExposeStep) for step in game.steps[known.step :]
        )
        self._face_down = any(share.face_down for share in game.shares)
        self.hands: dict[int, list[TrialCard]] = {seat: [] for seat in known.live}
        self.board: list[TrialCard] = []
        for placed in known.cards:
            card = placed.card
            column = column_of(BLANK if card.face is None else card.face)
            held = TrialCard(column, card.kind, card.visibility, card.boards, card.slot)
            if placed.owner is None or placed.owner in self.hands:
                self._place(placed.owner, held, card.face is None, placed.wild, placed.upcard)
            elif placed.upcard:
                self._wilds.follow(held.column)

    def finish(self) -> None:
        for index, step in enumerate(self._game.steps[self._known.step :], self._known.step):
            seats = [seat for seat in self.hands if step.is_for(seat, self._known.seats)]
            if isinstance(step, DealStep) and seats:
                self._deal(step, seats)
            elif isinstance(step, ChangeStep | ExposeStep) and seats:
                self._change(step, seats)
            elif isinstance(step, DiscardStep):
                done = self._known.drawn if index == self._known.step else ()
                for seat in seats:
                    if seat not in done:
                        self.draw(seat, step, self._game.draws_from(index))
                if step.returns and step.shuffles:
                    self._random_deals().reshuffle()

    def strengths(self) -> list[Ints]:
        """For each share of the pot, `[player, trial]`."""
        hands, trials = list(self.hands.values()), self._source.trials
        ranked = (self._rank(s, ranker_of(s.rule), hands, self.board) for s in self._game.shares)
        return [np.array([np.broadcast_to(row, trials) for row in rows]) for rows in ranked]

    def potential(self, seat: int, draws: int, before: int = UNDEALT) -> Ints:
        """A hand's potential with `draws` to come, counting only the slots below `before`."""
        hand = [held for held in self.hands[seat] if held.slot < before]
        board = [held for held in self.board if held.slot < before]
        return self._total(lambda potential: potential.holding(draws), hand, board)

    def options(self, seat: int, step: DiscardStep, draws: int) -> tuple[Flags, Ints]:
        """The ways to discard, as `[way, card]` kept, and their potentials, as `[way, trial]`."""
        hand, trials = self.hands[seat], self._source.trials
        free = _matching(step, hand)
        fixed = [held for held in hand if held not in free]
        most = step.most_of(len(free))
        least = min(step.least, most)
        cards = self._stack(free)
        plays = np.array([held.kind is Kind.PLAYER for held in free], np.bool_)
        cards = np.where(plays[:, None], cards, BLANK)
        ways, values = [], []
        for thrown in range(most if step.is_draw else least, least - 1, -1):
            kept = keeps(len(free), len(free) - thrown)
            places = np.nonzero(kept)[1].reshape(len(kept), -1).T
            # All the ways of one size are ranked together, side by side.
            own = [TrialCard(cards[row], Kind.PLAYER, Visibility.PLAYER) for row in places]
            value = self._total(lambda p: p.keeping(draws), own + fixed, self.board, len(kept))
            ways.append(kept)
            values.append(value.reshape(len(kept), trials))
        return np.concatenate(ways), np.concatenate(values)

    def draw(self, seat: int, step: DiscardStep, draws: int, count: int | None = None) -> Flags:
        """Makes the best draw of `count` cards (or any). Flags trials where no draw was better."""
        hand, deck = self.hands[seat], self._random_deals()
        free = _matching(step, hand)
        if not free:
            return np.ones(deck.trials, np.bool_)
        ways, values = self.options(seat, step, draws)
        allowed = np.flatnonzero((~ways).sum(axis=1) == count)
        best = allowed[values[allowed].argmax(axis=0)] if len(allowed) else values.argmax(axis=0)
        thrown = ~ways[best].T
        old = self._stack(free)
        for held, throw, column in zip(free, thrown, old, strict=True):
            new = deck.deal_where(throw & (column != BLANK)) if step.redeal_kind else BLANK
            held.column = np.where(throw, new if step.redeal_kind is held.kind else BLANK, column)
            if step.redeal_kind and step.redeal_kind is not held.kind:
                pile = self.board if step.redeal_kind is Kind.COMMUNITY else hand
                pile.append(TrialCard(np.asarray(new), step.redeal_kind, held.visibility))
        for throw, column in zip(thrown, old, strict=True):
            deck.discard(column, throw)
        if step.redeal_kind is None:
            self._close_gaps(seat, free)
        natural: Flags = values[best, np.arange(deck.trials)] == values.max(axis=0)
        return natural

    def _random_deals(self) -> RandomDeals:
        if not isinstance(self._source, RandomDeals):
            raise TypeError("these deals cannot be listed")
        return self._source

    def _stack(self, cards: Iterable[TrialCard]) -> Column:
        return np.array([np.broadcast_to(held.column, self._source.trials) for held in cards])

    def _close_gaps(self, seat: int, group: list[TrialCard]) -> None:
        """Moves the group's gaps to its end, and drops the columns that are all gap."""
        for held, column in zip(group, np.sort(self._stack(group), 0), strict=True):
            held.column = column
        self.hands[seat] = [held for held in self.hands[seat] if (held.column != BLANK).any()]

    def _place(
        self,
        owner: int | None,
        held: TrialCard,
        unknown: bool,
        wild: model.WildBy | None,
        upcard: bool,
    ) -> None:
        if unknown and owner is not None and self._given.get(owner):
            held.column = self._given[owner].pop(0)
        elif unknown:
            self._dealt += 1
            pile = owner, held.kind, held.boards, self._face_down and held.visibility
            held.column = self._source.deal(self._dealt if self._in_order or wild else pile)
        (self.board if owner is None else self.hands[owner]).append(held)
        if wild:
            self._wilds.turn(held.column, wild)
        if upcard:
            self._wilds.follow(held.column)
        if upcard and unknown and owner is not None:
            self._deal_extras(owner, held.column)

    def _deal_extras(self, seat: int, upcard: Column) -> None:
        for trigger in self._game.triggers_of(model.Effect.EXTRA_CARD):
            column = self._random_deals().deal_where(among(upcard, bits(trigger.faces)))
            hand = self.hands[seat]
            hand.append(TrialCard(column, Kind.PLAYER, trigger.visibility, slot=UNDEALT + 1))
            self._close_gaps(seat, [held for held in hand if held.slot > UNDEALT])

    def _deal(self, step: DealStep, seats: list[int]) -> None:
        owners: Sequence[int | None] = seats if step.to_players else [None]
        if step.if_short is model.IfShort.COMMUNITY and self._stub < step.count * len(owners):
            step, owners = replace(step, kind=Kind.COMMUNITY, visibility=Visibility.ALL), [None]
        self._stub -= step.count * len(owners)
        for owner in owners:
            # An unseen burn changes no chances.
            if owner is not None or step.kind is Kind.COMMUNITY or step.wild:
                for _ in range(step.count):
                    held = TrialCard(column_of(BLANK), step.kind, step.visibility, step.boards)
                    self._place(owner, held, True, step.wild, step.deals_upcards)

    def _change(self, step: ChangeStep | ExposeStep, seats: list[int]) -> None:
        on_board = step.kind is Kind.COMMUNITY
        for pile in [self.board] if on_board else [self.hands[seat] for seat in seats]:
            matching = _matching(step, pile)
            if isinstance(step, ExposeStep):
                hidden = [held for held in matching if held.visibility is not Visibility.ALL]
                for held in hidden[: step.most]:
                    held.visibility = Visibility.ALL
                continue
            for held in matching[: step.most]:
                held.kind = step.new_kind or held.kind
                held.visibility = step.new_visibility or held.visibility
                if held.kind is (Kind.PLAYER if on_board else Kind.COMMUNITY):
                    pile.remove(held)
                    (self.hands[seats[0]] if on_board else self.board).append(held)

    def _total(
        self,
        pick: Callable[[Potential], Ranker],
        hand: list[TrialCard],
        board: list[TrialCard],
        ways: int = 1,
    ) -> Ints:
        """A hand's average potential over the shares. A column may be `[way, trial]`."""
        total = np.zeros(ways * self._source.trials, np.int32)
        for share, potential in potentials(self._game):
            total += self._rank(share, pick(potential), [hand], board, ways)[0].clip(0)
        return total // len(potentials(self._game))

    def _rank(
        self,
        share: model.Share,
        ranker: Ranker,
        hands: list[list[TrialCard]],
        board: list[TrialCard],
        ways: int = 1,
    ) -> list[Ints]:
        def played(cards: Iterable[TrialCard]) -> list[Column]:
            columns = [held.column for held in cards]
            if not share.rule.order.is_single_card:
                columns = self._wilds.as_jokers(columns)
            shape = (ways, self._source.trials)
            return [c if c.shape == (1,) else np.broadcast_to(c, shape).ravel() for c in columns]

        hidden = Visibility.ALL if share.face_down else None
        holes = [
            played(h for h in hand if h.kind is Kind.PLAYER and h.visibility is not hidden)
            for hand in hands
        ]
        shared = [held for held in board if held.kind is Kind.COMMUNITY]
        on_boards = (
            ranker.rank(holes, played(h for h in shared if not h.boards or name in h.boards))
            for name in share.boards
        )
        return [reduce(np.maximum, values) for values in zip(*on_boards, strict=True)]


@lru_cache(maxsize=64)
def keeps(cards: int, kept: int) -> Flags:
    """The ways to keep this many of the cards: one row of flags for each."""
    ways = islice(combinations(range(cards), kept), _MOST_KEEPS)
    return np.array([[place in way for place in range(cards)] for way in ways], np.bool_)


def ranked_discards(
    known: KnownHand, seat: int, index: int, rng: Generator
) -> list[tuple[tuple[int, ...], float]]:
    """The ways to discard at step `index`, best first: the slots, and a potential from 0 to 1."""
    step = known.game.steps[index]
    if not isinstance(step, DiscardStep):
        return []
    runout = sampled_runout(known, _DISCARD_TRIALS, rng)
    slots = [held.slot for held in _matching(step, runout.hands[seat])]
    if not slots:
        return []
    ways, values = runout.options(seat, step, known.game.draws_from(index))
    options = [
        (tuple(slot for slot, kept in zip(slots, way, strict=True) if not kept), float(value))
        for way, value in zip(ways, values.mean(axis=1) / CERTAIN, strict=True)
    ]
    return sorted(options, key=lambda option: -option[1])
