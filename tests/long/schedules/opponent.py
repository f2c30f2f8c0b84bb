"""An opponent who knows no cheats. It has keys, eyes, and a few habits drawn at random.

Each of its keys runs the production player. A habit is some cues and a deed. A reflex acts on a
message that its program is about to send; an impulse acts whenever the table moves.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from random import Random

from games.actions import Fold
from games.turns import random_action
from mentalpoker.deck.keys_owed import owed_by, owed_on_folding
from mentalpoker.deck.passes import ShuffleTask
from mentalpoker.player.keyring import LostKey
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import messages as m
from mentalpoker.table.messages import Request
from netmesh.identity import Identity
from tests.long.schedules.inventing import Inventor, exaggerated, kinds_of, variety
from tests.long.schedules.senses import CUES, Senses
from tests.support.sra.cheats import RELOCK_CHEATS, SHUFFLE_CHEATS
from tests.support.table import readings
from tests.support.table.games import ODD_GAMES, SHORT
from tests.support.table.rule_changes import random_change

LOOK_S = 0.3  # long enough for the others' keys to arrive
MOST_DELAY_S = 2.5  # the real log's members complain at 3
_MOST_DEEDS = 60
_CROWD = 24
KINDS = kinds_of(m.Message)
# More often those that can say more, and those that speak about another player.
_WEIGHTS = [min(variety(kind), 5) + 2 * ("task" in kind.__struct_fields__) for kind in KINDS]
_REFLEXES = ("drop", "drop", "drop", "delay", "reorder", "repeat", "vary", "vary", "vanish")
_IMPULSES = ("invent",) * 8 + ("chorus",) * 4 + ("replay", "crowd", "flood", "vanish", "wish")


@dataclass
class Habit:
    cues: tuple
    deed: str
    kind: type  # of message: the one to invent, or the one that the reflex acts on
    sequel: type | None  # what to invent next
    chance: float
    seats: int  # a reflex holds for all its seats (0), its bots (1) or one of its keys (2)
    seed: float  # unless it is 0, every message is varied in the same way


class Opponent:
    def __init__(self, evening, eyes):
        self.evening, self.eyes, self.keys = evening, eyes, eyes.keys
        self.rng = rng = Random(evening.rng.getrandbits(64))
        self.guests = []
        self.senses, self.inventor = Senses(eyes, rng), Inventor(rng)
        self.is_active = True
        self.is_next_in_line = rng.random() < 0.6
        self.diary = []
        self.reflexes = [self._habit(_REFLEXES, _SENT) for _ in range(rng.choice([0, 1, 1, 2, 3]))]
        self.reflexes += [self._curiosity() for _ in range(rng.random() < 0.6)]
        self.impulses = [self._habit(_IMPULSES) for _ in range(rng.randint(1, 5))]
        self._slowed = rng.sample(_SENT, rng.choice([0, 0, 1, 2]))
        self._exaggerates = rng.random() < 0.2
        self._waits = rng.random() < 0.7  # for the game to begin
        self._goes_first = rng.random() < 0.7
        self._toggled = set()  # keys whose membership it would reverse
        self._put_out = set()
        self._said = []
        self._held = []
        self._index = -1
        evening.on_send.append(self._overhear)

    def recruit(self, guest):
        guest.peer.is_honest = False
        self.guests.append(guest)
        self.keys.add(guest.peer.key)
        look = guest.meddle

        def meddle(app):
            look(app)
            self.see(app.state)

        guest.doctor, guest.meddle = self._doctor, meddle

    def holds_up(self, signed):
        """As sequencer: for how long it sits on a message."""
        if not self._slowed or not self.is_active or signed.author in self.keys:
            return 0
        is_slowed = type(readings.message_in(self.evening.table.state, signed.body)) in self._slowed
        return is_slowed * self.rng.choice([0, LOOK_S, MOST_DELAY_S])

    def rank(self, signed):
        return (signed.author in self.keys) != self._goes_first

    def wishes(self, wanted):
        """The members that the opponent would have, where the table wants these."""
        return frozenset(wanted ^ self._toggled) or wanted

    def see(self, state):
        if state.index <= self._index or not self.is_active:
            return
        self._index = state.index
        for guest in self.guests:
            seats = state.seats_of(guest.peer.key)
            if seats and seats[0].is_gone and guest not in self._put_out:
                self._put_out.add(guest)
                self.evening.after(self.rng.random(), self._invent, guest, m.AskSeat)
        for habit in self.impulses if state.lasting.started or not self._waits else ():
            if self.rng.random() < habit.chance and self.is_cued(habit, state):
                self.evening.after(0, self._do, habit)

    def is_cued(self, habit, state):
        is_free = self.is_active and len(self.diary) < _MOST_DEEDS
        return is_free and all(getattr(self.senses, cue)(state) for cue in habit.cues)

    def cues(self):
        return tuple(
            sorted(self.rng.sample(CUES, self.rng.choice([0, 1, 1, 1, 2])), key=CUES.index)
        )

    def note(self, text):
        self.diary.append((self.evening.now, text[:200]))

    def _habit(self, deeds, kinds=None):
        rng = self.rng
        kind, sequel = rng.choices(KINDS, _WEIGHTS, k=2)
        if kinds:
            kind, chance = rng.choice(kinds), rng.choice([0.3, 1, 1])
            # Most moments for holding back keys come with a card.
            cues = rng.choice([self.cues(), (rng.choice(_CARD_CUES),) * (kind in (m.Open, m.Act))])
            sequel = rng.choice([sequel, m.Act])
        else:
            cues = self.cues()
            chance = rng.choice([0.1, 0.4, 1] if cues else [0.03, 0.1, 0.4])
        sequel = sequel if rng.random() < 0.6 else None
        seed = rng.choice([0, rng.random()])
        deed = rng.choice(deeds + ("rekey",) * 3 * (kinds is not None and kind in _PASSES))
        return Habit(cues, deed, kind, sequel, chance, rng.randrange(3), seed)

    def _curiosity(self):
        """A reflex for whatever is seldom sent, which is where guards are seldom tried."""
        deed = self.rng.choice(["vary", "vary", "drop", "rekey"])
        return Habit((), deed, None, None, self.rng.choice([0.5, 1]), 0, 0)

    def _overhear(self, app, message):
        self._said.append(message)
        self.inventor.notice(message)

    def _awake(self):
        return [g for g in self.guests if g.peer.is_running and g.peer.app.player.has_table]

    def _doctor(self, app, message):
        held, self._held = self._held, []
        for guest, *late in held:
            self.evening.after(0, self._send, guest, *late)
        for habit in self.reflexes if self.is_active else ():
            is_match = type(message) is habit.kind if habit.kind else _is_rare(app.state, message)
            if is_match and self._covers(habit, app, message):
                turn = self._turn_of(app.state, message)
                look = LOOK_S * (habit.kind in _KEYED and bool(habit.cues))
                self.evening.after(look, self._react, habit, app.guest, message, turn)
                return []
        return [exaggerated(message) if self._exaggerates and self.is_active else message]

    def _covers(self, habit, app, message):
        seats, seat = app.state.seats_of(app.peer.key), getattr(message, "seat", None)
        is_bots = len(seats) < 2 or seat != seats[0].id
        is_covered = (True, is_bots, app.guest is self.guests[0])[habit.seats]
        return is_covered and self.rng.random() < habit.chance

    def _turn_of(self, state, message):
        tasks = [message.task] if isinstance(message, m.Overdue) else _TASKS.get(type(message), ())
        if isinstance(message, m.Shuffled | m.Relocked):
            is_next = state.upcoming and state.upcoming.deck.name == message.job
            tasks = [m.Task.DECK_PASS if is_next else m.Task.HAND_PASS]
        duties = [state.duties.get((message.seat, task)) for task in tasks]
        return next((duty.turn for duty in duties if duty), b"")

    def _react(self, habit, guest, message, turn):
        if guest not in self._awake():
            return
        if not self.is_cued(habit, guest.state):
            self._send(guest, message, turn)
            return
        rng, after, seat = self.rng, self.evening.after, getattr(message, "seat", None)
        self.note(f"{guest.name} would {habit.deed} {type(message).__name__} {habit.cues}")
        match habit.deed:
            case "delay":
                after(rng.choice([1, 3, 8, 20]), self._send, guest, message, turn)
            case "reorder":
                self._held.append((guest, message, turn))
            case "repeat":
                self._send(guest, message, turn)
                after(rng.choice([0, 0.2, 2]), self._send, guest, message, turn)
            case "vary":
                hints, seed = self._hints(guest, seat)[0], habit.seed or rng.random()
                self._say(guest, self.inventor.vary_alike(message, hints, seed), turn)
            case "vanish":
                self._vanish([guest])
            case "rekey":
                self._say(guest, self._under_other_keys(guest, message), turn)
        if habit.sequel:
            after(rng.choice([0, 0, LOOK_S]), self._invent, guest, habit.sequel, seat)

    def _under_other_keys(self, guest, message):
        """A pass with the best proof of a false statement, or a true one for other keys."""
        state, prover, rng = guest.state, self.evening.checker, self.rng
        jobs = [state.upcoming and state.upcoming.deck, state.play and state.play.cards.job]
        job = next((j for j in jobs if j and j.name == getattr(message, "job", None)), None)
        if job is None or job.due != message.seat:
            return message
        task, group = job.task(), prover.group
        if isinstance(task, ShuffleTask) and job.sources and rng.random() < 0.8:
            return message  # a copy is to come, which is rarer still
        if isinstance(task, ShuffleTask):
            prove = SHUFFLE_CHEATS[rng.choice(sorted(SHUFFLE_CHEATS))]
            key = guest.player.cards.keyring.key(job.due, task.key)
            return m.Shuffled(
                job.due, job.name, prove(group, task.context, task.deck(group), key, rng)
            )
        old = [prover.keys[lock] for lock in task.commitments]
        prove = RELOCK_CHEATS[rng.choice(sorted(RELOCK_CHEATS))]
        prove = prover.prove_relock if len(old) < 2 or rng.random() < 0.6 else prove
        keys = old, group.random_keys(rng, len(old))
        proof = prove(group, task.context, task.elements, task.commitments, *keys, rng)
        return m.Relocked(job.due, job.name, proof)

    def _do(self, habit):
        rng, awake = self.rng, self._awake()
        if not awake or len(self.diary) >= _MOST_DEEDS:
            return
        seated = [guest for guest in awake if guest.player.here.seat]
        guest = rng.choice(seated if seated and rng.random() < 0.8 else awake)
        match habit.deed:
            case "invent":
                self._invent(guest, habit.kind)
            case "chorus":
                hints, turn = self._hints(guest)
                message = self.inventor.invent(habit.kind, hints)
                for each in awake:
                    self._say(each, message, turn)
            case "replay":
                message = rng.choice(self._said[-rng.choice([5, 200]) :] or [m.Back()])
                self._say(guest, message, self._turn_of(guest.state, message))
            case "crowd":
                self._crowd(guest, habit)
            case "flood":
                habit.chance, is_cheap = 0, hasattr(self.evening, "table") and rng.random() < 0.15
                for turn in range(7 * is_cheap):
                    self.evening.after(0.15 * turn, self._send, guest, bytes(3_000_000), b"")
            case "vanish":
                self._vanish(rng.choice([[guest], awake]))
            case "wish":
                idle = {g.peer.key for g in awake if g not in seated}
                self._toggled = rng.choice([idle, idle, {rng.choice(self.evening.peers).key}])
                self.note(f"it would add or remove {len(self._toggled)} members")
        if habit.sequel:
            self.evening.after(rng.choice([0, 0.3, 1, 2]), self._invent, guest, habit.sequel)

    def _crowd(self, guest, habit):
        """Keys cost nothing. One crowd an evening is enough to see what it can do."""
        habit.chance = 0
        kind = self.rng.choice([habit.kind, m.AskSeat])
        self.note(f"{_CROWD} new keys each send {kind.__name__}")
        for _ in range(_CROWD):
            identity = Identity.from_seed(self.rng.randbytes(32))
            hints, turn = self._hints(guest)
            message = self.inventor.invent(kind, hints | {"bot": bool, "name": lambda: "eve"})
            self.keys.add(identity.key)
            self.evening.post(identity, guest.state.version.codec.encode(message), turn)

    def _vanish(self, guests):
        seconds = self.rng.choice([1, 8, 30, None])
        for guest in guests:
            self.note(f"{guest.name} vanishes for {seconds or 'all'} s")
            guest.peer.crash(is_noticed=self.rng.random() < 0.5)
            if seconds:
                self.evening.after(seconds, guest.peer.start)

    def _invent(self, guest, kind, seat=None):
        if self.is_active and guest in self._awake():
            hints, turn = self._hints(guest, seat, is_about_others="task" in kind.__struct_fields__)
            self._say(guest, self.inventor.invent(kind, hints), turn)

    def _say(self, guest, message, turn):
        self.note(f"{guest.name} sends {message}")
        self._send(guest, message, turn)

    def _send(self, guest, message, turn):
        if guest.peer.is_running:
            guest.peer.act(guest.peer.app.send, message, turn)

    def _hints(self, guest, seat=None, is_about_others=None):
        """Likely values by field name, around one seat and what the table wants from it."""
        rng, state, peer = self.rng, guest.state, guest.player.here
        own = [each.id for each in peer.seats]
        if is_about_others is None:
            is_about_others = rng.random() < 0.5
        duties = [d for d in state.duties.values() if d.task is not m.Task.PRESENCE]
        duties = duties if duties and rng.random() < 0.8 else list(state.duties.values())
        if seat is None and (is_about_others or not own or rng.random() < 0.15):
            others = [duty.seat for duty in duties if duty.seat not in own]
            seat = rng.choice(others or range(len(state.lasting.seats) + 1))
        elif seat is None:
            seat = rng.choice(own)
        duty = rng.choice([duty for duty in duties if duty.seat == seat] or [None])
        play, polls = state.play, [poll.id for poll in state.lasting.polls]
        turn = play and play.hand.turn
        hints = {
            "seat": lambda: seat,
            "task": lambda: duty and duty.task,
            "terms": lambda: duty and duty.detail,
            "hand": lambda: play and play.tag,
            "action": lambda: random_action(turn, rng) if turn and rng.random() < 0.4 else Fold(),
            "keys": lambda: self._some_keys(guest.player, seat),
            "key": lambda: rng.choice(self.evening.peers).key,
            "positions": lambda: play and tuple(range(len(play.cards.positions))),
            "rejected": lambda: play and tuple(product(range(40), play.cards.live)),
            "net": lambda: readings.lines_of(state).get(peer.key, 0) + rng.choice([0, 0, 10]),
            "poll": lambda: rng.choice(polls or [None]),
            "sealing_key": lambda: sealing_public(guest.player.settings.stored.sealing_key),
            "game": lambda: self._some_game(state),
            "motion": lambda: random_change(rng) if rng.random() < 0.2 else None,
            "games": lambda: (self._some_game(state),),
        }
        return hints, duty.turn if duty else peer.table.chain.head

    def _some_keys(self, player, seat):
        sight = player.cards.by_seat.get(seat)
        if sight is None:
            return ()
        cards = sight.play.cards
        every = [(at, seat) for at in cards.positions if seat in at.unopened()]
        owed, on_folding = owed_by(cards, seat).open, owed_on_folding(cards, seat)
        locks = self.rng.choice([[], owed, on_folding, on_folding, every])
        share = self.rng.choice([1, 1, 0.8])
        with suppress(LostKey):
            return sight.keys([lock for lock in locks if self.rng.random() < share])
        return ()

    def _some_game(self, state):
        """One that has come up, perhaps with its stakes a hundred times as high."""
        rng = self.rng
        game = rng.choice(
            [*state.lasting.mix.games, SHORT.encode(), rng.choice(ODD_GAMES).encode()]
        )
        return rng.choice([game, re.sub(rb"(Blind|Value)>(\d+)<", rb"\1>\g<2>00<", game)])


def _is_rare(state, message):
    if isinstance(message, _PASSES):
        return not (state.upcoming and state.upcoming.deck.name == message.job)
    return not isinstance(message, _USUAL)


_USUAL = m.Open | m.Act | m.Ready | m.Reveal | m.AskSeat | m.Back | m.Overdue | Request
_TASKS = {
    m.Act: [m.Task.DECIDE],
    m.Ready: [m.Task.READY],
    **{kind: [m.Task.KEYS] for kind in (m.Open, m.Seal, m.Answer)},
}
_CARD_CUES = ("reads_early", "reads_a_low_card", "winning", "losing", "all_in")
_PASSES = (m.Shuffled, m.Relocked)
_KEYED = (m.Open, m.Act, m.Seal, m.Answer)
# What a program sends unasked, by how much hangs on it.
_SENT = (m.Open,) * 4 + (m.Act,) * 2 + (m.Relocked,) * 2
_SENT += (m.Shuffled, m.Shuffled, m.Ready, m.Ready, m.Reveal, m.Seal, m.Answer, m.Overdue)
_SENT += tuple(kind for kind in KINDS if kind.__name__ in ("Claim", "SignLine", "Back"))
