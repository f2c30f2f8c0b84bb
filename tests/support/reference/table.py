"""Applies a transcript's entries: "Applying an entry" in docs/protocol.md. Drift is left out."""

from types import SimpleNamespace

from msgspec.msgpack import decode

from tests.support.reference import amendments, judging, plan, votes
from tests.support.reference.game import game_of
from tests.support.reference.lobby import EJECTED, SITTING_OUT, STOOD_UP, Lobby, Rules
from tests.support.reference.log import ADD, BATCH, EJECT, REMOVE, Log, accused, entries
from tests.support.reference.messages import Misconduct, Refused, read

DEAR = {"AskSeat", "SitOut", "SitIn", "StandUp", "BuyChips", "RemoveBot", "Pause", "UseTimeBank"}
DEAR |= {"Propose", "Leave"}


class Table:
    def __init__(self, header, genesis):
        self.log, self.rules = Log(header), decode(genesis[3], type=Rules)
        self.lobby = Lobby(self.rules.mix)
        self.play = self.plan = self.job = None
        self.running = False
        self.duties, self.readies, self.file_bytes, self.signed_lines = {}, {}, {}, {}
        self.recent, self.pending = set(), {}

    # Seats

    def live(self):
        return self.play.live() if self.running else []

    def dealt_in(self, seat):
        return self.running and seat.id in self.play.dealt

    def wanted(self):
        seats = self.lobby.seats
        keys = {s.key for s in seats if s.id in self.live() or not (s.gone or s.away)}
        return keys if keys and not self.lobby.closed else self.log.members

    def miss_deal(self, seat):
        lobby = self.lobby
        if lobby.started and not self.running and lobby.paused_by is None:
            seat.benched_until = min(max(seat.benched_until + 1, lobby.hands + 2), lobby.hands + 65)

    def sit_out(self, seat):
        seat.standing = SITTING_OUT
        self.miss_deal(seat)

    def kill_hands(self, key):
        for seat in self.lobby.seats_of(key) if self.running else []:
            self.play.kill(seat.id)

    def mark_away(self, key):
        for seat in self.lobby.seats_of(key):
            seat.away = True
        self.kill_hands(key)

    def eject(self, key):
        if person := self.lobby.person(key):
            self.lobby.remove(person, EJECTED)
        self.lobby.dismiss(key)
        self.kill_hands(key)

    def room(self, seat):
        return max(seat.may_buy, self.rules.most - seat.stack if self.rules.rebuys else 0)

    def too_few(self, seat, chips):
        return seat.stack + chips < self.rules.least_buy_in and chips < self.room(seat)

    def buy(self, seat):
        chips, seat.wants_chips = min(self.room(seat), seat.wants_chips), 0
        if not (seat.gone or self.lobby.closing or self.too_few(seat, chips)):
            seat.give(chips)
            seat.may_buy = max(0, seat.may_buy - chips)

    # Duties

    def standing_duties(self):
        """The detail of each duty that exists now, by seat and task."""
        lobby, play, found = self.lobby, self.play, {}
        here = [person for person in lobby.people() if not (person.gone or person.away)]
        if lobby.closed:
            return {(person.id, judging.SIGN): () for person in here if not person.signed}
        jobs = {judging.NEXT_PASS: self.job}
        if self.running:
            if play.to_act() is not None:
                found[play.to_act(), judging.DECIDE] = play.hand.step
            else:
                jobs[judging.HAND_PASS] = play.job
                for seat in play.live():
                    if any(owes := [bool(owed) for owed in play.owed(seat)]):
                        found[seat, judging.KEYS] = play.hand.step, len(play.jobs), owes
        elif lobby.paused_by is None:
            if chooser := plan.chooser(self):
                found[chooser.id, judging.CHOOSE] = lobby.hands, self.rules.clock
            for seat in plan.unready(self) if self.plan else []:
                found[seat, judging.READY] = plan.terms(self)
        for task, job in jobs.items():
            if job and job.next_seat() is not None:
                found[job.next_seat(), task] = job.name, len(job.passes)
        playing = {lobby.seats[seat].key for seat in self.live()}
        return found | {(p.id, judging.PRESENCE): () for p in here if p.key not in playing}

    def answers(self, said, task):
        duty = self.duties.get((said.seat, task))
        named = duty and duty.turn == said.turn
        return named and self.standing_duties().get((said.seat, task)) == duty.detail

    def update_duties(self):
        old, self.duties = self.duties, {}
        for (seat, task), detail in self.standing_duties().items():
            duty = old.get((seat, task))
            if not duty or duty.detail != detail:
                duty = SimpleNamespace(detail=detail, turn=self.log.hash, said=set())
                if task in (judging.HAND_PASS, judging.NEXT_PASS):
                    file = self.plan.file if task == judging.NEXT_PASS else self.lobby.game
                    person = self.lobby.person(self.lobby.seats[seat].key)
                    person.pass_room += 2_000 + 600 * len(game_of(file).deck)
            self.duties[seat, task] = duty

    # Entries

    def charge(self, said, taken):
        if not (person := self.lobby.person(said.author)):
            return
        cost = said.size + (16_000 if said.kind in DEAR else 500)
        if said.kind in judging.PASSES:
            covered = min(cost, person.pass_room)
            person.pass_room -= covered
            cost -= covered
        elif taken and (hasattr(said, "tag") or said.kind in ("Ready", "SignLine", "Choose")):
            positions = len(self.play.positions) if self.play else 0
            cost = max(0, said.size - 10_000 - 500 * positions)
        person.waste += cost
        if person.waste > 8_000_000:
            raise Misconduct

    def verdict(self, said):
        try:
            try:
                judging.judge(self, said)
                verdict = "taken"
            except Refused as refusal:
                (verdict,) = refusal.args
            if verdict != "ejected":
                self.charge(said, verdict == "taken")
        except Misconduct:
            verdict = "misconduct"
            self.eject(said.author)
        plan.settle(self)
        return verdict

    def hand_over(self):
        lobby = self.lobby
        for aside in list(lobby.asides):
            seats = [lobby.seats[seat] for seat in aside.seats]
            if aside.shares and not any(seat.gone for seat in seats):
                lobby.asides.remove(aside)
                for seat, share in zip(seats, aside.shares, strict=True):
                    seat.stack, seat.may_buy = seat.stack + share, 0

    def tidy(self):
        lobby, rules = self.lobby, self.rules
        votes.decide(self)
        if not lobby.closing:
            self.hand_over()
        if lobby.paused_by is not None and lobby.seats[lobby.paused_by].gone:
            lobby.paused_by = None
        too_late = rules.tournament and (lobby.hands >= 10 or any(s.finish for s in lobby.seats))
        for seat in lobby.seats:
            if too_late and seat.placed and not seat.entered:
                seat.place, seat.standing = None, max(seat.standing, STOOD_UP)
            if not self.dealt_in(seat):
                if seat.standing >= STOOD_UP and not (rules.tournament and lobby.started):
                    seat.place = None
                self.buy(seat)
        amendments.enact(self)
        if rules.players and len(plan.able(self)) >= max(rules.players, lobby.needs()):
            lobby.started = True
        if not self.running:
            plan.close(self)
        plan.update(self)

    def jobs(self):
        jobs = self.running and self.play.job, self.job
        return [job.name for job in jobs if job and job.next_seat() is not None]

    def apply(self, header, payload):
        """What happens in one entry, in the form of the test vectors."""
        jobs, tag, (kind, item) = self.jobs(), self.play and self.play.tag, payload[:2]
        happened = {}
        if kind in (ADD, REMOVE):
            assert (item in self.wanted()) == (kind == ADD), "a change that was not wanted"
        self.log.append(header, payload)
        if kind == EJECT:
            self.eject(accused(item))
            plan.settle(self)
        elif kind == BATCH:
            happened["verdicts"] = [self.verdict(read(message)) for message in item]
        while not self.lobby.closed:
            self.tidy()
            if not plan.due(self):
                break
            happened["checkpoint"] = plan.deal(self).hex()
            plan.settle(self)
        self.update_duties()
        if self.lobby.started:
            self.recent.add(self.log.hash)
        if new := [name.hex() for name in self.jobs() if name not in jobs]:
            happened["jobs"] = new
        if self.play and self.play.tag != tag:
            happened["tag"] = self.play.tag.hex()
        return happened


def happenings(transcript):
    (header, genesis, _), *rest = entries(transcript)
    table = Table(header, genesis)
    for header, payload, _ in rest:
        if happened := table.apply(header, payload):
            yield {"entry": header[0]} | happened
