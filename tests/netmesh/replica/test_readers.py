"""Who gets to read the log, and what an outsider can do without it."""

import pytest

from netmesh.chain.entries import Batch
from netmesh.chain.events import Briefing
from netmesh.chain.signatures import receipt_of, sign_message
from netmesh.replica.frames import (
    NO_LIMIT,
    AccessNotice,
    BriefingReply,
    Confidential,
    Excerpt,
    Fetch,
    Frame,
    Submission,
)
from netmesh.wire import decode, encode
from tests.support.log.cheats import Cheat
from tests.support.log.toy import Private, commits, has_said, is_settled, others, say, table
from tests.support.sim.disk import MemoryStore
from tests.support.sim.faults import schedule_faults


class Visitor(Private):
    wants_in = False

    def _hear(self, said):
        self.said.append(said)
        if said.author != self.peer.key or said.body == b"join":
            self._obey(said)


def visit(world):
    """A newcomer, and a list that fills with every frame that reaches it."""
    peer, frames = world.join(make_app=Visitor), []
    receive = peer._receive

    def record(arrivals):
        frames.extend(decode(data, Frame) for _, data in arrivals)
        receive(arrivals)

    peer._receive = record
    world.run(0.3)
    return peer, frames


def secrets_in(frames):
    """The frames that hold a message or any entry but the first."""
    held = [frame for frame in frames if isinstance(frame, Confidential)]
    return [f for f in held if not isinstance(f, Excerpt) or f.certificate.index > 0]


def discard_store(peer):
    peer.crash()
    peer.store = MemoryStore()
    peer.start()


def bodies(member, author):
    return [said.body for said in member.app.said if said.author == author.key]


@pytest.mark.parametrize("seed", range(4))
def test_an_outsider_gets_the_first_entry_and_nothing_else_through_any_accident(seed):
    class Chatty(Private):
        chatter_s = 1.0

    world = table(4, seed, Chatty)
    outsider, frames = visit(world)
    other, _ = visit(world)
    say(other, b"may I?")
    for step in range(60):
        world.after(step / 2, outsider.send, None, encode(Fetch(step % 7)))
    schedule_faults(world, 12, 25)
    world.run(35)
    assert outsider.replica.index == 0 and not outsider.status().caught_up
    assert any(isinstance(frame, Excerpt) for frame in frames) and not secrets_in(frames)
    assert world.peers[0].status().outsiders == {outsider.key, other.key}


def test_an_outsider_stops_asking_and_follows_at_once_when_let_in():
    world = table(3, app=Private)
    founder, (visitor, _), fetches = world.peers[0], visit(world), []
    world.taps.append(lambda _, __, data: fetches.append(isinstance(decode(data, Frame), Fetch)))
    world.run(30)
    assert not any(fetches)
    assert commits(world, founder, b"show" + visitor.key, within=0.5)
    assert commits(world, founder, b"live", within=0.1)
    assert world.run(1.1, until=lambda: visitor.status().caught_up)
    assert not founder.status().outsiders


def test_a_broadcast_is_one_frame_while_all_in_reach_may_read():
    world = table(3, app=Private)
    founder, (watcher, _), sent = world.peers[0], visit(world), []
    assert commits(world, founder, b"show" + watcher.key, within=1)
    world.run(2)
    world.taps.append(lambda _, to, data: sent.append(to))
    assert commits(world, founder, b"to all", within=1)
    assert set(sent) == {None}


def test_a_reader_past_the_limit_gets_what_came_before_even_from_one_who_caught_up_late():
    world = table(2, app=Private)
    founder, second = members = list(world.peers)
    watcher, frames = visit(world)
    watcher.crash()
    for body in (b"show" + watcher.key, b"seen", b"hide" + watcher.key):
        assert commits(world, founder, body, within=1)
    limit = founder.replica.index
    for number in range(50):
        assert commits(world, founder, b"secret %d" % number, within=1)
    late = world.join()
    assert world.run(3, until=lambda: is_settled([*members, late]))
    founder.crash()
    second.crash()
    watcher.start()
    world.run(5)
    assert watcher.replica.index <= limit
    world.heal()
    world.run(10)
    assert watcher.replica.index == limit and has_said(watcher, b"seen")
    assert not any(b"secret" in encode(frame) for frame in frames)
    assert late.status().outsiders == {watcher.key}


@pytest.mark.parametrize("has_spoken", [False, True])
def test_nobody_serves_what_its_application_has_not_seen(has_spoken):
    world = table(3)
    lagger, *rest = world.peers
    lagger.crash()
    seen = len(lagger.store.entries) - 1
    for number in range(12):
        assert commits(world, rest[0], b"%d" % number, within=5)

    class Stuck:
        def __init__(self, peer):
            if has_spoken:
                peer.replica.applied(seen, frozenset(p.key for p in [lagger, *rest]), frozenset())

        def step(self, now):
            return None

    lagger.make_app = Stuck
    lagger.start()
    assert world.run(3, until=lambda: lagger.replica.index == rest[0].replica.index)
    for peer in rest:
        peer.crash()
    visitor, frames = visit(world)
    lagger.act(lagger.replica.submit, b"secret", b"", lagger.now)
    world.run(10)
    assert visitor.replica.index == (seen if has_spoken else 0)
    assert not any(isinstance(frame, Submission) for frame in frames)


def test_an_outsider_asks_again_and_again_even_with_a_new_store():
    world = table(3, app=Private)
    founder, member, _ = world.peers
    visitor, _ = visit(world)
    founder.crash()
    for count in range(1, 16):
        if count in (2, 3, 12):
            discard_store(visitor)
        say(visitor, b"please")
        assert world.run(5, until=lambda: not visitor.replica.unconfirmed())
        world.run(0.2)
        assert bodies(member, visitor) == [b"please"] * count
    visitor.crash()
    visitor.start()
    assert not visitor.replica.unconfirmed()
    say(visitor, b"join")
    assert world.run(5, until=lambda: visitor.key in member.status().signers)
    assert commits(world, visitor, b"in", within=2)
    assert bodies(member, visitor) == [b"please"] * 15 + [b"join", b"in"]


def test_a_receipt_is_found_far_back_in_the_log():
    world = table(1, app=Private)
    founder, (visitor, _) = world.peers[0], visit(world)
    say(visitor, b"first")
    world.run(1)
    for number in range(600):
        say(founder, b"%d" % number)
    founder.crash()
    founder.start()
    discard_store(visitor)
    assert commits(world, visitor, b"second", within=3, peers=[founder])


@pytest.mark.parametrize("lie", ["nothing", "everything", "a stray message", "forged", "any"])
def test_a_lying_member_cannot_wedge_an_outsider(lie):
    world = table(3, app=Private)
    liar, honest, _ = world.peers
    visitor, _ = visit(world)
    assert commits(world, visitor, b"earlier", within=1, peers=[honest])
    stray = sign_message(visitor.identity, world.table_id, 4, b"", b"never committed")
    forged = sign_message(liar.identity, world.table_id, 2**40, b"", b"")

    class Liar(Cheat):
        seen = [stray]  # noqa: RUF012

        def hears(self, sender, frame):
            if isinstance(frame, Submission) and sender == visitor.key:
                self.seen.append(frame.message)
            return True

        def says(self, recipient, frame):
            if isinstance(frame, AccessNotice):
                shown = {"everything": self.seen[-1], "a stray message": stray, "forged": forged}
                message = self.rng.choice(self.seen) if lie == "any" else shown.get(lie)
                frame = AccessNotice(2**50, 0, message and receipt_of(message), None)
            return [(recipient, frame)]

    Liar(liar)
    discard_store(visitor)
    for body in (b"one", b"two", b"three"):
        assert commits(world, visitor, body, within=8, peers=[honest])
        assert world.run(3, until=lambda: not visitor.replica.unconfirmed())
    world.run(20)
    assert len(bodies(honest, visitor)) <= 10


def test_a_member_takes_no_receipt_from_a_liar():
    world = table(3, app=Private)
    member, liar, _ = world.peers
    member.act(member.replica.submit, b"mine", b"2", member.now)
    receipt = receipt_of(sign_message(member.identity, world.table_id, 9, b"", b""))
    member.replica.submit(b"next", b"3", member.now)
    member.replica.receive(liar.key, encode(AccessNotice(99, 0, receipt, None)), member.now)
    assert [said.counter for said in member.replica.waiting()] == [1, 2]


def test_briefings_arrive_through_loss_wake_the_application_and_end_with_admission():
    world = table(2, app=Private)
    founder, second = world.peers
    visitor, frames = visit(world)
    woken = []
    visitor.app.step = lambda now: woken.append(visitor.status().briefings)
    founder.act(founder.replica.brief, visitor.key, b"rules")
    world.run(0.12)
    assert woken[-1] == (Briefing(founder.key, founder.replica.index, b"rules"),)
    del visitor.app.step
    world.network.loss, large = 0.3, bytes(2_500_000)
    for peer in (founder, second):
        peer.act(peer.replica.brief, visitor.key, large)
    assert world.run(60, lambda: [each.data for each in visitor.status().briefings] == [large] * 2)
    world.network.loss = 0.0
    frames.clear()
    world.run(10)
    assert not any(isinstance(frame, BriefingReply) for frame in frames)
    second.crash()
    world.run(4)
    assert [each.sender for each in visitor.status().briefings] == [founder.key]
    second.start()
    assert commits(world, founder, b"show" + visitor.key, within=8)
    assert not visitor.status().briefings
    with pytest.raises(ValueError, match="holds up to"):
        founder.replica.brief(visitor.key, large + b"!")


def test_briefings_are_sent_at_a_bounded_rate():
    world = table(1, app=Private)
    founder, (visitor, frames) = world.peers[0], visit(world)
    say(founder, b"ahead")
    for step in range(100):
        founder.act(founder.replica.brief, visitor.key, bytes([step]) * 1_000_000)
        world.run(0.1)
    assert 3 <= sum(isinstance(frame, BriefingReply) for frame in frames) <= 7
    assert world.run(4, until=lambda: visitor.status().briefings[0].data[0] == 99)


@pytest.mark.parametrize("reads", [False, True])
def test_waiting_messages_pass_between_a_lone_member_and_a_former_one_after_a_restart(reads):
    world = table(4, app=Private)
    member, former, *rest = world.peers
    former.app.wants_in, former.make_app = False, Visitor
    for verb in [b"show", b"drop"] + ([] if reads else [b"hide"]):
        assert commits(world, member, verb + former.key, within=2, peers=[member])
        world.run(1)
    assert commits(world, member, b"closed", within=2, peers=[member])
    world.run(1)
    assert (member.app.readers[former.key] == NO_LIMIT) == reads and not member.replica.waiting()
    for peer in rest:
        peer.crash()
    claims = [b"claim %d" % number for number in range(10)]
    for peer, said in ((former, claims), (member, [b"answer"])):
        others(world, peer, *rest)[0].crash()
        peer.start()
        for body in said:
            say(peer, body)
        peer.crash()
    member.start()
    former.start()
    world.run(5)
    assert {said.body for said in member.replica.waiting()} == {*claims, b"answer"}
    assert (b"answer" in [said.body for said in former.replica.waiting()]) == reads
    world.heal()
    assert world.run(15, until=lambda: not member.replica.waiting())
    batches = [e.payload for e in member.store.entries if isinstance(e.payload, Batch)]
    assert [m.body for b in batches for m in b.messages if b"claim" in m.body] == claims
