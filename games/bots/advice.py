"""Recommends an action, with a reason and the expected value of each option."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from games.actions import Accept, Action, Decline, Discard, Expose, Fold, Muck, Raise, Show
from games.bots.base import own_turn
from games.bots.difficulty import HARD, Difficulty
from games.bots.expected_value import BetValuer, Prospect
from games.bots.opponent_ranges import Endings, simulate
from games.bots.opponent_stats import PlayerStats
from games.bots.preflop import preflop_rule
from games.cards import JOKER, cards_text, rank_of
from games.odds.equity import lookups_per_trial, pot_parts
from games.odds.known_hand import DealtCard, KnownHand, known_hand_of
from games.odds.runout import ranked_discards
from games.slots import Audience, CardView, Kind, Visibility
from games.text.choices import bet_label
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, passive_action
from games.view import HandView

_POT_FRACTIONS = (0.6, 1.0)
_SHOVE_POTS = 2.0  # all-in is an option too, once it is at most this many times the pot
_DISCARD_OPTIONS = 3
_FEWEST_TRIALS = 50
_MOST_LOOKUPS = 1_500_000
_LEAST_SUPPORT = 150  # if fewer endings than this fit the betting, more are simulated


@dataclass(frozen=True)
class Option:
    action: Action
    label: str  # such as "raise to 60"
    value: float  # expected chips gained over giving up the hand now
    bluff: bool = False  # a raise that probably loses if it is called


@dataclass(frozen=True)
class Advice:
    action: Action
    label: str
    reason: str  # one sentence
    options: tuple[Option, ...]  # empty where there is nothing to weigh


def advise(
    view: HandView,
    profiles: Sequence[PlayerStats] = (),
    level: Difficulty = HARD,
    rng: Generator | None = None,
) -> Advice:
    """Advice for the viewer, whose turn it must be. Safe to call from any thread.

    `profiles` holds each seat's statistics. With no `rng`, one view always gets one answer.
    """
    turn = own_turn(view)
    adviser = _Adviser(view, profiles, level, rng or np.random.default_rng(0))
    if isinstance(turn, BetTurn):
        return adviser.bet(turn)
    if isinstance(turn, DiscardTurn):
        return adviser.discard(turn)
    if isinstance(turn, OfferTurn):
        return adviser.offer(turn)
    if isinstance(turn, ExposeTurn):
        return _expose(view, turn)
    if view.beaten():
        return Advice(Muck(), "muck", "A hand already shown beats yours.", ())
    return Advice(Show(), "show", "Your hand may win.", ())


class _Adviser:
    def __init__(
        self, view: HandView, profiles: Sequence[PlayerStats], level: Difficulty, rng: Generator
    ) -> None:
        self._view, self._level, self._rng = view, level, rng
        self._profiles = profiles or [PlayerStats() for _ in view.seats]
        self._known = known_hand_of(view)

    def bet(self, turn: BetTurn) -> Advice:
        valuer = BetValuer(self._view, turn, self._endings(self._known), self._profiles)
        stay = passive_action(turn)
        prospects = {stay: valuer.prospect(turn.bet + (turn.bring_in or turn.to_call))}
        prospects |= {Raise(to): valuer.prospect(to) for to in _sizes(turn) if turn.can_raise}
        rule = preflop_rule(self._view, turn, self._profiles)
        if rule and isinstance(rule[0], Raise):
            prospects[rule[0]] = valuer.prospect(rule[0].to)
        options = [Option(Fold(), "fold", 0.0)] if turn.to_call and not turn.bring_in else []
        options += [
            Option(action, bet_label(action, turn), each.value, action != stay and each.is_behind)
            for action, each in prospects.items()
        ]
        best = max(options, key=lambda option: option.value)
        action, reason = rule or (
            best.action,
            _reason(best, turn, prospects.get(best.action, prospects[stay])),
        )
        return Advice(action, bet_label(action, turn), reason, tuple(options))

    def discard(self, turn: DiscardTurn) -> Advice:
        view, known = self._view, self._known
        ways = ranked_discards(known, turn.seat, view.step, self._rng)[:_DISCARD_OPTIONS]
        if turn.redraw:
            # Potentials rank the draws without sampling error. One simulation scales them.
            scale = self._equity(known) / max(ways[0][1], 1e-9)
            ways = [(slots, potential * scale) for slots, potential in ways]
        else:
            ways = [(slots, self._equity(_after(known, turn, slots))) for slots, _ in ways]
        options = [
            Option(Discard(slots), _label(view, "discard", slots), share * view.pot)
            for slots, share in ways
        ]
        share = max(share for _, share in ways)
        reason = f"What you keep has the best prospects: {share:.0%} against their likely hands."
        return _best_of(options, reason)

    def offer(self, turn: OfferTurn) -> Advice:
        known, pot = self._known, self._view.pot
        without = with_it = self._equity(known)
        if not turn.or_fold:
            slot = max(placed.card.slot for placed in known.cards) + 1
            extra = CardView(slot, None, Kind.PLAYER, Visibility.PLAYER, Audience.OWNER)
            cards = (*known.cards, DealtCard(turn.seat, extra))
            with_it = self._equity(replace(known, cards=cards))
        options = (
            Option(Decline(), "decline", 0.0 if turn.or_fold else without * pot),
            Option(Accept(), f"pay {turn.price}", with_it * (pot + turn.price) - turn.price),
        )
        change = "" if turn.or_fold else f" with the card, and {without:.0%} without"
        return _best_of(options, f"Your equity is {with_it:.0%}{change}.")

    def _endings(self, known: KnownHand) -> Endings:
        view, trials = self._view, self._level.trials
        profiles = self._profiles if self._level.reads_play else None
        trials = min(trials, max(_FEWEST_TRIALS, _MOST_LOOKUPS // lookups_per_trial(known)))
        endings = simulate(view, known, profiles, trials, self._rng)
        if profiles and 1 / (endings.weights**2).sum() < _LEAST_SUPPORT:
            return simulate(view, known, profiles, 3 * trials, self._rng)
        return endings

    def _equity(self, known: KnownHand) -> float:
        endings = self._endings(known)
        parts = pot_parts(known.game.shares, endings.strengths)
        return float(parts[known.live.index(self._view.seat)] @ endings.weights)


def _sizes(turn: BetTurn) -> list[int]:
    sizes = {turn.raise_to(fraction) for fraction in _POT_FRACTIONS}
    if turn.raise_to(_SHOVE_POTS) == turn.max_to:
        sizes.add(turn.max_to)
    return sorted(sizes)


def _reason(best: Option, turn: BetTurn, prospect: Prospect) -> str:
    if isinstance(best.action, Raise):
        called = f"you have {prospect.equity:.0%} equity when called"
        folds = f"everyone folds about {prospect.folds:.0%} of the time"
        return f"As a bluff: {folds}, and {called}." if best.bluff else f"For value: {called}."
    equity = f"You have {prospect.equity:.0%} equity against their likely hands"
    if not turn.to_call or turn.bring_in:
        return f"{equity}, and a bet gains nothing."
    needed = turn.to_call / (turn.pot + turn.to_call)
    reason = f"{equity}, and a call needs {needed:.0%} to break even"
    if isinstance(best.action, Fold) and prospect.equity > needed:
        return f"{reason}, but later bets would cost more than the difference."
    return f"{reason}."


def _after(known: KnownHand, turn: DiscardTurn, slots: tuple[int, ...]) -> KnownHand:
    thrown = [placed.card.face for placed in known.cards if placed.card.slot in slots]
    return replace(
        known,
        cards=tuple(placed for placed in known.cards if placed.card.slot not in slots),
        dead=(*known.dead, *(face for face in thrown if face is not None)),
        drawn=known.drawn | {turn.seat},
    )


def _best_of(options: Sequence[Option], reason: str) -> Advice:
    best = max(options, key=lambda option: option.value)
    return Advice(best.action, best.label, reason, tuple(options))


def _label(view: HandView, verb: str, slots: Sequence[int]) -> str:
    faces = (card.face for seat in view.seats for card in seat.cards if card.slot in slots)
    return f"{verb} {cards_text(faces)}" if slots else "stand pat"


def _expose(view: HandView, turn: ExposeTurn) -> Advice:
    faces = {card.slot: card.face for card in view.seats[turn.seat].cards}
    ranks = [rank_of(face) for face in faces.values() if face is not None]
    low = view.game.shares[0].rule.order.is_low

    def giveaway(slot: int) -> tuple[int, int]:
        face = faces[slot]
        if face is None:
            return 0, 0
        wild = face == JOKER or face in view.wilds
        copies = len(ranks) + 1 if wild else ranks.count(rank_of(face))
        return copies, -face if low else face

    slots = tuple(sorted(turn.slots, key=giveaway)[: turn.count])
    label = _label(view, "turn up", slots)
    return Advice(Expose(slots), label, "That keeps your best cards hidden.", ())
