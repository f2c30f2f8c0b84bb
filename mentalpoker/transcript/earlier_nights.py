"""Holds the earlier nights that a host states against the tables that we sat at ourselves."""

from collections.abc import Iterator
from typing import NamedTuple

from mentalpoker.storage.home import Home, StoredTable, open_copy, reading
from mentalpoker.table.earlier_nights import signers
from mentalpoker.table.ledger import counted, results, totals
from mentalpoker.table.rules import Night, Rules, short_id
from mentalpoker.text.ledger import night_name


class Doubt(NamedTuple):
    text: str
    is_conflict: bool  # our own record says otherwise, where it might only have said less


def doubts(home: Home, table_id: bytes, rules: Rules) -> list[Doubt]:
    if not rules.nights:
        return []
    me = home.key()
    ours = {table.id: table for table in home.tables() if table.id != short_id(table_id)}
    found: list[Doubt] = []
    for night in rules.nights:
        if stored := ours.get(short_id(night.table_id)):
            found += _against_copy(night, stored, me)
        elif (net := _nets(night).get(me or b"")) and me not in signers(night):
            text = f"gives you {net:+}, which you did not sign, and you hold no record of it"
            found.append(Doubt(f"The night of {night_name(night)} {text}.", False))
    stated = {short_id(night.table_id) for night in rules.nights}
    for name in sorted(_same_ledger(ours, stated, short_id(table_id)) - stated):
        found.append(Doubt(f"This ledger leaves out the night of table {name}.", False))
    return found


def _against_copy(night: Night, stored: StoredTable, me: bytes | None) -> Iterator[Doubt]:
    name, is_closed = night_name(night), stored.lasting.closed
    is_plain = not (night.disputes or stored.lasting.asides)
    if is_closed and is_plain and results(stored.lasting) == night.results:
        return
    with reading(stored.path) as store:
        copy = open_copy(store)
        heads = map(store.log.digest, range(copy.table.state.index, -1, -1))
        is_within = night.head in heads
    ours, theirs = _nets(copy.night), _nets(night)
    own, stated = ours.get(me or b"", 0), theirs.get(me or b"", 0)
    mine = f" It gives you {stated:+}, and your copy {own:+}." * (own != stated)
    if ours == theirs:
        if not is_closed and len(signers(night)) < len(night.results):
            text = f"Your copy of the night of {name} never saw it close, so it may end too early."
            yield Doubt(text, False)
    elif is_closed or is_within:
        how = "stops before the end of" if is_within and night.head != copy.night.head else "is not"
        yield Doubt(f"The ledger for the night of {name} {how} your own record of it.{mine}", True)
    elif mine and me not in signers(night):
        yield Doubt(f"The night of {name} goes on past your own copy of it.{mine}", False)


def _same_ledger(ours: dict[str, StoredTable], stated: set[str], this: str) -> set[str]:
    """The nights of every ledger of ours that shares one with this, and does not follow from it."""
    found: set[str] = set()
    for table in ours.values():
        nights = {short_id(night.table_id) for night in table.rules.nights}
        nights |= {table.id} if table.lasting.hands else set()
        if this not in nights and not nights.isdisjoint(stated):
            found |= nights
    return found


def _nets(night: Night) -> dict[bytes, int]:
    return {result.key: result.net for result in totals([counted(night)]) if result.net}
