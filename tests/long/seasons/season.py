"""One seed's season of a club: nights, payments, votes and meetings, with a gang inside it."""

import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import product
from random import Random
from unittest import mock

from msgspec.structs import replace

from mentalpoker.club import booking
from mentalpoker.club import records as r
from mentalpoker.club.club import Club
from netmesh.chain import signatures
from netmesh.identity import Identity
from tests.long.schedules.standins import _signature
from tests.long.schedules.verdict import Verdict
from tests.long.seasons import auditor
from tests.long.seasons.evenings import RealNight, line_of, made_up
from tests.long.seasons.gang import Gang
from tests.support.club import FIRST_TABLE, HOUSE, Friend, meet
from tests.support.processes import NAMES


@contextmanager
def _standing_in(rng):
    def is_signed(key, text, signature):
        return signature == _signature(key, text)

    changes = [(module, "is_signed", is_signed) for module in (r, signatures)]
    changes += [
        (Identity, "sign", lambda self, text: _signature(self.key, text)),
        (Club, "rng", rng),
    ]
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(mock.patch.object(*change))
        yield


class Season:
    def __init__(self, seed, is_real=False):
        """With `is_real`, one night is a schedule at a real table, and its opponent is the gang."""
        self.seed, self.is_real, self.rng = seed, is_real, Random(seed)
        self.verdict = Verdict()
        self.nights = []
        self.paid = Counter()  # to honest members, by payer and payee
        self.proposed = []  # by honest members
        self.removed = []
        self.secrets = set()  # in use since the last removal

    @property
    def everyone(self):
        return self.honest + self.gang.members + self.guests

    def play(self):
        try:
            with _standing_in(self.rng):
                real = self._found()
                for week in range(1, self.rng.randint(3, 6)):
                    self._week(week, real if week == 1 else None)
                self._gather()
                auditor.audit(self)
        except Exception as error:
            self.verdict.fail(type(error).__name__, traceback.format_exc(limit=-6))
        return self

    def _found(self):
        rng, real = self.rng, None
        people = [Friend(name) for name in NAMES[: rng.randint(3, 9)]]
        founder = people[0]
        founder.club = Club.found(founder.identity, "Friday", founder.name, HOUSE)
        self.club_id, self.guests = founder.club.id, [Friend("guesta"), Friend("guestb")]
        most = (len(people) - 1) // 2
        foes = rng.sample(people, rng.choice([most, rng.randint(1, most)]))
        if self.is_real:
            evening = RealNight(self.seed, founder.club.tag)
            self.verdict.failures |= evening.schedule.verdict.failures
            real, foes = evening.played(), evening.foes
            absent = max(rng.choice([1, 1, 6]), len(foes) + 1 - len(evening.honest))
            people = [founder, *map(Friend, NAMES[1:absent]), *evening.friends.values()]
            for number, each in enumerate(people[1:]):
                each.name = (
                    f"{each.name[:8]}{'abcdefghjkmnpqrstuvwxyz'[number % 23]}{number // 23 + 2}"
                )
        self.honest, self.gang = [each for each in people if each not in foes], Gang(self, foes)
        meet(people, FIRST_TABLE)
        return real

    def _week(self, week, played):
        rng, members = self.rng, self.honest + self._still_in()
        if played is None:
            people = rng.sample(members, rng.randint(2, len(members)))
            people += rng.sample(self.guests, rng.choice([0, 0, 1, 2]))
            played = made_up(self, people, week)
        self.nights.append(played)
        people = [each for each in members if each.key in played.seated]
        self._book(played, people)
        self.gang.scheme()
        for _ in range(rng.randint(0, 2)):
            self._take_payment(rng.choice(self.honest))
        if rng.random() < 0.5:
            self._vote()
        if len(people) > 1 and rng.random() < 0.8:
            self._meet(people + self.removed)

    def _still_in(self):
        return [each for each in self.gang.members if each not in self.removed]

    def _book(self, played, people):
        """A guest's farewell reaches the honest members, and so gets carried."""
        for friend, account in played.accounts.items():
            if friend.club:
                booking.book(friend.club, account)
            carriers = [each for each in people if each in self.honest and not friend.club]
            for each, results in product(carriers, account.results):
                each.club.sign(results, r.Stance.CARRIED)
                each.club.add(r.sign(friend.identity, results, r.Stance.PLAYED))
            if friend not in self.gang.members and (friend.club or carriers):
                played.signed[friend.key] = line_of(account.results[-1], friend.key)

    def _take_payment(self, payee):
        club = payee.club
        if debts := [debt for debt in club.books.debts if debt.payee == club.me]:
            debt = self.rng.choice(debts)
            debt = debt._replace(chips=self.rng.choice([debt.chips, 1 + debt.chips // 2]))
            club.sign(club.payment(debt, 0))
            self.paid[debt.payer, debt.payee] += debt.chips

    def _vote(self):
        """Some honest members want it and sign. The gang may add its names, then or much later."""
        rng = self.rng
        motions = [r.SetHouse(replace(HOUSE, relays=(f"relay{len(self.proposed)}:1",)))]
        target = rng.choice(self._still_in() or [None])
        motions += [r.Remove(target.key)] * 2 if target else []
        motion, proposer = rng.choice(motions), rng.choice(self.honest)
        self.proposed.append(motion)
        digest = proposer.club.propose(motion)
        is_carried = isinstance(motion, r.Remove) or rng.random() < 0.5
        voters = self.honest if is_carried else rng.sample(self.honest, len(self.honest) // 2)
        meet([*dict.fromkeys([proposer, *voters]), *self._still_in()], wire=self.gang.wire)
        for each in voters:
            if any(vote.digest == digest for vote in each.club.open_votes()):
                each.club.vote(digest, True)
        if isinstance(motion, r.Remove):
            meet(self.honest)
            if all(target.key not in each.club.roster.keys for each in self.honest):
                self.removed.append(target)
            else:
                self.verdict.fail("the honest majority cannot remove a member")

    def _meet(self, people):
        rng = self.rng
        loss = rng.choice([0, 0, 0.1])

        def wire(sender, to, data):
            if sender in self.honest and to in self.removed:
                auditor.check_letter(self, data)
            return [] if rng.random() < loss else self.gang.wire(sender, to, data)

        meetings = meet(people, wire=wire)
        for each in set(people) & set(self.honest):
            if meetings[each.key].liars - self.gang.keys:
                self.verdict.fail("an honest member is called a liar")

    def _gather(self):
        self.gang.scheme()
        for _ in range(2):
            meet(self.honest + self.gang.members, wire=self.gang.wire)
            meet(self.honest)
            for played in self.nights:
                for friend in played.last_seen.keys() & self.honest:
                    booking.accept_own_line(friend.club, played.last_seen[friend])
            self.gang.scheme()
        meet(self.honest)
