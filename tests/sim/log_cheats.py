"""Cheats against the log. `Forker(peer)` turns a peer into one, whatever application it runs.

A cheat runs the production replica and doctors what goes in and out, signing with the peer's key.
"""

from random import Random

from msgspec.structs import replace

from netmesh.log.entries import Ballot, Batch, Entry, Header, Remove, digest_of
from netmesh.log.frames import Countersignature, Fetch, Frame, Heartbeat, Post, Proposal, Voting
from netmesh.log.statements import sign_complaint, sign_mark, sign_message, sign_vote
from netmesh.wire import WireError, decode, encode


class Cheat:
    def __init__(self, peer):
        self.peer = peer
        self.world = peer.world
        self.rng = Random(self.world.rng.getrandbits(64))
        peer.cheat, peer.is_honest = self, False

    def hears(self, sender, frame):
        """Whether the replica gets this decoded frame."""
        return True

    def says(self, recipient, frame):
        """The (recipient, frame) pairs that go out in place of this one. Bytes go as they are."""
        return [(recipient, frame)]

    def lets_in(self, sender, data):
        try:
            return self.hears(sender, decode(data, Frame))
        except WireError:
            return False

    def rewrite(self, frames):
        return [
            (to, said if isinstance(said, bytes) else encode(said))
            for recipient, data in frames
            for to, said in self.says(recipient, decode(data, Frame))
        ]

    @property
    def state(self):
        return self.peer.replica._state

    def others(self):
        return [peer.key for peer in self.world.peers if peer.key != self.peer.key]

    def own_batch(self, frame):
        """The entry, if this frame proposes one batch of ours."""
        if isinstance(frame, Proposal):
            entry = frame.entries[-1]
            if entry.header.ballot.sequencer == self.peer.key and isinstance(entry.payload, Batch):
                return entry
        return None

    def rival(self, entry, payload):
        old = entry.header
        header = Header(old.index, old.parent, old.ballot, old.opened, digest_of(payload))
        return Entry(
            header, payload, sign_mark(self.peer.identity, self.world.table_id, header.mark)
        )


class Forker(Cheat):
    """As sequencer, shows some peers a different entry: when `is_tempted()`, if that is set."""

    is_tempted = None

    def says(self, recipient, frame):
        entry = self.own_batch(frame)
        node = entry and self.state.branches.nodes.get(entry.digest)
        if not node or not (self.is_tempted() if self.is_tempted else self.rng.random() < 0.3):
            return [(recipient, frame)]
        counter = node.chain.counters.get(self.peer.key, 0) + 1
        extra = sign_message(self.peer.identity, self.world.table_id, counter, b"", b"fork")
        rival = Proposal((self.rival(entry, Batch((*entry.payload.messages, extra))),))
        keys = self.rng.sample(self.others(), len(self.others()))
        return [(key, rival if position % 2 == 0 else frame) for position, key in enumerate(keys)]


class Usurper(Cheat):
    """As sequencer, removes a member whom nobody wants gone, and reports that entry in his vote."""

    entry = None

    def says(self, recipient, frame):
        victims = sorted(self.state.chain.members - {self.peer.key})
        if (entry := self.own_batch(frame)) and victims:
            if self.entry is None or self.entry.header.ballot != entry.header.ballot:
                self.entry = self.rival(entry, Remove(self.rng.choice(victims)))
            return [(None, Proposal((self.entry,)))]
        if isinstance(frame, Voting) and self.entry and self.entry.index > self.state.chain.index:
            report = self.entry.header.mark
            vote = sign_vote(self.peer.identity, self.world.table_id, frame.ballot, report)
            return [(recipient, Voting(vote, (self.entry,)))]
        return [(recipient, frame)]


class Censor(Cheat):
    """Ignores one author's messages, so that as sequencer he never orders them."""

    victim = None

    def hears(self, sender, frame):
        if isinstance(frame, Post):
            self.victim = self.victim or frame.message.author
            return frame.message.author != self.victim
        return True


class Staller(Cheat):
    """Wins elections and sends heartbeats, but shows nobody a batch."""

    def says(self, recipient, frame):
        return [] if self.own_batch(frame) else [(recipient, frame)]


class NeverCountersigns(Cheat):
    """Votes, and then signs nothing."""

    def hears(self, sender, frame):
        return not isinstance(frame, Proposal)


class Withholder(Cheat):
    """Countersigns for one peer or none, and so holds certificates that others lack."""

    def says(self, recipient, frame):
        if isinstance(frame, Countersignature):
            return [(self.others()[0], frame)] if self.rng.random() < 0.5 else []
        if isinstance(frame, Heartbeat) and self.rng.random() < 0.8:
            return [(recipient, replace(frame, certificate=self.peer.store.certificate(0)))]
        return [(recipient, frame)]


class UnderReporter(Cheat):
    """Votes as if he had signed nothing lately."""

    def says(self, recipient, frame):
        if isinstance(frame, Voting):
            index = max(0, self.state.chain.index - self.rng.randrange(3))
            report = self.peer.store.certificate(index).mark
            vote = sign_vote(self.peer.identity, self.world.table_id, frame.ballot, report)
            frame = Voting(vote, ())
        return [(recipient, frame)]


class TwoFaced(UnderReporter, Withholder):
    """Lets one peer commit an entry, then helps the others to drop it."""

    def says(self, recipient, frame):
        role = UnderReporter if isinstance(frame, Voting) else Withholder
        return role.says(self, recipient, frame)


class Complainer(Cheat):
    """Complains about every ballot, present and future."""

    rounds = 0

    def says(self, recipient, frame):
        if isinstance(frame, Heartbeat):
            self.rounds += self.rng.choice([0, 1, 2**40])
            ballot = Ballot(self.state.ballot.round + self.rounds, self.state.ballot.sequencer)
            complaint = sign_complaint(self.peer.identity, self.world.table_id, ballot, 0)
            frame = replace(frame, complaints=(complaint,))
        return [(recipient, frame)]


class Replayer(Cheat):
    """Sends again, as his own, frames that he has heard or sent before."""

    def __init__(self, peer):
        super().__init__(peer)
        self.recorded = []

    def hears(self, sender, frame):
        self.recorded.append(frame)
        return True

    def says(self, recipient, frame):
        self.recorded.append(frame)
        return [(recipient, frame), (None, self.rng.choice(self.recorded))]


class Flapper(Cheat):
    """Drops out and reconnects for ever."""

    def __init__(self, peer):
        super().__init__(peer)
        self.is_away = True
        self._flip()

    def _flip(self):
        self.is_away = not self.is_away
        self.world.after(self.rng.uniform(0.5, 5), self._flip)

    def hears(self, sender, frame):
        return not self.is_away

    def says(self, recipient, frame):
        return [] if self.is_away else [(recipient, frame)]


class Flooder(Cheat):
    """With each heartbeat: junk, damaged frames, fetches, and messages far ahead of his counter."""

    burst = 3

    def says(self, recipient, frame):
        frames = [(recipient, frame)]
        for _ in range(self.burst if isinstance(frame, Heartbeat) else 0):
            counter = self.state.chain.counters.get(self.peer.key, 0) + self.rng.randrange(40, 200)
            body = self.rng.randbytes(200)
            message = sign_message(self.peer.identity, self.world.table_id, counter, b"", body)
            damaged = bytearray(encode(frame))
            damaged[self.rng.randrange(len(damaged))] ^= 1 << self.rng.randrange(8)
            frames += [(None, each) for each in (body, bytes(damaged), Post(message), Fetch(0))]
        return frames


class Twins:
    """Runs a second copy of a peer, with his key and his disk, and gives each half the others."""

    def __init__(self, peer):
        world = peer.world
        peer.is_honest = False
        self.twin = world.add(peer.identity, peer.store.clone(), peer.make_app)
        self.twin.is_honest = False
        others = [each for each in world.peers if each.key != peer.key]
        world.rng.shuffle(others)
        left, right = others[::2], others[1::2]
        world.network.cut([peer], right)
        world.network.cut([self.twin], left)
        if world.rng.random() < 0.5:
            world.network.cut(left, right)
        self.twin.start()


LOG_CHEATS = (
    Forker,
    Usurper,
    Censor,
    Staller,
    NeverCountersigns,
    Withholder,
    UnderReporter,
    TwoFaced,
    Complainer,
    Replayer,
    Flapper,
    Flooder,
    Twins,
)
