"""The production player on the simulator's peers, and tables of them."""

import hashlib
import tempfile
from pathlib import Path
from unittest import mock

from games.bots.registry import make_bot
from games.format.library import bundled_game
from mentalpoker.client.client import Client
from mentalpoker.client.snapshot import Connections
from mentalpoker.deck.proof_checker import ProofChecker, SharedChecker
from mentalpoker.player import private_cards
from mentalpoker.player.commands import Decide
from mentalpoker.player.player import Player
from mentalpoker.player.settings import RunSettings
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.first_entry import write_rules
from mentalpoker.table.messages import Message
from mentalpoker.table.rules import TABLE_VERSION, Mix, Rules
from mentalpoker.text.notices import notice
from mentalpoker.text.refusals import refusal_text
from mentalpoker.transcript.verifier import Verification
from mentalpoker.transcript.writer import write_transcript
from netmesh.replica.replica import found
from tests.support.processes import NAMES
from tests.support.sim.world import World
from tests.support.sra.small import small_group


class Seated:
    """A peer's application. It does in one call what `Runner` does on trio, with no delay."""

    def __init__(self, peer):
        self.peer, self.guest = peer, peer.world.guests[peer.key]
        replica = peer.replica
        self.applied, self.brief, self.waiting = replica.applied, replica.brief, replica.waiting
        self.player = Player(
            peer.key,
            self,
            peer.store,
            peer.world.checker,
            self.guest.settings,
            peer.rng,
            lambda strategy: make_bot(strategy, peer.rng),
        )
        self.client = Client(self.player, self)

    def unconfirmed(self):
        """A cheat's junk is not the player's to wait for."""
        return self.peer.replica.unconfirmed() if self.peer.is_honest else []

    def submit(self, body, turn):
        message = self.codec.decode(body, Message)
        for watch in self.peer.world.on_send:
            watch(self, message)
        for each in self.guest.doctor(self, message):
            self.send(each, turn)

    def send(self, message, turn=b""):
        body = message if isinstance(message, bytes) else self.codec.encode(message)
        self.peer.replica.submit(body, turn, self.peer.now)

    def step(self, now):
        player, reader, status = self.player, self.player.reader, self.peer.status()
        for entry in reader.unread(lambda: status.index):
            player.absorb(reader.apply(entry), status, now)
            if not reader.is_skimming:
                for watch in self.peer.world.on_entry:
                    watch(self)
        self.respond(status, now)
        self.guest.events += self.client.take_events()
        if player.has_table:
            self.guest.meddle(self)
        return player.wake_at if player.has_table else None

    def respond(self, status, now):
        while work := self.player.step(status, now):
            for each in work:
                self.player.responder.finish(each, each.run())

    def connections(self):
        return Connections()

    def tell(self, data):
        for other in self.peer.world.peers:
            if other is not self.peer and other.app:
                other.app.client.hear(self.peer.key, data.decode())

    @property
    def codec(self):
        return self.state.version.codec

    @property
    def state(self):
        return self.player.reader.table.state


class SimPlayer:
    """A person, who outlasts their processes. Cheats replace `doctor` and `meddle`."""

    def __init__(self, settings):
        self.settings, self.name = settings, settings.name
        self.events = []
        self._notices = []
        self.peer = None

    def doctor(self, app, message):
        """What really goes out in place of this message."""
        return [message]

    def meddle(self, app):
        """Called after every step."""

    @property
    def notices(self):
        self._notices += map(notice, self.events[len(self._notices) :])
        return [each for each in self._notices if each.text]

    @property
    def failure(self):
        """What the program would exit with."""
        return refusal_text(self.player.failure) if self.player.failure else ""

    @property
    def player(self):
        return self.peer.app.player

    @property
    def state(self):
        return self.peer.app.state

    @property
    def seat(self):
        return self.state.seats_of(self.peer.key)[0]

    @property
    def store(self):
        return TableStore(self.peer.store)

    def view(self):
        return self.peer.app.client.view()

    def do(self, *commands, seconds=0.5):
        """Gives commands, and lets the table take them."""

        def give():
            for command in commands:
                self.peer.app.client.command(command, self.peer.status(), self.peer.now)
            self.peer.app.step(self.peer.now)

        self.peer.act(give)
        self.peer.world.run(seconds)

    def turn(self):
        app = self.peer.app
        return app and app.player.has_table and app.player.responder.own_turn()

    def decide(self, action, seconds=0.1):
        self.do(Decide(self.turn().turn, action), seconds=seconds)

    def heard(self, kind):
        return [notice for notice in self.notices if notice.kind == kind]

    def transcript(self, path, hand=None):
        with path.open("wb") as file:
            write_transcript(self.store, file, hand)
        return path


class SimTable(World):
    def __init__(self, seed, rules, group=None, delay=0.002, jitter=0.001, **network):
        super().__init__(seed, Seated, delay, jitter, **network)
        self.rules = rules
        self.checker = SharedChecker(group or small_group())
        self.guests = {}
        self.on_send, self.on_entry = [], []

    def arrive(self, strategy="call", name=None, start=True, **settings):
        """With no strategy, a person who sits at once and is played through `decide`."""
        name = name or (NAMES * 2)[len(self.guests)]
        settings = {"sits_at_once": True, "wall_clock": lambda: 1.8e9 + self.now} | settings
        guest = SimPlayer(RunSettings(name, strategy, **settings))
        guest.peer = peer = self.add()
        self.guests[peer.key] = guest
        if self.table_id is None:
            self.table_id = found(peer.identity, peer.store, write_rules(self.rules), self.rng)
        if start:
            peer.start()
        return guest

    def until(self, condition, seconds=120):
        assert self.run(seconds, until=condition, every=0.01), "it never happened"

    def play_until(self, condition, choose, seconds=600):
        """Answers every person's turn with `choose(guest, turn)`, or leaves it for None."""

        def step():
            if condition():
                return True
            for guest in self.guests.values():
                if guest.turn() and (action := choose(guest, guest.state.play.hand.turn)):
                    guest.decide(action, seconds=0)
            return False

        self.until(step, seconds)

    def verify(self, guest, hand=None):
        """The findings of `verify` on the guest's transcript, and the finished verification."""
        with tempfile.TemporaryDirectory() as folder:
            verification = Verification(guest.transcript(Path(folder, "transcript"), hand))
            return list(verification.findings(ProofChecker(self.checker.group))), verification


def rules_for(game="holdem", version=TABLE_VERSION, **rules):
    """`game` is a bundled name, XML or a Mix."""
    if isinstance(game, str):
        game = game.encode() if game.startswith("<") else bundled_game(game).source
    return Rules(version, game if isinstance(game, Mix) else Mix((game,)), **rules)


def table_of(players, game="holdem", strategy="call", seed=1, group=None, **rules):
    """An evening with everyone seated in order. Dealing begins as it runs on."""
    evening = SimTable(seed, rules_for(game, **{"players": players} | rules), group)
    guests = []
    for _ in range(players):
        guests.append(guest := evening.arrive(strategy))
        evening.until(lambda g=guest: g.player.has_table and g.player.here.seat)
    return evening, guests


def repeatable_boxes():
    """HPKE draws its own randomness, which would keep a seed from replaying exactly."""

    def stream(public, context, data):
        pad = hashlib.shake_256(public + context).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(pad)).to_bytes(len(data))

    def unseal(private, context, box):
        return stream(sealing_public(private), context, box)

    return mock.patch.multiple(private_cards, seal=stream, unseal=unseal)
