"""Draws an evening from a seed: its log, its rules, who comes, and what befalls them."""

import math
from random import Random

from games.format.library import bundled_game
from games.format.loader import load_game
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.rules import ClubTag, Mix, Order, Tournament
from netmesh.chain.signatures import sign_message
from netmesh.replica.frames import Submission
from netmesh.wire import encode
from tests.long.schedules.forging import Forger
from tests.long.schedules.ideal import IdealEvening
from tests.long.schedules.opponent import Opponent
from tests.long.schedules.people import STYLES, Person
from tests.long.schedules.senses import Eyes
from tests.support.log.cheats import LOG_CHEATS, Twins
from tests.support.processes import NAMES
from tests.support.sim.faults import schedule_faults
from tests.support.table.cheats import TABLE_CHEATS, folded_forker
from tests.support.table.games import CHANGING, EVERY_VISIBILITY, ODD_GAMES, RESHUFFLED, SHORT
from tests.support.table.rule_changes import random_change
from tests.support.table.sim_table import SimTable, rules_for

IDEAL, FORGED, LISTED = "ideal", "real", "listed"
# Tiers and sizes both go round by seed, with no common factor, so each tier is even over sizes.
TIERS = (FORGED, *[IDEAL] * 4, LISTED, *[IDEAL] * 4, FORGED, *[IDEAL] * 5)
FAULTS_S = 12
_CATCH_UP_S = 15  # for the real log to take a player back in
_EVENTS = ("whim", "whim", "whim", "crash", "crash", "outage", "other copy", "latecomer")
_EVENTS += ("quit", "quit", "leave", "leave", "all quit", "drops all-in", "drops all-in")
_BUNDLED = ("holdem", "holdem", "blind-mans-bluff", "five-card-draw", "baseball", "badugi", "kuhn")
_GAMES = [bundled_game(name) for name in _BUNDLED] + [load_game(x.encode()) for x in ODD_GAMES]


class RealEvening(SimTable):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.on_frame = []  # each is called with (peer, sender, frame) for what it receives

    def post(self, identity, body, turn):
        """The first message of a key that runs no program."""
        frame = encode(Submission(sign_message(identity, self.table_id, 1, turn, body)))
        for peer in self.peers:
            if peer.is_running:
                peer.act(peer.replica.receive, identity.key, frame, peer.now)


class Cast:
    def __init__(self, seed, prover, tier=None):
        self.rng = rng = Random(seed)
        self.tier, self.size = tier or TIERS[seed % len(TIERS)], 2 + seed % 9
        rules, delay = self._rules(), rng.choice([0.02, 0.05])
        if self.tier == IDEAL:
            self.evening = evening = IdealEvening(seed, rules, delay)
        else:
            jitter = rng.choice([0.002, 0.002, 0.04])
            self.evening = evening = RealEvening(seed, rules, None, delay, jitter, grain=0.02)
        evening.checker, evening.troubled_until = prover, self.troubled_until
        self.eyes = Eyes(evening)
        self.opponent = None
        self.hands = rng.choice([1, 2, max(2, 12 // self.size)])  # before the calm
        self.is_partitioned = False
        self.gone = set()  # honest guests who have left for good
        self._friends, self._stranded = set(), set()
        self._troubles = {}  # when each key's last accident ends; under None, everyone's

    def troubled_until(self, key):
        """Until when an accident may explain why this key is timed out."""
        if key in self._stranded:
            return math.inf
        own, shared = (self._troubles.get(each, -math.inf) for each in (key, None))
        return max(own + (0.5 if self.tier == IDEAL else _CATCH_UP_S), shared + _CATCH_UP_S)

    def arrive(self):
        if self.tier == LISTED:
            self._arrive_with_listed_cheats()
        else:
            self._arrive_with_opponent()

    def _rules(self):
        rng, size = self.rng, self.size
        game = rng.choice([game for game in _GAMES if game.max_players >= size]).source
        if self.tier != LISTED:
            short = SHORT.encode()
            rare = [EVERY_VISIBILITY, CHANGING, *[RESHUFFLED] * (size <= 8)]
            game = rng.choice([game, rng.choice(rare).encode()])
            choice = Mix((short,), Order.DEALERS_CHOICE, unit=10)
            game = rng.choice([game, game, short, short, choice, Mix((short, game), hands_each=1)])
        return rules_for(
            game,
            players=rng.choice([size, size, size, 2]),
            chips=rng.choice([60, 1000, 1000]),
            clock=rng.choice([1, 3] if self.tier == LISTED else [3, 5]),
            grace=rng.choice([1, 6]),
            sealed=rng.random() < 0.35,
            rebuys=rng.random() < 0.85,
            tournament=Tournament(2) if rng.random() < 0.18 else None,
            run_twice=rng.random() < 0.3,
            straddle=rng.random() < 0.2,
            club=ClubTag(bytes(32), "Fridays") if size % 2 else None,
        )

    def _arrive_with_listed_cheats(self):
        rng, evening = self.rng, self.evening
        guests = [
            evening.arrive(
                rng.choice(["random", "random", "call"]), think_seconds=0.5, agreeable=True
            )
            for _ in range(self.size)
        ]
        for guest in rng.sample(guests, rng.randint(0, (self.size - 1) // 2)):
            evening.after(6 * rng.random(), self._corrupt, guest)
        self._bring_faults(rng.choice([0, 1, 2, 3, 5]))

    def _corrupt(self, guest):
        rng, roll = self.rng, self.rng.random()
        self.eyes.keys.add(guest.peer.key)
        if roll < 0.55:
            rng.choice(TABLE_CHEATS)(guest, chance=rng.choice([0.3, 1]))
        elif roll < 0.6:
            folded_forker(guest)
        elif roll < 0.7:
            guest.peer.is_honest = False  # they pull the cable, for good
            guest.peer.crash(is_noticed=rng.random() < 0.5)
            guest.peer.start = lambda: None
        elif isinstance(rng.choice(LOG_CHEATS)(guest.peer), Twins):
            self.is_partitioned, self._troubles[None] = True, FAULTS_S

    def _bring_faults(self, count):
        calm_s = self.rng.choice([0, 2, 4])
        self.evening.after(calm_s, schedule_faults, self.evening, count, FAULTS_S - calm_s, 20)
        if count:
            self.is_partitioned, self._troubles[None] = True, FAULTS_S

    def _arrive_with_opponent(self):
        """The opponent holds fewer than half of the seated keys, or one of two."""
        rng, evening, size = self.rng, self.evening, self.size
        evening.opponent = self.opponent = opponent = Opponent(evening, self.eyes)
        most = max(1, (size - 1) // 2)
        keys = rng.choice([1, rng.randint(1, most), most])
        bots = min(rng.choice([0, 0, 1, 2, 4]), size - 2 * keys - 1) if size > 3 else 0
        order = [True] * keys + [False] * (size - keys - bots)
        rng.shuffle(order)
        if rng.random() < 0.3:
            order.sort(reverse=True)
            order[1:] = rng.sample(order[1:], len(order) - 1)
        self._style = rng.choice([*STYLES, "tight", "duels", None])
        self._are_aloof = rng.random() < 0.25
        self._patience_s = rng.choice([2, 25])
        self._unattended = rng.choice([0, 0, 0.3, 1])
        head_start = rng.choice([0.3, 1.5]) * order[0]
        guests = [self._guest(is_foe, head_start * (at > 0)) for at, is_foe in enumerate(order)]
        for _ in range(rng.choice([0, 0, 0, 1, min(size, 4)])):
            self._guest(True, 0, sits_at_once=False)
        for _ in range(bots):
            self._when_seated(opponent.guests[0], c.AddBot(rng.choice(["call", "random"])))
        honest = [guest for guest in guests if guest.peer.is_honest]
        for _ in range(rng.choice([0, 1, 1, 2])):
            evening.after(head_start + 0.3 + 3 * rng.random() ** 2, self._befall, honest)
        if rng.random() < 0.3:
            motion = m.Propose(random_change(rng))
            evening.after(
                head_start + 2 * rng.random(), self._when_seated, rng.choice(honest), motion
            )
        if any(habit.deed == "crowd" for habit in opponent.impulses):
            evening.after(head_start + 1, self._guest, False, 0)
        if self.tier == FORGED:
            Forger(opponent)
            self._bring_faults(rng.choice([0, 0, 0, 1, 2]))

    def _guest(self, is_foe, after_s, sits_at_once=True):
        rng, evening = self.rng, self.evening
        is_unattended = not is_foe and rng.random() < self._unattended
        strategy = rng.choice(["random", "random", "call", "allin"]) if is_unattended else None
        name = (
            f"{'mal' if is_foe else NAMES[len(evening.guests) % len(NAMES)]}{len(evening.guests)}"
        )
        think_s = 0.3 * (self.tier == FORGED)
        settings = {"sits_at_once": sits_at_once, "think_seconds": think_s}
        guest = evening.arrive(strategy, name, start=False, **settings)
        style = self._style or rng.choice(list(STYLES))
        trust, friends = (1, self.eyes.keys) if is_foe else (rng.choice([0, 0, 0.4]), self._friends)
        person = Person(guest, style, trust, friends)
        person.think_s, person.patience_s = 2 * think_s, self._patience_s
        person.ignores_others = self._are_aloof and not is_foe
        if is_foe:
            self.opponent.recruit(guest)
        else:
            self._friends.add(guest.peer.key)
        evening.after(after_s, guest.peer.start)
        return guest

    def _when_seated(self, guest, command):
        if guest.peer.is_running and guest.player.has_table and guest.player.here.seat:
            guest.peer.act(guest.person.give, command)
        elif self.evening.now < 3:
            self.evening.after(0.03, self._when_seated, guest, command)

    def _befall(self, honest):
        rng = self.rng
        guest = rng.choice(honest)
        event = rng.choice(_EVENTS)
        if not guest.peer.is_running:
            return
        if event == "whim":
            guest.peer.act(guest.person.whim)
        elif event == "latecomer":
            self._guest(False, 0)
        elif event in ("crash", "outage"):
            seconds = rng.choice([0.2, 1, 25])
            for each in rng.sample(honest, len(honest) - 1) if event == "outage" else [guest]:
                each.peer.crash()
                self._away(each, seconds)
        elif event == "drops all-in":
            self._drop_when_all_in(guest)
        elif event == "other copy":
            self._play_from_another_copy(guest)
        elif event == "leave":
            self.gone.add(guest)
            self._stranded.add(guest.peer.key)  # the program may end before it can say so
            guest.peer.act(guest.person.give, m.Leave(True))
            guest.peer.start = lambda: None
        else:
            for turn, each in enumerate(honest if event == "all quit" else [guest]):
                each.person.later(0.5 * turn, each.person.give, m.Leave(False))
                self._away(each, 0.5 * turn + 8)

    def _drop_when_all_in(self, guest):
        state = guest.peer.is_running and guest.player.has_table and guest.state
        seats = state.seats_of(guest.peer.key) if state else []
        if seats and state.is_live(seats[0]):
            play = state.running
            if not play.hand.stacks[play.deal.seats.index(seats[0].id)]:
                guest.peer.crash()
                self._away(guest, 40)
                return
        if self.evening.now < 6:
            self.evening.after(0.04, self._drop_when_all_in, guest)

    def _play_from_another_copy(self, guest):
        """It holds other seeds, or none. Its player may lose hands, but must not seem a cheat."""
        guest.peer.crash()
        store, has_seeds = guest.peer.store, self.rng.random() < 0.7
        for name in store.names("seed/"):
            store.put(name, self.rng.randbytes(32)) if has_seeds else store.delete(name)
        store.sync()
        self.gone.add(guest)
        self._away(guest, 0.1)
        self._stranded.add(guest.peer.key)

    def _away(self, guest, seconds):
        key, back = guest.peer.key, self.evening.now + seconds
        self._troubles[key] = max(back, self._troubles.get(key, 0))
        self.is_partitioned |= self.tier != IDEAL
        self.evening.at(back, self._come_back, guest)

    def _come_back(self, guest):
        if guest.peer.is_running and guest.person.is_quitting:
            self._away(guest, 4)  # the program has stayed for an all-in
        else:
            guest.person.is_quitting = False
            guest.peer.start()

    @property
    def is_calm(self):
        return self.evening.now > max(self._troubles.values(), default=0)
