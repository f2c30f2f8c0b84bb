"""Who brought what, who has what, and the fewest payments that settle up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import compress, count
from operator import not_
from typing import NamedTuple, TypeVar

from mentalpoker.table.disputes import OutsideLog, disputes
from mentalpoker.table.lasting_state import LastingState
from mentalpoker.table.names import distinct_name
from mentalpoker.table.rules import Night, Result
from mentalpoker.table.state import TableState

# The search for the very fewest payments doubles with each player; past this it pairs greedily.
MAX_EXACT = 16
Who = TypeVar("Who")


class Payment(NamedTuple):
    payer: str
    payee: str
    chips: int


def results(lasting: LastingState) -> tuple[Result, ...]:
    """As of the last settled hand, for a table that is not worth opening."""
    nets = Counter[bytes]()
    for seat in lasting.seats:
        nets[seat.key] += seat.stack - seat.bought
    return tuple(Result(s.key, s.name, nets[s.key]) for s in lasting.seats if s.owner is None)


def tonight(state: TableState, known: OutsideLog, head: bytes = b"") -> Night:
    """One result per person, with their bots' chips counted in, and what is still in dispute."""
    people = state.people
    return Night(
        state.table_id,
        head,
        state.rules.founded_at,
        tuple(Result(seat.key, seat.name, state.net(seat.key)) for seat in people),
        tuple(seat.signed_line for seat in people if seat.signed_line),
        tuple(disputes(state, known)),
    )


def counted(night: Night) -> list[Result]:
    """What the payments go by: the results, and disputed chips where they lie for now."""
    return [*(share for dispute in night.disputes for share in dispute.counted), *night.results]


def totals(nights: Iterable[Iterable[Result]]) -> list[Result]:
    """By key, under each person's latest name: a name alone proves nothing."""
    nets: dict[bytes, int] = {}
    names: dict[bytes, str] = {}
    for night in nights:
        for result in night:
            nets[result.key] = nets.get(result.key, 0) + result.net
            names[result.key] = result.name
    merged: list[Result] = []
    for key in reversed(nets):
        name = distinct_name(names[key], (result.name for result in merged))
        merged.append(Result(key, name, nets[key]))
    return merged[::-1]


def payments(nets: Mapping[str, int]) -> list[Payment]:
    return [Payment(*each) for each in transfers(nets, MAX_EXACT)]


def transfers(nets: Mapping[Who, int], most_searched: int) -> list[tuple[Who, Who, int]]:
    """A group that sums to zero settles in one payment fewer than its size, so find the most."""
    owing = [(who, net) for who, net in nets.items() if net]
    groups = _most_groups(owing) if len(owing) <= most_searched else [owing]
    return [payment for group in groups for payment in _settle(group)]


def _most_groups(owing: Sequence[tuple[Who, int]]) -> list[list[tuple[Who, int]]]:
    """A set of people is a bit for each. So is a family of such sets, with a bit for each set."""
    sums = [0]
    for _, net in owing:
        sums += [total + net for total in sums]
    if 0 not in sums[1:-1]:
        return [list(owing)]
    lacking = _sets_lacking(len(owing))
    even = sum(1 << subset for subset in compress(count(), map(not_, sums)))

    def grown(family: int) -> int:
        """Every set that is one of these and someone more."""
        found = 0
        for person, without in enumerate(lacking):
            found |= ((family | found) & without) << (1 << person)
        return found

    holding = []  # the family of sets that hold at least one such group, then two, and so on
    ends = even - 1
    while ends:
        holding.append(ends | grown(ends))
        ends = even & grown(ends)
    groups: list[list[tuple[Who, int]]] = []
    subset = len(sums) - 1
    while subset:
        if sums[subset] == 0 or not groups:
            groups.append([])
        members = [person for person in range(len(owing)) if subset >> person & 1]
        keeping = (p for f in reversed(holding) for p in members if f >> (subset ^ 1 << p) & 1)
        person = next(keeping, members[0])  # whose going leaves the most groups
        groups[-1].append(owing[person])
        subset ^= 1 << person
    return groups


@cache
def _sets_lacking(people: int) -> list[int]:
    """For each person, the family of sets without them."""
    lacking: list[int] = []
    for sets in (1 << person for person in range(people)):
        lacking = [family | family << sets for family in lacking] + [(1 << sets) - 1]
    return lacking


def _settle(group: Iterable[tuple[Who, int]]) -> Iterable[tuple[Who, Who, int]]:
    nets = dict(group)
    while nets and min(nets.values()) < 0 < max(nets.values()):
        payer, payee = min(nets, key=nets.__getitem__), max(nets, key=nets.__getitem__)
        chips = min(-nets[payer], nets[payee])
        nets[payer] += chips
        nets[payee] -= chips
        yield payer, payee, chips
