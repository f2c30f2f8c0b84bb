"""Who is linked to whom: our own links, gossip about everyone else's, and who may connect."""

from collections.abc import Callable, Mapping

from netmesh.identity import Identity, is_signed
from netmesh.links.address import Address
from netmesh.links.forwarding import Path, Tunnels, cheapest_paths
from netmesh.links.frames import MAX_PEERS, Advert, Gossip, Reason
from netmesh.links.limits import GUEST, MAX_GUEST_LINKS, MEMBER, POSSIBLE_MEMBER, LinkLimits
from netmesh.links.link import Link
from netmesh.wire import LINK_VERSION, WireError, decode, encode

_STALE_BEATS = 3
_DEAD_BEATS = 7
_BEATS_PER_ADVERT = 60


class AdvertBook:
    """The newest signed advert of each peer: where it listens and whom it has links to."""

    def __init__(self, identity: Identity, table_id: bytes, first_serial: int) -> None:
        self.adverts: dict[bytes, Advert] = {}
        self.signed: dict[bytes, Gossip] = {}
        self._identity = identity
        self._prefix = b"netmesh %d advert" % LINK_VERSION + table_id
        self._serial = first_serial

    def issue(
        self, exchange_key: bytes, addresses: tuple[Address, ...], neighbours: tuple[bytes, ...]
    ) -> bool:
        """Sign a new advert of our own, unless the present one says the same."""
        key = self._identity.key
        if self.adverts.get(key) == Advert(key, self._serial, exchange_key, addresses, neighbours):
            return False
        self._serial += 1
        self.adverts[key] = Advert(key, self._serial, exchange_key, addresses, neighbours)
        data = encode(self.adverts[key])
        self.signed[key] = Gossip(data, self._identity.sign(self._prefix + data))
        return True

    def expire_own(self) -> None:
        """Make the next `issue` sign afresh."""
        self._serial += 1

    def learn(self, gossip: Gossip, admit: Callable[[bytes], bool]) -> Advert | None:
        """Return the advert if it is news, and `admit` accepts its author."""
        try:
            advert = decode(gossip.advert, Advert)
        except WireError:
            return None
        known = self.adverts.get(advert.key)
        if known is not None and advert.serial <= known.serial:
            return None
        if not is_signed(advert.key, self._prefix + gossip.advert, gossip.signature):
            return None
        if advert.key == self._identity.key:
            # From an earlier run of ours whose clock was ahead, so go on from its serial.
            self._serial = max(self._serial, advert.serial)
            return advert
        if not admit(advert.key):
            return None
        self.adverts[advert.key], self.signed[advert.key] = advert, gossip
        return advert

    def forget(self, key: bytes) -> None:
        self.adverts.pop(key, None)
        self.signed.pop(key, None)


class Topology:
    """Calls `on_change` whenever `settle` has work to do."""

    def __init__(
        self, identity: Identity, table_id: bytes, first_serial: int, on_change: Callable[[], None]
    ) -> None:
        self.key = identity.key
        self.links: dict[bytes, Link] = {}
        self.book = AdvertBook(identity, table_id, first_serial)
        self.tunnels = Tunnels(identity.key, table_id)
        self.addresses: tuple[Address, ...] = ()
        self.roster: frozenset[bytes] = frozenset()
        self.veterans: frozenset[bytes] = frozenset()  # strangers must not crowd these out
        self.barred: frozenset[bytes] = frozenset()
        self.reachable: frozenset[bytes] = frozenset()
        self._roster_is_current = True
        self._on_change = on_change
        # Adverts to pass on, and the link that each came by.
        self._news: dict[bytes, bytes] = {}
        self._beats = 0

    def limits(self, key: bytes) -> LinkLimits:
        if key in self.roster or not self.roster:
            return MEMBER
        return GUEST if self._roster_is_current else POSSIBLE_MEMBER

    def refusal(self, key: bytes) -> Reason | None:
        if key == self.key:
            return "self"
        if key in self.barred:
            return "barred"
        known = self.roster | self.veterans
        guests = self.links.keys() - known - {key}
        return "full" if key not in known and len(guests) >= MAX_GUEST_LINKS else None

    def set_roster(
        self, roster: frozenset[bytes], barred: frozenset[bytes], is_current: bool = True
    ) -> None:
        barred -= {self.key}
        if (roster, barred, is_current) == (self.roster, self.barred, self._roster_is_current):
            return
        self.roster, self.barred, self._roster_is_current = roster, barred, is_current
        for key in barred:
            self.book.forget(key)
            if link := self.links.pop(key, None):
                link.retire("is barred")
        for key, link in self.links.items():
            link.limits = self.limits(key)
        self._on_change()

    def set_addresses(self, addresses: tuple[Address, ...]) -> None:
        if addresses != self.addresses:
            self.addresses = addresses
            self._on_change()

    def add(self, link: Link) -> None:
        """Take up a new link. Of two links to one peer, both ends keep the same one."""
        link.limits = self.limits(link.key)
        old = self.links.get(link.key)
        if self.refusal(link.key) or (old is not None and _outranks(old, link)):
            link.retire("has a better link, or may not have one")
            return
        if old is not None:
            old.retire("has a better link")
        self.links[link.key] = link
        for gossip in self.book.signed.values():
            link.send(encode(gossip))
        self._on_change()

    def remove(self, link: Link) -> None:
        if self.links.get(link.key) is link:
            del self.links[link.key]
            self._on_change()

    def learn(self, source: bytes, gossip: Gossip, may_be_guest: Callable[[], bool]) -> None:
        """`may_be_guest` is asked before taking news from an author outside the roster."""

        def admit(author: bytes) -> bool:
            return (author in self.roster or may_be_guest()) and self._make_room(author)

        if advert := self.book.learn(gossip, admit):
            self._news[advert.key] = source
            self._on_change()

    def beat(self) -> None:
        """Counts beats and not seconds, so that our own sleep or stall does not end any link."""
        for link in self.links.values():
            if link.beat() >= _DEAD_BEATS:
                link.abort("fell silent")
        self._beats += 1
        if self._beats % _BEATS_PER_ADVERT == 0:
            # Advertise again, in case gossip was lost to a full queue or a full book.
            self.book.expire_own()
            self._on_change()

    def settle(self) -> dict[bytes, Path]:
        """Spread what has changed, and return the shortest path to every key in reach."""
        neighbours = tuple(sorted(self.links))[:MAX_PEERS]
        if self.book.issue(self.tunnels.exchange_key, self.addresses, neighbours):
            self._news[self.key] = self.key
        for author in self._news.keys() & self.book.signed.keys():
            told = {author, self._news[author]}
            if author != self.key:
                told.update(self.book.adverts[author].neighbours)
            frame = encode(self.book.signed[author])
            for key in self.links.keys() - told:
                self.links[key].send(frame)
        self._news.clear()
        paths = self.paths({})
        self.reachable = frozenset(paths)
        return paths

    def paths(self, strikes: Mapping[bytes, int]) -> dict[bytes, Path]:
        graph = {key: set(advert.neighbours) for key, advert in self.book.adverts.items()}
        graph[self.key] = set(self.links)
        return cheapest_paths(graph, self.key, strikes)

    def _make_room(self, key: bytes) -> bool:
        """Whether the book can hold this key. Made-up keys never crowd out the roster."""
        if key in self.barred:
            return False
        if key in self.book.adverts or len(self.book.adverts) < MAX_PEERS:
            return True
        needed = self.roster | self.links.keys() | {self.key}
        spare = [other for other in self.book.adverts if other not in needed]
        candidates = [other for other in spare if other not in self.reachable]
        if key in needed:
            candidates += spare
        if candidates:
            self.book.forget(candidates[0])
        return bool(candidates)


def _outranks(old: Link, new: Link) -> bool:
    if old.run != new.run or old.quiet_beats >= _STALE_BEATS:
        return False
    return (old.direct, old.nonce) > (new.direct, new.nonce)
