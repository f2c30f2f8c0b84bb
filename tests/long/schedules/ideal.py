"""Production players around one production table, over a log that simply works.

Its entries are real ones, which `verify` takes. It commits while most members are running, and
leaves to the opponent what the real log would: as sequencer the order of messages and a delay
short of a complaint, and with most of the members any change of membership.
"""

import math
from collections import deque
from random import Random

from msgspec.structs import replace

from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import events as e
from mentalpoker.table.errors import TableError
from mentalpoker.table.messages import Task
from mentalpoker.table.table import Table
from netmesh.chain.chain import check_message
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import (
    AddMember,
    Ballot,
    Batch,
    Certificate,
    MemberSignature,
    NewView,
    RemoveMember,
)
from netmesh.chain.events import LogStatus
from netmesh.chain.signatures import sign_mark, sign_message, sign_vote
from netmesh.identity import Identity
from netmesh.replica.proposals import make_entry
from netmesh.wire import encode
from tests.support.sim.disk import MemoryStore
from tests.support.table.sim_table import Seated, SimTable

_STRANGER_BODY_BYTES = 512  # the real log's limit for a key that has never been a member
_QUIET_S = 0.25  # everyone looks at a table that has stood still for this long
_ROUTINE = e.Played | e.MessageRefused | e.ShownAfterHand | e.HandVerified


class Scribe:
    """Writes a valid history, given the keys of those who sign it."""

    def __init__(self, genesis, checker, identities):
        self.table = Table(genesis, checker)
        self.entries = [genesis]
        self.identities = identities  # by key

    def append(self, entry):
        events = self.table.apply(entry)
        self.entries.append(entry)
        return events

    def write(self, payload):
        chain = self.table.chain
        sequencer = self.identities[chain.sequencer]
        return self.append(make_entry(sequencer, chain, chain.mark.ballot, payload))

    def elect(self, voters):
        """The first voter becomes the sequencer."""
        chain = self.table.chain
        ballot = Ballot(chain.mark.ballot.round + 1, voters[0])
        votes = [sign_vote(self.identities[k], chain.table_id, ballot, chain.mark) for k in voters]
        view = NewView(self.certificate(), tuple(sorted(votes, key=lambda v: v.voter)), (), None)
        return self.append(make_entry(self.identities[voters[0]], chain, ballot, view))

    def certificate(self):
        chain = self.table.chain
        signers = [self.identities[key] for key in sorted(chain.signers)]
        seals = [
            MemberSignature(each.key, sign_mark(each, chain.table_id, chain.mark))
            for each in signers
        ]
        return Certificate(chain.mark, tuple(seals))

    def store(self):
        store = MemoryStore()
        store.append(self.entries, self.certificate())
        return TableStore(store)


class _Following:
    """In place of a player's log reader: the one table, and nothing kept."""

    is_skimming, fault = False, None

    def __init__(self, table):
        self.table = table

    def keep(self, *_):
        pass


class _Seated(Seated):
    def __init__(self, peer):
        super().__init__(peer)
        self.player.reader = _Following(peer.world.table)
        told = self.player.events
        told.pass_on = told.pass_over = told.tell_sequencer = told.tell_earlier_votes = lambda *_: 0

    def step(self, now):
        self.respond(self.peer.status(), now)
        self.guest.events += self.player.events.take()
        self.guest.meddle(self)
        return self.player.wake_at


class _Peer:
    """A machine and its end of the log, with the parts of `Peer` and `Replica` that guests use."""

    cheat = None

    def __init__(self, world, identity):
        self.world, self.identity, self.key = world, identity, identity.key
        self.number = len(world.peers)
        self.store = MemoryStore()
        self.rng = Random(world.rng.getrandbits(64))
        self.is_honest, self.is_running = True, False
        self.replica, self.app = self, None
        self.seen = -1  # the last entry that its player has stepped after
        self._alarm = self._hands = math.inf

    def __repr__(self):
        return f"peer {self.number}"

    @property
    def now(self):
        return self.world.now

    def status(self):
        return self.world.status()

    def start(self):
        if not self.is_running:
            self.world.open()
            self.is_running, self.app = True, _Seated(self)
            if self._hands < self.world.table.state.lasting.hands:  # a deal that this peer missed
                self.app.player.absorb([], replace(self.status(), index=self.seen), self.now)
            self.world.routes_changed()

    def crash(self, is_noticed=True):
        if not self.is_running:
            return
        self.is_running, self.app, self._alarm = False, None, math.inf
        self._hands = self.world.table.state.lasting.hands
        self.store.crash()
        self.world.routes_changed()

    def act(self, action=None, *arguments):
        if self.is_running and action:
            action(*arguments)
        if self.is_running:
            self.seen = self.world.table.chain.index
            alarm = max(self.app.step(self.now), self.now + self.world.grain)
            if alarm < self._alarm:
                self._alarm = alarm
                self.world.at(alarm, self._ring, alarm)

    def submit(self, body, turn, now):
        self.store.sync()
        self.world.post(self.identity, body, turn)

    def unconfirmed(self):
        return [(each.turn, each.body) for _, each in self.world.lanes.get(self.key, ())]

    def waiting(self):
        messages = [each for lane in self.world.lanes.values() for _, each in lane]
        return [check_message(self.world.table_id, encode(each)) for each in messages]

    def applied(self, *_):
        """The log asks the table itself."""

    def brief(self, *_):
        """Everyone reads the one table."""

    def _ring(self, alarm):
        if alarm == self._alarm:
            self._alarm = math.inf
            self.act()


class IdealEvening(SimTable):
    def __init__(self, seed, rules, delay):
        super().__init__(seed, rules, delay=delay, grain=delay)
        self.scribe = self.table = None
        self.lanes = {}  # by author: each waiting message, and when it may commit
        self.opponent = None
        self.refusal = None  # why the table would not take the last entry
        self.on_table = []
        self._identities, self._counters = {}, {}
        self._status = None
        self._round_at = math.inf
        self._ran_s, self._since, self._is_running = 0, 0, False

    def add(self):
        identity = Identity.from_seed(self.rng.randbytes(32))
        self._identities[identity.key] = identity
        self.peers.append(_Peer(self, identity))
        return self.peers[-1]

    def open(self):
        if self.scribe is None:
            self.scribe = Scribe(self.peers[0].store.entries[0], self.checker, self._identities)
            self.table = self.scribe.table

    def status(self):
        if self._status is None:
            chain = self.table.chain
            heard = frozenset(peer.key for peer in self.peers if peer.is_running)
            works = is_majority(heard, chain.members)
            self._status = LogStatus(
                index=chain.index,
                sequencer=chain.sequencer,
                members=chain.members,
                signers=chain.signers,
                heard=heard,
                convicted=frozenset(),
                caught_up=works,
                can_commit=works,
                halted=None,
            )
        return self._status

    @property
    def running_s(self):
        """For how long the log has been able to commit and the table has not been paused."""
        return self._ran_s + (self.now - self._since) * self._is_running

    def routes_changed(self):
        self._note_change()
        self._call_round(self.now + self.grain)
        if not self._routes_are_stale:
            self._routes_are_stale = True
            self.after(0, self._tell_routes)

    def post(self, identity, body, turn):
        key = identity.key
        if len(body) > _STRANGER_BODY_BYTES and key not in self.table.chain.veterans:
            return
        self._identities.setdefault(key, identity)
        counter = self._counters[key] = self._counters.get(key, 0) + 1
        message = sign_message(identity, self.table_id, counter, turn, body)
        delay = self.opponent.holds_up(message) if self._is_sequenced_by_opponent() else 0
        self.lanes.setdefault(key, deque()).append((self.now + delay, message))
        self._call_round(self.now + self.grain)

    def _note_change(self):
        self._status, self._ran_s, self._since = None, self.running_s, self.now
        if self.table:
            self._is_running = (
                self.status().can_commit and self.table.state.lasting.paused_by is None
            )

    def _tell_routes(self):
        self._routes_are_stale = False
        for peer in self.peers:
            peer.act()

    def _is_sequenced_by_opponent(self):
        return self.opponent and self.table.chain.sequencer in self.opponent.keys

    def _call_round(self, moment):
        if moment < self._round_at:
            self._round_at = moment
            self.at(moment, self._round, moment)

    def _round(self, moment):
        if moment != self._round_at or self.refusal:
            return
        self._round_at = math.inf
        chain, status = self.table.chain, self.status()
        if not status.can_commit:
            return
        present = sorted(chain.members & status.heard)
        if not chain.view_is_open or chain.signers != set(present):
            self.rng.shuffle(present)
            if self.opponent and self.opponent.is_next_in_line:
                present.sort(key=lambda key: key not in self.opponent.keys)
            self._spread(self.scribe.elect(present))
        elif change := self._change(chain.members, self.table.state.wanted_members, status.heard):
            self._commit(change)
        elif messages := self._batch():
            self._commit(Batch(tuple(messages)))
        else:
            due = [lane[0][0] for lane in self.lanes.values() if lane and lane[0][0] > self.now]
            self._call_round(min(due, default=math.inf))
            return
        self._call_round(self.now + self.grain)

    def _change(self, members, wanted, heard):
        if self.opponent and is_majority(self.opponent.keys & heard, members):
            wanted = self.opponent.wishes(wanted)
        leavers = sorted(members - wanted, key=lambda key: (key in heard, key))
        if leavers and leavers[0] not in heard:
            return RemoveMember(leavers[0])
        if comers := (wanted - members) & heard:
            return AddMember(min(comers))
        if leavers and is_majority(heard, members - {leavers[0]}):
            return RemoveMember(leavers[0])
        return None

    def _commit(self, payload):
        try:
            events = self.scribe.write(payload)
        except TableError as error:
            self.refusal = str(error)
        else:
            self._spread(events)

    def _batch(self):
        barred = self.table.barred()  # members too, as in the real log
        lanes = [lane for key, lane in self.lanes.items() if lane and key not in barred]
        self.rng.shuffle(lanes)
        if self._is_sequenced_by_opponent():
            lanes.sort(key=lambda lane: self.opponent.rank(lane[0][1]))
        messages = []
        for lane in lanes:
            while lane and lane[0][0] <= self.now and len(messages) < 200:
                messages.append(lane.popleft()[1])
        return messages

    def _spread(self, events):
        """Those whom an entry concerns take it at once, and the rest when the table is quiet."""
        self._note_change()
        table, state, status = self.table, self.table.state, self.status()
        for watch in self.on_table:
            watch(table, events)
        is_news = any(not isinstance(event, _ROUTINE) for event in events)
        concerned = {said.author for said in table.said}
        owing = {
            state.lasting.seats[s].key for s, task in state.duties if task is not Task.PRESENCE
        }
        for peer in self.peers:
            if peer.is_running and (is_news or peer.key in concerned):
                peer.app.player.absorb(events, status, self.now)
        for peer in self.peers:
            if is_news or peer.key in owing or (peer.key in concerned and peer.is_running):
                peer.act()
        self.after(_QUIET_S, self._catch_up, table.chain.index)

    def _catch_up(self, index):
        if index == self.table.chain.index:
            for peer in self.peers:
                if peer.seen < index:
                    peer.act()
