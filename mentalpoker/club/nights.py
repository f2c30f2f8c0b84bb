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
from mentalpoker.table.ledger import transfers
from mentalpoker.table.tally import Tally

Nets = Mapping[bytes, int]  # by person
Transfer = tuple[bytes, bytes, int]  # payer, payee and chips
_MOST_SEARCHED = 10  # people, for the fewest payments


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
    debts: Sequence[Transfer]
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
            found += [night] if night.nets or night.claims else []
    return found


class _Counted(NamedTuple):
    """The night as of one tally."""

    before: Nets  # the lines that it started from
    nets: Nets
    agreed: Nets  # each person's last word on their own line
    holders: set[bytes]  # who may say whose the held chips are


class _Count:
    def __init__(self, nodes: Sequence[Node], roster: Roster) -> None:
        self._nodes, self._members, self._by_majority = nodes, roster.names.keys(), list[bytes]()
        # One member alone cannot bring a stranger into the books.
        self._known = roster.names.keys() | {p for n in nodes if len(n.members) > 1 for p in n.nets}
        self._counted: dict[Node | None, _Counted] = {None: _Counted({}, {}, {}, set())}
        for node in nodes:
            if not node.is_ending or _is_first(node):
                self._counted[node] = self._count(node)

    def night(self, table_id: bytes, founded_at: int, unit: Unit) -> ClubNight:
        nets, debts, ends = Counter[bytes](), list[Transfer](), list[Node]()
        unpaid: dict[Node | None, list[Transfer]] = {}
        for start, end in self._stretches():
            before, after = self._counted[start].before, self._counted[end].nets
            moved = {p: after.get(p, 0) - before.get(p, 0) for p in end.nets}
            unpaid[end] = unpaid.pop(start.parent, []) if _is_first(start) else []
            debts += _through_held(transfers(moved, _MOST_SEARCHED), unpaid[end])
            nets.update(moved)
            ends.append(end)
        main = max(ends, key=lambda end: (len(end.members), end.hands))
        listed = main.people & set().union(*(node.signers for node in self._nodes))
        people = (main.people if main.is_certain else listed) | {p for p in nets if p and nets[p]}
        named = [*(node for node in self._nodes if len(node.members) > 1), main]
        return ClubNight(
            table_id,
            founded_at,
            unit,
            main.hands - main.is_ending,
            {person: nets[person] for person in sorted(people & self._known)},
            {line.key: line.name for n in named for line in n.results.tally.lines},
            debts,
            nets[NOBODY],
            list(self._claims(main, nets)),
            [digest for node in self._nodes if node.is_certain for digest in node.digests],
            self._by_majority,
        )

    def _count(self, node: Node) -> _Counted:
        _, before, inherited, holders = self._counted[node.parent]
        agreed = {p: node.nets.get(p, 0) for p in (node.owners | node.backers) & self._known}
        if not _is_first(node):
            before = {**before, NOBODY: 0}
        else:
            # Whoever left in mid-hand signed an ending, which gives their bets to the true winner.
            siblings = node.parent.children if node.parent else ()
            left = ((p, e.nets.get(p, 0)) for e in siblings if e.is_ending for p in e.signers)
            gone = self._known - {p for c in siblings if not c.is_ending for p in c.backers}
            lowest_last = sorted(left, reverse=True)
            given = {p: net for p, net in lowest_last if p in gone and net < before.get(p, 0)}
            # A win is not handed down, or anyone could pay it in the loser's place.
            losses = {p: net for p, net in inherited.items() if net < before.get(p, 0)}
            agreed = {**losses, **given, **agreed}
        # It takes two who were at the table when chips came to be held to say whose they are.
        may_release = len(node.backers & holders & self._known) > 1
        holders = node.people if may_release or not before.get(NOBODY) else holders
        word = agreed | {NOBODY: node.nets[NOBODY]} if may_release else agreed
        after = _moved_towards(before, node.nets, word)
        if node.is_certain and after != node.nets:
            self._by_majority += node.digests
            after, agreed = node.nets, {p: node.nets[p] for p in node.people}
        return _Counted(before, after, agreed, holders)

    def _stretches(self) -> Iterator[tuple[Node, Node]]:
        """The first and last tally of each that is settled as one: as far as most players sign."""
        starts = [node for node in self._nodes if node.parent is None]
        for start in starts:
            end, voters, node = start, [start.people], start
            while node.children:
                node = node.children[0]
                if node.is_certain or self._is_upheld(node, voters):
                    # Those who signed it, and those who went on: a liar may pad either.
                    end, voters = node, [node.people & node.vouchers or node.people, node.backers]
            for each in end.lineage():
                later = each.children[each is not end :]
                starts += [child for child in later if child in self._counted]
                if each is start:
                    break
            yield start, end

    def _is_upheld(self, node: Node, voters: Sequence[set[bytes]]) -> bool:
        """By most of them, and by most of the members among them, since guests' keys are free."""
        groups = filter(None, [*voters, *(each & self._members for each in voters)])
        return all(2 * len(group & node.vouchers) > len(group) for group in groups)

    def _claims(self, main: Node, nets: Nets) -> Iterator[Claim]:
        counted = (node for node in self._nodes if node in self._counted)
        certain = max((n.hands - n.is_ending for n in counted if n.is_certain), default=-1)
        words = sorted(
            ((node.hands, not node.is_ending, revision), index, person)
            for index, node in enumerate(self._nodes)
            for person, revision in node.signers.items()
            if node.hands > certain
        )
        while main.children:
            main = main.children[0]
        last_word = {person: self._nodes[index] for _, index, person in words}
        # A stranger is heard in a member's own last word, or in what two members have passed on.
        witnessed = [node for person, node in last_word.items() if person in self._members]
        witnessed += [main, *(node for node in self._nodes if len(node.carriers) > 1)]
        heard = self._known.union(*(node.people for node in witnessed))
        last_word = {person: node for person, node in last_word.items() if person in heard}
        for person, node in sorted((last_word | {NOBODY: main}).items()):
            chips = (node.nets.get(person, 0) - nets.get(person, 0)) * (1 if person else -1)
            if chips > 0:
                people = sorted({*node.nets, *nets})
                gaps = {p: node.nets.get(p, 0) - nets.get(p, 0) for p in people}
                unsigned = (gaps.keys() & self._known) - node.signers.keys() - {NOBODY}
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


def _through_held(moves: Iterable[Transfer], unpaid: list[Transfer]) -> Iterator[Transfer]:
    """Whoever wins held chips is owed them by those who lost them. `unpaid` keeps the rest."""
    for payer, payee, chips in moves:
        if payee == NOBODY:
            unpaid.append((payer, payee, chips))
        elif payer != NOBODY:
            yield payer, payee, chips
        while payer == NOBODY and chips and unpaid:
            loser, _, lost = unpaid.pop()
            unpaid += [(loser, NOBODY, lost - chips)] if lost > chips else []
            if loser != payee:
                yield loser, payee, min(lost, chips)
            chips -= min(lost, chips)


def _moved_towards(nets: Nets, goal: Nets, agreed: Nets) -> Nets:
    """Each line goes no further than its owner's word. What nobody has won yet is held."""
    if goal == nets:
        return goal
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
