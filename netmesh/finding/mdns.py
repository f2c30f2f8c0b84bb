"""Notices on the local network, as DNS-SD services over multicast DNS.

zeroconf is slow to import and its calls block, so a thread of our own does both.
"""

import base64
import threading
import time
from contextlib import closing, suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from netmesh.debug_log import debug_logger
from netmesh.finding.notices import MAX_NOTICES, Notice
from netmesh.wire import encode

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, Zeroconf

_log = debug_logger(__name__)
SERVICE = "_netmesh._tcp.local."
_TTL_SECONDS = 120
_RETRY_SECONDS = 10.0
_TEXT_CHARACTERS = 240  # a TXT string holds 255 bytes, with its key
_FIRST_QUERY_GAP = 1.0
_QUERY_GAP_GROWTH = 1.5
_LONGEST_QUERY_GAP = 30.0
_QUERY_FLAGS, _TYPE_PTR, _TYPE_TXT, _CLASS_IN = 0, 12, 16, 1  # from RFC 1035


class Mdns:
    """No method waits or fails. Where multicast does not work, nothing is ever seen."""

    def __init__(self) -> None:
        self._wish: tuple[tuple[str, ...], Notice | None] = (), None
        self._is_closed = False
        self._changed = threading.Event()
        self._zeroconf: Zeroconf | None = None
        self._query_at, self._query_gap = 0.0, _FIRST_QUERY_GAP
        self._thread = threading.Thread(target=self._work, name="mdns", daemon=True)
        self._thread.start()

    def use(self, interfaces: tuple[str, ...], notice: Notice | None) -> None:
        """Work on the interfaces that have these addresses, and announce `notice` there."""
        self._wish = interfaces, notice
        self._changed.set()

    def look(self) -> list[Notice]:
        """What has been announced. While this keeps being called, we ask now and then."""
        if (zeroconf := self._zeroconf) is None:
            return []
        self._ask(zeroconf)
        names = [each.alias for each in _cached(zeroconf, SERVICE, _TYPE_PTR)[-MAX_NOTICES:]]
        texts = [(name, each) for name in names for each in _cached(zeroconf, name, _TYPE_TXT)[-1:]]
        return [notice for name, each in texts if (notice := _read(name, each.text))]

    def close(self) -> None:
        self._is_closed = True
        self.use((), None)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _ask(self, zeroconf: "Zeroconf") -> None:
        from zeroconf import DNSOutgoing, DNSQuestion  # type: ignore[attr-defined]

        now = time.monotonic()
        if now < self._query_at:
            return
        if now > self._query_at + _FIRST_QUERY_GAP:  # nobody was looking
            self._query_gap = _FIRST_QUERY_GAP
        self._query_at = now + self._query_gap
        self._query_gap = min(self._query_gap * _QUERY_GAP_GROWTH, _LONGEST_QUERY_GAP)
        # For answers by multicast: of several programs on one machine, only one gets a unicast.
        query = DNSOutgoing(_QUERY_FLAGS)
        query.add_question(DNSQuestion(SERVICE, _TYPE_PTR, _CLASS_IN))
        with suppress(RuntimeError):  # it has just been closed
            zeroconf.send(query)

    def _work(self) -> None:
        while not self._is_closed:
            self._changed.clear()
            interfaces, _ = self._wish
            try:
                if interfaces:
                    self._serve(interfaces)
                elif not self._is_closed:
                    self._changed.wait()
            except Exception as error:  # Whatever a network or zeroconf does, play goes on.
                _log.debug("mDNS failed: %s", type(error).__name__)
                self._changed.wait(_RETRY_SECONDS)

    def _serve(self, interfaces: tuple[str, ...]) -> None:
        """Announce the wished notice, until the interfaces change."""
        from zeroconf import Zeroconf

        with closing(Zeroconf(list(interfaces))) as zeroconf:
            self._zeroconf, self._query_at = zeroconf, 0.0
            _log.debug("mDNS is up on %d interfaces", len(interfaces))
            posted = None
            try:
                while (wish := self._wish)[0] == interfaces:
                    if (notice := wish[1]) != posted:
                        if notice:
                            # The name is random, so there is no need to probe for a rival.
                            zeroconf.register_service(_service(notice), cooperating_responders=True)
                        if posted:
                            zeroconf.unregister_service(_service(posted))
                        posted = notice
                    self._changed.wait()
                    self._changed.clear()
            finally:
                self._zeroconf = None


def _cached(zeroconf: "Zeroconf", name: str, kind: int) -> list[Any]:
    from zeroconf import current_time_millis

    records, now = zeroconf.cache.get_all_by_details(name, kind, _CLASS_IN), current_time_millis()
    return sorted((each for each in records if not each.is_expired(now)), key=lambda r: r.created)


def _service(notice: Notice) -> "ServiceInfo":
    from zeroconf import ServiceInfo

    text, name = base64.b64encode(encode(notice)), notice.salt.hex()
    starts = range(0, len(text), _TEXT_CHARACTERS)
    return ServiceInfo(
        SERVICE,
        f"{name}.{SERVICE}",
        port=notice.addresses[0].port,
        properties={str(n): text[at : at + _TEXT_CHARACTERS] for n, at in enumerate(starts)},
        server=f"{name}.local.",  # never the machine's own name
        parsed_addresses=[address.host for address in notice.addresses],
        host_ttl=_TTL_SECONDS,
        other_ttl=_TTL_SECONDS,
    )


@lru_cache(MAX_NOTICES)
def _read(name: str, text: bytes) -> Notice | None:
    from zeroconf import Error, ServiceInfo

    with suppress(Error, ValueError):
        parts = ServiceInfo(SERVICE, name, properties=text).properties.values()
        return Notice.read(base64.b64decode(b"".join(filter(None, parts))))
    return None
