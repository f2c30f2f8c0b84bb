"""Fuzzing of everything that the log reads from a peer.

    python -m tests.long.fuzz_log -max_total_time=60     # with atheris; takes libFuzzer's options

`test_fuzz.py` feeds the same target seeded mutations.
"""

import sys
import tempfile
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(include=["netmesh"]) if __name__ == "__main__" else nullcontext():
    from netmesh.chain.chain import Chain, ChainError, check_message
    from netmesh.replica import frames as f
    from netmesh.replica.replica import Replica
    from netmesh.wire import WireError, decode, encode

from tests.support.log.cheats import Forker
from tests.support.log.toy import Toy, commits, others, sequencer_of
from tests.support.sim.world import World


@cache
def recording():
    """A table's life with a fork in it: its frames, each with a store as it was at about then."""
    world, moments = World(1, Toy), []

    def tap(sender, recipient, frame):
        candidates = [p for p in others(world, sender) if recipient in (None, p.key)]
        # A lone signer commits whatever is posted, in an order of its own.
        candidates = [p for p in candidates if not p.app or p.app.chain.signers != {p.key}]
        if candidates:
            peer = candidates[len(moments) % len(candidates)]
            moments.append((peer.identity, peer.store.clone(), sender.key, frame))

    world.taps.append(tap)
    world.found(b"toy")
    for _ in range(3):
        world.join()
    world.run(2)
    world.join()
    world.run(0.5)
    Forker(sequencer_of(world)).is_tempted = lambda: True
    assert commits(world, world.honest[0], b"forked", within=5, peers=world.honest)
    world.run(1)
    return world, moments[:256]


def samples():
    """Valid inputs: a byte that picks the moment, then its frame."""
    world, moments = recording()
    frames = [bytes([number]) + moment[-1] for number, moment in enumerate(moments)]
    # No table this small sends the rarest kinds, so they are made from an excerpt that was sent.
    number, excerpt = next(
        (number, frame)
        for number, moment in reversed(list(enumerate(moments)))
        if isinstance(frame := decode(moment[-1], f.Frame), f.Excerpt)
    )
    entries, mark = excerpt.entries, excerpt.certificate.mark
    rare = [
        f.BriefingRequest(),
        f.BriefingReply(b"news"),
        f.Preview(mark.ballot, entries[0].index, mark.digest, entries),
        f.CommitCheck(mark),
        f.NoObjection(mark.digest, True),
        f.Objection(mark.digest, entries, excerpt.certificate),
    ]
    frames += [bytes([number]) + encode(frame) for frame in rare]
    founder = world.peers[0].app
    return [*frames, b"\0" + founder.said[0].signed, b"\0" + founder.chain.snapshot()]


def feed(data):
    """Nothing may raise, and the replica may commit only what the table really committed."""
    world, moments = recording()
    identity, store, sender, _ = moments[data[0] % len(moments) if data else 0]
    frame = data[1:]
    with suppress(ChainError):
        assert check_message(world.table_id, frame).signed == frame
    with suppress(ChainError):
        Chain.restore(frame)
    try:
        assert encode(decode(frame, f.Frame)) == frame
    except WireError:
        return
    store = store.clone()
    replica = Replica(identity, store, world.table_id, 0.0)
    for now in (0.0, 1.0):
        replica.receive(sender, frame, now)
        replica.tick(now)
        for _, sent in replica.flush():
            decode(sent, f.Frame)
    status = replica.status(1.0)
    assert not status.halted and not status.convicted & {peer.key for peer in world.honest}
    assert store.entries == world.honest[0].store.entries[: len(store.entries)]


def main():
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(samples()):
            Path(corpus, str(number)).write_bytes(sample)
        atheris.Setup([*sys.argv, corpus], feed)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
