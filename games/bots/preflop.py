"""Hold'em before the flop: rules by hand, position and how tough the table is."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import prod

from games.actions import Action, Fold, Raise
from games.bots.opponent_stats import BettingHistory, Choice, Facing, PlayerStats, RoundKind
from games.cards import ACE, RANKS, STANDARD_DECK, Card, rank_of, suit_of
from games.ranking.rule import HandRule
from games.rules.model import BlindsStep, DiscardStep, Game, Share
from games.slots import Kind, Visibility
from games.text.wording import counted
from games.turns import BetTurn, passive_action
from games.view import HandView

# The share of all hands with which to open, by the number of players still to act.
_OPENS = (0.2, 0.5, 0.42, 0.28, 0.21, 0.17, 0.15, 0.13, 0.12, 0.11)
_OPENS_HEADS_UP = 0.8
_SHORT_STACK = 15  # big blinds
_BIG_CALL = 0.15  # of the stack
_HOLDEM_CARDS = [(Kind.PLAYER, Visibility.PLAYER)] * 2 + [(Kind.COMMUNITY, Visibility.ALL)] * 5


def preflop_rule(
    view: HandView, turn: BetTurn, profiles: Sequence[PlayerStats]
) -> tuple[Action, str] | None:
    """An action and its reason. None in other games or rounds, or if much of a stack is at risk."""
    cards = [card.face for card in view.seats[turn.seat].cards if card.face is not None]
    short = turn.stack < _SHORT_STACK * view.stakes.unit or turn.to_call > _BIG_CALL * turn.stack
    if short or view.board or len(cards) != 2 or not _is_holdem(view.game):
        return None
    top = _top_share(*cards)
    history = BettingHistory(view.events)
    decisions = history.decisions
    raisers = [decision for decision in decisions if decision.choice is Choice.RAISE]
    rivals = [seat for seat, held in enumerate(view.seats) if held.live and seat != turn.seat]
    table, factor = _toughness([profiles[seat] for seat in rivals], history.round_kind)
    if raisers:
        last = raisers[-1].seat
        habits = (profiles[last].habit(r.round_kind, r.facing) for r in raisers if r.seat == last)
        width = max(prod(habit.rate(Choice.RAISE) for habit in habits), 0.03)
        price = turn.to_call / (turn.pot + turn.to_call)
        raises, stays = max(0.2 * width, 0.013), width * min(2.5, (0.33 / price) ** 2.5) * 1.2
        spot = f"against a raiser who holds about the top {width:.0%}"
    else:
        behind = len(set(rivals) - {decision.seat for decision in decisions})
        limpers = len(rivals) - behind
        stays = factor * (_OPENS_HEADS_UP if len(view.seats) == 2 and behind else _OPENS[behind])
        raises = stays * (0.6 if limpers and behind else 1)
        spot = f"with {counted(behind, 'player')} to act at {table}"
    place = f"top {max(top, 0.01):.0%}" if top < 0.9 else "worst tenth"
    hand = f"{_name(*cards)} is in the {place} of hands; {spot}"
    if top <= raises and turn.can_raise:
        size = 1.0 if any(decision.choice is not Choice.FOLD for decision in decisions) else 0.7
        return Raise(turn.raise_to(size)), f"{hand}, raise the top {max(raises, 0.01):.0%}."
    if not turn.to_call:
        return passive_action(turn), f"{hand}, see the flop for nothing."
    stays = min(max(stays, raises, 0.025), 1)
    action = passive_action(turn) if top <= stays else Fold()
    return action, f"{hand}, play {'' if top <= stays else 'only '}the top {stays:.0%}."


def _is_holdem(game: Game) -> bool:
    dealt = [(step.kind, step.visibility) for step in game.deals for _ in range(step.count)]
    return (
        [card for card in dealt if card[0] is not Kind.NONE] == _HOLDEM_CARDS
        and game.shares == (Share(HandRule()),)
        and sorted(game.deck) == list(STANDARD_DECK)
        and not (game.wilds or any(step.wild for step in game.deals) or game.steps_of(DiscardStep))
        and bool(game.steps_of(BlindsStep))
    )


def _toughness(profiles: Sequence[PlayerStats], round_kind: RoundKind) -> tuple[str, float]:
    """A table that often raises back calls for better hands, and a timid one for more."""
    habits = [profile.habit(round_kind, Facing.RAISE) for profile in profiles]
    raises = sum(habit.rate(Choice.RAISE) for habit in habits) / len(habits)
    usual = PlayerStats().habit(round_kind, Facing.RAISE).rate(Choice.RAISE)
    if raises > 1.6 * usual:
        return "a tough table", 0.75
    return ("a soft table", 1.25) if raises < 0.5 * usual else ("an ordinary table", 1.0)


def _score(first: Card, second: Card) -> float:
    """High cards count most; pairs, suits and closeness add to them."""
    low, high = sorted((rank_of(first), rank_of(second)))
    if low == high:
        return 26 + 2.1 * high
    gap = min(high - low - 1, 4)
    suited = 4.5 * (suit_of(first) == suit_of(second))
    return 1.7 * high + 1.1 * low - 0.9 * gap + suited + 4 * (high == ACE) + 2.5 * (low >= 8)


@cache
def _scores() -> list[float]:
    return sorted(_score(*hand) for hand in combinations(STANDARD_DECK, 2))


def _top_share(first: Card, second: Card) -> float:
    """The share of starting hands that are at least this good."""
    return 1 - bisect_left(_scores(), _score(first, second)) / len(_scores())


def _name(first: Card, second: Card) -> str:
    low, high = sorted((rank_of(first), rank_of(second)))
    suits = "" if low == high else "s" if suit_of(first) == suit_of(second) else "o"
    return RANKS[high] + RANKS[low] + suits
