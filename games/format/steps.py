"""Reads a game's steps, which are its <Sequence> elements."""

from collections.abc import Callable
from dataclasses import replace

from games.format.card_lists import split_list
from games.format.errors import refusal
from games.format.stakes import MAX_INT32
from games.format.xml_reader import ElementReader, Value
from games.rules import model
from games.rules.model import IfShort, Limit, Opener, Stake, Step, WildBy
from games.slots import NEEDS_OWNER, Kind, Visibility

MAX_SEQUENCES = 1_000
MAX_COUNT = 255
MAX_WAIT_SECONDS = 60
MAX_STREET_NAME = 24
MAX_BOARD_NAME = 12

_Readers = dict[str, Callable[[ElementReader], Step]]
_LIMITS = {limit.value + suffix: limit for suffix in ("", "-limit") for limit in Limit}


def read_steps(root: ElementReader, has_max_bet: bool) -> tuple[Step, ...]:
    # The limit and cap for the betting rounds that do not state their own.
    usual = model.BetStep(limit=Limit.SPREAD if has_max_bet else Limit.NO)
    if betting := root.child("Betting"):
        usual = _limited(betting, usual)
        betting.finish()
    readers: _Readers = {
        "ante": _ante,
        "blinds": lambda element: model.BlindsStep(straddle=element["straddle"].flag()),
        "dealcard": _deal,
        "bet": lambda element: _bet(element, usual),
        "wait": _wait,
        "discard": _discard,
        "changecard": _change,
        "expose": _expose,
    }
    parent = root.child("Sequences")
    elements = parent.children("Sequence") if parent else []
    if len(elements) > MAX_SEQUENCES:
        cause = f"The game has {len(elements):,} sequences, and the limit is {MAX_SEQUENCES:,}."
        advice = 'Deal several cards in one with count="...".'
        raise refusal(cause, advice, elements[MAX_SEQUENCES].line)
    if not elements:
        advice = 'List its steps in <Sequences>, such as <Sequence type="bet"/>.'
        (parent or root).error("The game has no sequences.", advice)
    if parent:
        parent.finish()
    return tuple(step for element in elements if (step := _read_step(element, readers)))


def _read_step(element: ElementReader, readers: _Readers) -> Step | None:
    kind = element["type"]
    if not kind:
        advice = f'Add type="..." with one of {", ".join(readers)}.'
        element.error("This sequence has no type.", advice)
    reader = kind.choice(readers)
    if reader is None:
        return None
    step = reader(element)
    step = replace(step, line=element.line, street=element["street"].words(MAX_STREET_NAME))
    if not isinstance(step, model.BlindsStep | model.WaitStep):
        step = replace(step, seats_left=element["seatsleftofdealer"].number(0, MAX_INT32))
    element.finish()
    return step


def _ante(element: ElementReader) -> model.AnteStep:
    big_blind_pays = bool(element["payer"].choice({"everyone": False, "bigblind": True}))
    return model.AnteStep(
        amount=element["amount"].amount() or Stake.ANTE,
        live=element["call"].flag(default=not big_blind_pays),
        big_blind_pays=big_blind_pays,
    )


def _deal(element: ElementReader) -> model.DealStep:
    return model.DealStep(
        kind=element["cardtype"].member(Kind) or Kind.NONE,
        visibility=element["cardvisibility"].member(Visibility) or Visibility.NONE,
        count=element["count"].number(1, MAX_COUNT) or 1,
        boards=read_boards(element["board"]),
        wild=element["makeswild"].member(WildBy),
        if_short=element["ifshort"].member(IfShort),
    )


def read_boards(value: Value) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(split_list(value)))
    if all(name.isalnum() and len(name) <= MAX_BOARD_NAME for name in names):
        return names
    advice = f"Name each board with one word of up to {MAX_BOARD_NAME} letters or digits."
    value.refuse("is not a list of board names", advice)
    return ()


def _limited(element: ElementReader, usual: model.BetStep) -> model.BetStep:
    cap = element["betcap"].number(0, MAX_COUNT)
    limit = element["limit"].choice(_LIMITS) or usual.limit
    return model.BetStep(limit=limit, cap=usual.cap if cap is None else cap)


def _bet(element: ElementReader, usual: model.BetStep) -> model.BetStep:
    most = element["maxbet"].amount()
    if most and usual.limit is Limit.NO:
        usual = replace(usual, limit=Limit.SPREAD)
    step = _limited(element, usual)
    if most and step.limit in (Limit.NO, Limit.FIXED):
        element.error(f"A {step.limit}-limit round cannot have a maxbet.", 'Use limit="spread".')
    bring_in = element["bringin"].flag()
    usual_opener = Opener.WORST_SHOWING if bring_in else Opener.AFTER_BLINDS
    return replace(
        step,
        least=element["minbet"].amount() or Stake.MIN_BET,
        most=most or (Stake.MAX_BET if step.limit is Limit.SPREAD else None),
        opener=element["opener"].member(Opener) or usual_opener,
        bring_in=bring_in,
    )


def _wait(element: ElementReader) -> model.WaitStep:
    seconds = element["seconds"]
    if not seconds:
        element.error("This wait does not say how long.", 'Add seconds="2".')
    return model.WaitStep(seconds=seconds.number(0, MAX_WAIT_SECONDS) or 0)


def _discard(element: ElementReader) -> model.DiscardStep:
    step = model.DiscardStep(
        kind=(element["discardcardtype"] or element["cardtype"]).member(Kind),
        visibility=(element["discardcardvisibility"] or element["cardvisibility"]).member(
            Visibility
        ),
        least=element["mindiscards"].number(0, MAX_COUNT) or 0,
        most=element["maxdiscards"].number(0, MAX_COUNT),
        redeal_kind=element["redealcardtype"].member(Kind),
        redeal_visibility=element["redealcardvisibility"].member(Visibility),
        returns=element["returndiscardstodeck"].flag(),
        shuffles=element["shuffleondiscardreturn"].flag(),
        if_short=element["ifshort"].member([IfShort.RESHUFFLE]),
    )
    if step.most is not None and step.least > step.most:
        element.error("mindiscards is above maxdiscards.", "Make them equal to force that many.")
    if step.redeal_kind is Kind.COMMUNITY and step.redeal_visibility in NEEDS_OWNER:
        element.error("A community card has no owner to see it.", 'Use redealcardvisibility="all".')
    return step


def _change(element: ElementReader) -> model.ChangeStep:
    return model.ChangeStep(
        kind=element["cardtype"].member(Kind),
        visibility=element["cardvisibility"].member(Visibility),
        most=element["maxchanges"].number(1, MAX_COUNT),
        new_kind=element["newcardtype"].member(Kind),
        new_visibility=element["newcardvisibility"].member(Visibility),
    )


def _expose(element: ElementReader) -> model.ExposeStep:
    return model.ExposeStep(
        kind=element["cardtype"].member(Kind),
        visibility=element["cardvisibility"].member(Visibility),
        most=element["count"].number(1, MAX_COUNT) or 1,
    )
