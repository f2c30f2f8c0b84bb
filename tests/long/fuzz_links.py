"""What a hostile peer or a bad paste can feed the decoders, and what must hold whatever it is.

`python -m tests.long.fuzz_links [-max_total_time=60]` runs this under atheris (the `fuzz` extra).
The test suite runs the same checks on seeded mutations.
"""

import base64
import sys
from contextlib import suppress
from functools import cache

if __name__ == "__main__":
    import atheris

    # Stays in force for the imports below, which is how atheris sees their branches.
    atheris.instrument_imports(include=["netmesh"]).__enter__()

from netmesh.errors import NetError
from netmesh.finding.notices import Notice
from netmesh.identity import Identity
from netmesh.links import invite
from netmesh.links.address import Address
from netmesh.links.frames import CodeState, Data, Forward, Gossip, Letter, Note, Ping, Pong
from netmesh.links.link import Framer
from netmesh.links.pipe import LinkError
from netmesh.links.router import Router
from netmesh.links.settings import NetOptions, choose_settings
from netmesh.links.short_code import ShortCode, is_short_code, read_words
from netmesh.links.table_code import TableCode
from netmesh.links.topology import Topology
from netmesh.wire import LINK_VERSION, decode, encode
from tests.netmesh.links.test_invite import INVITE
from tests.support.links.meshes import SECRET, TABLE_ID, Peer

ANN, EVE, BOB = (Identity.from_seed(bytes([number]) * 32) for number in range(3))


class WiredLink:
    """Stands where a TLS link would."""

    direct, run, nonce, quiet_beats = True, b"", b"", 0

    def __init__(self, key):
        self.key = key
        self.address = Address("127.0.0.1", 1)

    def send(self, frame):
        assert isinstance(frame, bytes)


@cache
def _bob():
    """Bob's side of the table. Ann reaches Bob only through Eve."""
    topology = Topology(BOB, TABLE_ID, 0, lambda: None)
    topology.add(WiredLink(EVE.key))
    topology.settle()
    return topology


def _deliver(make_frames):
    """Hand Ann some frames on her link from Eve, and return what she took from them."""
    inbox, link = Peer(ANN), WiredLink(EVE.key)
    topology = Topology(ANN, TABLE_ID, 0, lambda: None)
    code = TableCode(choose_settings(None, NetOptions(), TABLE_ID, SECRET, None), lambda: None)
    router = Router(topology, inbox, code.hear)
    topology.add(link)
    topology.learn(EVE.key, _bob().book.signed[BOB.key], lambda: True)
    router.settle(1.0)
    with suppress(LinkError):
        for frame in make_frames(topology):
            assert router.receive(link, frame, 1.0) >= 0
    router.settle(2.0)
    assert is_short_code(code.renew()) and decode(encode(code.state), CodeState) == code.state
    for route in router.routes().values():
        assert route.round_trip is None or route.round_trip >= 0
    assert all(str(a).isprintable() for ad in topology.book.adverts.values() for a in ad.addresses)
    return {sender for sender, _ in inbox.frames + inbox.notes + inbox.letters}


def stream(data):
    def frames(_):
        framer = Framer()
        framer.feed(data)
        return iter(lambda: framer.next(10_000), None)

    assert _deliver(frames) <= {EVE.key}


def signed_advert(data):
    gossip = Gossip(data, EVE.sign(_bob().book._prefix + data))
    assert _deliver(lambda _: [encode(gossip)]) == set()


def sealed_message(data):
    def frames(ann):
        tunnel = _bob().tunnels.to(ann.book.adverts[ANN.key])
        return [encode(tunnel.seal((BOB.key, EVE.key, ANN.key), data))]

    assert _deliver(frames) <= {BOB.key}


def pasted_text(data):
    is_short_code(data.decode(errors="surrogateescape"))
    for read in (invite.Invite.parse, Address.parse, ShortCode.parse, read_words):
        with suppress(NetError):
            read(data.decode(errors="surrogateescape"))


def notice(data):
    if found := Notice.read(data):
        assert not found.is_about(b"a topic that nobody posted")


def invite_body(data):
    """Under a good checksum, which mutation alone would never find."""
    raw = bytes([LINK_VERSION]) + len(data[:999]).to_bytes(2) + data[:999]
    raw += bytes(-(len(raw) + 4) % 5)
    with suppress(NetError):
        found = invite.Invite.parse(
            "table" + base64.b32encode(raw + invite._checksum(raw)).decode()
        )
        assert invite.Invite.parse(found.code) == found


def seeds():
    """A valid input or more for each target."""
    eve = Topology(EVE, TABLE_ID, 0, lambda: None)
    eve.set_addresses(INVITE.addresses)
    eve.add(WiredLink(BOB.key))
    eve.settle()
    gossip = eve.book.signed[EVE.key]
    messages = [
        encode(m) for m in (Data(b"x"), Note(b"hi"), Letter(b"hi"), Ping(5, 1), Pong(5, 0, 3))
    ]
    paths = (BOB.key, EVE.key, ANN.key), (EVE.key, ANN.key, BOB.key)
    news = encode(gossip), encode(CodeState(3, True, (bytes(8),)))
    frames = [*messages, *news, *(encode(Forward(path, 1, bytes(20))) for path in paths)]
    return {
        stream: [len(frame).to_bytes(4) + frame for frame in frames],
        signed_advert: [gossip.advert],
        sealed_message: messages,
        pasted_text: [
            INVITE.code.encode(),
            b"[2001:db8::1]:7457",
            b"a.b:1",
            b"417 acorn apple zebra",
        ],
        notice: [encode(Notice.make(INVITE.addresses, [b"topic"]))],
        invite_body: [invite._find_code(INVITE.code)[1]],
    }


def main():
    import tempfile
    from pathlib import Path

    corpus = seeds()
    targets = list(corpus)
    with tempfile.TemporaryDirectory() as folder:
        for number, target in enumerate(targets):
            for count, seed in enumerate(corpus[target]):
                Path(folder, f"{number}-{count}").write_bytes(bytes([number]) + seed)
        arguments = [sys.argv[0], "-max_total_time=60", *sys.argv[1:], folder]
        atheris.Setup(arguments, lambda data: data and targets[data[0] % len(targets)](data[1:]))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
