"""The newest signed advert of each peer: where he listens and whom he has links to."""

from collections.abc import Callable

from netmesh.identity import Identity, is_signed
from netmesh.links.address import Address
from netmesh.links.frames import Advert, Gossip
from netmesh.wire import LINK_VERSION, WireError, decode, encode


class Book:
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
            # From an earlier run whose clock was ahead: outbid it.
            self._serial = max(self._serial, advert.serial)
            return advert
        if not admit(advert.key):
            return None
        self.adverts[advert.key], self.signed[advert.key] = advert, gossip
        return advert

    def forget(self, key: bytes) -> None:
        self.adverts.pop(key, None)
        self.signed.pop(key, None)
