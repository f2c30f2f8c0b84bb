"""Valid entries that follow the committed log, and the certificates that we hold for them.

The entries form a tree: a failed ballot or a forking sequencer leaves more than one branch.
"""

from collections.abc import Collection

from msgspec import Struct

from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.entries import Ballot, Batch, Certificate, Entry, Genesis, Mark, entry_size
from netmesh.debug_log import debug_logger

_log = debug_logger(__name__)
# A branch, views and all, must fit in one frame: it travels with a vote and in an excerpt.
BRANCH_BYTES = 12_000_000
BRANCH_BATCHES = 32
_TREE_BYTES = 48_000_000
_TREE_SPARE_NODES = 256
_EARLY_ENTRIES = 16


class TreeNode(Struct, eq=False):
    entry: Entry
    mark: Mark
    chain: Chain  # the state after the entry
    size: int
    since: float
    is_junk: bool = False  # it broke a quota when it arrived


class UncommittedTree(Struct):
    nodes: dict[bytes, TreeNode] = {}  # by hash, parents before children
    # Entries that came before their parents, by parent's hash, with their sizes.
    _early: dict[bytes, tuple[Entry, int]] = {}

    def add(self, entry: Entry, committed: Chain, now: float) -> TreeNode | None:
        """The node made for the entry, if it is new, valid and follows something that we hold."""
        header = entry.header
        if header.index <= committed.index or (mark := header.mark).digest in self.nodes:
            return None
        parent = self.nodes.get(header.parent)
        size = entry_size(entry)
        fits = not size or _has_room(self.branch(parent), size)
        if not fits or (parent is None and header.parent != committed.head):
            self._keep_early(entry, size)
            return None
        chain = (committed if parent is None else parent.chain).copy()
        try:
            chain.append(entry)
        except ChainError as error:
            _log.debug("refused an invalid entry: %s", error)
            return None
        node = self.nodes[mark.digest] = TreeNode(entry, mark, chain, size, now)
        return node

    def take_early(self, committed: Chain) -> list[Entry]:
        """Entries that arrived before their parents, whose parents are now here."""
        ready = [p for p in self._early if p == committed.head or p in self.nodes]
        return [self._early.pop(parent)[0] for parent in ready]

    def branch(self, node: TreeNode | None) -> list[TreeNode]:
        """The node and its uncommitted ancestors, oldest first."""
        nodes = []
        while node is not None:
            nodes.append(node)
            node = self.nodes.get(node.entry.header.parent)
        return nodes[::-1]

    def entries(self) -> list[Entry]:
        return [node.entry for node in self.nodes.values()]

    def entries_to(self, node: TreeNode) -> tuple[Entry, ...]:
        return tuple(each.entry for each in self.branch(node))

    def tip(self, ballot: Ballot | None = None) -> TreeNode | None:
        if not self.nodes:
            return None
        nodes = [n for n in self.nodes.values() if ballot is None or n.mark.ballot == ballot]
        return max(nodes, key=lambda node: node.mark.rank, default=None)

    def size(self) -> int:
        return sum(node.size for node in self.nodes.values())

    def uproot(self, head: bytes) -> list[TreeNode]:
        """Keep only the descendants of a newly committed head, and return the rest."""
        old, self.nodes = self.nodes, {}
        for digest, node in old.items():
            parent = node.entry.header.parent
            if parent == head or parent in self.nodes:
                self.nodes[digest] = node
        self._early = {p: e for p, e in self._early.items() if p not in old or p == head}
        return [node for digest, node in old.items() if digest not in self.nodes]

    def trim(self, tips: Collection[bytes]) -> None:
        """If liars have made the tree too big, keep only these branches. Peers resend the rest."""
        if len(self.nodes) > _TREE_SPARE_NODES or self.size() > _TREE_BYTES:
            kept = {node for tip in tips for node in self.branch(self.nodes.get(tip))}
            self.nodes = {digest: node for digest, node in self.nodes.items() if node in kept}

    def _keep_early(self, entry: Entry, size: int) -> None:
        early = self._early
        if not isinstance(entry.payload, Genesis):
            early[entry.header.parent] = entry, size
        while len(early) > _EARLY_ENTRIES or sum(s for _, s in early.values()) > BRANCH_BYTES:
            del early[next(iter(early))]


def _has_room(branch: list[TreeNode], size: int) -> bool:
    batches = [node.size for node in branch if isinstance(node.entry.payload, Batch)]
    return len(batches) < BRANCH_BATCHES and sum(batches) + size <= BRANCH_BYTES


class Locks(Struct):
    """Certificates whose entries we have not committed yet, and the later views that drop them.

    If nobody lies, no view drops a certified entry, and a certificate is held only for an instant.
    """

    held: dict[bytes, tuple[Certificate, float]] = {}  # by hash, with when each came
    _kept: dict[Ballot, frozenset[bytes]] = {}  # what each ballot's view descends from

    def highest(self) -> Certificate | None:
        """We sign nothing that drops this certificate's entry."""
        certificates = (certificate for certificate, _ in self.held.values())
        return max(certificates, key=lambda each: each.mark.rank, default=None)

    def note_view(self, ballot: Ballot, ancestors: Collection[bytes]) -> None:
        self._kept[ballot] = self._kept.get(ballot, frozenset(ancestors)).intersection(ancestors)

    def is_contested(self, mark: Mark) -> bool:
        """Whether someone may have signed a later view that leaves this entry out."""
        views = self._kept.items()
        return any(ballot > mark.ballot and mark.digest not in kept for ballot, kept in views)

    def settle(self, head: Mark, uncommitted: Collection[bytes]) -> None:
        self.held = {digest: each for digest, each in self.held.items() if digest in uncommitted}
        self._kept = {
            ballot: kept
            for ballot, kept in self._kept.items()
            if ballot > head.ballot and head.digest in kept
        }
