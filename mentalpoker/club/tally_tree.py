"""The signed tallies of one table, as a tree.

Each tally commits to all that came before it. So the true ones lie along one path, and a false one
can only branch off it: it never comes before a true one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mentalpoker.club.record_set import Held
from mentalpoker.club.records import Results, Stance
from mentalpoker.club.roster import Roster
from mentalpoker.table.tally import LINK_BYTES, link

NOBODY = b""  # whose line holds the chips that are nobody's yet
_VOUCHING = Stance.YES, Stance.PLAYED, Stance.READY


@dataclass(eq=False)
class Node:
    """One tally. Its sets are of people, unless they say otherwise."""

    results: Results
    nets: dict[bytes, int]
    digests: list[bytes] = field(default_factory=list)  # of its records: open, closed or both
    signers: set[bytes] = field(default_factory=set)  # who accept their own line
    vouchers: set[bytes] = field(default_factory=set)  # who say that all of it is right
    # To sign a tally is to say that all before it happened, so these three take in later ones.
    keys: set[bytes] = field(default_factory=set)  # that vouch for it
    members: set[bytes] = field(default_factory=set)  # past or present, who sign it
    is_certain: bool = False  # most members vouch for it, so an honest one does
    is_closed: bool = False  # someone says that the table closed with it
    is_final: bool = False  # most members say that the table closed with it
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)  # the best attested first

    @property
    def hands(self) -> int:
        return self.results.tally.hands

    @property
    def is_ending(self) -> bool:
        return self.results.revision > 0

    def branch(self) -> list["Node"]:
        """Itself, and all that follows from it."""
        found = [self]
        for each in found:
            found += each.children
        return found

    def lineage(self) -> Iterator["Node"]:
        """Itself, and then back to the start."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


def grow(records: Iterable[Held[Results]], roster: Roster) -> list[Node]:
    """The tallies that may be true, each after its parent."""
    nodes = sorted(_nodes(records, roster), key=lambda node: (node.hands, node.digests))
    _link(nodes)
    for node in reversed(nodes):
        node.is_certain |= len(node.members) > 1 and roster.is_most(node.keys)
        if parent := node.parent:
            parent.keys |= node.keys
            parent.members |= node.members
            parent.is_certain |= node.is_certain
    nodes = _without_refuted(nodes)
    for node in nodes:
        if node.parent:
            node.parent.children.append(node)
    stale: set[Node] = set()
    for node in nodes:
        if len(node.children) > 1:
            stale |= _overtaken_endings(node)
            node.children = [child for child in node.children if child not in stale]
            _rank(node)
    return [node for node in nodes if node not in stale]


def _nodes(records: Iterable[Held[Results]], roster: Roster) -> Iterable[Node]:
    nodes: dict[object, Node] = {}
    person, members = roster.person_of.get, roster.names.keys()
    for held in sorted(records):
        results = held.record
        node = nodes.get(name := (results.tally, results.revision))
        if node is None:
            nets = {NOBODY: results.tally.held}
            for line in results.tally.lines:
                owner = person(line.key, line.key)
                nets[owner] = nets.get(owner, 0) + line.net
            node = nodes[name] = Node(results, nets)
        vouching = held.signers(*_VOUCHING)
        node.keys |= vouching
        node.digests.append(held.digest)
        node.vouchers.update(map(person, vouching, vouching))
        node.signers.update(node.vouchers, (person(k, k) for k in held.signers(Stance.OWN_LINE)))
        node.members = node.signers & members
        node.is_closed |= results.closed and bool(vouching)
        node.is_final |= results.closed and roster.is_most(vouching)
        node.is_certain |= held.digest in roster.settled
    return nodes.values()


def _link(nodes: list[Node]) -> None:
    by_link: dict[bytes, Node] = {}
    depths: dict[int, None] = {}
    for node in nodes:
        trail = node.results.trail
        links = (trail[depth * LINK_BYTES :][:LINK_BYTES] for depth in reversed(depths))
        node.parent = next((by_link[each] for each in links if each in by_link), None)
        if not node.is_ending:
            by_link[link(node.results.tally)], depths[node.hands] = node, None


def _without_refuted(nodes: list[Node]) -> list[Node]:
    """Less any that contradicts a certain tally, or that follows a final one."""
    certain = [node for node in nodes if node.is_certain and not node.is_ending]
    if not certain:
        return nodes
    passed = set(certain[-1].lineage())
    kept: dict[Node | None, None] = {None: None}
    for node in nodes:
        parent = node.parent
        is_astray = node not in passed and (parent is None or parent in passed - {certain[-1]})
        is_astray |= bool(parent and parent.is_final and parent.is_certain and not node.is_certain)
        if parent in kept and not is_astray:
            kept[node] = None
    return [node for node in kept if node]


def _overtaken_endings(node: Node) -> set[Node]:
    """Those whose signers mostly came back and played on."""
    later = [each for child in node.children if not child.is_ending for each in child.branch()]
    back = set[bytes]().union(*(each.vouchers for each in later))
    endings = (child for child in node.children if child.is_ending)
    return {each for each in endings if 2 * len(each.vouchers & back) > len(each.vouchers)}


def _rank(node: Node) -> None:
    """By how many who were at the table stand behind each branch, so outsiders add nothing."""
    people = {person for each in node.lineage() for person in each.nets}

    def rank(child: Node) -> tuple[int, ...]:
        branch = child.branch()
        is_certain = child.is_certain and not child.is_ending
        backers = set().union(*(each.vouchers for each in branch)) & people
        revision = child.results.revision
        ruling = revision * child.is_certain
        return is_certain, ruling, len(backers), not child.is_ending, len(child.members), revision

    node.children.sort(key=rank, reverse=True)
