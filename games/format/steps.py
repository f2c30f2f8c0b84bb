"""The <Sequence> elements of a game file."""

from collections.abc import Callable
from dataclasses import replace

from games.format.card_lists import split_list
from games.format.elements import ElementReader, Value
from games.format.errors import refusal
from games.format.stakes import MAX_INT32
from games.rules.model import (
    AnteStep,
    BetStep,
    BlindsStep,
    ChangeStep,
    DealStep,
    DiscardStep,
    ExposeStep,
    IfShort,
    Limit,
    Opener,
    Stake,
    Step,
    WaitStep,
    WildBy,
)
from games.slots import Kind, Visibility

MAX_SEQUENCES = 1_000
MAX_COUNT = 255
MAX_WAIT_SECONDS = 60
MAX_STREET_NAME = 24
MAX_BOARD_NAME = 12

_PERSONAL = (Visibility.PLAYER, Visibility.OPPONENTS)
_LIMITS = {limit.value + suffix: limit for suffix in ("", "-limit") for limit in Limit}


def read_steps(root: ElementReader, has_max_bet: bool) -> tuple[Step, ...]:
    usual = _usual_round(root.child("Betting"), has_max_bet)
    readers: dict[str, Callable[[ElementReader], Step]] = {
        "ante": _ante,
        "blinds": lambda node: BlindsStep(straddle=node["straddle"].flag()),
        "dealcard": _deal,
        "bet": lambda node: _bet(node, usual),
        "wait": _wait,
        "discard": _discard,
        "changecard": _change,
        "expose": _expose,
    }
    parent = root.child("Sequences")
    nodes = parent.children("Sequence") if parent else []
    if len(nodes) > MAX_SEQUENCES:
        cause = f"The game has {len(nodes):,} sequences, and the limit is {MAX_SEQUENCES:,}."
        raise refusal(
            cause, 'Deal several cards in one with count="...".', nodes[MAX_SEQUENCES].line
        )
    if not nodes:
        advice = 'List its steps in <Sequences>, such as <Sequence type="bet"/>.'
        (parent or root).error("The game has no sequences.", advice)
    if parent:
        parent.finish()
    return tuple(step for node in nodes if (step := _read_step(node, readers)))


def _read_step(
    node: ElementReader, readers: dict[str, Callable[[ElementReader], Step]]
) -> Step | None:
    kind = node["type"]
    if not kind:
        node.error(
            "This sequence has no type.", f'Add type="..." with one of {", ".join(readers)}.'
        )
    reader = kind.choice(readers)
    if reader is None:
        return None
    step = replace(reader(node), line=node.line, street=node["street"].words(MAX_STREET_NAME))
    if not isinstance(step, BlindsStep | WaitStep):
        step = replace(step, seats_left=node["seatsleftofdealer"].number(0, MAX_INT32))
    node.finish()
    return step


def _ante(node: ElementReader) -> AnteStep:
    big_blind_pays = bool(node["payer"].choice({"everyone": False, "bigblind": True}))
    return AnteStep(
        amount=node["amount"].amount() or Stake.ANTE,
        live=node["call"].flag(default=not big_blind_pays),
        big_blind_pays=big_blind_pays,
    )


def _deal(node: ElementReader) -> DealStep:
    return DealStep(
        kind=node["cardtype"].member(Kind) or Kind.NONE,
        visibility=node["cardvisibility"].member(Visibility) or Visibility.NONE,
        count=node["count"].number(1, MAX_COUNT) or 1,
        boards=read_boards(node["board"]),
        wild=node["makeswild"].member(WildBy),
        if_short=node["ifshort"].member(IfShort),
    )


def read_boards(value: Value) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(split_list(value)))
    if all(name.isalnum() and len(name) <= MAX_BOARD_NAME for name in names):
        return names
    advice = f"Name each board with one word of up to {MAX_BOARD_NAME} letters or digits."
    value.refuse("is not a list of board names", advice)
    return ()


def _usual_round(node: ElementReader | None, has_max_bet: bool) -> BetStep:
    """The limit and cap of every round that does not state its own."""
    usual = BetStep(limit=Limit.SPREAD if has_max_bet else Limit.NO)
    if node:
        usual = _limited(node, usual)
        node.finish()
    return usual


def _limited(node: ElementReader, usual: BetStep) -> BetStep:
    cap = node["betcap"].number(0, MAX_COUNT)
    limit = node["limit"].choice(_LIMITS) or usual.limit
    return BetStep(limit=limit, cap=usual.cap if cap is None else cap)


def _bet(node: ElementReader, usual: BetStep) -> BetStep:
    most = node["maxbet"].amount()
    if most and usual.limit is Limit.NO:
        usual = replace(usual, limit=Limit.SPREAD)
    step = _limited(node, usual)
    if most and step.limit in (Limit.NO, Limit.FIXED):
        node.error(f"A {step.limit}-limit round cannot have a maxbet.", 'Use limit="spread".')
    bring_in = node["bringin"].flag()
    usual_opener = Opener.WORST_SHOWING if bring_in else Opener.AFTER_BLINDS
    return replace(
        step,
        least=node["minbet"].amount() or Stake.MIN_BET,
        most=most or (Stake.MAX_BET if step.limit is Limit.SPREAD else None),
        opener=node["opener"].member(Opener) or usual_opener,
        bring_in=bring_in,
    )


def _wait(node: ElementReader) -> WaitStep:
    seconds = node["seconds"]
    if not seconds:
        node.error("This wait does not say how long.", 'Add seconds="2".')
    return WaitStep(seconds=seconds.number(0, MAX_WAIT_SECONDS) or 0)


def _discard(node: ElementReader) -> DiscardStep:
    step = DiscardStep(
        kind=(node["discardcardtype"] or node["cardtype"]).member(Kind),
        visibility=(node["discardcardvisibility"] or node["cardvisibility"]).member(Visibility),
        least=node["mindiscards"].number(0, MAX_COUNT) or 0,
        most=node["maxdiscards"].number(0, MAX_COUNT),
        redeal_kind=node["redealcardtype"].member(Kind),
        redeal_visibility=node["redealcardvisibility"].member(Visibility),
        returns=node["returndiscardstodeck"].flag(),
        shuffles=node["shuffleondiscardreturn"].flag(),
        if_short=node["ifshort"].member([IfShort.RESHUFFLE]),
    )
    if step.most is not None and step.least > step.most:
        node.error("mindiscards is above maxdiscards.", "Make them equal to force that many.")
    if step.redeal_kind is Kind.COMMUNITY and step.redeal_visibility in _PERSONAL:
        node.error("A community card has no owner to see it.", 'Use redealcardvisibility="all".')
    return step


def _change(node: ElementReader) -> ChangeStep:
    return ChangeStep(
        kind=node["cardtype"].member(Kind),
        visibility=node["cardvisibility"].member(Visibility),
        most=node["maxchanges"].number(1, MAX_COUNT),
        new_kind=node["newcardtype"].member(Kind),
        new_visibility=node["newcardvisibility"].member(Visibility),
    )


def _expose(node: ElementReader) -> ExposeStep:
    return ExposeStep(
        kind=node["cardtype"].member(Kind),
        visibility=node["cardvisibility"].member(Visibility),
        most=node["count"].number(1, MAX_COUNT) or 1,
    )
