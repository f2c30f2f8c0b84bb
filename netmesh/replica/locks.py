"""Certificates that we hold and have not committed by, and the later views that pass them over.

If nobody lies, no view passes over a certified entry, and a certificate is held for an instant.
"""

from collections.abc import Collection

from netmesh.chain.entries import Ballot, Certificate, Mark


class Locks:
    def __init__(self) -> None:
        self.held: dict[bytes, tuple[Certificate, float]] = {}  # by hash, with since when
        self._kept: dict[Ballot, frozenset[bytes]] = {}  # what each ballot's view descends from

    def highest(self) -> Certificate | None:
        """We sign nothing that passes over this one."""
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
