"""One person's part in the club while they are at one of its tables, as a member or a guest."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mentalpoker.club import records as r
from mentalpoker.club.club import Club
from mentalpoker.club.house import house_rules
from mentalpoker.club.reconcile import Farewell, Letter, Reconciler
from mentalpoker.club.record_set import RecordSet
from mentalpoker.club.records import BadRecord, Signed, Stance
from mentalpoker.table.rules import Rules
from mentalpoker.table.tally import LINK_BYTES
from netmesh.identity import Identity
from netmesh.wire import WireError, decode, encode

_OTHERS_SECONDS = 2.0  # for a newcomer to hear from everyone before believing anyone
_DOUBT_SECONDS = 10.0
_MOST_FAREWELLS = 8  # from one guest, who may leave and come back
_FAREWELL_BYTES = 4000


class Seating(NamedTuple):
    """What a meeting needs to know of its table."""

    people: Mapping[bytes, str]  # everyone who has sat, by key
    hands: int  # dealt so far
    players: frozenset[bytes] = frozenset()  # those who have been dealt in


class Meeting:
    """Give it letters, call `step`, and send what that returns."""

    def __init__(
        self, identity: Identity, table_id: bytes, rules: Rules, club: Club | None
    ) -> None:
        """`rules` are those of the table's first entry."""
        if rules.club is None:
            raise ValueError("the table belongs to no club")
        self.seating = Seating({}, 0)
        self.liars: set[bytes] = set()  # who sent what no honest member would
        self.is_in_doubt = False  # we are offered the club, and cannot believe any offer
        self._identity = identity
        self._table_id, self._rules, self._club_id = table_id, rules, rules.club.id
        self._reconciler = Reconciler(club)
        self._offers: dict[bytes, Club] = {}  # while we have no copy, by sender
        self._first_offer_at = math.inf
        self._farewells = Counter[bytes]()
        self._acknowledged = -1

    @property
    def club(self) -> Club | None:
        return self._reconciler.club

    def receive(self, sender: bytes, data: bytes, now: float) -> None:
        try:
            letter: Letter = decode(data, Letter)
            if isinstance(letter, Farewell):
                for results in letter.results:
                    self._take_farewell(sender, results)
            else:
                self._reconciler.receive(sender, letter, now)
            while self._reconciler.fetched:
                self._take_records(*self._reconciler.fetched.pop(), now)
        except (WireError, BadRecord):
            self.liars.add(sender)
            self._reconciler.ignore(sender)

    def step(self, in_reach: frozenset[bytes], now: float) -> list[tuple[bytes, bytes]]:
        if self.club is None:
            self._choose_offer(in_reach, now)
        if (club := self.club) and club.is_member:
            self._admit_first_members(club)
            if self._acknowledged != club.records.size:
                club.acknowledge()
                self._acknowledged = club.records.size
        self._reconciler.step(in_reach, now)
        letters, self._reconciler.outbox = self._reconciler.outbox, []
        return [(key, encode(letter)) for key, letter in letters]

    def farewell(self, night: Sequence[r.Results]) -> bytes:
        """A letter for everyone, as we leave. It is how a guest's line gets signed."""
        signed = tuple(r.sign(self._identity, results, Stance.PLAYED) for results in night)
        if self.club and self.club.is_member:
            self.club.add(*signed)
        return encode(Farewell(signed))

    def is_level(self) -> bool:
        """Whether nothing is left to swap with those in reach."""
        if self.club is None:
            return not any(has.records for has in self._reconciler.offers().values())
        return self._reconciler.is_level()

    def has_all_signed(self, results: r.Results, keys: Iterable[bytes]) -> bool:
        """A guest keeps no signatures, and so has none to wait for."""
        if not (self.club and self.club.is_member):
            return True
        held = self.club.records.held.get(r.digest_of(encode(results)))
        return held is not None and held.signers(Stance.PLAYED) >= set(keys)

    def is_routine(self, motion: r.Motion) -> bool:
        """Whether the members' programs vote for it unasked."""
        is_first_night = self.club is not None and self.club.roster.first_night == self._table_id
        keys = {person.key for person in motion.people} if isinstance(motion, r.Admit) else {b""}
        return is_first_night and keys <= self.seating.players

    def _take_farewell(self, sender: bytes, signed: Signed) -> None:
        club = self.club
        self._farewells[sender] += 1
        is_wanted = sender in self.seating.people and self._farewells[sender] <= _MOST_FAREWELLS
        most_bytes = _FAREWELL_BYTES + LINK_BYTES * self.seating.hands
        if not (club and club.is_member and is_wanted) or len(signed.body) > most_bytes:
            return
        for held in club.records.checked([signed]):
            results = held.record
            if not (isinstance(results, r.Results) and results.tally.table_id == self._table_id):
                raise BadRecord("a farewell is not for this table")
            if sender not in club.roster.person_of:
                club.sign(results, Stance.CARRIED)
            club.merge([held])

    def _take_records(self, sender: bytes, offered: list[Signed], now: float) -> None:
        if club := self.club:
            club.merge(club.records.checked(offered))
            if sender not in club.roster.keys:
                self._reconciler.ignore(sender)
            return
        found = RecordSet().checked(offered)
        self._offers[sender] = Club.copied(self._identity, self._club_id, found, sender)
        self._first_offer_at = min(self._first_offer_at, now)

    def _choose_offer(self, in_reach: frozenset[bytes], now: float) -> None:
        """With no past of our own, we go by the roster that the people at the table give."""
        people, said = self.seating.people, self._reconciler.offers()
        if not (in_reach & people.keys() <= said.keys()) and (
            now < self._first_offer_at + _OTHERS_SECONDS
        ):
            return
        rosters = Counter(has.roster for key, has in said.items() if key in people and has.roster)
        for club in self._offers.values():
            is_agreed = 2 * rosters[club.roster.digest] > rosters.total()
            if club.is_member and is_agreed and self._is_as_founded(club):
                self._reconciler.club = club
                return
        self.is_in_doubt = now > self._first_offer_at + _DOUBT_SECONDS

    def _is_as_founded(self, club: Club) -> bool:
        """On the first night, the founder may bring in nothing but what the table shows."""
        roster = club.roster
        changes = [club.records.held[digest] for digest in roster.changes]
        own_doing = [held.record for held in changes if len(held.signers(Stance.YES)) < 2]
        return roster.first_night != self._table_id or (
            roster.person_of.keys() - {club.founding.founder.key} <= self.seating.players
            and club.founding.founder.key in self.seating.people
            and club.founding.house.rules == house_rules(self._rules)
            and not roster.settled
            and all(isinstance(c, r.Change) and isinstance(c.motion, r.Admit) for c in own_doing)
        )

    def _admit_first_members(self, club: Club) -> None:
        """Every member's program proposes the same, so a latecomer is in with no question asked."""
        roster, people = club.roster, self.seating.people
        is_founding, players = not roster.changes, self.seating.players - roster.person_of.keys()
        if self.seating.players and (is_founding or roster.first_night == self._table_id):
            new = tuple(r.Person(key, people[key]) for key in people if key in players)
            motion = r.Admit(new[: r.MAX_MEMBERS], self._table_id if is_founding else None)
            if new and roster.would_change(motion):
                club.propose(motion)
