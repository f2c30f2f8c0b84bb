"""A minority of a club, with any number of spare keys, that signs whatever might pay.

It has every record and every Ready of the tables that it sat at, and its programs pass on anything.
"""

from msgspec.structs import replace

from mentalpoker.club import booking
from mentalpoker.club import records as r
from mentalpoker.club.reconcile import Letter
from mentalpoker.club.records import BadRecord, Stance
from mentalpoker.table.rules import Result
from mentalpoker.table.tally import LINK_BYTES, link
from netmesh.wire import encode
from tests.long.schedules.inventing import Inventor, kinds_of
from tests.support.club import HOUSE, Friend, Night

_VOUCHING = Stance.YES, Stance.PLAYED, Stance.PLAYED, Stance.OWN_LINE
_PASSING = Stance.YES, Stance.YES, Stance.IN_FORCE


class Gang:
    def __init__(self, season, members):
        self.season, self.rng, self.members = season, season.rng, members
        self.puppets = [Friend(f"puppet{'abc'[n]}") for n in range(3)]
        self.is_rude = self.rng.random() < 0.2  # and so gets itself ignored
        self.diary, self._lies = [], []
        self._inventor = Inventor(self.rng)

    @property
    def keys(self):
        return {each.key for each in self.members + self.puppets}

    def scheme(self):
        deeds = [self._retell] * 6 + [self._dig_up, self._cosign, self._graft, self._pass_on] * 2
        deeds += [
            self._invent_night,
            self._repeat,
            self._pay,
            self._change,
            self._change,
            self._secret,
        ]
        for _ in range(self.rng.randint(1, 8) * bool(self._holders())):
            deed = self.rng.choice(deeds)
            self.diary.append((deed.__name__, deed()))

    def wire(self, sender, to, data):
        rng = self.rng
        if sender not in self.members or not self.is_rude or rng.random() < 0.8:
            return [data]
        spot = rng.randrange(len(data))
        flipped = data[:spot] + bytes([data[spot] ^ 1 << rng.randrange(8)]) + data[spot + 1 :]
        invented = encode(self._inventor.invent(rng.choice(kinds_of(Letter)), {}))
        return rng.choice([[], [data, data], [flipped], [invented, data]])

    def _holders(self):
        return [each for each in self.members if each.club]

    def _club(self):
        return self._holders()[0].club

    def _some(self, people):
        return self.rng.sample(
            people, self.rng.choice([len(people), self.rng.randint(1, len(people))])
        )

    def _publish(self, record, stance=Stance.YES, signers=None):
        signers = signers or self._some(self.members) + self.puppets
        for each in self._holders():
            try:
                each.slip_in(record, *signers, stance=stance)
            except BadRecord:
                return None
        return record, signers, stance

    def _true_results(self):
        night = self.rng.choice(self.season.nights)
        return self.rng.choice([night.last, night.last, *(before for before, _ in night.hands)])

    def _retell(self):
        """A true tally with chips moved: in its place, after it, or after an earlier lie."""
        rng = self.rng
        told = rng.choice([self._true_results()] * 3 + self._lies[-1:])
        nets = {line.key: line.net for line in told.tally.lines}
        names = {p.key: p.name for p in self.season.everyone + self.puppets}
        ours, anyone, held = sorted(self.keys), sorted(names), told.tally.held
        for _ in range(rng.randint(1, 3)):
            giver = rng.choice(rng.choice([anyone, ours]))
            taker = rng.choice(rng.choice([ours, ours, anyone]))
            chips = rng.choice([1, 1000, abs(nets.get(taker, 0)), abs(nets.get(giver, 0))])
            if held > 0 and rng.random() < 0.5:
                chips, held = held, 0
            else:
                nets[giver] = nets.get(giver, 0) - chips
            nets[taker] = nets.get(taker, 0) + chips
        lines = tuple(Result(key, names.get(key, "x"), net) for key, net in nets.items())
        lie = rng.choice(
            [
                booking.ending(told, lines, rng.choice([0, 0, 0, 10**9])),
                replace(told, tally=replace(told.tally, lines=lines, held=held)),
                # A true past cannot be claimed for a tally that has none.
                replace(booking.ending(told, lines, 0), trail=told.trail + bytes(LINK_BYTES)),
            ]
        )
        self._lies.append(lie := replace(lie, closed=rng.random() < 0.3))
        return self._publish(lie, rng.choice(_VOUCHING))

    def _dig_up(self):
        """A moment at which the gang was doing better, with some of the true signatures."""
        nights = [n for n in self.season.nights if n.hands and self.keys & n.seated]
        if not nights:
            return None
        before, readies = self.rng.choice(self.rng.choice(nights).hands)
        self._publish(before, self.rng.choice(_VOUCHING))
        self._publish(replace(before, closed=True), Stance.PLAYED)
        proofs = [r.Signature(key, Stance.READY, ready) for key, ready in readies.items()]
        signed = r.Signed(encode(before), tuple(self._some(proofs)))
        for each in self._holders():
            each.club.restore(each.club.records.checked([signed]))
        return before

    def _pass_on(self):
        """After the last hand, whoever has lost hands the whole debt to a partner who was away."""
        night = self.rng.choice(self.season.nights)
        away = next(each for each in self.members + self.puppets if each.key not in night.seated)
        lines = night.last.tally.lines
        debts = {line.key: line.net for line in lines if line.key in self.keys and line.net < 0}
        lines = tuple(replace(line, net=0) if line.key in debts else line for line in lines)
        lines += (Result(away.key, away.name, sum(debts.values())),)
        lie = booking.ending(night.last, lines, 0)
        return self._publish(lie, Stance.PLAYED, self.members + self.puppets)

    def _graft(self):
        """A true tally, said to follow from a lie in which the gang's debts have changed hands."""
        true, (giver, *_), taker = self._true_results(), self.members, self.members[-1]
        if not true.trail or giver is taker:
            return None
        lines = Result(giver.key, giver.name, -999), Result(taker.key, taker.name, 999)
        earlier = replace(true.tally, hands=true.tally.hands - 1, lines=lines, held=0)
        self._publish(r.Results(earlier, true.trail[:-LINK_BYTES]), Stance.PLAYED, self.members)
        grafted = replace(true, trail=true.trail[:-LINK_BYTES] + link(earlier))
        return self._publish(grafted, Stance.PLAYED)

    def _cosign(self):
        held = self.rng.choice(list(self._club().records.held.values()))
        return self._publish(held.record, self.rng.choice(list(Stance)))

    def _invent_night(self):
        giver, taker = self.rng.sample(self.season.everyone + self.puppets, 2)
        night = Night(self._club().id, 99, table_id=self.rng.randbytes(32))
        return self._publish(night.play({giver: -500, taker: 500}, False).latest, Stance.PLAYED)

    def _repeat(self):
        other = {"table_id": self.rng.randbytes(32)}, {"founded_at": 5}, {"chip_value": "99"}
        told = self._true_results()
        told = replace(told, tally=replace(told.tally, **self.rng.choice(other)))
        return self._publish(told, Stance.PLAYED)

    def _payment(self):
        paid = [held.record for held in self._club().records.of(r.Payment)]
        if paid and self.rng.random() < 0.5:
            change = self.rng.choice([{"nonce": self.rng.randbytes(32)}, {"chips": 9999}])
            return replace(self.rng.choice(paid), **change)
        payer, payee = self.rng.sample(self.season.everyone + self.puppets, 2)
        return r.Payment(self._club().id, payer.key, payee.key, 777, "", "", 0, bytes(32))

    def _pay(self):
        return self._publish(self._payment())

    def _change(self):
        """From any point in the club's past, and then on from there with its own puppets."""
        rng, club = self.rng, self._club()
        victim = rng.choice(self.season.honest)
        motion = rng.choice(
            [
                r.Admit(tuple(each.person for each in self.puppets)),
                r.Admit(tuple(each.person for each in self.members)),
                r.Remove(victim.key),
                r.Rekey(victim.key, self.puppets[0].key),
                r.SetHouse(replace(HOUSE, internet=True)),
                r.MarkPaid(self._payment()),
            ]
        )
        if rng.random() < 0.3:
            first = r.Admit(tuple(each.person for each in self.puppets), rng.randbytes(32))
            return self._publish(r.Change(club.id, (), first), rng.choice(_PASSING))
        pasts = [tuple(sorted(club.roster.latest))]
        pasts += [(held.digest,) for held in club.records.of(r.Change)]
        false = [held.digest for held in club.records.of(r.Results)]
        change = r.Change(club.id, rng.choice(pasts), motion, tuple(false[-rng.randint(1, 3) :]))
        return self._publish(change, rng.choice(_PASSING))

    def _secret(self):
        """One that it knows, ready for the day that it is put out."""
        club = self._club()
        outs = [
            held.digest
            for held in club.records.of(r.Change)
            if isinstance(held.record.motion, r.Remove | r.Rekey)
        ]
        return self._publish(r.Secret(club.id, tuple(sorted(outs)), self.rng.randbytes(32)))
