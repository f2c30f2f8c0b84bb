"""A home with a club whose nights are made up, and tables of the simulator's stored in it."""

from random import Random

from mentalpoker.club import records as r
from mentalpoker.club.booking import ending
from mentalpoker.club.club import Club
from mentalpoker.club.house import house_rules
from mentalpoker.storage.clubs import Clubs
from mentalpoker.table.rules import Result
from mentalpoker.table.tally import NO_PAST, Tally
from netmesh.identity import Identity
from netmesh.store.sqlite import SqliteStore
from tests.support.table.sim_table import rules_for

WEEK = 7 * 86_400


class Season:
    """The home is that of the first of `names`."""

    def __init__(self, home, name, names):
        self.home, rng = home, Random(1)
        self.people = {each: Identity.from_seed(rng.randbytes(32)) for each in names}
        self.people[names[0]] = me = home.identity()
        self.club = Club.found(me, name, names[0], r.House(house_rules(rules_for())))
        others = tuple(r.Person(self.people[each].key, each) for each in names[1:])
        self.club.propose(r.Admit(others, bytes(32)))
        self._nights = 0

    def night(self, nets, table_id=None, hands=40, chip_value="", currency=""):
        self._nights += 1
        lines = tuple(Result(self.people[name].key, name, net) for name, net in nets.items())
        when = 1_800_000_000 + WEEK * self._nights
        table_id = table_id or Random(when).randbytes(32)
        first = Tally(self.club.id, table_id, when, 0, (), 0, chip_value, currency, NO_PAST)
        results = r.Results(first, b"")
        for _ in range(hands):
            results = ending(results, lines, revision=0)
        self.club.add(*(r.sign(self.people[name], results, r.Stance.PLAYED) for name in nets))
        return table_id

    def save(self):
        Clubs(self.home).file_for(self.club.tag).sync(self.club)


def keep_table(home, guest):
    memory = guest.peer.store
    with SqliteStore(home.table_path(guest.state.table_id)) as disk, disk.transaction():
        disk.append(memory.entries, memory.certificate())
        for name in memory.names(""):
            disk.put(name, memory.get(name))
