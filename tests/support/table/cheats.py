"""Cheats against the table. `FalseKey(guest)` turns a guest into one."""

from random import Random

from msgspec.structs import replace

from games.actions import Check, Raise
from mentalpoker.table import messages as m
from tests.support.log.cheats import Forker
from tests.support.sra.cheats import KEY_CHEATS, RELOCK_CHEATS, SHUFFLE_CHEATS


class Cheat:
    """`how` names one of the arithmetic's cheats, and `chance` is how often it is tried."""

    def __init__(self, guest, how=None, chance=1.0):
        self.guest, self.how, self.chance = guest, how, chance
        self.rng = Random(guest.peer.world.rng.getrandbits(64))
        self.group = guest.peer.world.checker.group
        self._next_try = 0.0
        guest.peer.is_honest = False
        guest.doctor, guest.meddle = self._doctor, self._meddle

    def doctor(self, app, message):
        return [message]

    def meddle(self, app):
        """About twice a second."""

    def pick(self, cheats):
        return cheats[self.how or self.rng.choice(sorted(cheats))]

    def _doctor(self, app, message):
        return self.doctor(app, message) if self.rng.random() < self.chance else [message]

    def _meddle(self, app):
        now = app.peer.world.now
        is_heard = app.state.seats_of(app.peer.key) and len(app.peer.replica.unconfirmed()) < 10
        if now >= self._next_try and is_heard:
            self._next_try = now + self.rng.random()
            self.meddle(app)


def _task(state, message):
    jobs = [state.upcoming and state.upcoming.deck, state.play and state.play.cards.job]
    return next(job for job in jobs if job and job.name == message.job).task()


class BadShuffle(Cheat):
    def doctor(self, app, message):
        if not isinstance(message, m.Shuffled):
            return [message]
        task = _task(app.state, message)
        key = app.player.cards.keyring.key(message.seat, task.key)
        deck = task.deck(self.group)
        proof = self.pick(SHUFFLE_CHEATS)(self.group, task.context, deck, key, self.rng)
        return [replace(message, proof=proof)]


class BadLock(Cheat):
    def doctor(self, app, message):
        if not isinstance(message, m.Relocked) or len(_task(app.state, message).elements) < 2:
            return [message]
        task, keyring = _task(app.state, message), app.player.cards.keyring
        old, new = (
            [keyring.key(message.seat, name) for name in names]
            for names in (task.old_keys, task.new_keys)
        )
        statement = (task.context, task.elements, task.commitments)
        proof = self.pick(RELOCK_CHEATS)(self.group, *statement, old, new, self.rng)
        return [replace(message, proof=proof)]


class FalseKey(Cheat):
    kinds = (m.Open, m.Act)

    def doctor(self, app, message):
        if not isinstance(message, self.kinds) or not message.keys:
            return [message]
        first, *rest = message.keys
        false = replace(first, value=self.spoil(first.value))
        return [replace(message, keys=(false, *rest))]

    def spoil(self, key):
        return self.pick(KEY_CHEATS)(self.group, self.group.decode_scalars(key)[0])


class FalseReveal(FalseKey):
    def doctor(self, app, message):
        if not isinstance(message, m.Reveal):
            return [message]
        size = self.group.scalar_bytes
        return [replace(message, keys=self.spoil(message.keys[:size]) + message.keys[size:])]


class WithholdsKeys(Cheat):
    kinds = (m.Open, m.Seal, m.Answer)

    def doctor(self, app, message):
        return [] if isinstance(message, self.kinds) else [message]


class WithholdsReveal(WithholdsKeys):
    kinds = m.Reveal


class WithholdsPasses(WithholdsKeys):
    kinds = (m.Shuffled, m.Relocked)


class FoldsWithoutKeys(Cheat):
    def doctor(self, app, message):
        return [replace(message, keys=()) if isinstance(message, m.Act) else message]


class BadBoxes(Cheat):
    """Seals rubbish, and says that everyone else did."""

    def doctor(self, app, message):
        if isinstance(message, m.Seal):
            boxes = tuple((reader, self.rng.randbytes(len(box))) for reader, box in message.boxes)
            return [replace(message, boxes=boxes)]
        if isinstance(message, m.Answer):
            seats = app.state.play.deal.seats
            rejected = tuple((position, seat) for position in message.positions for seat in seats)
            return [replace(message, rejected=rejected)]
        return [message]


class OutOfTurn(Cheat):
    """Acts out of turn, and in the name of whoever's it is."""

    def meddle(self, app):
        play = app.state.running
        if play and play.actor is not None and play.actor != self.guest.seat.id:
            turn = app.state.duties[play.actor, m.Task.DECIDE].turn
            for seat in (self.guest.seat.id, play.actor):
                app.send(m.Act(seat, play.tag, self.rng.choice([Check(), Raise(200)])), turn)


class Parrot(Cheat):
    """Signs and sends again what anyone has said before."""

    def meddle(self, app):
        entry = self.rng.choice(app.peer.store.entries)
        for message in getattr(entry.payload, "messages", ()):
            app.send(
                message.body, self.rng.choice([message.turn, app.peer.store.entries[-1].digest])
            )


class FalseTimeouts(Cheat):
    def meddle(self, app):
        for duty in list(app.state.duties.values())[:4]:
            app.send(m.Overdue(duty.seat, duty.task), duty.turn)


class ComesAndGoes(Cheat):
    def meddle(self, app):
        moves = [m.SitOut(), m.SitIn(), m.Leave(False), m.Back(), m.StandUp(), m.SitIn()]
        app.send(self.rng.choice(moves))


class Babbler(Cheat):
    """Floods the log with junk and with votes."""

    def meddle(self, app):
        for _ in range(3):
            motions = [m.BombPot(), m.Remove(99, True), m.Grant(self.guest.seat.id, 10**6)]
            app.send(self.rng.choice([self.rng.randbytes(40), m.Propose(self.rng.choice(motions))]))


def folded_forker(guest):
    """Forks the log after folding, in the hope that a partner's losing hand is voided."""

    def has_folded():
        state = guest.peer.app and guest.peer.app.player.has_table and guest.state
        seats = state.seats_of(guest.peer.key) if state else []
        return seats and state.is_dealt_in(seats[0]) and not state.is_live(seats[0])

    Forker(guest.peer).is_tempted = has_folded


TABLE_CHEATS = (
    BadShuffle,
    BadLock,
    FalseKey,
    FalseReveal,
    WithholdsKeys,
    WithholdsReveal,
    WithholdsPasses,
    FoldsWithoutKeys,
    BadBoxes,
    OutOfTurn,
    Parrot,
    FalseTimeouts,
    ComesAndGoes,
    Babbler,
)
