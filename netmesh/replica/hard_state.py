"""What this peer has promised (Raft's hard state). It is on disk before any other peer hears it.

An honest peer who forgot it could sign a rival entry or under-report, and be convicted for that.
"""

from collections.abc import Sequence

from netmesh.chain.entries import Ballot, Complaint, Entry, Mark
from netmesh.store.interface import Store, load, load_all
from netmesh.wire import Record, encode

_STATE = "log/pledges"
_BRANCH = "log/signed/"


class _Saved(Record):
    ballot: Ballot
    signed: Mark
    complaints: tuple[Complaint, ...]


class HardState:
    def __init__(self, store: Store, committed: Mark) -> None:
        self._store = store
        saved = load(store, _STATE, _Saved) or _Saved(committed.ballot, committed, ())
        self.ballot = max(saved.ballot, committed.ballot)  # we never sign under an earlier one
        # The last entry that we signed, or the last committed if that ranks higher. So a peer who
        # lost its store and caught up again still does not deny what it signed.
        self.signed = max(saved.signed, committed, key=lambda mark: mark.rank)
        # Each member's latest. We keep the others' too, to show why we changed ballot.
        self.complaints = {complaint.member: complaint for complaint in saved.complaints}
        # The last signed entry and its uncommitted ancestors, oldest first. Votes carry them.
        self.branch = {entry.digest: entry for entry in load_all(store, _BRANCH, Entry)}

    def move(self, ballot: Ballot) -> None:
        self.ballot = ballot
        self._save()

    def complain(self, complaint: Complaint) -> None:
        self.complaints[complaint.member] = complaint
        self._save()

    def may_sign(self, entry: Entry) -> bool:
        header, last = entry.header, self.signed
        if header.ballot != self.ballot:
            return False
        return last.ballot < self.ballot or header.parent == last.digest

    def sign(self, mark: Mark, entries: Sequence[Entry]) -> None:
        """Record our signature on `mark`; `entries` lead to it from the committed log."""
        branch = {entry.digest: entry for entry in entries}
        with self._store.transaction():
            for digest, entry in self.branch.items():
                if digest not in branch:
                    self._store.delete(_name(entry))
            for digest, entry in branch.items():
                if digest not in self.branch:
                    self._store.put(_name(entry), encode(entry))
            self.signed, self.branch = mark, branch
            self._save()

    def settle(self, committed: Mark) -> None:
        if self.signed.rank < committed.rank:
            self.signed = committed
        if self.complaints:
            held = self.complaints.items()
            self.complaints = {key: each for key, each in held if each.ballot >= committed.ballot}
        for digest, entry in list(self.branch.items()):
            if entry.index <= committed.index:
                self._store.delete(_name(entry))
                del self.branch[digest]

    def _save(self) -> None:
        saved = _Saved(self.ballot, self.signed, tuple(self.complaints.values()))
        self._store.put(_STATE, encode(saved))


def _name(entry: Entry) -> str:
    return f"{_BRANCH}{entry.index:020}"
