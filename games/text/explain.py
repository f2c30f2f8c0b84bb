"""A game's rules in plain words, as `check` prints them and as a joining player sees them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from games.cards import JOKER, RANK_NAMES, RANKS, SUIT_NAMES, rank_plural
from games.ranking.rule import HAND_SIZE, HandOrder, usual_ranks
from games.rules import model
from games.rules.capacity import most_players
from games.rules.expression import Expression
from games.rules.model import Effect, Game, IfShort, Limit, Opener, Stake, Step, WildBy
from games.rules.stakes import Stakes, bet_bounds, chips, first_levels
from games.slots import Kind, Visibility
from games.text.gist import gist
from games.text.stakes import stakes_text
from games.text.wording import PLAYS, SEEN_BY, counted, faces_text, listed

_STAKE_NAMES = {
    Stake.ANTE: "ante",
    Stake.SMALL_BLIND: "small blind",
    Stake.BIG_BLIND: "big blind",
    Stake.BRING_IN: "bring-in",
    Stake.MIN_BET: "minimum bet",
    Stake.BIG_BET: "big bet",
    Stake.MAX_BET: "maximum bet",
}
_ORDERS = {
    HandOrder.HIGH: "the best poker hand",
    HandOrder.SHORT_DECK: "the best hand (a flush beats a full house; the ace also plays low)",
    HandOrder.ACE_TO_FIVE: "the lowest hand (aces are low; straights and flushes do not count)",
    HandOrder.DEUCE_TO_SEVEN: (
        "the lowest hand (aces are high; straights and flushes count against it)"
    ),
    HandOrder.BADUGI: (
        "the best badugi (the most cards of different ranks and suits, then the lowest)"
    ),
    HandOrder.HIGH_CARD: "the highest {}",
    HandOrder.LOW_CARD: "the lowest {}",
}
_VARIABLES = {"value": "itself", "deals": "hands played", "minutes": "minutes played"}


def explain(game: Game, stakes: Stakes | None = None) -> list[str]:
    """One paragraph a line, the title first and any warnings last."""
    stakes = stakes or first_levels(game).stakes
    lines = [f"{game.name}: {stakes_text(game, stakes)}."]
    lines += [f"About it: {game.description}"] if game.description else []
    lines += [_players(game), _deck(game)]
    lines += [f"Wild: {faces_text(game.wilds)}."] if game.wilds else []
    lines += [_stake_change(rule, rule.expression) for rule in game.stakes if rule.expression]
    steps = (_step(game, stakes, step) for step in _merged_deals(game.steps))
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
        "gist": gist(game),
        "min_players": game.min_players,
        "max_players": game.max_players,
        "deck_allows": most_players(game),
        "stakes": stakes_text(game, first_levels(game).stakes),
        "digest": game.digest.hex(),
        "warnings": list(game.warnings),
    }


def _players(game: Game) -> str:
    allowed = most_players(game)
    room = f"a full table of {allowed}" if allowed == model.MAX_PLAYERS else f"up to {allowed}"
    return f"For {game.player_span} players; the deck allows {room}."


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


def _stake_change(rule: model.StakeRule, expression: Expression) -> str:
    clocks = (rule.deals, "hand"), (rule.minutes, "minute")
    periods = [counted(count, unit) for count, unit in clocks if count]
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


def _trigger(game: Game, stakes: Stakes, trigger: model.Trigger) -> str:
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


def _share(share: model.Share) -> str:
    rule = share.rule
    card = "card" if rule.suit is None else SUIT_NAMES[rule.suit][:-1]
    parts = [_ORDERS[rule.order].format(card) + (" held face down" if share.face_down else "")]
    if rule.qualifier is not None:
        by_card = rule.order.is_low or rule.order.is_single_card
        least = (
            RANK_NAMES[rule.qualifier] if by_card else f"a pair of {rank_plural(rule.qualifier)}"
        )
        parts.append(f"{least} or better")
    spans = ((rule.from_hole, "of the player's own cards"), (rule.from_board, "from the board"))
    if used := [f"{_span(*span)} {where}" for span, where in spans if span != (0, HAND_SIZE)]:
        parts.append(f"using {listed(used)}")
    if share.boards != ("",):
        parts.append(f"on the {listed(share.boards, 'or')} board")
    if rule.ranks != usual_ranks(rule.order, rule.ranks):
        parts.append(f"with ranks from low to high {' '.join(RANKS[r] for r in rule.ranks)}")
    return ", ".join(parts)


def _span(least: int, most: int) -> str:
    if least == most:
        return f"exactly {least}" if least else "none"
    return f"{least} to {most}"


_WILD_BY = {WildBy.RANK: "Its rank", WildBy.SUIT: "Its suit", WildBy.CARD: "That card"}
_IF_SHORT = {
    None: "",
    IfShort.RESHUFFLE: " If the deck runs out, the discards and folded cards are shuffled in.",
    IfShort.COMMUNITY: " If the deck is too short, all share a face-up deal instead.",
}


def _merged_deals(steps: Iterable[Step]) -> list[Step]:
    """The steps without their waits, and with identical deals in a row merged into one."""
    merged: list[Step] = []
    for step in steps:
        last = merged[-1] if merged else None
        if (
            isinstance(step, model.DealStep)
            and isinstance(last, model.DealStep)
            and replace(last, count=step.count, street="") == step
        ):
            merged[-1] = replace(last, count=last.count + step.count)
        elif not isinstance(step, model.WaitStep):
            merged.append(step)
    return merged


def _step(game: Game, stakes: Stakes, step: Step) -> str:
    match step:
        case model.AnteStep():
            payer = "the big blind" if step.big_blind_pays else _who(step)
            amount = chips(game, stakes, step.amount)
            text = f"{payer} antes {amount}{', which counts as a bet' if step.live else ''}."
        case model.BlindsStep():
            straddle = f", and a straddle of {2 * stakes.big_blind}" if step.straddle else ""
            text = f"blinds of {stakes.small_blind} and {stakes.big_blind} are posted{straddle}."
        case model.DealStep():
            text = _deal(step)
        case model.BetStep():
            text = _bet(game, stakes, step)
        case model.DiscardStep():
            text = _discard(step)
        case model.ChangeStep():
            text = _change(step)
        case model.ExposeStep():
            text = f"{_who(step)} chooses {_cards(step, step.most)} to turn face up."
    return f"{step.street}: {text}" if step.street else text[0].upper() + text[1:]


def _who(step: Step) -> str:
    if step.seats_left is None:
        return "each player"
    if step.seats_left == 0:
        return "the dealer"
    return f"the player {counted(step.seats_left, 'seat')} left of the dealer"


def _cards(step: model.PickingStep, count: int | None) -> str:
    text = "cards" if count is None else counted(count, "card")
    traits = [SEEN_BY[step.visibility]] if step.visibility else []
    traits += [PLAYS[Kind.NONE]] if step.kind is Kind.NONE else []
    return f"{text} ({listed(traits)})" if traits else text


def _deal(step: model.DealStep) -> str:
    cards, seen = counted(step.count, "card"), SEEN_BY[step.visibility]
    if step.to_players:
        idle = f" and {PLAYS[Kind.NONE]}" if step.kind is Kind.NONE else ""
        text = f"{_who(step)} gets {cards}, {seen}{idle}."
    elif step.kind is Kind.COMMUNITY:
        boards = f"{listed(step.boards)} " if step.boards else ""
        text = f"the {boards}board gets {cards}, {seen}."
    elif step.visibility is Visibility.ALL:
        text = f"the dealer turns up {cards}, {PLAYS[Kind.NONE]}."
    else:
        text = f"the dealer burns {cards}."
    wild = f" {_WILD_BY[step.wild]} is wild once it is face up." if step.wild else ""
    return text + wild + _IF_SHORT[step.if_short]


def _bet(game: Game, stakes: Stakes, step: model.BetStep) -> str:
    least, most = bet_bounds(game, stakes, step)
    if least == most:
        size = f"in steps of {least}"
    elif step.limit is Limit.POT:
        size = f"from {least} up to the pot" + (f" or {most}" if most else "")
    else:
        size = f"from {least} to {most}" if most else f"from {least} with no limit"
    text = f"betting {size}" + (f", capped at {counted(step.cap, 'bet')}" if step.cap else "")
    opener = {
        Opener.AFTER_BLINDS: "",
        Opener.LEFT_OF_DEALER: "the dealer's left",
        Opener.BEST_SHOWING: "the best hand showing",
        Opener.WORST_SHOWING: "the worst hand showing",
    }[step.opener]
    if step.seats_left is not None:
        opener = f"only {_who(step)}"
    if step.bring_in:
        return f"{text}; {opener or 'the first player'} brings in for {stakes.bring_in}."
    return f"{text}; {opener} opens." if opener else f"{text}."


def _discard(step: model.DiscardStep) -> str:
    cards = _cards(step, step.most)
    if not step.least:
        text = f"may discard {'any' if step.most is None else 'up to'} {cards}"
    elif step.most is None:
        text = f"discards at least {_cards(step, step.least)}"
    else:
        text = f"discards {'' if step.least == step.most else f'{step.least} to '}{cards}"
    if step.redeal_kind is None:
        text += ", with no redraw."
    else:
        traits = [SEEN_BY[step.redeal_visibility]] if step.redeal_visibility else []
        traits += [PLAYS[step.redeal_kind]] if step.redeal_kind is not Kind.PLAYER else []
        text += f" and draw{'s' if step.least else ''} as many"
        text += f", {listed(traits)}." if traits else "."
    if step.returns:
        text += f" The discards {'are shuffled into' if step.shuffles else 'go under'} the deck."
    return f"{_who(step)} {text}{_IF_SHORT[step.if_short]}"


def _change(step: model.ChangeStep) -> str:
    whose = "on the board" if step.kind is Kind.COMMUNITY else f"of {_who(step)}"
    which = "all" if step.most is None else "the oldest"
    states = [SEEN_BY[step.new_visibility]] if step.new_visibility else []
    states += [PLAYS[step.new_kind]] if step.new_kind else []
    if step.kind is Kind.COMMUNITY and step.new_kind is Kind.PLAYER:
        states[-1] = f"in the hand of {_who(step)}"
    verb = "is" if step.most == 1 else "are"
    return f"{which} {_cards(step, step.most)} {whose} {verb} now {listed(states) or 'unchanged'}."
