"""Questions that lay out the whole deal of a new game."""

import re

from cli.questions import ask, ask_number, pick
from cli.wizard.draft import Draft, Element, deal, draw, step

_FAMILIES = (
    ("board", "With shared cards", "like hold'em and Omaha"),
    ("stud", "Some up, some down", "like stud and razz"),
    ("draw", "Face down, then a draw", "like five-card draw and badugi"),
    ("bare", "Some other way", "one deal and one bet, to which you add steps"),
)
_BOARD_STREETS = ("Flop", "Turn", "River")
_ORDINALS = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth")


def ask_deal(draft: Draft) -> None:
    family = pick("How are the cards dealt?", _FAMILIES)
    if family == "stud":
        draft.steps = _stud()
        return
    count = ask_number("How many cards does each player get?", 1, 9, 2 if family == "board" else 5)
    steps = [deal("player", "player", count), step("bet")]
    if family == "board":
        steps += _board()
    elif family == "draw":
        steps += _draws(count)
    draft.steps = steps


def _board() -> list[Element]:
    def problem(text: str) -> str | None:
        fits = re.fullmatch(r"([1-5][\s,-]*){1,9}", text)
        return None if fits else "Type the cards in each round, 1 to 5 at a time, as in 3 1 1."

    answer = ask("How many shared cards come before each further bet?", problem, "3 1 1")
    counts = [int(digit) for digit in answer if digit.isdigit()]
    names = _BOARD_STREETS if len(counts) == len(_BOARD_STREETS) else [""] * len(counts)
    steps = []
    for count, name in zip(counts, names, strict=True):
        steps += [deal("community", "all", count, street=name), step("bet")]
    return steps


def _draws(held: int) -> list[Element]:
    draws = ask_number("How many draws are there?", 1, 5, 1)
    most = ask_number("How many cards may a player change in a draw?", 1, held, held)
    steps = []
    for ordinal in _ORDINALS[:draws]:
        street = f"{ordinal} draw" if draws > 1 else "Draw"
        steps += [draw(street, most if most < held else None), step("bet")]
    return steps


def _stud() -> list[Element]:
    down = ask_number("How many cards does each player start with face down?", 1, 4, 2)
    up = ask_number("How many come face up, with a bet after each?", 1, 4, 4)
    last = pick("Is there a last card, face down?", ((True, "Yes", ""), (False, "No", "")))
    steps = [deal("player", "player", down, street=f"{_ORDINALS[down]} street")]
    for index in range(down, down + up):
        name = f"{_ORDINALS[index]} street" if index > down else ""
        steps += [deal("player", "all", street=name), step("bet", opener="bestshowing")]
    if last:
        name = f"{_ORDINALS[down + up]} street"
        steps.append(deal("player", "player", street=name, ifshort="community"))
        steps.append(step("bet", opener="bestshowing"))
    return steps
