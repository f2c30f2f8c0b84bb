"""Questions that lay out the whole deal of a new game, or add, remove or move one step."""

import re

from cli.questions import ask, ask_number, pick
from cli.wizard.betting import size_rounds
from cli.wizard.draft import Draft, Element, deal, deals_upcards, draw, step
from games.text.wording import counted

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


_CHANGES = (
    ("add", "Add a step", ""),
    ("remove", "Remove a step", ""),
    ("move", "Move a step", ""),
    ("count", "Change how many cards a step deals", ""),
)
_NEW_STEPS = (
    ("player player", "Deal cards face down", ""),
    ("player all", "Deal cards face up", ""),
    ("community all", "Deal shared cards", ""),
    ("bet", "A round of betting", ""),
    ("draw", "A draw", "players change cards"),
    ("discard", "A discard", "players throw cards away, as in pineapple"),
    ("expose", "Players turn up cards", "of their own choice"),
    ("player opponents", "Deal cards to the forehead", "seen by all but the holder"),
    ("wild", "Turn up a wild card", "its rank is wild"),
)
_SIGHT = {"player": "face down", "all": "face up", "opponents": "to the forehead"}
_PLAIN = {"ante": "Ante", "blinds": "Blinds", "bet": "Bet", "expose": "Players turn up cards"}


def ask_step_change(draft: Draft) -> None:
    steps, rounds = draft.steps, len(draft.rounds)
    deals = [each for each in steps if each.get("type") == "dealcard"]
    change = pick("How do you want to change the steps?", _CHANGES if deals else _CHANGES[:1])
    if change == "count":
        chosen = _pick_step("Which deal?", deals)
        chosen.set("count", str(ask_number("How many cards?", 1, 9, int(chosen.get("count", 1)))))
        return
    if change == "add":
        chosen = _ask_new_step()
    else:
        chosen = _pick_step("Which step?", steps)
        steps.remove(chosen)
    if change != "remove":
        places = [(index, f"After: {_label(each)}", "") for index, each in enumerate(steps, 1)]
        place = pick("Where does it go?", [(0, "First", ""), *places], len(steps))
        steps.insert(place, chosen)
        is_new_round = change == "add" and chosen.get("type") == "bet"
        if is_new_round and any(map(deals_upcards, steps[:place])):
            chosen.set("opener", "bestshowing")
    draft.steps = steps
    if len(draft.rounds) != rounds:
        size_rounds(draft)


def _pick_step(question: str, steps: list[Element]) -> Element:
    return pick(question, [(each, _label(each), "") for each in steps])


def _ask_new_step() -> Element:
    kind = pick("What happens in it?", _NEW_STEPS)
    if kind == "bet":
        return step("bet")
    if kind == "wild":
        return deal("none", "all", makeswild="rank")
    if kind == "draw":
        return draw("Draw", ask_number("How many cards may a player change?", 1, 9, 3))
    count = ask_number("How many cards?", 1, 9, 1)
    if kind == "discard":
        return step("discard", mindiscards=count, maxdiscards=count)
    if kind == "expose":
        return step("expose", cardvisibility="player", count=count)
    card_type, visibility = kind.split()
    return deal(card_type, visibility, count)


def _label(described: Element) -> str:
    """A short name for a step, which works even while the game has errors."""
    kind, count = described.get("type", ""), int(described.get("count", 1))
    if kind == "dealcard":
        card_type = described.get("cardtype")
        if card_type == "player":
            sight = _SIGHT.get(described.get("cardvisibility", ""), "unseen")
            text = f"Deal {counted(count, 'card')} each, {sight}"
        elif card_type == "community":
            text = f"Deal {counted(count, 'shared card')}"
        else:
            text = "Turn up a wild card" if described.get("makeswild") else "Burn"
    elif kind == "discard":
        text = "Draw" if described.get("redealcardtype") else "Discard"
    else:
        text = _PLAIN.get(kind, kind.capitalize())
    remark = described.get("street") or described.get("board")
    return f"{text} ({remark})" if remark and remark != text else text
