"""Clubs without tables: copies that meet over a pretend wire, and nights made up hand by hand."""

from hashlib import sha256
from random import Random

from msgspec.structs import replace

from games.rules.stakes import Stakes
from mentalpoker.club import booking
from mentalpoker.club import records as r
from mentalpoker.club.club import Club
from mentalpoker.club.house import house_rules
from mentalpoker.club.meeting import Meeting, Seating
from mentalpoker.table import tally
from mentalpoker.table.ledger import transfers
from mentalpoker.table.messages import Ready, Terms
from mentalpoker.table.rules import Result
from mentalpoker.table.versions import VERSIONS
from netmesh.chain.signatures import sign_message
from netmesh.identity import Identity
from netmesh.wire import encode
from tests.support.table.sim_table import rules_for

RULES = rules_for()
HOUSE = r.House(house_rules(RULES))
FIRST_TABLE = bytes(32)
WEEK = 7 * 86_400


class Friend:
    def __init__(self, name, identity=None):
        self.name = name
        self.identity = identity or Identity.from_seed(sha256(name.encode()).digest())
        self.key = self.identity.key
        self.club = None

    def __repr__(self):
        return self.name

    @property
    def person(self):
        return r.Person(self.key, self.name)

    def standings(self):
        return {s.name: (s.nights, s.net, s.balance) for s in self.club.books.standings}

    def nets(self):
        return {s.name: s.net for s in self.club.books.standings if s.net}

    def debts(self):
        books = self.club.books
        return {(books.names[d.payer], books.names[d.payee]): d.chips for d in books.debts}

    def members(self):
        return sorted(self.club.roster.names[person] for person in self.club.roster.key_of)

    def slip_in(self, record, *signers, stance=r.Stance.YES):
        """As a doctored program would, whatever the rules say."""
        signed = [r.sign(each.identity, record, stance) for each in signers or [self]]
        for each in signed:
            self.club.restore(self.club.records.checked([each]))


def friends(names):
    return [Friend(name) for name in names.split()]


def club_of(people):
    """Founded by the first, and with a copy for each."""
    people = friends(people) if isinstance(people, str) else people
    founder = people[0]
    founder.club = Club.found(founder.identity, "Friday", founder.name, HOUSE)
    meet(people, FIRST_TABLE)
    return people


def everything(club):
    return [held.signed() for held in club.records.held.values()]


def meet(people, table_id=b"\1" * 32, wire=lambda sender, to, data: [data], seconds=60):
    """Everyone swaps letters until nothing more changes. Returns the meetings by key."""
    tag = next(each.club.tag for each in people if each.club)
    rules = replace(RULES, club=tag)
    meetings = {p.key: Meeting(p.identity, table_id, rules, p.club) for p in people}
    by_key, calm, now = {p.key: p for p in people}, 0, 0.0
    for meeting in meetings.values():
        meeting.seating = Seating({p.key: p.name for p in people}, 1, frozenset(meetings))
    while calm < 10 and now < seconds:
        sizes = [m.club and m.club.records.size for m in meetings.values()]
        now, is_busy = now + 0.5, False
        for key, meeting in meetings.items():
            for to, data in meeting.step(frozenset(meetings) - {key}, now):
                is_busy |= len(data) > 200  # more than a Have
                for arriving in wire(by_key[key], by_key[to], data):
                    meetings[to].receive(key, arriving, now)
        is_same = sizes == [m.club and m.club.records.size for m in meetings.values()]
        is_level = all(m.club and m.is_level() for m in meetings.values())
        calm = 0 if is_busy or not is_same else 10 if is_level else calm + 1
    for each in people:
        each.club = meetings[each.key].club
    return meetings


class Night:
    """A table at which chips change hands as it is told, with real signatures for each hand."""

    def __init__(self, club_id, number, unit=("", ""), table_id=None):
        self.table_id = table_id or sha256(b"table %d" % number).digest()
        first = tally.Tally(club_id, self.table_id, WEEK * number, 0, (), 0, *unit, bytes(32))
        self.latest = r.Results(first, b"")
        self.nets = {}  # by friend
        self.hands = []  # each one's tally before it, and its Readies

    def play(self, gains, signs=True):
        before = self.latest.tally
        terms = Terms(len(self.hands) + 1, bytes(32), 0, Stakes(), 0, tally.digest(before))
        body = VERSIONS[2].codec.encode(Ready(0, terms, 0, 0, False, False)) if signs else b""
        readies = [sign_message(p.identity, self.table_id, 1, b"", body) for p in gains if signs]
        self.hands.append((before, list(map(encode, readies))))
        for player, gain in gains.items():
            self.nets[player] = self.nets.get(player, 0) + gain
        self.latest = after(self.latest, self.nets)
        return self

    def account(self, closed=False, bets=None):
        """`bets` are those that people have left in the next hand, which is not over."""
        results = [replace(self.latest, closed=closed)]
        if bets:
            nets = self.nets | {p: self.nets.get(p, 0) - bet for p, bet in bets.items()}
            results.append(after(results[0], nets, revision=1 + sum(bets.values())))
        return booking.Account(results, [player.key for player in self.nets], list(self.hands))

    def book(self, *people, closed=False):
        for each in people:
            booking.book(each.club, self.account(closed))
        return self


def after(results, nets, revision=0):
    """The results that follow these, with such lines."""
    lines = {line.key: replace(line, net=0) for line in results.tally.lines}
    lines |= {p.key: Result(p.key, p.name, net) for p, net in nets.items()}
    return booking.ending(results, tuple(lines.values()), revision)


def night_of(number, gains, **how):
    """One hand, a close, and everyone's signature."""
    club = next(each.club for each in gains if each.club)
    return Night(club.id, number, **how).play(gains).book(*gains, closed=True)


def pay(payee, payer, chips=None):
    debts = payee.club.books.debts
    (debt,) = (d for d in debts if (d.payer, d.payee) == (payer.club.me, payee.club.me))
    payee.club.sign(payee.club.payment(debt._replace(chips=chips or debt.chips), 0))


def member_names(count):
    letters = "abcdefghjkmnpqrstuvwxyz"
    return [f"{letters[n % 23]}{letters[n // 23]}rnold" for n in range(count)]


def big_club(people, nights, hands=120):
    """The first holds it all: nights of nine, of whom two leave early, and their debts paid."""
    rng, people = Random(0), club_of(people)
    keeper, signed = people[0].club, []
    for number in range(nights):
        night, seated = Night(keeper.id, number, ("0.05", "$")), rng.sample(people, 9)
        for is_leaving in (True, True, False):
            gains = [5 * rng.randint(-60, 60) for _ in seated[1:]]
            night.play(dict(zip(seated, [-sum(gains), *gains], strict=True)), signs=False)
            for _ in range(hands // 3 - 2):
                night.play({}, signs=False)
            before = night.latest
            night.play(dict.fromkeys(seated, 0), signs=is_leaving)
            if is_leaving:
                signed += [r.sign(each.identity, before, r.Stance.CARRIED) for each in seated]
                readies = zip(seated, night.hands[-1][1], strict=True)
                proofs = (r.Signature(p.key, r.Stance.READY, ready) for p, ready in readies)
                signed.append(r.Signed(signed[-1].body, tuple(proofs)))
                signed.append(r.sign(seated.pop().identity, night.latest, r.Stance.PLAYED))
        ending = replace(night.latest, closed=True)
        signed += [r.sign(each.identity, ending, r.Stance.PLAYED) for each in seated]
        for payer, payee, chips in transfers(night.nets, 10) if number < nights - 2 else ():
            nonce = rng.randbytes(32)
            paid = r.Payment(keeper.id, payer.key, payee.key, chips, "0.05", "$", 0, nonce)
            signed.append(r.sign(payee.identity, paid))
    keeper.add(*signed)
    return people
