"""A toy application for the simulator: peers join, chatter, drop the silent, and leave."""

from netmesh.chain.chain import Chain
from netmesh.chain.entries import AddMember, NewView, RemoveMember
from netmesh.chain.events import Said
from netmesh.replica.frames import NO_LIMIT
from tests.support.log.cheats import OUTCAST
from tests.support.sim.world import World


class Toy:
    """Each message's turn is a number that its author keeps in the same transaction."""

    chatter_s = None  # mean time between messages
    drops_after_s = None  # asks to remove a member who has been silent for this long
    wants_in = True
    readers = None
    barred = frozenset([OUTCAST.key])

    def __init__(self, peer):
        self.peer = peer
        self.chain = Chain(peer.world.table_id)
        self.wanted = set()
        self.said = []
        self._next_chatter = peer.now
        self._heard_at = {}

    def say(self, body):
        store = self.peer.store
        with store.transaction():
            number = int(store.get("toy/said") or 0) + 1
            self.peer.replica.submit(body, b"%d" % number, self.peer.now)
            store.put("toy/said", b"%d" % number)

    def step(self, now):
        peer, replica = self.peer, self.peer.replica
        if self.chain.index < replica.index:
            while self.chain.index < replica.index:
                for entry in peer.store.committed(self.chain.index + 1, 512):
                    self._apply(entry)
            replica.applied(self.chain.index, frozenset(self.wanted), self.barred, self.readers)
        is_out = self.wants_in and peer.key not in self.wanted and self.chain.index >= 0
        if is_out and not replica.unconfirmed() and peer.key not in self.chain.convicted:
            self.say(b"join")
        if self.chatter_s is None:
            return None
        if now >= self._next_chatter:
            self._next_chatter = now + peer.rng.expovariate(1 / self.chatter_s)
            self._drop_the_silent(now)
            if len(replica.unconfirmed()) < 4:
                self.say(b"hello")
        return self._next_chatter

    def _drop_the_silent(self, now):
        if self.drops_after_s is None:
            return
        status = self.peer.status()
        for key in sorted(self.wanted):
            if key in status.heard or not status.can_commit or key not in self._heard_at:
                self._heard_at[key] = now
            elif now - self._heard_at[key] > self.drops_after_s:
                self._heard_at[key] = now
                self.say(b"drop" + key)

    def _apply(self, entry):
        for event in self.chain.append(entry, trusted=True):
            if isinstance(event, Said):
                self._hear(event)
        change = entry.payload
        if entry.index == 0:
            self.wanted.update(self.chain.members)
        elif self.peer.is_honest and isinstance(change, AddMember):
            assert change.key in self.wanted, "a member was added unasked"
        elif self.peer.is_honest and isinstance(change, RemoveMember):
            assert change.key not in self.wanted, "a member was removed unasked"

    def _hear(self, said):
        self.said.append(said)
        if said.author == self.peer.key and self.peer.is_honest:
            assert said.turn == b"%d" % said.counter, "a message was lost, repeated or reordered"
        self._obey(said)

    def _obey(self, said):
        if said.body == b"join":
            self.wanted.add(said.author)
        elif said.body.startswith(b"drop"):
            self.wanted.discard(said.body[4:])


class Private(Toy):
    """Only members read, keys from a `show` until a `hide`, and leavers up to their removal."""

    def __init__(self, peer):
        super().__init__(peer)
        self.readers = {}

    def _apply(self, entry):
        super()._apply(entry)
        if (
            isinstance(entry.payload, RemoveMember)
            and self.readers.get(entry.payload.key) != NO_LIMIT
        ):
            self.readers[entry.payload.key] = entry.index

    def _obey(self, said):
        super()._obey(said)
        if said.body[:4] in (b"show", b"hide"):
            self.readers[said.body[4:]] = NO_LIMIT if said.body[:4] == b"show" else self.chain.index
        key = said.body[4:]
        was_never_added = said.body[:4] == b"drop" and key not in self.chain.members
        if was_never_added and self.readers.get(key) != NO_LIMIT:
            self.readers[key] = self.chain.index  # or it would never learn to ask again


def say(peer, body):
    peer.act(peer.app.say, body)


def has_said(peer, body):
    return any(said.body == body for said in peer.app.said)


def is_settled(peers):
    """All are members and signers of one view, with nothing left to say."""
    keys = {peer.key for peer in peers}
    statuses = [peer.status() for peer in peers]
    return (
        all(s.members == s.signers == keys and s.can_commit for s in statuses)
        and len({s.index for s in statuses}) == 1
        and not any(peer.replica.unconfirmed() for peer in peers)
    )


def table(size, seed=1, app=Toy, **network):
    """A world whose peers have all joined."""
    world = World(seed, app, **network)
    world.found(b"toy")
    for _ in range(size - 1):
        world.join()
    assert world.run(30, until=lambda: is_settled(world.peers), every=0.02)
    return world


def sequencer_of(world):
    key = next(peer for peer in world.honest if peer.is_running).status().sequencer
    return next(peer for peer in world.peers if peer.key == key)


def commits(world, author, body, within, peers=None):
    say(author, body)
    peers = peers or [peer for peer in world.peers if peer.is_running]
    return world.run(within, until=lambda: all(has_said(p, body) for p in peers), every=0.01)


def views(peer):
    return sum(isinstance(entry.payload, NewView) for entry in peer.store.entries)


def others(world, *peers):
    return [peer for peer in world.peers if peer not in peers]
