"""Replicas and their applications on a virtual clock, network and disk, all from one seed.

    world = World(seed, MyApp)
    founder = world.found(b"the rules")
    guests = [world.join() for _ in range(5)]
    world.run(60, until=lambda: founder.app.is_done)

An application is made by `make_app(peer)` at every start of a peer's process, so it must rebuild
itself from `peer.store`. Its `step(now)` is called when the log has grown, when its outsiders or
briefings have changed, once a heartbeat, and at the time that it last returned (None for never).
It talks to `peer.replica` directly.
"""

import heapq
import itertools
import math
from random import Random

from netmesh.identity import Identity
from netmesh.replica.replica import Replica, found
from netmesh.store.interface import StoreError
from tests.support.sim.disk import MemoryStore, PowerCut
from tests.support.sim.network import Network

_EPSILON_S = 1e-7


class Peer:
    """One machine. `replica` and `app` are None while its process is down."""

    def __init__(self, world, identity, store, make_app):
        self.world = world
        self.number = len(world.peers)
        self.identity = identity
        self.key = identity.key
        self.store = store
        self.make_app = make_app
        self.rng = Random(world.rng.getrandbits(64))  # for its application; goes on across restarts
        self.cheat = None  # see tests/support/log/cheats.py
        self.is_honest = True
        self.replica = self.app = None
        self.is_running = False
        self.starts = 0
        self._offset = 0.0  # of its monotonic clock, which starts anywhere
        self._slept_at = None
        self._arrivals = {}
        self._alarm = self._app_alarm = math.inf
        self._stepped = None
        self._last_broadcast = None
        self._last_heard = {}

    def __repr__(self):
        return f"peer {self.number}"

    @property
    def now(self):
        return self.world.now + self._offset

    def status(self):
        return self.replica.status(self.now)

    def start(self):
        if self.replica is not None:
            return
        self.starts += 1
        self._offset = self.world.rng.randrange(1000)
        self.is_running, self._stepped, self._last_broadcast = True, None, None
        self._last_heard.clear()
        self.act(self._boot)
        self.world.routes_changed()

    def crash(self, is_noticed=True):
        """`kill -9`, whose closed sockets the mesh notices, or else a power cut."""
        self.replica = self.app = self._slept_at = None
        self.is_running, self._alarm = False, math.inf
        self.store.crash()
        if is_noticed:
            self.world.routes_changed()

    def sleep(self):
        if self.is_running:
            self.is_running, self._slept_at, self._alarm = False, self.world.now, math.inf

    def wake(self, clock_stopped=False):
        """Some systems' monotonic clocks count the time asleep, and some do not."""
        if self._slept_at is not None:
            self._offset -= clock_stopped * (self.world.now - self._slept_at)
            self.is_running, self._slept_at = True, None
            self.act()
            self.world.routes_changed()

    def act(self, action=None, *arguments):
        """Do something inside the process, then let it work until it has to wait."""
        if not self.is_running:
            return
        try:
            if action is not None:
                action(*arguments)
            self._work()
        except PowerCut:
            self.crash(is_noticed=self.world.rng.random() < 0.5)
        except StoreError:
            if not self.store.is_full:
                raise
            self.crash()

    def send(self, recipient, frame):
        world, network = self.world, self.world.network
        for tap in world.taps:
            tap(self, recipient, frame)
        is_repeat = recipient is None and frame == self._last_broadcast
        if recipient is None:
            self._last_broadcast = frame
        for peer in world.peers:
            is_addressed = (
                self._broadcasts_to(peer.key) if recipient is None else peer.key == recipient
            )
            if not (is_addressed and peer.is_running and network.carries(self, peer)):
                continue
            if is_repeat and frame == peer._last_broadcast and not network.slow:
                peer._hear_idle(self, frame)
            else:
                peer._expect(self, frame, network.latency(self, peer, len(frame)))

    def _broadcasts_to(self, key):
        """Frames find readers before their routes are told, but not outsiders."""
        state = self.replica and self.replica._state
        if key == self.key or state is None:
            return key != self.key
        return key in state.peers.reachable or not self.is_honest or state.may_follow(key)

    def _boot(self):
        self.replica = Replica(self.identity, self.store, self.world.table_id, self.now)
        self.app = self.make_app(self)

    def _hear_idle(self, sender, frame):
        """Heartbeats between peers at rest skip the event queue, where they would be most of it."""
        if self._last_heard.get(sender.key) == frame:
            self.replica.receive(sender.key, frame, self.now)
        else:
            self._expect(sender, frame, self.world.network.delay)

    def _expect(self, sender, frame, latency):
        grain = int((self.world.now + latency) / self.world.grain) + 1
        if grain not in self._arrivals:
            self._arrivals[grain] = []
            self.world.at(grain * self.world.grain, self._arrive, grain)
        self._arrivals[grain].append((sender.key, frame))

    def _arrive(self, grain):
        self.act(self._receive, self._arrivals.pop(grain))

    def _receive(self, frames):
        now = self.now
        for sender, frame in frames:
            if self.cheat is None or self.cheat.lets_in(sender, frame):
                self.replica.receive(sender, frame, now)
                self._last_heard[sender] = frame

    def _ring(self, alarm):
        if alarm == self._alarm:
            self._alarm = math.inf
            self.act(self._tick)

    def _tick(self):
        self.replica.tick(self.now)
        self._stepped = None

    def _work(self):
        replica, now = self.replica, self.now
        while True:
            if self._stepped != (replica.index, replica.changes) or now >= self._app_alarm:
                self._stepped = replica.index, replica.changes
                alarm = self.app.step(now)
                self._app_alarm = math.inf if alarm is None else max(alarm, now + self.world.grain)
            frames = replica.flush()
            assert not (frames and self.store.is_dirty), f"{self} sent before it synced"
            for recipient, frame in frames if self.cheat is None else self.cheat.rewrite(frames):
                self.send(recipient, frame)
            if self._stepped == (replica.index, replica.changes):
                break
        alarm = min(replica.next_tick, self._app_alarm) - self._offset + _EPSILON_S
        if alarm < self._alarm:
            self._alarm = alarm
            self.world.at(alarm, self._ring, alarm)


class World:
    def __init__(self, seed, make_app, delay=0.02, jitter=0.01, grain=0.004):
        self.seed = seed
        self.grain = grain  # frames that reach a peer within one grain share a flush
        self.rng = Random(seed)
        self.now = 0.0
        self.network = Network(Random(self.rng.getrandbits(64)), delay, jitter)
        self.make_app = make_app
        self.peers = []
        self.table_id = None
        self.taps = []  # each is called with (peer, recipient, frame) for every frame sent
        self._events = []
        self._order = itertools.count()
        self._routes_are_stale = False

    @property
    def honest(self):
        return [peer for peer in self.peers if peer.is_honest]

    def add(self, identity=None, store=None, make_app=None):
        """A machine that has not started yet."""
        identity = identity or Identity.from_seed(self.rng.randbytes(32))
        self.peers.append(Peer(self, identity, store or MemoryStore(), make_app or self.make_app))
        return self.peers[-1]

    def found(self, body, **options):
        peer = self.add(**options)
        self.table_id = found(peer.identity, peer.store, body, self.rng)
        peer.start()
        return peer

    def join(self, **options):
        peer = self.add(**options)
        peer.start()
        return peer

    def at(self, time, action, *arguments):
        heapq.heappush(self._events, (time, next(self._order), action, arguments))

    def after(self, seconds, action, *arguments):
        self.at(self.now + seconds, action, *arguments)

    def run(self, seconds, until=None, every=0.1):
        """Let time pass. Stops early, and returns True, once `until()` holds."""
        end, events = self.now + seconds, self._events
        while until is None or not until():
            if self.now >= end:
                return False
            stop = end if until is None else min(end, self.now + every)
            while events and events[0][0] <= stop:
                time, _, action, arguments = heapq.heappop(events)
                self.now = max(self.now, time)
                action(*arguments)
            self.now = stop
        return True

    def heal(self):
        """End every fault: links, disks, sleepers and crashed processes. Cheats go on."""
        self.network.heal()
        for peer in self.peers:
            peer.store.is_full, peer.store.fuse = False, None
            peer.wake()
            peer.start()
        self.routes_changed()

    def routes_changed(self):
        """Let each peer's mesh tell it, a moment later, whom it can reach."""
        if not self._routes_are_stale:
            self._routes_are_stale = True
            self.after(self.network.delay, self._tell_routes)

    def _tell_routes(self):
        self._routes_are_stale = False
        cuts = self.network.cuts
        for peer in self.peers:
            if peer.is_running:
                keys = [
                    other.key
                    for other in self.peers
                    if other.is_running and other.key != peer.key and (other, peer) not in cuts
                ]
                peer.act(peer.replica.reachable, keys, peer.now)
