"""The standings and the open debts, from a club's nights and payments."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from mentalpoker.club.debts import Debts
from mentalpoker.club.nights import ClubNight, Unit, nights
from mentalpoker.club.record_set import RecordSet
from mentalpoker.club.records import Payment, Results, Stance
from mentalpoker.club.roster import Roster
from mentalpoker.table.names import skeleton
from netmesh.identity import fingerprint


class Standing(NamedTuple):
    person: bytes
    name: str
    nights: int
    net: int  # all that they have won
    balance: int  # what they are still owed, less what they still owe
    is_member: bool


class Debt(NamedTuple):
    payer: bytes
    payee: bytes
    chips: int
    unit: Unit


class Books(NamedTuple):
    standings: Sequence[Standing]  # the biggest winner first
    debts: Sequence[Debt]  # by unit, in the order in which the club has played for them
    nights: Sequence[ClubNight]
    names: Mapping[bytes, str]  # by person, and no two alike


def books(records: RecordSet, roster: Roster) -> Books:
    played = nights(records.of(Results), roster)
    names = _names(played, roster)
    owed: dict[Unit, Debts] = defaultdict(Debts)
    for night in played:
        for transfer in night.debts:
            owed[night.unit].add(*transfer)
    for paid in _payments(records, roster):
        payer, payee = (roster.person_of.get(key, key) for key in (paid.payer, paid.payee))
        unit = Unit(paid.chip_value, paid.currency)
        if payer in names and payee in names and unit in owed:
            owed[unit].add(payer, payee, -paid.chips)
    debts = [
        Debt(payer, payee, chips, unit)
        for unit, each in owed.items()
        for (payer, payee), chips in each.open(roster.names).items()
    ]
    nets, attended, balances = Counter[bytes](), Counter[bytes](), Counter[bytes]()
    for night in played:
        nets.update(night.nets)
        attended.update(night.nets.keys())
    for debt in debts:
        balances[debt.payer] -= debt.chips
        balances[debt.payee] += debt.chips
    standings = [
        Standing(person, name, attended[person], nets[person], balances[person], is_member)
        for person, name in names.items()
        if (is_member := person in roster.key_of) or attended[person] or balances[person]
    ]
    return Books(sorted(standings, key=lambda s: (-s.net, s.name)), debts, played, names)


def _payments(records: RecordSet, roster: Roster) -> Iterator[Payment]:
    voted = dict.fromkeys(roster.payments)
    yield from voted
    for held in records.of(Payment):
        if (held.record.payee, Stance.YES) in held.proofs and held.record not in voted:
            yield held.record


def _names(played: Sequence[ClubNight], roster: Roster) -> dict[bytes, str]:
    """A guest who takes another's name gets the start of their key's fingerprint after it."""
    names = dict(roster.names)
    taken = set(map(skeleton, names.values()))
    for night in played:
        awaited = [p for claim in night.claims for p in (claim.person, *claim.awaited)]
        for person in chain(night.nets, awaited, *(debt[:2] for debt in night.debts)):
            if person and person not in names:
                name, digits = night.names.get(person, "guest"), fingerprint(person)
                forms = name, f"{name}-{digits[:4]}", f"{name}-{digits}"
                names[person] = next((f for f in forms if skeleton(f) not in taken), forms[-1])
                taken.add(skeleton(names[person]))
    return names
