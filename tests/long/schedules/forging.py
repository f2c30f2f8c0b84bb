"""The opponent's habits with the real log's frames. It signs whatever its keys can sign."""

from collections import defaultdict
from dataclasses import dataclass

from msgspec.structs import replace

from netmesh.chain.entries import (
    AddMember,
    Ballot,
    Batch,
    Certificate,
    Entry,
    Header,
    MemberSignature,
    NewView,
    RemoveMember,
    digest_of,
)
from netmesh.chain.signatures import sign_complaint, sign_mark, sign_message, sign_vote
from netmesh.replica import frames as f
from netmesh.wire import encode
from tests.long.schedules.inventing import kinds_of
from tests.support.log.cheats import Cheat

_KINDS = (*kinds_of(f.Frame), f.Countersignature, f.Proposal, f.Proposal, f.Proposal, f.Voting)
_DEEDS = ("drop", "deafen", "delay", "repeat", "vary", "equivocate", "equivocate")
_MOST_FORGERIES = 40


@dataclass
class FrameHabit:
    cues: tuple
    deed: str
    kind: type
    chance: float
    lasts_s: float  # once it is cued
    victims: set | None  # None for everyone
    until: float = -1


class Forger:
    """What the opponent has heard on all its machines, and what it makes of that."""

    def __init__(self, opponent):
        self.opponent, self.evening = opponent, opponent.evening
        self.rng = rng = opponent.rng
        self.entries = {}  # by digest
        self.seals = defaultdict(dict)  # by digest, then key
        self.votes = defaultdict(dict)  # by ballot, then voter
        self.forgeries = 0
        self.habits = [self._habit() for _ in range(rng.randint(1, 3))]
        if rng.random() < 0.5:
            # Most of the log's rules are about elections, and silence is what calls one.
            cues = (rng.choice(["in_a_hand", "in_a_hand", "losing", "between_hands"]),)
            self.habits[rng.randrange(2) :] = [
                FrameHabit(cues, "drop", f.Countersignature, 1, rng.choice([4, 12]), None),
                FrameHabit(cues, rng.choice(_DEEDS[-3:]), rng.choice(_KINDS[-4:]), 1, 99, None),
            ]
        for guest in opponent.guests:
            _Wire(guest.peer, self)
        for _ in range(rng.choice([0, 2, 6])):
            self.evening.after(20 * rng.random(), self._invent)

    def habit_for(self, peer, frame, other, deeds):
        if not self.opponent.is_active or not peer.app.player.has_table:
            return None
        for habit in self.habits:
            if habit.kind is not type(frame) or habit.deed not in deeds:
                continue
            if habit.until < self.evening.now and self.opponent.is_cued(habit, peer.app.state):
                habit.until = self.evening.now + habit.lasts_s
                self.opponent.note(f"it would {habit.deed} {habit.kind.__name__} {habit.cues}")
            is_aimed = (
                habit.victims is None or other is None or self._number(other) in habit.victims
            )
            if self.evening.now <= habit.until and is_aimed and self.rng.random() < habit.chance:
                return habit
        return None

    def hear(self, sender, frame):
        self.opponent.inventor.notice(frame)
        for entry in getattr(frame, "entries", ()):
            self.entries[entry.digest] = entry
            self.seals[entry.digest][entry.header.ballot.sequencer] = entry.signature
        if isinstance(frame, f.Countersignature):
            self.seals[frame.digest][sender] = frame.signature
        elif isinstance(frame, f.Voting):
            self.votes[frame.ballot][frame.vote.voter] = frame.vote

    def carry_out(self, habit, peer, recipient, frame):
        """What goes out now in place of the frame."""
        rng, after = self.rng, self.evening.after
        others = [recipient] if recipient else self._others(peer)
        spared = [k for k in others if habit.victims and self._number(k) not in habit.victims]
        others = [key for key in others if key not in spared]
        if habit.deed in ("delay", "repeat"):
            after(rng.choice([0.1, 1, 2.8, 6]), self._send, peer, others, frame)
            spared += others * (habit.deed == "repeat")
        elif habit.deed != "drop" and self.forgeries >= _MOST_FORGERIES:
            spared += others
        elif habit.deed != "drop":
            self.forgeries += 1
            members, own = peer.replica._state.chain.members, self.opponent.keys
            others.sort(key=lambda key: (key in own or key not in members, rng.random()))
            wait_s = rng.choice([0.1, 0.6])
            for side in [others] if habit.deed == "vary" else [others[::2], others[1::2]]:
                after(wait_s, self._send_variant, peer, side, frame)
        return [(key, frame) for key in spared]

    def _habit(self):
        rng = self.rng
        victims = rng.choice([None, {number for number in range(16) if rng.random() < 0.5}])
        deed, kind, chance = rng.choice(_DEEDS), rng.choice(_KINDS), rng.choice([0.3, 1, 1])
        return FrameHabit(self.opponent.cues(), deed, kind, chance, rng.choice([1, 4, 12]), victims)

    def _number(self, key):
        return self.evening.guests[key].peer.number if key in self.evening.guests else -1

    def _others(self, peer):
        return [each.key for each in self.evening.peers if each.key != peer.key]

    def _own(self):
        return {guest.peer.key: guest.peer for guest in self.opponent.guests}

    def _send(self, peer, keys, frame):
        for key in keys if peer.is_running else ():
            peer.send(key, encode(frame))

    def _send_variant(self, peer, side, frame):
        if not peer.is_running:
            return
        rng, table_id = self.rng, self.evening.table_id
        if isinstance(frame, f.Proposal) and frame.entries[-1].header.ballot.sequencer == peer.key:
            *earlier, entry = frame.entries
            rival = self._entry(peer, entry.header, self._payload(peer, entry, side))
            self._propose(peer, side, earlier, rival)
        elif isinstance(frame, f.Voting):
            report = peer.store.certificate(max(0, peer.replica.index - rng.randrange(3))).mark
            vote = sign_vote(peer.identity, table_id, frame.ballot, report)
            self._send(peer, side, replace(frame, vote=vote, entries=()))
        else:
            self._send(peer, side, self.opponent.inventor.vary(frame, {}))

    def _payload(self, peer, entry, side):
        """Another of the same kind for these recipients, or a change of members."""
        rng, payload = self.rng, entry and entry.payload
        if isinstance(payload, NewView):
            heard = {vote.voter: vote for vote in payload.votes} | self.votes[entry.header.ballot]
            keys = sorted(key for key in heard if key in side or key in self.opponent.keys)
            return replace(payload, votes=tuple(heard[key] for key in keys))
        if isinstance(payload, Batch) and rng.random() < 0.7:
            left_out = rng.choice(payload.messages).author
            kept = [each for each in payload.messages if each.author != left_out]
            kept = sorted(kept, key=lambda each: each.author) or payload.messages
            return Batch(tuple(kept) if rng.random() < 0.5 else (*kept, self._junk(peer, kept)))
        return rng.choice([AddMember, RemoveMember])(rng.choice(self.evening.peers).key)

    def _junk(self, peer, before):
        counters = [each.counter for each in before if each.author == peer.key]
        last = max([peer.replica._state.chain.counters.get(peer.key, 0), *counters])
        return sign_message(peer.identity, self.evening.table_id, last + 1, b"", b"?")

    def _entry(self, peer, like, payload):
        header = replace(like, content=digest_of(payload))
        return Entry(header, payload, sign_mark(peer.identity, self.evening.table_id, header.mark))

    def _propose(self, peer, side, earlier, entry):
        """The opponent's other keys countersign it at once."""
        self.opponent.note(f"it shows {len(side)} its own {type(entry.payload).__name__}")
        self.hear(peer.key, proposal := f.Proposal((*earlier, entry)))
        self._send(peer, side, proposal)
        for other in self._own().values():
            signature = sign_mark(other.identity, self.evening.table_id, entry.header.mark)
            self._send(other, side, f.Countersignature(entry.digest, signature))

    def _invent(self):
        rng, table_id = self.rng, self.evening.table_id
        peers = [peer for peer in self._own().values() if peer.is_running and peer.store.entries]
        if not peers or not self.opponent.is_active:
            return
        peer = rng.choice(peers)
        chain, kind = peer.replica._state.chain, rng.choice([*_KINDS, f.Excerpt, f.Excerpt])
        side = [key for key in self._others(peer) if rng.random() < 0.8]
        self.opponent.note(f"it invents {kind.__name__}")
        if kind is f.Proposal:
            like = Header(chain.index + 1, chain.head, chain.mark.ballot, chain.mark.opened, b"")
            self._propose(peer, side, (), self._entry(peer, like, self._payload(peer, None, side)))
            return
        ballot = Ballot(chain.mark.ballot.round + rng.randrange(3), chain.sequencer)
        complaints = tuple(
            sign_complaint(each.identity, table_id, ballot, chain.changed_at) for each in peers
        )
        dropped = [e for e in self.entries.values() if peer.store.digest(e.index) != e.digest]
        entry = rng.choice(dropped or peer.store.entries)
        hints = {
            "complaints": lambda: complaints,
            "vote": lambda: sign_vote(peer.identity, table_id, ballot, chain.mark),
            "entries": lambda: (entry,),
            "certificate": lambda: self._certificate(peer, entry),
        }
        self._send(peer, side, self.opponent.inventor.invent(kind, hints))

    def _certificate(self, peer, entry):
        """From the signatures that the opponent has heard, and its own."""
        mark, seals = entry.header.mark, dict(self.seals[entry.digest])
        views = [entry, *reversed(self.entries.values())]
        views = [
            e for e in views if e.header.ballot == mark.ballot and isinstance(e.payload, NewView)
        ]
        signers = {vote.voter for vote in views[0].payload.votes} if views else set(seals)
        for key, own in self._own().items():
            seals[key] = sign_mark(own.identity, self.evening.table_id, mark)
        return Certificate(
            mark, tuple(MemberSignature(k, seals[k]) for k in sorted(signers & set(seals)))
        )


class _Wire(Cheat):
    def __init__(self, peer, forger):
        super().__init__(peer)
        self._forger = forger

    def hears(self, sender, frame):
        self._forger.hear(sender, frame)
        for watch in self.world.on_frame:
            watch(self.peer, sender, frame)
        return not self._forger.habit_for(self.peer, frame, sender, ("deafen",))

    def says(self, recipient, frame):
        forger = self._forger
        forger.hear(self.peer.key, frame)
        habit = forger.habit_for(self.peer, frame, recipient, set(_DEEDS) - {"deafen"})
        return (
            forger.carry_out(habit, self.peer, recipient, frame) if habit else [(recipient, frame)]
        )
