from games.actions import (
    Action,
    BringIn,
    Call,
    Discard,
    Expose,
    IllegalAction,
    Raise,
)
from games.text.wording import counted, listed
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, Turn, is_legal


def check_action(turn: Turn, action: Action) -> None:
    if not is_legal(turn, action):
        raise IllegalAction(f"You cannot {_attempt(action)} now: you may {choices_text(turn)}.")


def _attempt(action: Action) -> str:
    match action:
        case Call(amount):
            return f"call {amount}"
        case Raise(to):
            return f"make it {to}"
        case Discard(slots):
            return "discard those cards" if slots else "stand pat"
        case Expose():
            return "turn up those cards"
        case BringIn():
            return "bring in"
    return type(action).__name__.lower()


def choices_text(turn: Turn) -> str:
    """The legal choices, such as "fold, call 10 or raise to 20-1000"."""
    match turn:
        case BetTurn():
            return listed(_bet_choices(turn), "or")
        case DiscardTurn(least=0):
            return f"stand pat or discard up to {counted(turn.most, 'card')}"
        case DiscardTurn():
            span = "" if turn.least == turn.most else f"{turn.least} to "
            return f"discard {span}{counted(turn.most, 'card')}"
        case ExposeTurn():
            return f"turn up {counted(turn.count, 'card')}"
        case OfferTurn(or_fold=True):
            return f"accept (pay {turn.price} to stay in) or decline (fold)"
        case OfferTurn():
            return f"accept (pay {turn.price} for an extra card) or decline"
    return "show or muck"


def _bet_choices(turn: BetTurn) -> list[str]:
    if turn.bring_in:
        choices = [f"bring in for {turn.bring_in}"]
    else:
        choices = ["fold", f"call {turn.to_call}" if turn.to_call else "check"]
    if turn.can_raise:
        span = f"{turn.min_to}" if turn.min_to == turn.max_to else f"{turn.min_to}-{turn.max_to}"
        choices.append(f"bet {span}" if turn.verb == "bet" else f"{turn.verb} to {span}")
    return choices
