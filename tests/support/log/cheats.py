"""Cheats against the log. `Forker(peer)` turns a peer into one, whatever application it runs.

A cheat runs the production replica and doctors what goes in and out, signing with the peer's key.
"""

from random import Random

from msgspec.structs import replace

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import (
    AddMember,
    Ballot,
    Batch,
    Certificate,
    DoubleSigning,
    Entry,
    Header,
    MemberSignature,
    NewView,
    RemoveMember,
    Signed,
    digest_of,
)
from netmesh.chain.signatures import sign_complaint, sign_mark, sign_message, sign_vote
from netmesh.identity import Identity
from netmesh.replica.frames import (
    Accusation,
    Countersignature,
    Excerpt,
    Fetch,
    Frame,
    Heartbeat,
    Proposal,
    Submission,
    Voting,
)
from netmesh.replica.proposals import make_entry
from netmesh.wire import WireError, decode, encode
from tests.support.log.gang import Gang

OUTCAST = Identity.from_seed(b"barred by the toy application...")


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
        node = entry and self.state.uncommitted.nodes.get(entry.digest)
        if not node or not (self.is_tempted() if self.is_tempted else self.rng.random() < 0.3):
            return [(recipient, frame)]
        counter = node.chain.counters.get(self.peer.key, 0) + 1
        extra = sign_message(self.peer.identity, self.world.table_id, counter, b"", b"fork")
        rival = Proposal((self.rival(entry, Batch((*entry.payload.messages, extra))),))
        keys = self.rng.sample(self.others(), len(self.others()))
        return [(key, rival if position % 2 == 0 else frame) for position, key in enumerate(keys)]


class Usurper(Cheat):
    """As sequencer, removes a member whom nobody wants gone, and reports that entry in its vote."""

    entry = None

    def says(self, recipient, frame):
        victims = sorted(self.state.chain.members - {self.peer.key})
        if (entry := self.own_batch(frame)) and victims:
            if self.entry is None or self.entry.header.ballot != entry.header.ballot:
                self.entry = self.rival(entry, RemoveMember(self.rng.choice(victims)))
            return [(None, Proposal((self.entry,)))]
        if isinstance(frame, Voting) and self.entry and self.entry.index > self.state.chain.index:
            report = self.entry.header.mark
            vote = sign_vote(self.peer.identity, self.world.table_id, frame.ballot, report)
            return [(recipient, Voting(vote, (self.entry,)))]
        return [(recipient, frame)]


class Censor(Cheat):
    """Ignores one author's messages, so that as sequencer it never orders them."""

    victim = None

    def hears(self, sender, frame):
        if isinstance(frame, Submission):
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
    """Votes as if it had signed nothing lately."""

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
    """Sends again, as its own, frames that it has heard or sent before."""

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
    """With each heartbeat: junk, damaged frames, fetches, and messages far ahead of its counter."""

    burst = 3

    def says(self, recipient, frame):
        frames = [(recipient, frame)]
        for _ in range(self.burst if isinstance(frame, Heartbeat) else 0):
            counter = self.state.chain.counters.get(self.peer.key, 0) + self.rng.randrange(40, 200)
            body = self.rng.randbytes(200)
            message = sign_message(self.peer.identity, self.world.table_id, counter, b"", body)
            damaged = bytearray(encode(frame))
            damaged[self.rng.randrange(len(damaged))] ^= 1 << self.rng.randrange(8)
            frames += [
                (None, each) for each in (body, bytes(damaged), Submission(message), Fetch(0))
            ]
        return frames


class Twins:
    """Runs a second copy of a peer, with the same key and disk, and gives each half the others."""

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


class Plotter(Cheat):
    """One of the world's gang. Stalls until the gang leads, and then builds its views by hand.

    Each view has as few honest signers as will do. The subclasses say what follows.
    """

    answers = True  # whether it answers previews and commit checks
    greets = True
    signs_for_s = 0.0  # of each ballot

    def __init__(self, peer):
        super().__init__(peer)
        self.gang = Gang.of(peer)
        self._led = set()
        self._starts = {each: each.starts for each in self.world.peers}
        self.world.taps.append(lambda sender, *_: sender.is_honest and self._greet(sender))

    def hears(self, sender, frame):
        gang = self.gang
        gang.learn(sender, frame)
        if isinstance(frame, Voting):
            if frame.ballot not in self._led and frame.ballot.sequencer == self.peer.key:
                self._led.add(frame.ballot)
                self.later(0.3, self._lead, frame.ballot)
            return False
        entries = () if isinstance(frame, Excerpt) else getattr(frame, "entries", ())
        chain = self.state.chain
        is_stalling = self.peer.now >= self.state.ballot_since + self.signs_for_s
        for entry in entries if is_stalling and self.peer.key in chain.signers else ():
            is_ours = entry.header.ballot.sequencer in gang.peers
            if entry.index > chain.index and not is_ours and isinstance(entry.payload, Batch):
                gang.pocket.add(entry.digest)
        return gang.pocket.isdisjoint(entry.digest for entry in entries)

    def says(self, recipient, frame):
        state = self.state
        if isinstance(frame, Voting):
            return [(recipient, self._vote(frame.ballot))]
        if isinstance(frame, Heartbeat):
            changed_at, table_id = state.chain.changed_at, self.world.table_id
            complaint = sign_complaint(self.peer.identity, table_id, state.ballot, changed_at)
            return [(recipient, self.boast(replace(frame, complaints=(complaint,), tip=None)))]
        if isinstance(frame, Submission | Countersignature | Fetch | Excerpt):
            return [(recipient, frame)]
        is_telling = isinstance(frame, Accusation) or getattr(frame, "entries", None)
        return [(recipient, frame)] if self.answers and not is_telling else []

    def boast(self, beat):
        return beat

    def open(self, ballot, votes):
        raise NotImplementedError

    def later(self, seconds, action, *arguments):
        self.world.after(seconds, lambda: self.peer.is_running and action(*arguments))

    def when_signed(self, entry, action, tries=150):
        if self.gang.certificate(entry, self.state) is not None:
            action()
        elif tries:
            self.later(0.02, self.when_signed, entry, action, tries - 1)

    def run_view(self, view, votes):
        """Commit the view at its voters and the gang, and get a batch signed to hold back."""
        gang, keys = self.gang, [vote.voter for vote in votes]

        def go_on():
            gang.release(view, [*keys, *gang.peers], self.state, as_excerpt=True)
            if batch := gang.batch(view, self.state):
                gang.pocket.add(batch.digest)
                gang.bait = batch, gang.certificate(view, self.state), self.state.chain.members
                gang.propose(batch, keys)

        gang.propose(view, keys)
        self.when_signed(view, go_on)

    def _vote(self, ballot):
        return Voting(self.gang.vote(self.peer.key, ballot, self.state.chain.mark), ())

    def _greet(self, peer):
        """Whoever has just restarted is offered the entry that it was about to commit."""
        if self._starts.setdefault(peer, peer.starts) < peer.starts and self.peer.is_running:
            self._starts[peer] = peer.starts
            for entry in map(self.gang.entries.get, sorted(self.gang.pocket)):
                if self.greets and entry.index == len(peer.store.entries):
                    self.gang.release(entry, [peer.key], self.state, self.rng.random() < 0.5)

    def _lead(self, ballot):
        votes = sorted(self.gang.votes.get(ballot, {}).values(), key=lambda vote: vote.voter)
        self.rng.shuffle(votes)
        self.open(ballot, sorted(votes, key=lambda vote: vote.report.rank))


class TwoViews(Plotter):
    """Opens one ballot twice, for honest signers who are in one view each."""

    gap_s = None  # between the two

    def open(self, ballot, votes):
        gang, state = self.gang, self.state
        first = gang.fewest(votes, state) or []
        second = gang.fewest(votes[len(first) :], state) or gang.fewest(votes[::-1], state)
        gap_s = (
            self.rng.choice([0, 0.03, 1.5]) * self.rng.random()
            if self.gap_s is None
            else self.gap_s
        )
        for side, delay in ((first, 0), (second, gap_s)):
            if side and (view := gang.view(ballot, side, self.state)):
                self.later(delay, self._show, view, side)

    def _show(self, view, side):
        gang, keys = self.gang, [vote.voter for vote in side]
        # A signer might skip the view and sign its batch, which would commit both.
        last = (self.rng.random() < 0.5 and gang.batch(view, self.state)) or view
        gang.propose(last, keys)
        for entry in (view, last):
            self.when_signed(entry, lambda each=entry: gang.release(each, keys, self.state))


class Pocketer(Plotter):
    """Hides certificates, gets their entries dropped, and shows them at the worst moments."""

    delays = (0, 0.05, 0.15, 1, 2, 12)

    def open(self, ballot, votes):
        gang = self.gang
        side = gang.fewest(votes, self.state)
        if side and (view := gang.view(ballot, side, self.state)):
            self._play_soon()
            if self.rng.random() < 0.7:
                self.run_view(view, side)
            else:
                gang.pocket.add(view.digest)
                gang.propose(view, [vote.voter for vote in side])

    def _vote(self, ballot):
        """An honest sequencer may be led to drop the entry, or to keep a view that dropped it."""
        self._play_soon()
        gang, state = self.gang, self.state
        views = [
            e for d in sorted(gang.pocket) if isinstance((e := gang.entries[d]).payload, NewView)
        ]
        for view in views:
            if view.header.parent == state.chain.head and view.header.ballot < ballot:
                return Voting(gang.vote(self.peer.key, ballot, view.header.mark), (view,))
        return super()._vote(ballot)

    def _play_soon(self):
        for digest in self._latest():
            victims = [p.key for p in self.world.honest if self.rng.random() < 0.4]
            self.later(
                self.rng.choice(self.delays) * self.rng.uniform(0.5, 1.5),
                self._play,
                digest,
                victims,
            )

    def _latest(self):
        return sorted(self.gang.pocket, key=lambda d: (self.gang.entries[d].header.mark.rank, d))[
            -3:
        ]

    def _play(self, digest, victims):
        self.gang.release(self.gang.entries[digest], victims, self.state, self.rng.random() < 0.5)


class Braggart(Pocketer):
    """Also lies in heartbeats, about ballots, halts and certificates, and answers no question."""

    answers = False

    def boast(self, beat):
        mark = self.state.chain.mark
        later = replace(mark, ballot=Ballot(mark.ballot.round + 9, self.peer.key))
        ahead = beat.certificate and replace(beat.certificate, mark=replace(later, index=10**6))
        certificate = self.rng.choice([beat.certificate, ahead, None])
        return replace(beat, certificate=certificate, tip=later, halted=self.rng.random() < 0.7)


class Trapper(Plotter):
    """Has one honest peer sign a bait, and lets it commit that just as the others drop it."""

    def open(self, ballot, votes):
        gang, state = self.gang, self.state
        if gang.bait is None or gang.certificate(gang.bait[0], state) is None:
            side = gang.fewest(votes, state)
            if side and (view := gang.view(ballot, side, state)):
                self.run_view(view, side)
            return
        bait, base, members = gang.bait
        clean = [vote for vote in votes if vote.report.rank < bait.header.mark.rank]
        keys = [vote.voter for vote in clean]
        victims = [peer.key for peer in self.world.honest if peer.key not in keys]
        if gang.poison is not None:
            # Those who kept out of the refused view are not convicted, and can report it.
            unstained = gang.peers.keys() - {vote.voter for vote in gang.poison.payload.votes}
            reports = dict.fromkeys(unstained, gang.poison.header.mark)
            gang.bait = gang.poison = None
            if view := gang.view(ballot, clean, state, base, reports):
                self.run_view(view, clean)
            return
        is_poison = self.rng.random() < 0.5 and is_majority([state.me, *keys], members)
        voters = [state.me] if is_poison else gang.voters(state)
        if (
            view := gang.view(ballot, clean, state, base, dict.fromkeys(voters, base.mark))
        ) is None:
            gang.bait = None
            return
        gang.pocket.add(view.digest)
        if is_poison:
            gang.poison = view
            gang.release(bait, victims, state)
            self.later(2 * self.world.network.delay + 0.1, gang.propose, view, keys)
        else:
            gang.bait = None
            gang.propose(view, keys)
            self.when_signed(view, lambda: self._spring(bait, victims, view, keys))

    def _spring(self, bait, victims, view, keys):
        self.gang.release(bait, victims, self.state)
        self.later(2 * self.world.network.delay + 0.15, self.gang.release, view, keys, self.state)


class Dawdler(Plotter):
    """Stalls too briefly to be a suspect, and under-reports just after another peer commits."""

    signs_for_s = 1.3

    def hears(self, sender, frame):
        entries = getattr(frame, "entries", ())
        if entries and isinstance(entries[-1].payload, NewView):
            self.gang.pocket.clear()  # the view has kept or dropped them, and is signed at once
            mark = entries[-1].header.mark
            seal = sign_mark(self.peer.identity, self.world.table_id, mark)
            self.peer.send(None, encode(Countersignature(mark.digest, seal)))
        return super().hears(sender, frame)

    def open(self, ballot, votes):
        pass  # nobody is suspected for a ballot that never had a view

    def says(self, recipient, frame):
        if not isinstance(frame, Voting):
            return super().says(recipient, frame)
        gang, victims = self.gang, [p.key for p in self.world.honest if p.key != recipient]
        for digest in sorted(gang.pocket):
            chain = gang.chain_after(gang.entries[digest].header.mark, self.state)
            if chain and chain.index > self.state.chain.index and recipient not in chain.signers:
                gang.release(gang.entries[digest], victims, self.state)
        vote = encode(self._vote(frame.ballot))
        self.later(2 * self.world.network.delay + 0.05, self.peer.send, recipient, vote)
        return []


class Historian(Cheat):
    """If the founder, makes up a past with the gang and a very late ballot, and shows it."""

    past = None

    def __init__(self, peer):
        super().__init__(peer)
        self.gang = Gang.of(peer)

    def says(self, recipient, frame):
        entries = self.peer.store.entries
        is_founder = entries and entries[0].header.ballot.sequencer == self.peer.key
        if not (isinstance(frame, Heartbeat) and is_founder and len(entries) > 2):
            return [] if isinstance(frame, Accusation) else [(recipient, frame)]
        past = self.past = self.past or self._make_up(entries[0])
        # Whoever holds only the first entry cannot tell the two pasts apart.
        keys = [peer.key for peer in self.world.honest if len(peer.store.entries) > 2]
        beat = replace(frame, certificate=past.certificate, halted=True)
        return [(key, each) for key in keys for each in (beat, past)]

    def _make_up(self, genesis):
        chain, entries, gang, table_id = Chain.start(genesis), [], self.gang, self.world.table_id

        def commit(ballot, payload):
            entries.append(make_entry(self.peer.identity, chain, ballot, payload))
            chain.append(entries[-1])
            signers = [gang.peers[key].identity for key in sorted(chain.signers)]
            seals = [
                MemberSignature(each.key, sign_mark(each, table_id, chain.mark)) for each in signers
            ]
            return Certificate(chain.mark, tuple(seals))

        message = sign_message(self.peer.identity, table_id, 1, b"", b"made up")
        certificate = commit(chain.mark.ballot, Batch((message,)))
        for key in [self.peer.key, *sorted(gang.peers.keys() - {self.peer.key})]:
            if key not in chain.members:
                certificate = commit(chain.mark.ballot, AddMember(key))
            ballot = Ballot(chain.mark.ballot.round + 1000, self.peer.key)
            votes = tuple(gang.vote(each, ballot, chain.mark) for each in sorted(chain.members))
            certificate = commit(ballot, NewView(certificate, votes, (), None))
        return Excerpt(tuple(entries), certificate)


class Accuser(Cheat):
    """Sends evidence that is forged, or true of a key that was never a member."""

    def says(self, recipient, frame):
        if not isinstance(frame, Heartbeat) or self.state.chain.index < 0:
            return [(recipient, frame)]
        stranger, mark = Identity.from_seed(self.rng.randbytes(32)), self.state.chain.mark
        marks = mark, replace(mark, digest=bytes(32))
        claims = [
            DoubleSigning(
                *(Signed(key, m, sign_mark(stranger, self.world.table_id, m)) for m in marks)
            )
            for key in (stranger.key, self.rng.choice(self.others()))
        ]
        return [(recipient, frame), *((None, Accusation(claim)) for claim in claims)]


class Stuffer(Cheat):
    """As sequencer, proposes junk in place of a batch, and reports that entry in every vote."""

    kinds = ("barred", "large", "crowd")
    entry = None

    def says(self, recipient, frame):
        entry, chain = self.own_batch(frame), self.state.chain
        if entry and entry.header.parent == chain.head and self.world.now > 3:
            if self.entry is None or self.entry.header.ballot != entry.header.ballot:
                self.entry = self.rival(entry, Batch(self.junk(self.rng.choice(self.kinds))))
            return [(None, Proposal((self.entry,)))]
        if self.entry and self.entry.index > chain.index:
            if isinstance(frame, Voting):
                report = self.entry.header.mark
                vote = sign_vote(self.peer.identity, self.world.table_id, frame.ballot, report)
                return [(recipient, Voting(vote, (self.entry,)))]
            if getattr(frame, "entries", None):
                return []
        return [(recipient, frame)]

    def junk(self, kind):
        fresh = [
            Identity.from_seed(self.rng.randbytes(32)) for _ in range(120 if kind == "crowd" else 1)
        ]
        body = b"junk".ljust(513 if kind == "large" else 4)
        return tuple(
            sign_message(
                each, self.world.table_id, self.state.chain.counters.get(each.key, 0) + 1, b"", body
            )
            for each in ([OUTCAST] if kind == "barred" else fresh)
        )


class Smuggler(Cheat):
    """As sequencer, follows a batch with a removal, or adds the puppet that the batch drops."""

    def __init__(self, peer):
        super().__init__(peer)
        self.puppet = Identity.from_seed(self.rng.randbytes(32))

    def says(self, recipient, frame):
        entry, state, key = self.own_batch(frame), self.state, self.puppet.key
        if not entry or entry.header.parent != state.chain.head or state.policy is None:
            return [(recipient, frame)]
        counter = state.chain.counters.get(key, 0) + 1
        body = b"drop" + key if key in state.policy.members else b"join"
        message = sign_message(self.puppet, self.world.table_id, counter, b"", body)
        if body == b"join":
            state.pending.offer(message, state.chain)
            return [(recipient, frame)]
        chain, first = state.chain.copy(), self.rival(entry, Batch((message,)))
        chain.append(first)
        victim = max(chain.members - {self.peer.key}, default=None)
        change = RemoveMember(victim) if victim and entry.index % 2 else AddMember(key)
        second = make_entry(self.peer.identity, chain, chain.mark.ballot, change)
        return [(recipient, Proposal((first, second)))]


# These work together, so a world's liars should all be the same.
PLOTS = (TwoViews, Pocketer, Braggart, Trapper, Dawdler)
MORE_CHEATS = (Historian, Accuser, Stuffer, Smuggler)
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
