"""Sends frames to any peer in reach, on a link or through other peers, and names their senders.

Nothing here waits. Sends are queued on the links and leave together at `flush`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from netmesh.debug_log import debug_logger, short
from netmesh.links.address import Address
from netmesh.links.forwarding import ForwardedPath, Path, Tunnel
from netmesh.links.frames import (
    Cargo,
    CodeState,
    Data,
    Deliverable,
    Forward,
    Frame,
    Gossip,
    Letter,
    Note,
    Ping,
    Pong,
)
from netmesh.links.limits import (
    GUEST_ADVERTS,
    LETTER_BACKLOG_BYTES,
    LETTERS,
    NOTES,
    PINGS,
    frame_cost,
)
from netmesh.links.link import Link
from netmesh.links.pipe import LinkError
from netmesh.links.topology import Topology
from netmesh.rate_limit import Bucket
from netmesh.wire import WireError, decode, encode

_log = debug_logger(__name__)
_BEATS_PER_PING = 2
_LONGEST_ROUND_TRIP = 60.0
# A forwarded frame is charged little to its link, or a flooder could slow down the link between two
# other peers. We limit such frames by dropping them: per link on the way, per author at the end.
_CARRIER_SHARE = 0.1


@dataclass(frozen=True)
class Route:
    """How we reach a peer.

    `address` is the peer's for "direct" and the relay's for "relay". For "forwarded" it is None,
    and `via` holds the keys of those who forward. `round_trip` is in seconds, once measured.
    """

    kind: Literal["direct", "relay", "forwarded"]
    address: Address | None
    round_trip: float | None
    via: tuple[bytes, ...] = ()


class Inbox(Protocol):
    def frame(self, sender: bytes, frame: bytes, now: float) -> None: ...

    def note(self, sender: bytes, data: bytes) -> None: ...

    def letter(self, sender: bytes, data: bytes) -> None: ...

    def committed(self) -> int: ...

    def measured(self) -> None:
        """A round trip has changed by enough to show."""


class _PeerStats:
    def __init__(self) -> None:
        self.frames = Bucket()
        self.transit = Bucket()
        self.adverts = Bucket()
        self.pings = Bucket()
        self.notes = Bucket()
        self.letters_in = Bucket()
        self.letters_out = Bucket()
        self.path = ForwardedPath()
        self.round_trip: float | None = None
        self.announced_round_trip = 0.0
        self.committed = -1


class Router:
    def __init__(
        self, topology: Topology, inbox: Inbox, hear_code: Callable[[CodeState], None]
    ) -> None:
        self._hear_code = hear_code
        self._topology = topology
        self._links = topology.links
        self._inbox = inbox
        self._peers: defaultdict[bytes, _PeerStats] = defaultdict(_PeerStats)
        self._paths: dict[bytes, Path] = {}
        self._beats = 0

    def in_reach(self) -> set[bytes]:
        return self._links.keys() | self._paths

    def send_each(self, keys: Iterable[bytes], message: Cargo) -> None:
        data = encode(message)
        for key in keys:
            if link := self._links.get(key):
                link.send(data)
            elif tunnel := self._forward(self._paths.get(key, ()), data):
                tunnel.sent += 1

    def send_letter(self, key: bytes, data: bytes, now: float) -> None:
        """Drop it here if it would hold up the log's frames, or the peer would only drop it."""
        path = self._paths.get(key)
        link = self._links.get(key) or (self._links.get(path[1]) if path else None)
        if link is None or link.unsent_bytes > LETTER_BACKLOG_BYTES:
            return
        if self._peers[key].letters_out.take(LETTERS, frame_cost(len(data)), now):
            self.send_each([key], Letter(data))

    def flush(self) -> None:
        for link in self._links.values():
            if link.queued:
                link.flush()

    def receive(self, link: Link, data: bytes, now: float) -> float:
        """Handle one frame, and return the seconds for which its link must rest."""
        if link.key in self._topology.barred:
            raise LinkError("is barred")
        try:
            frame: Frame = decode(data, Frame)
        except WireError:
            raise LinkError("sent junk") from None
        peer, cost = self._peers[link.key], frame_cost(len(data))
        if isinstance(frame, Gossip):
            self._topology.learn(link.key, frame, lambda: peer.adverts.take(GUEST_ADVERTS, 1, now))
        elif isinstance(frame, CodeState):
            if link.key in self._topology.roster or peer.adverts.take(GUEST_ADVERTS, 1, now):
                self._hear_code(frame)
        elif isinstance(frame, Forward):
            if self._carry(link.key, frame, now):
                cost *= _CARRIER_SHARE
            else:
                _log.debug("refused a frame with a false path from %s", short(link.key))
        elif answer := self._deliver(link.key, frame, 0, now):
            link.send(encode(answer))
        return peer.frames.charge(link.limits.rate, cost, now)

    def settle(self, now: float) -> None:
        before, self._paths = self._paths, self._topology.settle()
        for key in self._paths:
            if key not in self._links:
                self._choose_path(key, now)
            if self._paths[key] != before.get(key):
                self._peers[key].round_trip = None
                self.ping(key, now)
                if via := self._paths[key][1:-1]:
                    _log.debug("frames for %s are forwarded by %s", short(key), short(*via))
        for key in self._peers.keys() - self._topology.book.adverts.keys() - self._paths.keys():
            del self._peers[key]

    def beat(self, now: float) -> None:
        self._topology.beat()
        self._beats += 1
        for key in self._paths:
            if key not in self._links and self._peers[key].path.beat():
                _log.debug("forwarded frames are not reaching %s", short(key))
                self._choose_path(key, now)
            if key not in self._links or self._beats % _BEATS_PER_PING == 0:
                self.ping(key, now)

    def ping(self, key: bytes, now: float) -> None:
        if link := self._links.get(key):
            link.send(encode(Ping(_stamp(now), 0)))
        elif tunnel := self._tunnel(key):
            self._forward(self._paths.get(key, ()), encode(Ping(_stamp(now), tunnel.sent)))

    def behind(self, index: int) -> list[bytes]:
        """The peers in reach whose last answer to a ping showed a log shorter than `index`."""
        return [key for key in self._paths if self._peers[key].committed < index]

    def routes(self) -> dict[bytes, Route]:
        routes = {
            key: Route("forwarded", None, self._peers[key].round_trip, path[1:-1])
            for key, path in self._paths.items()
            if len(path) > 2
        }
        for key, link in self._links.items():
            round_trip = self._peers[key].round_trip
            routes[key] = Route("direct" if link.direct else "relay", link.address, round_trip)
        return routes

    def _tunnel(self, key: bytes) -> Tunnel | None:
        advert = self._topology.book.adverts.get(key)
        return self._topology.tunnels.to(advert) if advert else None

    def _choose_path(self, key: bytes, now: float) -> None:
        path = self._peers[key].path
        if path.strikes:
            self._paths[key] = self._topology.paths(path.strikes).get(key, self._paths[key])
        path.follow(self._paths[key], _stamp(now))

    def _forward(self, path: Path, message: bytes) -> Tunnel | None:
        """Encrypt and queue a message. Returns the tunnel used, or None if there is no path."""
        link = self._links.get(path[1]) if path else None
        tunnel = self._tunnel(path[-1]) if link else None
        if link and tunnel:
            link.send(encode(tunnel.seal(path, message)))
        return tunnel

    def _carry(self, carrier: bytes, frame: Forward, now: float) -> bool:
        """Pass a forwarded frame on, or open it if it is for us. False if its path is bogus."""
        path, own = frame.path, self._topology.key
        keys = set(path)
        if len(keys) < len(path) or own not in path[1:] or keys & self._topology.barred:
            return False
        position = path.index(own)
        if path[position - 1] != carrier:
            return False
        if position == len(path) - 1:
            self._open(frame, now)
        elif onward := self._links.get(path[position + 1]):
            rate = self._topology.limits(carrier).rate
            if self._peers[carrier].transit.take(rate, frame_cost(len(frame.box)), now):
                onward.send(encode(frame))
        return True

    def _open(self, frame: Forward, now: float) -> None:
        author = frame.path[0]
        tunnel = self._tunnel(author)
        data = tunnel.open(frame) if tunnel else None
        if tunnel is None or data is None:
            _log.debug("refused a forwarded frame that does not decrypt, from %s", short(author))
            return
        rate = self._topology.limits(author).rate
        within_rate = self._peers[author].frames.take(rate, frame_cost(len(data)), now)
        try:
            message: Deliverable = decode(data, Deliverable)
        except WireError:
            return
        tunnel.received += isinstance(message, Cargo)
        if within_rate and (answer := self._deliver(author, message, tunnel.received, now)):
            # Answer along the same path, so that the ping tests the path that its author chose.
            self._forward(frame.path[::-1], encode(answer))

    def _deliver(
        self, sender: bytes, message: Deliverable, received: int, now: float
    ) -> Pong | None:
        if isinstance(message, Data):
            self._inbox.frame(sender, message.frame, now)
        elif isinstance(message, Note):
            if self._peers[sender].notes.take(NOTES, 1, now):
                self._inbox.note(sender, message.data)
        elif isinstance(message, Letter):
            if self._peers[sender].letters_in.take(LETTERS, frame_cost(len(message.data)), now):
                self._inbox.letter(sender, message.data)
        elif self._peers[sender].pings.take(PINGS, 1, now):
            if isinstance(message, Ping):
                return Pong(message.stamp, max(0, message.sent - received), self._inbox.committed())
            self._measure(self._peers[sender], message, now)
        return None

    def _measure(self, peer: _PeerStats, pong: Pong, now: float) -> None:
        peer.committed = pong.index
        peer.path.answered(pong.stamp, pong.missing)
        sample = now - pong.stamp / 1e6
        if not 0 <= sample <= _LONGEST_ROUND_TRIP:
            return
        before = peer.round_trip
        peer.round_trip = after = sample if before is None else (before + sample) / 2
        if before is None or abs(after - peer.announced_round_trip) > max(0.003, after / 10):
            peer.announced_round_trip = after
            self._inbox.measured()


def _stamp(now: float) -> int:
    return int(now * 1e6)
