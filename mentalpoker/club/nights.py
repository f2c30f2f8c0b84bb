"""What a night came to, from the tallies of it that people have signed.

The tallies are taken in order, starting with everyone even. A line goes down only in a tally that
its owner signed, and chips go to others only as far as they were given up. So a false tally can
move nothing but its signers' own chips. One that most members signed is true, and counts whole.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mentalpoker.club.record_set import Held
from mentalpoker.club.records import Results, Stance
from mentalpoker.club.roster import Roster
from mentalpoker.table.tally import Tally

_AT_TABLE = frozenset([Stance.PLAYED, Stance.READY])
_VOUCHING = _AT_TABLE | {Stance.YES}
_HELD = b""  # the line of the chips that are nobody's yet

Nets = Mapping[bytes, int]  # by person


class Unit(NamedTuple):
    """What a chip is worth. Debts in different units are never added up."""

    chip_value: str
    currency: str


class Claim(NamedTuple):
    """Someone has signed for more than the others' signatures give them."""

    person: bytes
    chips: int
    results: bytes  # the record that says so
    awaited: Nets  # how much more each would lose by accepting it


class ClubNight(NamedTuple):
    table_id: bytes
    founded_at: int
    unit: Unit
    hands: int
    nets: Nets  # of everyone who played
    names: Mapping[bytes, str]
    # They add up to `nets`. What a few went on to do alone is settled among those few.
    parts: Sequence[Nets]
    held: int  # in a hand or a pot that the table never settled
    claims: Sequence[Claim]
    by_majority: Sequence[bytes]  # records that count only because most members signed them

    @property
    def disputed(self) -> int:
        return max(self.held, sum(claim.chips for claim in self.claims))


class _Step(NamedTuple):
    digest: bytes
    tally: Tally
    nets: dict[bytes, int]
    players: set[bytes]
    signers: set[bytes]  # who accept their own line
    support: int  # the members who vouch for all of it
    is_certain: bool


def nights(results: Iterable[Held[Results]], roster: Roster) -> list[ClubNight]:
    """In order of date. A night that only one member has signed for is none of the club's."""
    by_table: dict[tuple[int, bytes, Unit], list[_Step]] = defaultdict(list)
    members = roster.keys
    for held in results:
        tally = held.record.tally
        unit = Unit(tally.chip_value, tally.currency)
        by_table[tally.founded_at, tally.table_id, unit].append(_step(held, roster, members))
    found = (_night(by_table[name], name[2], roster) for name in sorted(by_table))
    return [night for night in found if night and (night.hands or night.disputed)]


def _step(held: Held[Results], roster: Roster, members: frozenset[bytes]) -> _Step:
    tally, person_of = held.record.tally, roster.person_of
    nets = {_HELD: tally.held}
    for line in tally.lines:
        person = person_of.get(line.key, line.key)
        nets[person] = nets.get(person, 0) + line.net
    players, signers, vouching, today = set(), set(), set(), set()
    for key, stance in held.proofs:
        person = person_of.get(key, key)
        if stance is not Stance.CARRIED:
            signers.add(person)
        if stance in _AT_TABLE:
            players.add(person)
        if stance in _VOUCHING and key in person_of:
            vouching.add(person)
            if key in members:
                today.add(key)
    is_certain = (2 * len(today) > len(members) and len(today) > 1) or held.digest in roster.settled
    return _Step(held.digest, tally, nets, players, signers, len(vouching), is_certain)


def _night(offered: list[_Step], unit: Unit, roster: Roster) -> ClubNight | None:
    steps = list(_believable(sorted(offered, key=_place), roster))
    best = max((step.support for step in steps), default=0)
    if best < 2:
        return None
    present = {_HELD}.union(*(step.signers for step in steps))
    nets: dict[bytes, int] = {}
    main, main_nets, by_majority, open_from = steps[0], nets, [], 0
    for index, (step, giving) in enumerate(zip(steps, _givers(steps), strict=True)):
        if step.is_certain:
            if any(net > step.nets.get(p, 0) and p not in giving for p, net in _all(nets, step)):
                by_majority.append(step.digest)
            nets, open_from = step.nets, index + 1
        else:
            nets = _moved_towards(nets, _as_far_as_present(step.nets, present), giving)
        if step.is_certain or 2 * step.support > best:
            main, main_nets = step, nets
    people = {p for step in steps for p in step.players} | {p for p in nets if nets[p]}
    final = {person: nets.get(person, 0) for person in sorted(people - {_HELD})}
    parts = [{p: main_nets.get(p, 0) for p in main.nets | main_nets}]  # in order of seat
    if nets != main_nets:
        parts.append({p: nets.get(p, 0) - main_nets.get(p, 0) for p in nets | main_nets})
    return ClubNight(
        main.tally.table_id,
        main.tally.founded_at,
        unit,
        main.tally.hands,
        final,
        {line.key: line.name for step in [*steps, main] for line in step.tally.lines},
        [{p: net for p, net in part.items() if net and p != _HELD} for part in parts],
        nets.get(_HELD, 0),
        list(_claims(steps[open_from:], nets)),
        by_majority,
    )


def _place(step: _Step) -> tuple[int, int, bool, int, int, bytes]:
    """Among rivals for one moment of the night, the best supported has the last word."""
    tally = step.tally
    return tally.hands, tally.revision, tally.closed, step.support, -tally.held, step.digest


def _believable(steps: Sequence[_Step], roster: Roster) -> Iterator[_Step]:
    """One member alone cannot bring in a stranger, and a few cannot go on after the end."""
    known = {person for step in steps if step.support > 1 for person in step.nets}
    closed_by = 0
    for step in steps:
        has_stranger = any(p not in known and p not in roster.names for p in step.nets)
        if step.is_certain or not (has_stranger or step.support < closed_by):
            yield step
            closed_by = max(closed_by, step.support * step.tally.closed)


def _givers(steps: Sequence[_Step]) -> list[set[bytes]]:
    """Whose line may go down at each step.

    Whoever signs a later tally, which more members signed, is held to that one. Otherwise they
    could pass their debt to a partner in a tally of their own, and meet the true one as a winner.
    """
    later: dict[bytes, int] = {}
    found = []
    for step in reversed(steps):
        giving = {person for person in step.signers if later.get(person, 0) <= step.support}
        later |= dict.fromkeys(giving, step.support)
        found.append(giving | {_HELD} if step.support > 1 else giving)
    return found[::-1]


def _all(nets: Nets, step: _Step) -> Iterator[tuple[bytes, int]]:
    return ((person, nets.get(person, 0)) for person in {*nets, *step.nets})


def _as_far_as_present(nets: Nets, present: set[bytes]) -> dict[bytes, int]:
    """Not even winnings are put down to someone who has signed nothing for the night."""
    kept = {person: net for person, net in nets.items() if net < 0 or person in present}
    kept[_HELD] -= sum(kept.values())
    return kept


def _moved_towards(nets: Nets, goal: Nets, giving: set[bytes]) -> dict[bytes, int]:
    moved = {person: nets.get(person, 0) for person in sorted({*nets, *goal})}
    gaps = {person: goal.get(person, 0) - net for person, net in moved.items()}
    given = 0
    for person, gap in gaps.items():
        if gap < 0 and person in giving:
            moved[person] += gap
            given -= gap
    wanted = sum(gap for gap in gaps.values() if gap > 0)
    for person, gap in gaps.items():
        if gap > 0:
            share = given * gap // wanted
            moved[person] += share
            given, wanted = given - share, wanted - gap
    return moved


def _claims(steps: Sequence[_Step], nets: Nets) -> Iterator[Claim]:
    last_word = {person: step for step in steps for person in step.signers}
    for person, step in sorted(last_word.items()):
        if (short := step.nets.get(person, 0) - nets.get(person, 0)) > 0:
            losses = {p: net - step.nets.get(p, 0) for p, net in sorted(_all(nets, step))}
            unsigned = losses.keys() - step.signers - {_HELD}
            awaited = {p: loss for p, loss in losses.items() if loss > 0 and p in unsigned}
            yield Claim(person, short, step.digest, awaited)
