"""Writes a played hand as PHH."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from games.actions import Discard, Raise, Verb
from games.cards import Card, card_text
from games.engine.hand import Hand
from games.events import Acted, Dealt, Event, Killed, Post, Posted, Revealed, RunTwice, Shown
from games.phh.notation import PhhError
from games.phh.reader import read_history
from games.phh.replay import replay
from games.phh.variants import Variant, variant_of
from games.rules.model import AnteStep
from games.slots import Kind, Visibility

_VERBS = {Verb.FOLD: "f", Verb.CHECK: "cc", Verb.CALL: "cc", Verb.BRING_IN: "pb", Verb.MUCK: "sm"}
_FIRST_STREET = 3  # cards in a flop, and in a stud hand on third street
_DEEP_STACK = 2**80


def write_phh(
    hand: Hand,
    stacks: Sequence[int],
    names: Sequence[str],
    faces: Mapping[int, Card],
    extra: Mapping[str, object] | None = None,
) -> str | None:
    """None when PHH cannot hold the game or the hand. `stacks` are those that it began with.

    `faces` adds to the public ones, by slot, and `extra` holds optional PHH fields.
    """
    match = variant_of(hand.game, hand.stakes)
    if not match or hand.options.absent or RunTwice() in hand.events:
        return None
    variant, small, big = match
    fields: dict[str, object] = {"variant": variant.code, **_forced_bets(hand, variant)}
    fields |= {"small_bet": small, "big_bet": big} if variant.fixed else {"min_bet": small}
    fields["starting_stacks"] = list(stacks)
    fields["actions"] = list(_Actions(hand, variant, faces).all())
    fields |= {**(extra or {}), "players": list(names), "finishing_stacks": list(hand.stacks)}
    # A forfeit, a bomb pot or a house rule may make a hand read back otherwise, or not at all.
    try:
        again = replay(read_history(fields)).hand
    except PhhError:
        return None
    if again.stacks != hand.stacks:
        return None
    return "".join(f"{name} = {_toml(value)}\n" for name, value in fields.items())


def _forced_bets(hand: Hand, variant: Variant) -> dict[str, object]:
    """PHH lists the full antes and blinds, so this reads them from a hand with deep stacks."""
    players = len(hand.stacks)
    deep = Hand(hand.game, [_DEEP_STACK] * players, hand.stakes, hand.options)
    posts = [event.post for event in hand.events if isinstance(event, Posted)]
    straddled = Post.STRADDLE in posts or bool(hand.stakes.seat_blinds)
    antes, blinds = [0] * players, [0] * players
    for event in deep.events:
        if isinstance(event, Posted) and (straddled or event.post is not Post.STRADDLE):
            # PHH marks a post from beyond the blinds by its sign, as it does not move the action.
            sign = -1 if event.post is Post.COMING_IN and event.seat > 1 else 1
            (blinds if event.live else antes)[event.seat] += sign * event.amount
    if players == 2:
        antes, blinds = antes[::-1], blinds[::-1]
    trim = hand.stakes.trim_antes and bool(hand.game.steps_of(AnteStep)) and len(set(antes)) == 1
    fields: dict[str, object] = {"ante_trimming_status": trim, "antes": antes}
    if variant.stud:
        return fields | {"bring_in": hand.stakes.bring_in}
    return fields | {"blinds_or_straddles": blinds}


class _Actions:
    def __init__(self, hand: Hand, variant: Variant, faces: Mapping[int, Card]) -> None:
        self._hand, self._stud = hand, variant.stud
        self._faces = {**faces, **{s.id: s.face for s in hand.slots if s.face is not None}}
        self._held: dict[int | None, list[int]] = {}
        self._shown: set[int] = set()  # seats with no card face down since they last showed

    def all(self) -> Iterator[str]:
        told = (Dealt, Acted, Killed, Revealed, Shown)
        events = [event for event in self._hand.events if isinstance(event, told)]
        for dealing, run in groupby(events, lambda event: isinstance(event, Dealt)):
            if dealing:
                yield from self._deals([event for event in run if isinstance(event, Dealt)])
            else:
                yield from filter(None, map(self._action, run))

    def _deals(self, events: Iterable[Dealt]) -> Iterator[str]:
        """One action for each street and player, however the game's steps divide them."""
        batches: dict[tuple[int, int], list[int]] = {}
        for event in events:
            seat = event.seat
            if event.kind is Kind.NONE:
                continue
            if seat is not None and event.visibility is not Visibility.ALL:
                self._shown.discard(seat)
            held = self._held.setdefault(seat, [])
            for slot in event.slots:
                held.append(slot)
                street = max(len(held), _FIRST_STREET) if self._stud or seat is None else 0
                last = self._stud and seat is None
                key = (len(self._hand.slots) if last else street, -1 if seat is None else seat)
                batches.setdefault(key, []).append(slot)
        for (_, to), slots in sorted(batches.items()):
            yield f"d {'db' if to < 0 else f'dh p{to + 1}'} {self._cards(slots)}"

    def _action(self, event: Event) -> str | None:
        match event:
            case Acted(seat, Raise(to)):
                return f"p{seat + 1} cbr {to}"
            case Acted(seat, Discard(slots)):
                self._held[seat] = [slot for slot in self._held[seat] if slot not in slots]
                return f"p{seat + 1} sd {self._cards(slots)}".rstrip()
            case Acted():
                return f"p{event.seat + 1} {_VERBS[event.verb]}"
            case Killed(seat):
                return f"p{seat + 1} f # forfeits the hand"
            case Shown(seat) | Revealed(int(seat), showing=False) if seat not in self._shown:
                self._shown.add(seat)
                return f"p{seat + 1} sm {self._cards(self._held[seat])}"
        return None

    def _cards(self, slots: Iterable[int]) -> str:
        return "".join(card_text(self._faces.get(slot)) for slot in slots)


def _toml(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, datetime.time):
        return value.isoformat()
    if isinstance(value, str) and value.isprintable() and "'" not in value:
        return f"'{value}'"
    # JSON's numbers, booleans and strings are TOML's too, but for a bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
