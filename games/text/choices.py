"""A player's choices in words: the words to type, and how a prompt lists the choices."""

from games.actions import Accept, Action, BringIn, Call, Discard, Expose, IllegalAction, Raise, Verb
from games.text.wording import counted, listed
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, Turn, is_legal, legal_actions

ACTION_WORDS = {
    spellings[0]: spellings
    for spellings in (
        ("fold", "f"),
        ("check", "k", "x"),
        ("call", "c"),
        ("raise", "r", "bet", "b", "complete"),
        ("half", "half pot"),
        ("pot", "p"),
        ("all-in", "a", "allin", "all in"),
        ("bring in", "bring-in"),
        ("discard", "d", "draw"),
        ("stand pat", "pat"),
        ("turn up", "expose"),
        ("pay", "accept"),
        ("decline",),
        ("show", "s"),
        ("muck", "m"),
    )
}
"""Every way to type each action, by the action's main name."""

POT_SHARES = {"min": 0.0, "half": 0.5, "half pot": 0.5, "pot": 1.0, "p": 1.0}
"""Words for the size of a bet, with the argument for `BetTurn.raise_to`."""


def action_name(action: Action, turn: Turn) -> str:
    """The word to type for this action, such as "bet", "stand pat" or "pay"."""
    match action:
        case Raise():
            return turn.verb if isinstance(turn, BetTurn) else "raise"
        case BringIn():
            return "bring in"
        case Discard(slots=()):
            return "stand pat"
        case Expose():
            return "turn up"
        case Accept():
            return "pay"
    return type(action).__name__.lower()


def choice_names(turn: Turn) -> list[str]:
    """The words that answer this turn, such as ["fold", "call", "raise"]."""
    return [action_name(action, turn) for action in legal_actions(turn)]


def bet_label(action: Action, turn: BetTurn) -> str:
    """A betting action with its amount, such as "call 10" or "raise to 60"."""
    name = action_name(action, turn)
    match action:
        case Raise(to):
            return f"{name} {to}" if turn.verb == Verb.BET else f"{name} to {to}"
        case Call(amount):
            return f"{name} {amount}"
        case BringIn():
            return f"{name} for {turn.bring_in}"
    return name


def choices_text(turn: Turn) -> str:
    """The legal choices, such as "fold, call 10 or raise to 20-1000"."""
    match turn:
        case BetTurn():
            text = listed([bet_label(action, turn) for action in legal_actions(turn)], "or")
            return f"{text}-{turn.max_to}" if turn.min_to < turn.max_to else text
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


def check_action(turn: Turn, action: Action) -> None:
    """Raises IllegalAction for an illegal action, with a message that lists the legal ones."""
    if is_legal(turn, action):
        return
    tried = action_name(action, turn)
    match action:
        case Call(amount):
            tried += f" {amount}"
        case Raise(to):
            tried = f"make it {to}"
        case Discard(slots) | Expose(slots) if slots:
            tried += " those cards"
    raise IllegalAction(f"You cannot {tried} now: you may {choices_text(turn)}.")
