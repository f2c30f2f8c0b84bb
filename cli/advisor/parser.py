"""The short words in which a table's actions are typed."""

import re
from collections import deque

from games.actions import Accept, Action, Decline, Discard, Expose, Fold, Muck, Raise, Show
from games.cards import Card, card_text, parse_cards
from games.text.choices import choices_text
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, ShowTurn, Turn, passive_action
from games.view import HandView

HELP = """\
Type what happens, in order. One line can hold many words: AhKh f f r30 c
  Ah 10d      cards, when the prompt asks for them
  f  k  c     fold, check, call (c also checks, and posts a bring-in)
  r 30  30    bet or raise to 30; also: half, pot, a (all-in)
  d 2  pat    an opponent draws two, or none; for yourself: d 7c2d
  y  n        pay for a card, or decline
  m           muck; an opponent who shows: type his cards
  .           do as advised
  u           undo the last word
  next        start the next hand, with the button moved
  seat 3      your seat this hand, from the dealer's left
  stack p2 500, players 5, stakes 20, help, q"""

_PLAIN: dict[str, Action] = {
    word: action
    for words, action in (
        ("f fold", Fold()),
        ("y yes pay accept", Accept()),
        ("n no decline", Decline()),
        ("s show", Show()),
        ("m muck", Muck()),
        ("pat", Discard()),
    )
    for word in words.split()
}
_POT_SHARES = {"half": 0.5, "p": 1.0, "pot": 1.0}


class WordError(ValueError):
    """Something typed that makes no sense here."""


def split_words(line: str) -> deque[str]:
    line = re.sub(r"(?<=\d),(?=\d{3}\b)", "", line.lower())
    line = re.sub(r"\b([rbd])(?=\d+(?:[\s,]|$))", r"\1 ", line)
    return deque(word for word in re.split(r"[\s,\ufeff]+", line) if word not in ("", "to"))


def take_number(words: deque[str], example: str) -> int:
    if not words or not re.fullmatch(r"[0-9]{1,15}", words[0]):
        raise WordError(f"That needs a whole number, as in: {example}.")
    return int(words.popleft())


def take_action(words: deque[str], view: HandView, turn: Turn) -> Action:
    """Reads one action from the front of `words`. The engine judges whether it is legal."""
    word = words[0]
    if word in _PLAIN:
        words.popleft()
        if _PLAIN[word] == Fold() and isinstance(turn, OfferTurn | ShowTurn):
            return Decline() if isinstance(turn, OfferTurn) else Muck()
        return _PLAIN[word]
    if isinstance(turn, BetTurn):
        return _take_bet(words, turn)
    if isinstance(turn, DiscardTurn | ExposeTurn):
        if word in ("d", "discard", "draw"):
            words.popleft()
        slots = _take_slots(words, view, turn)
        return Discard(slots) if isinstance(turn, DiscardTurn) else Expose(slots)
    raise _unknown(word, turn)


def _take_bet(words: deque[str], turn: BetTurn) -> Action:
    if words[0].isdecimal():
        return Raise(take_number(words, "30"))
    word = words.popleft()
    if word in ("k", "x", "check"):
        if turn.to_call or turn.bring_in:
            raise WordError(f"A check is not possible: the choices are {choices_text(turn)}.")
        return passive_action(turn)
    if word in ("c", "call"):
        # "call 20" says the amount aloud; taken as the next player's bet it would be illegal.
        if word == "call" and words and words[0] in (str(turn.to_call), str(turn.level)):
            words.popleft()
        return passive_action(turn)
    if word in ("r", "b", "raise", "bet", "complete"):
        if words and words[0] in _POT_SHARES:
            return Raise(turn.raise_to(_POT_SHARES[words.popleft()]))
        fixed = turn.min_to == turn.max_to and not (words and words[0].isdecimal())
        return Raise(turn.min_to if fixed else take_number(words, f"{word} {turn.min_to}"))
    if word in _POT_SHARES:
        return Raise(turn.raise_to(_POT_SHARES[word]))
    if word in ("a", "allin", "all-in"):
        return passive_action(turn) if turn.to_call >= turn.stack else Raise(turn.bet + turn.stack)
    raise _unknown(word, turn)


def _take_slots(
    words: deque[str], view: HandView, turn: DiscardTurn | ExposeTurn
) -> tuple[int, ...]:
    held = {card.slot: card.face for card in view.seats[turn.seat].cards if card.slot in turn.slots}
    if all(face is None for face in held.values()):
        count = take_number(words, "2")
        if count > len(turn.slots):
            raise WordError(f"Not {count} cards: the choices are {choices_text(turn)}.")
        return turn.slots[:count]
    if not words or words[0].isdecimal():
        raise WordError("Name the cards, as in: d 7c2d. To keep them all, type pat.")
    slots: list[int] = []
    # Cards written apart belong together for as long as they are in the hand.
    while words and (not slots or _all_held(words[0], held)):
        for face in parse_cards(words.popleft()):
            slot = next((slot for slot, each in held.items() if each == face), None)
            if slot is None:
                raise WordError(f"{card_text(face)} is not among the cards that can be picked.")
            slots.append(slot)
            del held[slot]
    return tuple(slots)


def _all_held(word: str, held: dict[int, Card | None]) -> bool:
    try:
        return all(face in held.values() for face in parse_cards(word))
    except ValueError:
        return False


def _unknown(word: str, turn: Turn) -> WordError:
    return WordError(f"{word[:20]!r} is not an action: the choices are {choices_text(turn)}.")
