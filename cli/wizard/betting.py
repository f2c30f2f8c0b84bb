"""Questions about forced bets, limits and rising stakes."""

from itertools import takewhile

from lxml import etree

from cli.questions import ask_number, pick
from cli.wizard.draft import Draft, deals_upcards, element, step
from games.rules.model import Stake

_MOST_CHIPS = 1_000_000
_LIMITS = (
    ("no", "No limit", "any amount, up to all your chips"),
    ("pot", "Pot limit", "up to the size of the pot"),
    ("fixed", "Fixed limit", "one size, doubled in the later rounds"),
    ("spread", "Spread limit", "anything between a minimum and a maximum"),
)
_FORCED = (
    ("blinds", "Blinds", ""),
    ("ante", "An ante from everyone", ""),
    ("both", "Blinds and an ante", ""),
)
_BRING_IN = ("bring-in", "An ante and a bring-in", "the worst card showing must open")
_RISES = (
    ("", "No", ""),
    ("Deals", "They double every so many hands", ""),
    ("Minutes", "They double every so many minutes", ""),
)


def ask_betting(draft: Draft) -> None:
    present = next((each.get("limit") for each in draft.root.findall("Betting")), None)
    limit = pick("How much may a player bet?", _LIMITS, present)
    stakes = _ask_forced_bets(draft)
    least = stakes.get(Stake.BIG_BLIND) or stakes[Stake.MIN_BET]
    if limit == "spread":
        most = draft.number(Stake.MAX_BET, 5 * least)
        stakes[Stake.MAX_BET] = ask_number("The largest bet or raise?", least, _MOST_CHIPS, most)
    cap = None
    if limit in ("fixed", "spread"):
        cap = ask_number("How many bets and raises in a round? (0 for no cap)", 0, 20, 4)
    draft.replace("Betting", [element("Betting", limit=limit, betcap=cap or None)])
    size_rounds(draft)
    _set_stakes(draft, stakes)


def size_rounds(draft: Draft) -> None:
    """In fixed limit, the later half of the rounds takes the big bet."""
    rounds = draft.rounds
    fixed = draft.root.find("Betting[@limit='fixed']") is not None
    for index, each in enumerate(rounds):
        etree.strip_attributes(each, "limit", "minbet", "maxbet", "betcap")
        if fixed and index >= max(1, len(rounds) // 2):
            each.set("minbet", Stake.BIG_BET)


def _ask_forced_bets(draft: Draft) -> dict[Stake, int]:
    opening = list(takewhile(lambda each: each.get("type") != "bet", draft.steps))
    forced = [each for each in opening if each.get("type") in ("ante", "blinds")]
    has_upcards = any(map(deals_upcards, opening))
    options = (_BRING_IN, *_FORCED) if draft.rounds and has_upcards else _FORCED
    kinds = {each.get("type", "") for each in forced}
    present = "both" if len(kinds) > 1 else next(iter(kinds), None)
    if any(each.get("bringin") for each in draft.rounds):
        present = "bring-in"
    kind = pick("What starts the pot?", options, present)

    has_blinds = kind in ("blinds", "both")
    unit = Stake.BIG_BLIND if has_blinds else Stake.MIN_BET
    usual = draft.number(Stake.BIG_BLIND) or draft.number(Stake.MIN_BET, 10)
    question = "The big blind?" if has_blinds else "The smallest bet?"
    size = ask_number(question, 1, _MOST_CHIPS, usual)
    stakes = {unit: size}
    if has_blinds:
        stakes[Stake.SMALL_BLIND] = ask_number("The small blind?", 1, size, size // 2)
    if kind != "blinds":
        ante = draft.number(Stake.ANTE, size // (2 if kind == "ante" else 10))
        stakes[Stake.ANTE] = ask_number("The ante?", 1, _MOST_CHIPS, ante)
    if kind == "bring-in":
        bring_in = draft.number(Stake.BRING_IN, size // 3)
        stakes[Stake.BRING_IN] = ask_number("The bring-in?", 1, size, bring_in)

    posts = [step("ante", call="no")] * (kind != "blinds") + [step("blinds")] * has_blinds
    draft.steps = posts + [each for each in draft.steps if each not in forced]
    for first in draft.rounds[:1]:
        etree.strip_attributes(first, "bringin", "opener")
        if kind == "bring-in":
            first.set("bringin", "yes")
        elif has_upcards and not has_blinds:
            first.set("opener", "bestshowing")
    return stakes


def _set_stakes(draft: Draft, stakes: dict[Stake, int]) -> None:
    clock = pick("Do the stakes rise?", _RISES)
    question = f"Every how many {'hands' if clock == 'Deals' else 'minutes'}?"
    every = ask_number(question, 1, 999, 15) if clock else 0
    for stake in Stake:
        draft.set(stake, None if clock else stakes.get(stake))
        if clock and stake in stakes:
            changing = etree.SubElement(draft.root, stake)
            etree.SubElement(changing, "StartingValue").text = str(stakes[stake])
            rules = etree.SubElement(changing, "ChangeRules")
            etree.SubElement(rules, clock).text = str(every)
            etree.SubElement(rules, "Expression").text = "value 2 *"
