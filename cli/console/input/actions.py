"""Commands that answer a turn, or the turn to come."""

import re
from fractions import Fraction

from cli.console import facts
from cli.console.input.intents import (
    Advance,
    Intent,
    Local,
    Mistake,
    NotACommand,
    Syntax,
    always,
    number,
)
from games.actions import (
    Accept,
    Action,
    BringIn,
    Call,
    Check,
    Decline,
    Discard,
    Expose,
    Fold,
    IllegalAction,
    Muck,
    Raise,
    Show,
)
from games.cards import CardError, card_text, parse_cards
from games.text.choices import check_action, choices_text
from games.text.wording import counted
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, ShowTurn, Turn
from mentalpoker.client.commands import Decide, ShowCards
from mentalpoker.client.view import TableView

_POT_SHARES = {"min": 0.0, "half": 0.5, "half pot": 0.5, "pot": 1.0}
_ALL_IN = ("all-in", "all in", "allin", "all")


def _turn(view: TableView) -> Turn:
    turn = facts.my_turn(view)
    if turn is None:
        raise Mistake("It is not your turn.")
    return turn


def _not_now(turn: Turn) -> Mistake:
    return Mistake(f"Not now: you may {choices_text(turn)}.")


def _decide(view: TableView, action: Action, label: str, question: str = "") -> Intent:
    try:
        check_action(_turn(view), action)
    except IllegalAction as error:
        raise Mistake(str(error)) from None
    return Intent(label, Decide(view.turn or b"", action), question)


def _in_advance(view: TableView, action: Action, label: str) -> Intent:
    return Intent(f"{label} when my turn comes", Advance(action, facts.round_of(view), label))


def _fold(view: TableView, rest: str) -> Intent:
    if facts.may_act_in_advance(view):
        return _in_advance(view, Fold(), "fold" if facts.price(view) else "check or fold")
    turn = _turn(view)
    if isinstance(turn, OfferTurn) and turn.or_fold:
        return _decline(view, rest)
    if isinstance(turn, ShowTurn):
        return _muck(view, rest)
    free = isinstance(turn, BetTurn) and not turn.to_call
    return _decide(view, Fold(), "fold", "Checking is free. Fold anyway?" if free else "")


def _check(view: TableView, rest: str) -> Intent:
    if facts.may_act_in_advance(view):
        if price := facts.price(view):
            raise Mistake(f"You cannot check: it is {price} to call.")
        return _in_advance(view, Check(), "check")
    if isinstance(_turn(view), DiscardTurn):
        return _stand_pat(view, rest)
    return _decide(view, Check(), "check")


def _check_or_fold(view: TableView, rest: str) -> Intent:
    turn = facts.my_turn(view)
    free = isinstance(turn, BetTurn) and not turn.to_call
    return _check(view, rest) if free else _fold(view, rest)


def _call(view: TableView, rest: str) -> Intent:
    named = number(rest) if rest else None
    if facts.may_act_in_advance(view):
        price = facts.price(view)
        if named not in (None, price):
            raise Mistake(f"It is {price} to call, not {named}.")
        return _in_advance(view, Call(price), f"call {price}") if price else _check(view, "")
    turn = _turn(view)
    if not isinstance(turn, BetTurn):
        raise _not_now(turn)
    if turn.bring_in:
        return _bring_in(view, rest)
    amount = turn.to_call if named is None else named
    if not amount:
        return _check(view, "")
    question = f"Call all-in for {amount:,}?" if amount >= turn.stack else ""
    return _decide(view, Call(amount), f"call {amount:,}", question)


def _bring_in(view: TableView, rest: str) -> Intent:
    turn = _turn(view)
    amount = turn.bring_in if isinstance(turn, BetTurn) else 0
    return _decide(view, BringIn(), f"bring in for {amount:,}")


def _raise(view: TableView, rest: str) -> Intent:
    turn = _turn(view)
    if not isinstance(turn, BetTurn) or not turn.can_raise:
        raise _not_now(turn)
    to = _size(view, turn, rest.lower().removeprefix("to").strip())
    label = f"bet {to:,}" if turn.verb == "bet" else f"{turn.verb} to {to:,}"
    question = f"Go all-in for {turn.stack:,}?" if to == turn.bet + turn.stack else ""
    return _decide(view, Raise(to), label, question)


def _size(view: TableView, turn: BetTurn, text: str) -> int:
    if not text:
        return turn.min_to
    if text == "max":
        return turn.max_to
    if text in _ALL_IN:
        return turn.bet + turn.stack
    if text in _POT_SHARES:
        return turn.raise_to(_POT_SHARES[text])
    if share := re.fullmatch(r"([0-9]{1,2}/[1-9])(?: pot)?", text):
        return turn.raise_to(float(Fraction(share[1])))
    if scaled := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,3})?) ?(%|x|bb)", text):
        factor, unit = Fraction(scaled[1]), view.hand.view.stakes.unit if view.hand else 1
        if scaled[2] == "%":
            return turn.raise_to(float(factor / 100))
        return round(factor * (unit if scaled[2] == "bb" else turn.level or unit))
    return number(text)


def _all_in(view: TableView, rest: str) -> Intent:
    turn = _turn(view)
    if isinstance(turn, BetTurn) and turn.to_call >= turn.stack:
        return _call(view, "")
    return _raise(view, "all-in")


def picked(view: TableView, text: str) -> tuple[int, ...]:
    """The slots that a line names, by their numbers on the screen or as cards."""
    turn = _turn(view)
    if not isinstance(turn, DiscardTurn | ExposeTurn):
        raise _not_now(turn)
    choices = facts.pickable(view)
    if text.lower() == "all":
        return tuple(choices)
    slots: list[int] = []
    if re.fullmatch(r"[0-9 ,]*", text):
        for digits in re.findall("[0-9]" if len(choices) < 10 else "[0-9]{1,2}", text):
            if not 1 <= int(digits) <= len(choices):
                raise Mistake(f"The cards are numbered 1 to {len(choices)}.")
            slot = list(choices)[int(digits) - 1]
            # A second press of the same key puts the card back.
            slots = [each for each in slots if each != slot] if slot in slots else [*slots, slot]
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


def _pick(view: TableView, rest: str, verb: str, kind: type[Discard | Expose]) -> Intent:
    slots = picked(view, rest)
    if not rest:
        raise Mistake(f"Say which cards by their numbers, as in: {verb} 1 3")
    faces = [facts.pickable(view)[slot] for slot in slots]
    known = [card_text(face) for face in faces if face is not None]
    what = " ".join(known) if len(known) == len(slots) else counted(len(slots), "card")
    return _decide(view, kind(slots), f"{verb} {what}" if slots else "keep all my cards")


def _discard(view: TableView, rest: str) -> Intent:
    return _pick(view, rest, "discard", Discard)


def _turn_up(view: TableView, rest: str) -> Intent:
    return _pick(view, rest, "turn up", Expose)


def _stand_pat(view: TableView, rest: str) -> Intent:
    return _decide(view, Discard(), "keep all my cards")


def _pay(view: TableView, rest: str) -> Intent:
    turn = _turn(view)
    if not isinstance(turn, OfferTurn):
        raise _not_now(turn)
    stack = facts.stack(view)
    question = f"Go all-in for {stack:,}?" if turn.price >= stack > 0 else ""
    gain = "to stay in" if turn.or_fold else "for an extra card"
    return _decide(view, Accept(), f"pay {turn.price:,} {gain}", question)


def _decline(view: TableView, rest: str) -> Intent:
    turn = _turn(view)
    folds = isinstance(turn, OfferTurn) and turn.or_fold
    return _decide(view, Decline(), "decline, which folds" if folds else "decline the card")


def _show(view: TableView, rest: str) -> Intent:
    if isinstance(facts.my_turn(view), ShowTurn):
        return _decide(view, Show(), "show my cards")
    if facts.my_index(view) is None:
        raise Mistake("You have no cards to show.")
    return Intent("show my cards to everyone once this hand is over", ShowCards())


def _muck(view: TableView, rest: str) -> Intent:
    return _decide(view, Muck(), "give up the pot")


def bare_number(view: TableView, text: str) -> Intent:
    """Digits alone pick cards when cards are asked for, and are otherwise the size of a bet."""
    turn = _turn(view)
    if isinstance(turn, DiscardTurn):
        return _discard(view, text)
    return _turn_up(view, text) if isinstance(turn, ExposeTurn) else _raise(view, text)


MOVES = (
    Syntax(("fold", "f"), "", "Give up the hand. Before your turn: check/fold", _fold),
    Syntax(("check", "k", "x"), "", "Pass. It never turns into a call", _check),
    Syntax(("call", "c"), "[N]", "Match the bet. Before your turn: this amount only", _call),
    Syntax(
        ("raise", "r", "bet", "b", "complete"),
        "[SIZE]",
        "A total (60), min, half, pot, max, 2/3, 75%, 3x, 5bb",
        _raise,
        lambda view, home: ("min", "half", "pot", "max", "all-in"),
    ),
    Syntax(("half", "half pot"), "", "Bet half the pot", lambda view, _: _raise(view, "half")),
    Syntax(("pot", "p"), "", "Bet the size of the pot", lambda view, _: _raise(view, "pot")),
    Syntax(("all-in", "a", "allin", "all in"), "", "Bet everything. It asks first", _all_in),
    Syntax(("check/fold", "cf"), "", "Check if that is free, else fold", _check_or_fold),
    Syntax(("bring in", "bring-in"), "", "Post the forced opening bet in stud", _bring_in),
    Syntax(("discard", "d", "draw"), "CARDS", "By number (1 3) or by name (7h Kd)", _discard),
    Syntax(("stand pat", "pat"), "", "Keep all your cards", _stand_pat),
    Syntax(("turn up", "expose"), "CARDS", "Choose the cards to turn face up", _turn_up),
    Syntax(("pay", "accept"), "", "Pay the price that a card asks", _pay),
    Syntax(("decline",), "", "Refuse to pay it", _decline),
    Syntax(("muck", "m"), "", "Give up the pot at the showdown", _muck),
)
AROUND_MOVES = (
    Syntax(("show", "s"), "", "Show your cards, also after folding or winning", _show),
    Syntax(("cancel",), "", "Take back an action in advance", always("cancel", Local("cancel"))),
)
