"""One step of a game in plain words."""

from collections.abc import Iterable
from dataclasses import replace

from games.engine.slots import Kind, Visibility
from games.rules.model import (
    AnteStep,
    BetStep,
    BlindsStep,
    ChangeStep,
    DealStep,
    DiscardStep,
    ExposeStep,
    Game,
    IfShort,
    Limit,
    Opener,
    PickingStep,
    Step,
    WaitStep,
    WildBy,
)
from games.rules.stakes import Stakes, bet_bounds, chips
from games.text.wording import PLAYS, SEEN_BY, counted, listed

_WILD_BY = {WildBy.RANK: "Its rank", WildBy.SUIT: "Its suit", WildBy.CARD: "That card"}
_IF_SHORT = {
    None: "",
    IfShort.RESHUFFLE: " If the deck runs out, the discards and folded cards are shuffled in.",
    IfShort.COMMUNITY: " If the deck is too short, all share a face-up deal instead.",
}


def merged_deals(steps: Iterable[Step]) -> list[Step]:
    """The steps without their waits, and with like deals in a row as one."""
    merged: list[Step] = []
    for step in steps:
        last = merged[-1] if merged else None
        if (
            isinstance(step, DealStep)
            and isinstance(last, DealStep)
            and replace(last, count=step.count, street="") == step
        ):
            merged[-1] = replace(last, count=last.count + step.count)
        elif not isinstance(step, WaitStep):
            merged.append(step)
    return merged


def explain_step(game: Game, stakes: Stakes, step: Step) -> str:
    match step:
        case AnteStep():
            payer = "the big blind" if step.big_blind_pays else _who(step)
            amount = chips(game, stakes, step.amount)
            text = f"{payer} antes {amount}{', which counts as a bet' if step.live else ''}."
        case BlindsStep():
            straddle = f", and a straddle of {2 * stakes.big_blind}" if step.straddle else ""
            text = f"blinds of {stakes.small_blind} and {stakes.big_blind} are posted{straddle}."
        case DealStep():
            text = _deal(step)
        case BetStep():
            text = _bet(game, stakes, step)
        case DiscardStep():
            text = _discard(step)
        case ChangeStep():
            text = _change(step)
        case ExposeStep():
            text = f"{_who(step)} chooses {_cards(step, step.most)} to turn face up."
        case WaitStep():
            text = f"play pauses for {counted(step.seconds, 'second')}."
    return f"{step.street}: {text}" if step.street else text[0].upper() + text[1:]


def _who(step: Step) -> str:
    if step.seats_left is None:
        return "each player"
    if step.seats_left == 0:
        return "the dealer"
    return f"the player {counted(step.seats_left, 'seat')} left of the dealer"


def _cards(step: PickingStep, count: int | None) -> str:
    text = "cards" if count is None else counted(count, "card")
    traits = [SEEN_BY[step.visibility]] if step.visibility else []
    traits += [PLAYS[Kind.NONE]] if step.kind is Kind.NONE else []
    return f"{text} ({listed(traits)})" if traits else text


def _deal(step: DealStep) -> str:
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


def _bet(game: Game, stakes: Stakes, step: BetStep) -> str:
    least, most = bet_bounds(game, stakes, step)
    if least == most:
        size = f"in steps of {least}"
    elif step.limit is Limit.POT:
        size = f"from {least} up to the pot" + (f" or {most}" if most else "")
    else:
        size = f"from {least} to {most}" if most else f"from {least} with no limit"
    cap = f", capped at {counted(step.cap, 'bet')}" if step.cap else ""
    opener = {
        Opener.AFTER_BLINDS: "",
        Opener.LEFT_OF_DEALER: "the dealer's left",
        Opener.BEST_SHOWING: "the best hand showing",
        Opener.WORST_SHOWING: "the worst hand showing",
    }[step.opener]
    if step.seats_left is not None:
        opener = f"only {_who(step)}"
    if step.bring_in:
        return (
            f"betting {size}{cap}; {opener or 'the first player'} brings in for {stakes.bring_in}."
        )
    return f"betting {size}{cap}{f'; {opener} opens' if opener else ''}."


def _discard(step: DiscardStep) -> str:
    if step.most is None:
        least = (
            f"at least {_cards(step, step.least)}" if step.least else f"any {_cards(step, None)}"
        )
        text = f"{'discards' if step.least else 'may discard'} {least}"
    elif step.least:
        span = "" if step.least == step.most else f"{step.least} to "
        text = f"discards {span}{_cards(step, step.most)}"
    else:
        text = f"may discard up to {_cards(step, step.most)}"
    if step.redeal_kind is None:
        text += ", with no redraw."
    else:
        traits = [SEEN_BY[step.redeal_visibility]] if step.redeal_visibility else []
        traits += [PLAYS[step.redeal_kind]] if step.redeal_kind is not Kind.PLAYER else []
        text += (
            f" and draw{'s' if step.least else ''} as many{', ' if traits else ''}{listed(traits)}."
        )
    if step.returns:
        text += f" The discards {'are shuffled into' if step.shuffles else 'go under'} the deck."
    return f"{_who(step)} {text}{_IF_SHORT[step.if_short]}"


def _change(step: ChangeStep) -> str:
    whose = "on the board" if step.kind is Kind.COMMUNITY else f"of {_who(step)}"
    which = "all" if step.most is None else "the oldest"
    states = [SEEN_BY[step.new_visibility]] if step.new_visibility else []
    states += [PLAYS[step.new_kind]] if step.new_kind else []
    if step.kind is Kind.COMMUNITY and step.new_kind is Kind.PLAYER:
        states[-1] = f"in the hand of {_who(step)}"
    verb = "is" if step.most == 1 else "are"
    return f"{which} {_cards(step, step.most)} {whose} {verb} now {listed(states) or 'unchanged'}."
