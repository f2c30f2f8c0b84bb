"""What a night came to, from the tree of its signed tallies.

Along each branch, a line moves only as far as its owner has signed for, and chips are won only as
far as they were given up. So a false branch can move nothing but its signers' own chips, and the
branches simply add up. A tally that most members signed is true, and counts whole.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mentalpoker.club.record_set import Held
from mentalpoker.club.records import Results
from mentalpoker.club.roster import Roster
from mentalpoker.club.tally_tree import NOBODY, Node, grow
from mentalpoker.table.tally import Tally

Nets = Mapping[bytes, int]  # by person


class Unit(NamedTuple):
    """What a chip is worth. Debts in different units are never added up."""

    chip_value: str
    currency: str


class Claim(NamedTuple):
    """Someone has signed for more than the others' signatures give them."""

    person: bytes  # NOBODY for chips that were given up, and that no winner has signed for
    chips: int
    results: bytes  # the record that says so
    awaited: Nets  # what it gives or takes from each who has not signed it
    open_to: frozenset[bytes]  # those of them who have signed nothing that it contradicts


class ClubNight(NamedTuple):
    table_id: bytes
    founded_at: int
    unit: Unit
    hands: int
    nets: Nets  # of everyone who played
    names: Mapping[bytes, str]
    # They add up to `nets`. What only a few have signed for is settled among those few.
    parts: Sequence[Nets]
    held: int  # in nobody's line
    claims: Sequence[Claim]
    certain: Sequence[bytes]  # the records that most members have signed
    by_majority: Sequence[bytes]  # those of them that would not count otherwise

    @property
    def unsettled(self) -> int:
        """In a hand or a pot that the table itself left open."""
        return self.held - sum(claim.chips for claim in self.claims if not claim.person)

    @property
    def disputed(self) -> int:
        return max(self.held, sum(claim.chips for claim in self.claims if claim.person))


def night_name(tally: Tally) -> tuple[int, bytes, Unit]:
    """Tallies that differ in any of these are not of one night."""
    return tally.founded_at, tally.table_id, Unit(tally.chip_value, tally.currency)


def nights(results: Iterable[Held[Results]], roster: Roster) -> list[ClubNight]:
    """In order of date. A night that only one member has signed for is none of the club's."""
    by_table: dict[tuple[int, bytes, Unit], list[Held[Results]]] = defaultdict(list)
    for held in results:
        by_table[night_name(held.record.tally)].append(held)
    found = []
    for (founded_at, table_id, unit), records in sorted(by_table.items()):
        nodes = grow(records, roster)
        if any(len(node.members) > 1 for node in nodes):
            night = _Count(nodes, roster).night(table_id, founded_at, unit)
            found += [night] if night.hands or night.parts or night.claims else []
    return found


class _Count:
    def __init__(self, nodes: Sequence[Node], roster: Roster) -> None:
        self._nodes, self._members, self._by_majority = nodes, roster.names.keys(), list[bytes]()
        # One member alone cannot bring a stranger into the books.
        self._known = roster.names.keys() | {p for n in nodes if len(n.members) > 1 for p in n.nets}
        self._counted: dict[Node | None, Nets] = {None: {}}  # the lines as of each tally
        self._agreed: dict[Node | None, Nets] = {None: {}}  # and each person's last word by then
        for node in nodes:
            if not node.is_ending or _is_first(node):
                self._count(node)

    def night(self, table_id: bytes, founded_at: int, unit: Unit) -> ClubNight:
        parts = sorted(self._parts(), key=lambda part: -len(part[0].members))
        nets = Counter[bytes]()
        for _, part in parts:
            nets.update(part)
        main, signers = parts[0][0], set().union(*(node.signers for node in self._nodes))
        listed = {p for end, _ in parts for p in end.nets if main in end.lineage()}
        people = (listed & signers) | {
            p for p in nets if nets[p] or (main.is_certain and p in main.nets)
        }
        named = [*(node for node in self._nodes if len(node.members) > 1), main]
        return ClubNight(
            table_id,
            founded_at,
            unit,
            main.hands - main.is_ending,
            {person: nets[person] for person in sorted((people & self._known) - {NOBODY})},
            {line.key: line.name for n in named for line in n.results.tally.lines},
            [moved for _, part in parts if (moved := {p: n for p, n in part.items() if n and p})],
            nets[NOBODY],
            list(self._claims(main, nets)),
            [digest for node in self._nodes if node.is_certain for digest in node.digests],
            self._by_majority,
        )

    def _count(self, node: Node) -> None:
        before, is_first = self._counted[node.parent], _is_first(node)
        agreed = dict(self._agreed[node.parent] if is_first else {})
        # Whoever left in mid-hand signed an ending, which gives up their bets to the true winner.
        siblings = node.parent.children if node.parent and is_first else ()
        for each in [*(sibling for sibling in siblings if sibling.is_ending), node]:
            lines = {p: each.nets.get(p, 0) for p in each.signers & self._known}
            agreed |= {p: net for p, net in lines.items() if each is node or net < before.get(p, 0)}
        if is_first and len(node.vouchers & self._known) > 1:  # Nobody takes them on one word.
            agreed[NOBODY] = node.nets[NOBODY]
        else:
            agreed.pop(NOBODY, None)
        after = _moved_towards(before, node.nets, agreed)
        if node.is_certain and after != (whole := dict.fromkeys(after, 0) | node.nets):
            self._by_majority += node.digests
            after, agreed = whole, dict(whole)
        self._counted[node], self._agreed[node] = after, agreed

    def _parts(self) -> Iterator[tuple[Node, Nets]]:
        """A stretch of a branch is settled as one, as far as most of its players sign for it."""
        starts = [node for node in self._nodes if node.parent is None]
        for start in starts:
            end, voters, node = start, _voters(start), start
            while node.children and not node.is_closed:
                node = node.children[0]
                if node.is_certain or self._is_upheld(node, voters):
                    end, voters = node, _voters(node) & node.vouchers or _voters(node)
            for each in end.lineage():
                starts += [
                    child for child in each.children[each is not end :] if child in self._counted
                ]
                if each is start:
                    break
            before, after = self._counted[start.parent], self._counted[end]
            yield end, {p: after.get(p, 0) - before.get(p, 0) for p in [*end.nets, *after]}

    def _is_upheld(self, node: Node, voters: set[bytes]) -> bool:
        """By most of them, and by most of the members among them, since guests' keys are free."""
        groups = filter(None, (voters, voters & self._members))
        return all(2 * len(group & node.vouchers) > len(group) for group in groups)

    def _claims(self, main: Node, nets: Nets) -> Iterator[Claim]:
        certain = max((node.hands for node in self._nodes if node.is_certain), default=-1)
        open_nodes = [node for node in self._nodes if node.hands > certain]
        open_nodes.sort(key=lambda node: (node.hands, not node.is_ending, node.results.revision))
        while main.children:
            main = main.children[0]
        heard = self._known | main.nets.keys()
        last_word = {person: node for node in open_nodes for person in node.signers & heard}
        for person, node in sorted((last_word | {NOBODY: main}).items()):
            chips = (node.nets.get(person, 0) - nets.get(person, 0)) * (1 if person else -1)
            if chips > 0:
                people = sorted({*node.nets, *nets})
                gaps = {p: node.nets.get(p, 0) - nets.get(p, 0) for p in people}
                unsigned = (gaps.keys() & self._known) - node.signers - {NOBODY}
                awaited = {p: gap for p, gap in gaps.items() if gap and p in unsigned}
                yield Claim(person, chips, node.digests[0], awaited, self._free(node, awaited))

    def _free(self, node: Node, people: Iterable[bytes]) -> frozenset[bytes]:
        """A line accepted on a second branch would be added to the first."""
        path = set(node.lineage())
        elsewhere = (
            n for n in self._nodes if n not in path and not (n.is_ending and n.parent in path)
        )
        return frozenset(people).difference(*(each.signers for each in elsewhere))


def _is_first(node: Node) -> bool:
    return node.parent is None or node.parent.children[0] is node


def _voters(node: Node) -> set[bytes]:
    return node.nets.keys() - {NOBODY}


def _moved_towards(nets: Nets, goal: Nets, agreed: Nets) -> dict[bytes, int]:
    """Each line goes no further than its owner's word. What nobody has won yet is held."""
    moved = {person: nets.get(person, 0) for person in sorted({NOBODY, *nets, *goal})}
    gaps = {}
    for person, net in moved.items():
        gap, most = goal.get(person, 0) - net, agreed.get(person, net) - net
        gaps[person] = gap if gap == most else sorted((0, gap, most))[1]
    spare = max(0, -gaps.pop(NOBODY))
    given = -sum(gap for gap in gaps.values() if gap < 0)
    wanted = sum(gap for gap in gaps.values() if gap > 0)
    pool = min(wanted, given + spare)
    moved[NOBODY] += given - pool
    for person, gap in gaps.items():
        share = gap if gap <= 0 else pool * gap // wanted
        moved[person] += share
        if gap > 0:
            pool, wanted = pool - share, wanted - gap
    return moved
