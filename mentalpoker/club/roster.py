"""Who the members are and what the house rules are: the changes in force, applied in order.

A change needs most of those who were members when it was proposed. That alone would let an old
majority, such as the founder on the first day, write another past. So a change that does not follow
the latest ones needs its signers to be most of today's members too.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from mentalpoker.club.record_set import Held
from mentalpoker.club.records import (
    MAX_MEMBERS,
    Admit,
    Change,
    Founding,
    House,
    MarkPaid,
    Motion,
    Payment,
    Rekey,
    Remove,
    SetHouse,
    Stance,
)
from mentalpoker.table.names import distinct_name


@dataclass
class Roster:
    """A person is known by their first key, whatever key they have now."""

    house: House
    person_of: dict[bytes, bytes]  # every key that a member has ever had
    key_of: dict[bytes, bytes]  # by person, for today's members
    names: dict[bytes, str]  # by person
    changes: list[bytes] = field(default_factory=list)  # in force, in order
    latest: set[bytes] = field(default_factory=set)  # those that no other follows
    keys_out: list[bytes] = field(default_factory=list)  # the changes that put a key out
    settled: set[bytes] = field(default_factory=set)
    payments: list[Payment] = field(default_factory=list)
    first_night: bytes | None = None

    @property
    def keys(self) -> frozenset[bytes]:
        return frozenset(self.key_of.values())

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(b"".join(self.changes)).digest()

    def is_most(self, keys: Iterable[bytes]) -> bool:
        return 2 * len(self.keys.intersection(keys)) > len(self.key_of)

    def would_change(self, motion: Motion) -> bool:
        match motion:
            case Admit(people):
                return any(self._may_admit(person.key) for person in people)
            case Remove(key):
                return key in self.keys and len(self.key_of) > 1
            case Rekey(old, new):
                return old in self.keys and new not in self.person_of
            case SetHouse(house):
                return house != self.house
            case MarkPaid(payment):
                return payment not in self.payments

    def apply(self, held: Held[Change]) -> None:
        change = held.record
        self.changes.append(held.digest)
        self.latest = self.latest.difference(change.after) | {held.digest}
        self.settled.update(change.settled)
        if isinstance(change.motion, Admit):
            self.first_night = self.first_night or change.motion.first_night
        if isinstance(change.motion, Remove | Rekey):
            self.keys_out.append(held.digest)
        if self.would_change(change.motion):
            self._carry_out(change.motion)

    def _carry_out(self, motion: Motion) -> None:
        match motion:
            case Admit(people):
                for new in people:
                    if self._may_admit(new.key):
                        person = self.person_of.setdefault(new.key, new.key)
                        self.key_of[person] = new.key
                        self.names.setdefault(person, distinct_name(new.name, self.names.values()))
            case Remove(key):
                del self.key_of[self.person_of[key]]
            case Rekey(old, new):
                person = self.person_of[new] = self.person_of[old]
                self.key_of[person] = new
            case SetHouse(house):
                self.house = house
            case MarkPaid(payment):
                self.payments.append(payment)

    def _may_admit(self, key: bytes) -> bool:
        return self.person_of.get(key) not in self.key_of and len(self.key_of) < MAX_MEMBERS


class History:
    """The changes that are in force for someone who has already seen `seen` pass."""

    def __init__(
        self, founding: Founding, changes: Mapping[bytes, Held[Change]], seen: Collection[bytes]
    ) -> None:
        self._founding, self._changes = founding, changes
        self._past: dict[bytes, frozenset[bytes]] = {}  # in force, each with all that it follows
        self._voters: dict[tuple[bytes, ...], Roster] = {}
        while due := [h for h in self.waiting() if h.digest in seen and self._had_most(h)]:
            for held in due:
                self._enact(held)
        self.roster = self._roster_of(self._past)
        while passed := [h for h in self.waiting() if self._passes(h)]:
            self._enact(max(passed, key=self._precedence))
            self.roster = self._roster_of(self._past)

    def waiting(self) -> list[Held[Change]]:
        """Not in force, though all that they follow is."""
        return [
            held
            for held in self._changes.values()
            if held.digest not in self._past and all(d in self._past for d in held.record.after)
        ]

    def voters(self, change: Change) -> Roster:
        """As it was when this waiting change was proposed."""
        if change.after not in self._voters:
            self._voters[change.after] = self._roster_of(self._all_before(change))
        return self._voters[change.after]

    def passes_with(self, change: Change, keys: Collection[bytes]) -> bool:
        voters, today = self.voters(change), self.roster.keys
        backers = len(today & voters.keys & set(keys))
        # Half will do against one admission or removal, or two made apart could never both count.
        is_close = backers > 1 and len(today ^ voters.keys) == 1
        is_upheld = set(change.after) == self.roster.latest or 2 * backers + is_close > len(today)
        return is_upheld and voters.is_most(keys)

    def _passes(self, held: Held[Change]) -> bool:
        return self.passes_with(held.record, held.signers(Stance.YES, Stance.IN_FORCE))

    def _had_most(self, held: Held[Change]) -> bool:
        return self.voters(held.record).is_most(held.signers(Stance.YES, Stance.IN_FORCE))

    def _precedence(self, held: Held[Change]) -> tuple[bool, int, bytes]:
        """The main line comes first, so that a stale change has to face the newest roster."""
        backers = self.roster.keys & held.signers(Stance.YES, Stance.IN_FORCE)
        return set(held.record.after) == self.roster.latest, len(backers), held.digest

    def _enact(self, held: Held[Change]) -> None:
        self._past[held.digest] = self._all_before(held.record)

    def _all_before(self, change: Change) -> frozenset[bytes]:
        return frozenset(change.after).union(*(self._past[digest] for digest in change.after))

    def _roster_of(self, digests: Iterable[bytes]) -> Roster:
        key, name = self._founding.founder.key, self._founding.founder.name
        roster = Roster(self._founding.house, {key: key}, {key: key}, {key: name})
        for digest in sorted(digests, key=lambda digest: (len(self._past[digest]), digest)):
            roster.apply(self._changes[digest])
        return roster
