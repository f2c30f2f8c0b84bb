"""Turns the words typed in the advisor into actions."""

import re
from collections import deque

from games.actions import Accept, Action, Decline, Discard, Expose, Fold, Muck, Raise, Show
from games.cards import Card, card_text, parse_cards
from games.errors import InputError
from games.text.choices import ACTION_WORDS, POT_SHARES, choices_text
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, ShowTurn, Turn, passive_action
from games.view import HandView

HELP = """\
Type what happens, in order. One line can hold many words: AhKh f f r30 c
  Ah 10d      cards, when the prompt asks for them
  f  k  c     fold, check, call (c also checks, and posts a bring-in)
  r 30  30    bet or raise to 30; also: half, pot, a (all-in)
  d 2  pat    an opponent draws two, or none; name your own: d 7c2d
  y  n        pay for a card, or decline
  m           muck; if an opponent shows instead, type their cards
  .           do as advised
  u           undo the last word
  next        start the next hand, with the button moved
  seat 3      your seat in this hand; 1 is left of the dealer
  stack p2 500, players 5, stakes 20: correct a stack or the table
  help  q     show this list, quit"""

# A line is split at spaces, so of the shared spellings only the one-word ones can be met.
_NAMES = {word: name for name, words in ACTION_WORDS.items() for word in words}
_NAMES |= {"y": "pay", "yes": "pay", "n": "decline", "no": "decline"}
_PLAIN: dict[str | None, Action] = {
    "fold": Fold(),
    "pay": Accept(),
    "decline": Decline(),
    "show": Show(),
    "muck": Muck(),
    "stand pat": Discard(),
}


def split_words(line: str) -> deque[str]:
    line = re.sub(r"(?<=\d),(?=\d{3}\b)", "", line.lower())
    line = re.sub(r"\b([rbd])(?=\d+(?:[\s,]|$))", r"\1 ", line)
    return deque(word for word in re.split(r"[\s,\ufeff]+", line) if word not in ("", "to"))


def take_number(words: deque[str], example: str) -> int:
    if not words or not re.fullmatch(r"[0-9]{1,15}", words[0]):
        raise InputError(f"That needs a whole number, as in: {example}.")
    return int(words.popleft())


def take_action(words: deque[str], view: HandView, turn: Turn) -> Action:
    """Reads one action from the front of `words`. The engine judges whether it is legal."""
    word = words[0]
    name = _NAMES.get(word)
    if name in _PLAIN:
        words.popleft()
        if name == "fold" and isinstance(turn, OfferTurn | ShowTurn):
            return Decline() if isinstance(turn, OfferTurn) else Muck()
        return _PLAIN[name]
    if isinstance(turn, BetTurn) and (bet := _take_bet(words, turn)):
        return bet
    if isinstance(turn, DiscardTurn | ExposeTurn):
        if name in ("discard", "turn up"):
            words.popleft()
        slots = _take_slots(words, view, turn)
        return Discard(slots) if isinstance(turn, DiscardTurn) else Expose(slots)
    raise _refusal(f"{word[:20]!r} is not an action", turn)


def _take_bet(words: deque[str], turn: BetTurn) -> Action | None:
    if words[0].isdecimal():
        return Raise(take_number(words, "30"))
    word = words.popleft()
    name = _NAMES.get(word)
    if name == "check":
        if turn.to_call or turn.bring_in:
            raise _refusal("A check is not possible", turn)
        return passive_action(turn)
    if name == "call" or (name == "bring in" and turn.bring_in):
        # In "call 20" the amount belongs to the call. As the next player's bet it is illegal.
        if word == "call" and words and words[0] in (str(turn.to_call), str(turn.level)):
            words.popleft()
        return passive_action(turn)
    if name == "raise":
        if words and words[0] in POT_SHARES:
            return Raise(turn.raise_to(POT_SHARES[words.popleft()]))
        fixed = turn.min_to == turn.max_to and not (words and words[0].isdecimal())
        return Raise(turn.min_to if fixed else take_number(words, f"{word} {turn.min_to}"))
    if word in POT_SHARES:
        return Raise(turn.raise_to(POT_SHARES[word]))
    if name == "all-in":
        return passive_action(turn) if turn.to_call >= turn.stack else Raise(turn.bet + turn.stack)
    return None


def _take_slots(
    words: deque[str], view: HandView, turn: DiscardTurn | ExposeTurn
) -> tuple[int, ...]:
    held = {card.slot: card.face for card in view.seats[turn.seat].cards if card.slot in turn.slots}
    if all(face is None for face in held.values()):
        count = take_number(words, "2")
        if count > len(turn.slots):
            raise _refusal(f"{count} cards are too many", turn)
        return turn.slots[:count]
    if not words or words[0].isdecimal():
        raise InputError("Name the cards, as in: d 7c2d. To keep them all, type pat.")
    slots: list[int] = []
    # Cards written apart belong together for as long as they are in the hand.
    while words and (not slots or _all_held(words[0], held)):
        for face in parse_cards(words.popleft()):
            slot = next((slot for slot, each in held.items() if each == face), None)
            if slot is None:
                raise InputError(f"{card_text(face)} is not among the cards that can be picked.")
            slots.append(slot)
            del held[slot]
    return tuple(slots)


def _all_held(word: str, held: dict[int, Card | None]) -> bool:
    try:
        return all(face in held.values() for face in parse_cards(word))
    except ValueError:
        return False


def _refusal(cause: str, turn: Turn) -> InputError:
    return InputError(f"{cause}: the choices are {choices_text(turn)}.")
