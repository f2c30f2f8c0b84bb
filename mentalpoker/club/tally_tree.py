"""The signed tallies of one table, as a tree.

Each tally commits to all that came before it. So the true ones lie along one path, and a false one
can only branch off it: it never comes before a true one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from mentalpoker.club.record_set import UNCHARGED, Held
from mentalpoker.club.records import Results, Stance
from mentalpoker.club.roster import Roster
from mentalpoker.table.tally import LINK_BYTES, link

NOBODY = b""  # whose line holds the chips that are nobody's yet
MAX_TALLIES = 150  # of one night, on one member's word. A real night needs a few for each leaver
_VOUCHING = Stance.YES, Stance.PLAYED, Stance.READY


@dataclass(eq=False)
class Node:
    """One tally. Its sets are of people, not keys."""

    results: Results
    nets: dict[bytes, int]
    digests: list[bytes] = field(default_factory=list)  # of the records that give it
    signers: dict[bytes, int] = field(default_factory=dict)  # of their own line, and the revision
    vouchers: set[bytes] = field(default_factory=set)  # who say that all of it is right
    owners: set[bytes] = field(default_factory=set)  # who sign for this line, here or later
    carriers: set[bytes] = field(default_factory=set)  # members who pass it on
    # To sign a tally is to say that all before it happened, so these five take in later ones.
    backers: set[bytes] = field(default_factory=set)  # vouchers who have a line in it
    members: set[bytes] = field(default_factory=set)  # past or present, who sign it
    keys: set[bytes] = field(default_factory=set)  # of today's members who vouch for it
    is_certain: bool = False  # most members vouch for it, so an honest one does
    is_final: bool = False  # most members say that the table closed with it
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)  # the best attested first

    @property
    def hands(self) -> int:
        return self.results.tally.hands

    @property
    def is_ending(self) -> bool:
        return self.results.revision > 0

    @property
    def people(self) -> set[bytes]:
        return self.nets.keys() - {NOBODY}

    def lineage(self) -> Iterator["Node"]:
        """Itself, and then back to the start."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


def grow(records: Sequence[Held[Results]], roster: Roster) -> list[Node]:
    """The tallies that may be true, each after its parent."""
    nodes = _nodes(_within_limit(records, roster), roster)
    nodes = list(_linked(sorted(nodes, key=lambda node: (node.hands, node.digests))))
    for node in reversed(nodes):
        node.is_certain |= len(node.members) > 1 and roster.is_most(node.keys)
        node.owners.update(node.signers)
        if parent := node.parent:
            parent.owners |= {p for p in node.owners if parent.nets.get(p) == node.nets.get(p, 0)}
            parent.backers |= node.backers & parent.nets.keys()
            parent.members |= node.members
            parent.keys |= node.keys
            parent.is_certain |= node.is_certain
    nodes = _without_refuted(nodes)
    for node in nodes:
        if node.parent:
            node.parent.children.append(node)
    outdated: set[Node] = set()
    for node in nodes:
        if len(node.children) > 1:
            outdated.update(_outdated_endings(node))
            node.children = [child for child in node.children if child not in outdated]
            node.children.sort(key=_rank, reverse=True)
    return [node for node in nodes if node not in outdated]


def _within_limit(records: Sequence[Held[Results]], roster: Roster) -> Iterator[Held[Results]]:
    used = Counter[bytes]()
    for held in sorted(records):
        if len(records) > MAX_TALLIES:
            signers = {key for key, stance in held.proofs if stance not in UNCHARGED}
            used.update(sponsors := signers & roster.person_of.keys())
            if not any(used[key] <= MAX_TALLIES for key in sponsors):
                continue
        yield held


def _nodes(records: Iterable[Held[Results]], roster: Roster) -> Iterable[Node]:
    nodes: dict[object, Node] = {}
    person, members, today = roster.person_of.get, roster.names.keys(), roster.keys
    for held in records:
        results = held.record
        node = nodes.get(name := (results.tally, results.revision > 0))
        if node is None:
            nets = {NOBODY: results.tally.held}
            for line in results.tally.lines:
                owner = person(line.key, line.key)
                nets[owner] = nets.get(owner, 0) + line.net
            node = nodes[name] = Node(results, nets)
        vouching = held.signers(*_VOUCHING)
        node.digests.append(held.digest)
        for key in vouching | held.signers(Stance.OWN_LINE):
            signer = person(key, key)
            node.signers[signer] = max(results.revision, node.signers.get(signer, 0))
        node.vouchers.update(map(person, vouching, vouching))
        node.backers, node.members = node.vouchers & node.nets.keys(), node.signers.keys() & members
        node.carriers.update(person(key, key) for key in held.signers(Stance.CARRIED))
        node.keys |= vouching & today
        node.is_final |= results.closed and roster.is_most(vouching)
        node.is_certain |= held.digest in roster.settled
    return nodes.values()


def _linked(nodes: Iterable[Node]) -> Iterator[Node]:
    """Less any that leaves out someone who had a line, as no table does."""
    by_link: dict[bytes, Node] = {}
    depths: dict[int, None] = {}
    for node in nodes:
        trail = node.results.trail
        links = (trail[depth * LINK_BYTES :][:LINK_BYTES] for depth in reversed(depths))
        node.parent = next((by_link[each] for each in links if each in by_link), None)
        if node.parent is None or node.parent.nets.keys() <= node.nets.keys():
            yield node
            if not node.is_ending:
                by_link[link(node.results.tally)], depths[node.hands] = node, None


def _without_refuted(nodes: list[Node]) -> list[Node]:
    """Less any that contradicts a certain tally, or follows a final one that holds no pot."""
    certain = [node for node in nodes if node.is_certain and not node.is_ending]
    if not certain:
        return nodes
    last = certain[-1]
    passed = set(last.lineage())
    kept: dict[Node | None, None] = {None: None}
    for node in nodes:
        if node.parent is last:
            may_follow = node.is_certain or (node.is_ending and last.nets[NOBODY] > 0)
            is_astray = last.is_final and not may_follow
        else:
            is_astray = node not in passed and (node.parent is None or node.parent in passed)
        if node.parent in kept and not is_astray:
            kept[node] = None
    return [node for node in kept if node]


def _outdated_endings(parent: Node) -> Iterator[Node]:
    """Those whose signers mostly came back and played on, or whose winners have all signed anew."""
    endings = [child for child in parent.children if child.is_ending]
    back = set[bytes]().union(*(c.backers for c in parent.children if not c.is_ending))
    latest: dict[bytes, int] = {}
    for each in endings:
        latest |= {
            p: revision for p, revision in each.signers.items() if revision > latest.get(p, 0)
        }
    for each in endings:
        winners = [p for p in each.people if each.nets[p] > parent.nets.get(p, 0)]
        is_waived = all(0 < each.signers.get(p, 0) < latest.get(p, 0) for p in winners)
        if (winners and is_waived) or 2 * len(each.backers & back) > len(each.backers):
            yield each


def _rank(node: Node) -> tuple[int, ...]:
    """By how many who were at the table stand behind it, so that outsiders add nothing."""
    backers = node.backers & node.parent.people if node.parent else set()
    is_hand = not node.is_ending
    revision = max(node.signers.values(), default=0)
    support = len(backers & node.members), len(backers)  # Guests' keys are free.
    return node.is_certain and is_hand, *support, is_hand, len(node.members), revision
