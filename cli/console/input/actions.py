"""Commands that answer a turn, or the turn to come."""

import re
from collections.abc import Sequence
from fractions import Fraction

from cli.console.input.intents import Intent, Local, Mistake, NotACommand, Syntax, fixed, number
from games import actions
from games.actions import Action, Call, Check, Discard, Expose, Fold, Raise
from games.cards import CardError, card_text, cards_text, parse_cards
from games.rules.model import ChangeStep, DealStep, ExposeStep, Game
from games.slots import CardView
from games.text.choices import ACTION_WORDS, POT_SHARES, bet_label, check_action, choices_text
from games.text.wording import counted
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, ShowTurn
from games.view import Status
from mentalpoker.client.auto_actions import AdvanceAction, may_act_in_advance, round_of
from mentalpoker.client.commands import Decide, ShowCards
from mentalpoker.client.view import Phase, TableView


def in_order(game: Game, cards: Sequence[CardView]) -> Sequence[CardView]:
    """High to low, as players hold them, unless the game turns some of a player's cards up."""
    keeps_order = (
        len(cards) < 3
        or any(card.face is None for card in cards)
        or any(
            isinstance(step, ChangeStep | ExposeStep)
            or (isinstance(step, DealStep) and step.deals_upcards)
            for step in game.steps
        )
    )
    return cards if keeps_order else sorted(cards, key=lambda card: -(card.face or 0))


def pickable(view: TableView) -> list[CardView]:
    """The cards that this turn picks from, in their order on the screen."""
    turn, mine = view.my_turn, view.my_holding
    if not (view.hand and mine and isinstance(turn, DiscardTurn | ExposeTurn)):
        return []
    return [card for card in in_order(view.hand.view.game, mine.cards) if card.slot in turn.slots]


def _not_now(view: TableView) -> Mistake:
    if turn := view.my_turn:
        return Mistake(f"Not now: you may {choices_text(turn)}.")
    return Mistake(_why_no_turn(view))


def _why_no_turn(view: TableView) -> str:
    if view.phase is Phase.CLOSED:
        return "The table is closed."
    if view.my_seat is None:
        return "You have no seat at this table."
    if view.phase is Phase.LOBBY:
        return "The game has not started yet."
    if view.hand is None or view.hand.over:
        return "No hand is being played just now."
    if (mine := view.my_holding) is None or not mine.live:
        return "You are not in this hand."
    if mine.status is Status.ALL_IN and isinstance(view.hand_turn, BetTurn | None):
        return "You are all-in, so you have no more bets to make."
    if view.has_answered:
        return "You have made your move, and the table is recording it."
    if may_act_in_advance(view):
        return "It is not your turn. Only a fold, check or call can be chosen ahead."
    return "It is not your turn."


def _decide(view: TableView, action: Action, label: str = "", question: str = "") -> Intent:
    if (turn := view.my_turn) is None:
        raise _not_now(view)
    try:
        check_action(turn, action)
    except actions.IllegalAction as error:
        raise Mistake(str(error)) from None
    label = bet_label(action, turn) if isinstance(turn, BetTurn) else label
    return Intent(label, Decide(view.turn or b"", action), question)


def _in_advance(view: TableView, action: Action, label: str) -> Intent:
    return Intent(f"{label} when my turn comes", AdvanceAction(action, round_of(view), label))


def _can_check(view: TableView) -> bool:
    return isinstance(view.my_turn, BetTurn) and not view.my_turn.to_call


def _fold(view: TableView, rest: str) -> Intent:
    if may_act_in_advance(view):
        return _in_advance(view, Fold(), "fold" if view.price else "check or fold")
    match view.my_turn:
        case OfferTurn(or_fold=True):
            return _decline(view, rest)
        case ShowTurn():
            return _muck(view, rest)
    return _decide(view, Fold(), question="Checking is free. Fold anyway?" * _can_check(view))


def _check(view: TableView, rest: str) -> Intent:
    if may_act_in_advance(view):
        if view.price:
            raise Mistake(f"You cannot check: it is {view.price} to call.")
        return _in_advance(view, Check(), "check")
    is_draw = isinstance(view.my_turn, DiscardTurn)
    return _stand_pat(view, rest) if is_draw else _decide(view, Check())


def _check_or_fold(view: TableView, rest: str) -> Intent:
    return _check(view, rest) if _can_check(view) else _fold(view, rest)


def _call(view: TableView, rest: str) -> Intent:
    amount = number(rest) if rest else view.price
    if may_act_in_advance(view):
        if amount != view.price:
            raise Mistake(f"It is {view.price} to call, not {amount}.")
        return _in_advance(view, Call(amount), f"call {amount}") if amount else _check(view, "")
    if not isinstance(turn := view.my_turn, BetTurn):
        raise _not_now(view)
    if turn.bring_in:
        return _decide(view, actions.BringIn())
    question = f"Call all-in for {amount:,}?" if amount >= turn.stack else ""
    return _decide(view, Call(amount), question=question) if amount else _check(view, "")


def _raise(view: TableView, rest: str) -> Intent:
    if not isinstance(turn := view.my_turn, BetTurn) or not turn.can_raise:
        raise _not_now(view)
    to = _size(view, turn, rest.lower().removeprefix("to").strip() or "min")
    question = f"Go all-in for {turn.stack:,}?" if to == turn.bet + turn.stack else ""
    return _decide(view, Raise(to), question=question)


def _size(view: TableView, turn: BetTurn, text: str) -> int:
    if text == "max":
        return turn.max_to
    if text in ("all", *ACTION_WORDS["all-in"]):
        return turn.bet + turn.stack
    if text in POT_SHARES:
        return turn.raise_to(POT_SHARES[text])
    if share := re.fullmatch(r"([0-9]{1,2}/[1-9])(?: pot)?", text):
        return turn.raise_to(float(Fraction(share[1])))
    if scaled := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,3})?) ?(%|x|bb)", text):
        factor, unit = Fraction(scaled[1]), view.hand.view.stakes.unit if view.hand else 1
        if scaled[2] == "%":
            return turn.raise_to(float(factor / 100))
        return round(factor * (unit if scaled[2] == "bb" else turn.level or unit))
    return number(text)


def _all_in(view: TableView, rest: str) -> Intent:
    is_call = isinstance(turn := view.my_turn, BetTurn) and turn.to_call >= turn.stack
    return _call(view, "") if is_call else _raise(view, "all-in")


def picked(view: TableView, text: str) -> tuple[int, ...]:
    """The slots that a line names, by their numbers on the screen or as cards."""
    if not (choices := {card.slot: card.face for card in pickable(view)}):
        raise _not_now(view)
    if text.lower() == "all":
        return tuple(choices)
    slots: list[int] = []
    if re.fullmatch(r"[0-9 ,]*", text):
        for digits in re.findall("[0-9]" if len(choices) < 10 else "[0-9]{1,2}", text):
            if not 1 <= int(digits) <= len(choices):
                raise Mistake(f"The cards are numbered 1 to {len(choices)}.")
            slot = list(choices)[int(digits) - 1]
            # A second press of the same key puts the card back.
            (slots.remove if slot in slots else slots.append)(slot)
        return tuple(slots)
    try:
        cards = parse_cards(text)
    except CardError as error:
        raise NotACommand(str(error)) from None
    for card in cards:
        matching = [slot for slot, face in choices.items() if face == card and slot not in slots]
        if not matching:
            raise Mistake(f"{card_text(card)} is not among the cards that you may pick.")
        slots.append(matching[0])
    return tuple(slots)


def _discard(view: TableView, rest: str, kind: type[Discard | Expose] = Discard) -> Intent:
    slots, verb = picked(view, rest), "discard" if kind is Discard else "turn up"
    if not rest:
        raise Mistake(f"Say which cards by their numbers, as in: {verb} 1 3")
    faces = [card.face for card in pickable(view) if card.slot in slots]
    what = counted(len(faces), "card") if None in faces else cards_text(faces)
    return _decide(view, kind(slots), f"{verb} {what}" if slots else "keep all my cards")


def _turn_up(view: TableView, rest: str) -> Intent:
    return _discard(view, rest, Expose)


def _stand_pat(view: TableView, rest: str) -> Intent:
    return _decide(view, Discard(), "keep all my cards")


def _pay(view: TableView, rest: str) -> Intent:
    if not isinstance(turn := view.my_turn, OfferTurn):
        raise _not_now(view)
    stack = view.my_holding.stack if view.my_holding else 0
    question = f"Go all-in for {stack:,}?" if turn.price >= stack > 0 else ""
    gain = "to stay in" if turn.or_fold else "for an extra card"
    return _decide(view, actions.Accept(), f"pay {turn.price:,} {gain}", question)


def _decline(view: TableView, rest: str) -> Intent:
    folds = isinstance(view.my_turn, OfferTurn) and view.my_turn.or_fold
    return _decide(view, actions.Decline(), "decline, which folds" if folds else "decline the card")


def _show(view: TableView, rest: str) -> Intent:
    if isinstance(view.my_turn, ShowTurn):
        return _decide(view, actions.Show(), "show my cards")
    if view.my_holding is None:
        raise Mistake("You have no cards to show.")
    return Intent("show my cards to everyone once this hand is over", ShowCards())


def _muck(view: TableView, rest: str) -> Intent:
    return _decide(view, actions.Muck(), "give up the pot")


def _number(view: TableView, text: str) -> Intent:
    """Digits alone pick cards when cards are asked for, and are otherwise the size of a bet."""
    if isinstance(view.my_turn, DiscardTurn):
        return _discard(view, text)
    return _turn_up(view, text) if isinstance(view.my_turn, ExposeTurn) else _raise(view, text)


_SIZES = "min", "half", "pot", "max", "all-in"
NUMBER = Syntax("", "", _number, "N")
MOVES = (
    Syntax("fold", "Give up the hand. Before your turn: check/fold", _fold),
    Syntax("check", "Pass without betting. It never turns into a call", _check),
    Syntax("call", "Match the bet. Before your turn: this amount only", _call, "[N]"),
    Syntax("raise", "Raise to 60, min, max, 2/3, 75%, 3x or 5bb", _raise, "[SIZE]", _SIZES),
    Syntax("half", "Bet half the pot", lambda view, _: _raise(view, "half")),
    Syntax("pot", "Bet the size of the pot", lambda view, _: _raise(view, "pot")),
    Syntax("all-in", "Bet everything. It asks first", _all_in),
    Syntax("check/fold|cf", "Check if that is free, or else fold", _check_or_fold),
    Syntax("bring in", "Post stud's forced bet", lambda view, _: _decide(view, actions.BringIn())),
    Syntax("discard", "Discard by number (1 3) or by name (7h Kd)", _discard, "CARDS"),
    Syntax("stand pat", "Keep all your cards", _stand_pat),
    Syntax("turn up", "Choose the cards to turn face up", _turn_up, "CARDS"),
    Syntax("pay", "Pay for an extra card, or to stay in", _pay),
    Syntax("decline", "Refuse to pay", _decline),
    Syntax("muck", "Give up the pot at the showdown", _muck),
)
AROUND_MOVES = (
    Syntax("show", "Show your cards, also after folding or winning", _show),
    fixed("cancel", "take back an action chosen in advance", Local.CANCEL),
)
