"""A game in plain words: what `check` prints, and what a joiner reads before sitting down."""

from collections import Counter
from itertools import groupby

from games.cards import JOKER, RANK_NAMES, RANKS, SUIT_NAMES, rank_plural
from games.ranking.rule import HAND_SIZE, HandRule, Order, usual_ranks
from games.rules.capacity import most_players
from games.rules.expression import Expression
from games.rules.model import MAX_PLAYERS, Effect, Game, Share, Stake, StakeRule, Trigger
from games.rules.stakes import Stakes, chips, first_levels, stakes_text
from games.text.explain_steps import explain_step, merged_deals
from games.text.wording import SEEN_BY, counted, faces_text, listed

_STAKE_NAMES = {
    Stake.ANTE: "ante",
    Stake.SMALL_BLIND: "small blind",
    Stake.BIG_BLIND: "big blind",
    Stake.BRING_IN: "bring-in",
    Stake.MIN_BET: "least bet",
    Stake.BIG_BET: "big bet",
    Stake.MAX_BET: "largest bet",
}
_ORDERS = {
    Order.HIGH: "the best poker hand",
    Order.SHORT_DECK: "the best hand (a flush beats a full house; the ace also plays low)",
    Order.ACE_TO_FIVE: "the lowest hand (aces are low; straights and flushes do not count)",
    Order.DEUCE_TO_SEVEN: "the lowest hand (aces are high; straights and flushes count against it)",
    Order.BADUGI: "the best badugi (the most cards of different ranks and suits, then the lowest)",
    Order.HIGH_CARD: "the highest {}",
    Order.LOW_CARD: "the lowest {}",
}
_VARIABLES = {"value": "itself", "deals": "hands played", "minutes": "minutes played"}


def explain(game: Game, stakes: Stakes | None = None) -> list[str]:
    """One paragraph a line, the title first and any warnings last."""
    stakes = stakes or first_levels(game).stakes
    lines = [f"{game.name}: {stakes_text(game, stakes)}."]
    lines += [f"About it: {game.description}"] if game.description else []
    lines += [_players(game), _deck(game)]
    lines += [f"Wild: {faces_text(game.wilds)}."] if game.wilds else []
    lines += [_change(rule, rule.expression) for rule in game.stakes if rule.expression]
    steps = (explain_step(game, stakes, step) for step in merged_deals(game.steps))
    for number, (text, same) in enumerate(groupby(steps), 1):
        times = len(list(same))
        lines.append(f"{number}. {text}" + (f" This happens {times} times." if times > 1 else ""))
    lines += [_trigger(game, stakes, trigger) for trigger in game.triggers]
    return lines + _showdown(game) + [f"Warning: {warning}" for warning in game.warnings]


def summary(game: Game) -> dict[str, object]:
    """The facts about a game that scripts want, ready for JSON."""
    return {
        "title": game.name,
        "description": game.description,
        "min_players": game.min_players,
        "max_players": game.max_players,
        "deck_allows": most_players(game),
        "stakes": stakes_text(game, first_levels(game).stakes),
        "digest": game.digest.hex(),
        "warnings": list(game.warnings),
    }


def _players(game: Game) -> str:
    allowed = most_players(game)
    room = f"a full table of {allowed}" if allowed == MAX_PLAYERS else f"up to {allowed}"
    span = " to ".join(map(str, sorted({game.min_players, game.max_players})))
    return f"For {span} players; the deck allows {room}."


def _deck(game: Game) -> str:
    counts = Counter(game.deck)
    jokers = counts.pop(JOKER, 0)
    decks = max(counts.values())
    if len(counts) == len(RANKS) * len(SUIT_NAMES):
        text = counted(decks, "standard deck")
    else:
        text = f"{counted(decks, 'deck')} of only {faces_text(counts.keys())}"
    plus = f", plus {counted(jokers, 'joker')}" if jokers else ""
    return f"Played with {len(game.deck)} cards: {text}{plus}."


def _change(rule: StakeRule, expression: Expression) -> str:
    periods = [
        counted(n, unit) for n, unit in ((rule.deals, "hand"), (rule.minutes, "minute")) if n
    ]
    when = listed(periods, "or") + (", whichever comes first" if len(periods) > 1 else "")
    if expression in (("value", 2, "*"), (2, "value", "*")):
        return f"The {_STAKE_NAMES[rule.stake]} doubles every {when}."
    terms: list[str] = []
    for token in expression:
        if isinstance(token, int) or token in _VARIABLES:
            terms.append(_VARIABLES.get(str(token), str(token)))
        else:
            terms[-2:] = [f"({terms[-2]} {token} {terms[-1]})"]
    return f"The {_STAKE_NAMES[rule.stake]} becomes {terms[0]} every {when}."


def _trigger(game: Game, stakes: Stakes, trigger: Trigger) -> str:
    price = "the size of the pot" if trigger.price_is_pot else chips(game, stakes, trigger.price)
    extra = f"an extra card, {SEEN_BY[trigger.visibility]}"
    effects = {
        Effect.EXTRA_CARD: f"may pay {price} for {extra}" if price else f"gets {extra}",
        Effect.PAY: f"pays {price} into the pot",
        Effect.PAY_OR_FOLD: f"pays {price} or folds",
        Effect.NEXT_IS_WILD: "makes the rank of the next upcard wild, until another is dealt",
    }
    faces = faces_text(trigger.faces)
    return f"{faces[0].upper()}{faces[1:]} dealt face up: the player {effects[trigger.effect]}."


def _showdown(game: Game) -> list[str]:
    shares = [_share(share) for share in game.shares]
    if len(shares) == 1:
        lines = [f"Showdown: the pot goes to {shares[0]}."]
    else:
        lines = ["Showdown: the pot is split between:", *(f"- {share}." for share in shares)]
    if any(s.rule.qualifier is not None or s.rule.suit is not None for s in game.shares):
        rest = "the other winners" if len(shares) > 1 else "all who are still in"
        lines.append(f"If nobody qualifies, those chips go to {rest}.")
    return lines


def _share(share: Share) -> str:
    rule = share.rule
    card = "card" if rule.suit is None else SUIT_NAMES[rule.suit][:-1]
    parts = [_ORDERS[rule.order].format(card) + (" held face down" if share.face_down else "")]
    if rule.qualifier is not None:
        parts.append(f"{_qualifier(rule, rule.qualifier)} or better")
    spans = ((rule.from_hole, "of the player's own cards"), (rule.from_board, "from the board"))
    if used := [f"{_span(*span)} {where}" for span, where in spans if span != (0, HAND_SIZE)]:
        parts.append(f"using {listed(used)}")
    if share.boards != ("",):
        parts.append(f"on the {listed(share.boards, 'or')} board")
    usual = usual_ranks(Order.HIGH if rule.order is Order.SHORT_DECK else rule.order)
    if rule.ranks != tuple(rank for rank in usual if rank in rule.ranks):
        parts.append(f"with ranks from low to high {' '.join(RANKS[r] for r in rule.ranks)}")
    return ", ".join(parts)


def _qualifier(rule: HandRule, rank: int) -> str:
    if rule.order.is_low or rule.order.is_single_card:
        return RANK_NAMES[rank]
    return f"a pair of {rank_plural(rank)}"


def _span(least: int, most: int) -> str:
    if least == most:
        return f"exactly {least}" if least else "none"
    return f"{least} to {most}"
