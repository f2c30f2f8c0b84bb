"""One member's copy of a club: which records it takes in, and which the member may add."""

from collections.abc import Iterable, Sequence
from random import Random, SystemRandom
from typing import NamedTuple

from mentalpoker.club import books
from mentalpoker.club import records as r
from mentalpoker.club.books import Books, Debt
from mentalpoker.club.record_set import UNCHARGED, Held, RecordSet, cost_of
from mentalpoker.club.records import BadRecord, Signed, Stance
from mentalpoker.club.roster import History, Roster
from mentalpoker.table.rules import ClubTag
from netmesh.identity import Identity
from netmesh.wire import encode

# Of the records that one key has signed. A member who plays every week for ten years uses half.
MAX_BYTES_SIGNED = 20_000_000
MAX_GUESTS = 40  # on one night
_GUESTS_STANCES = Stance.PLAYED, Stance.READY


class OpenVote(NamedTuple):
    digest: bytes
    motion: r.Motion
    yes: frozenset[bytes]  # keys
    no: frozenset[bytes]
    needed: int


class Club:
    rng: Random = SystemRandom()

    def __init__(self, identity: Identity, founding: Held[r.Record]) -> None:
        if not isinstance(founding.record, r.Founding):
            raise BadRecord("the club's founding is missing")
        self.identity, self.key = identity, identity.key
        self.id, self.founding = founding.digest, founding.record
        self.records = RecordSet()
        self.records.add(founding, founding.proofs)
        self._adopted: set[bytes] = set()
        self._history: History | None = None
        self._books: tuple[int, Books] | None = None

    @classmethod
    def found(cls, identity: Identity, name: str, me: str, house: r.House) -> "Club":
        founding = r.Founding(name, r.Person(identity.key, me), house, cls.rng.randbytes(32))
        (held,) = RecordSet().checked([r.sign(identity, founding)])
        club = cls(identity, held)
        club.acknowledge()
        return club

    @classmethod
    def copied(
        cls, identity: Identity, club_id: bytes, found: Sequence[Held[r.Record]], anchor: bytes
    ) -> "Club":
        """From checked records, with the changes that `anchor` has seen pass. Raises BadRecord."""
        founding = next((held for held in found if held.digest == club_id), None)
        if founding is None:
            raise BadRecord("the club's founding is missing")
        club = cls(identity, founding)
        club._adopted = {held.digest for held in found if (anchor, Stance.IN_FORCE) in held.proofs}
        club.merge(found)
        club._adopted &= set(club.roster.changes)
        return club

    @property
    def name(self) -> str:
        return self.founding.name

    @property
    def tag(self) -> ClubTag:
        return ClubTag(self.id, self.name)

    @property
    def history(self) -> History:
        if self._history is None:
            changes = {held.digest: held for held in self.records.of(r.Change)}
            seen = {d for d, held in changes.items() if (self.key, Stance.IN_FORCE) in held.proofs}
            self._history = History(self.founding, changes, seen | self._adopted)
        return self._history

    @property
    def roster(self) -> Roster:
        return self.history.roster

    @property
    def is_member(self) -> bool:
        return self.key in self.roster.keys

    @property
    def is_unshared(self) -> bool:
        """Whether its first night is still to come."""
        signers = {key for held in self.records.held.values() for key, _ in held.proofs}
        return signers == {self.key} and not self.roster.changes

    @property
    def me(self) -> bytes:
        return self.roster.person_of.get(self.key, self.key)

    @property
    def books(self) -> Books:
        if self._books is None or self._books[0] != self.records.size:
            self._books = self.records.size, books.books(self.records, self.roster)
        return self._books[1]

    def restore(self, stored: Iterable[Held[r.Record]]) -> None:
        """Records that this copy has taken in before."""
        for held in stored:
            self.records.add(held, held.proofs)
        self._history = None

    def merge(self, found: Iterable[Held[r.Record]]) -> None:
        """Takes checked records, but no signature of a key that has no business with them."""
        ours = [
            h for h in found if not isinstance(h.record, r.Founding) and h.record.club == self.id
        ]
        changes = [held for held in ours if isinstance(held.record, r.Change)]
        size = -1
        while size != self.records.size:  # Those whom one change admits sign the next.
            size, roster = self.records.size, self.roster
            for held in changes:
                self._take(held, roster)
            if size != self.records.size:
                self._history = None
        for held in ours:
            self._take(held, self.roster)

    def add(self, *signed: Signed) -> None:
        """Raises BadRecord."""
        self.merge(self.records.checked(signed))

    def sign(self, record: r.Record, stance: Stance = Stance.YES) -> Held[r.Record]:
        """Raises BadRecord if no copy would take it."""
        digest = r.digest_of(encode(record))
        held = self.records.held.get(digest)
        if held is None or (self.key, stance) not in held.proofs:
            self.add(r.sign(self.identity, record, stance))
        if digest not in self.records.held:
            raise BadRecord("it is for another club, or you have signed all that one member may")
        return self.records.held[digest]

    def acknowledge(self) -> None:
        """Signs for the changes that have passed, and for the secret, making one if it is due."""
        if not self.is_member:
            return
        passed = [self.records.held[digest] for digest in self.roster.changes]
        news = [held for held in passed if (self.key, Stance.IN_FORCE) not in held.proofs]
        self.add(*(r.sign(self.identity, held.record, Stance.IN_FORCE) for held in news))
        held, keys_out = self.secret(), tuple(sorted(self.roster.keys_out))
        secret = held or self.sign(r.Secret(self.id, keys_out, self.rng.randbytes(32)))
        self.sign(secret.record, Stance.IN_FORCE)

    def secret(self) -> Held[r.Secret] | None:
        """Members who saw a removal apart each make one, and all then settle on the same."""
        keys, keys_out = self.roster.keys, tuple(sorted(self.roster.keys_out))
        fit = [
            held
            for held in self.records.of(r.Secret)
            if held.record.after == keys_out and keys & held.signers(Stance.YES)
        ]
        return min(fit, key=lambda held: held.digest, default=None)

    def propose(self, motion: r.Motion) -> bytes:
        """Votes for it, in the vote that is open if there is one. Returns that vote's digest."""
        settled = self._unsettled_by(motion)
        for vote in self.open_votes():
            change = self.records.held[vote.digest].record
            if (
                isinstance(change, r.Change)
                and vote.motion == motion
                and settled <= {*change.settled}
            ):
                return self.sign(change).digest
        after = tuple(sorted(self.roster.latest))
        return self.sign(r.Change(self.id, after, motion, tuple(sorted(settled)))).digest

    def vote(self, digest: bytes, yes: bool) -> bytes:
        """Returns the vote's digest. That is a new one if this one would unsettle a night."""
        change = self.records.held[digest].record
        if (
            yes
            and isinstance(change, r.Change)
            and self._unsettled_by(change.motion) - {*change.settled}
        ):
            self.sign(change, Stance.NO)
            return self.propose(change.motion)
        return self.sign(change, Stance.YES if yes else Stance.NO).digest

    def open_votes(self) -> list[OpenVote]:
        """Those that can still pass, and that would settle no night which we do not count."""
        history, roster, found = self.history, self.roster, []
        for held in sorted(history.waiting(), key=lambda held: held.digest):
            change, yes = held.record, frozenset(held.signers(Stance.YES, Stance.IN_FORCE))
            no = frozenset(held.signers(Stance.NO) - yes)
            may_pass = yes & roster.keys and history.passes_with(change, yes | roster.keys - no)
            if may_pass and roster.would_change(change.motion) and self._counts(change.settled):
                needed = len(history.voters(change).key_of) // 2 + 1
                needed = max(needed, len(yes) + 1)
                found.append(OpenVote(held.digest, change.motion, yes, no, needed))
        return found

    def payment(self, debt: Debt, now: int) -> r.Payment:
        """Its payee signs it, or else most members do."""
        payee = self.key if debt.payee == self.me else debt.payee
        nonce = self.rng.randbytes(32)
        return r.Payment(self.id, debt.payer, payee, debt.chips, *debt.unit, now, nonce)

    def _unsettled_by(self, motion: r.Motion) -> set[bytes]:
        """The results that another roster might stop counting."""
        nights = self.books.nights if isinstance(motion, r.Admit | r.Remove | r.Rekey) else ()
        return {digest for night in nights for digest in night.by_majority} - self.roster.settled

    def _counts(self, results: Sequence[bytes]) -> bool:
        certain = (digest for night in self.books.nights for digest in night.certain)
        return not results or self.roster.settled.union(certain).issuperset(results)

    def _take(self, new: Held[r.Record], roster: Roster) -> None:
        """A member answers for each record, within a limit, so that none can fill a disk."""
        record, used = new.record, self.records.bytes_signed
        if isinstance(record, r.Secret) and not set(record.after) <= set(roster.keys_out):
            return  # We might pass it on to the very key that it is to be kept from.
        by_members = [signer for signer in new.proofs if signer[0] in roster.person_of]
        has_sponsor = any(
            stance not in UNCHARGED and used[key] + cost_of(new) <= MAX_BYTES_SIGNED
            for key, stance in by_members
        )
        if has_sponsor or new.digest in self.records.held:
            lines = record.tally.lines if isinstance(record, r.Results) else ()
            guests = {line.key for line in lines if line.key not in roster.person_of}
            by_guests = [s for s in new.proofs if s[0] in guests and s[1] in _GUESTS_STANCES]
            self.records.add(new, by_members + by_guests * (len(guests) <= MAX_GUESTS))
