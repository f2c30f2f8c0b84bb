"""A TCP address as people type it and peers exchange it."""

import ipaddress
import re
from typing import Self

import msgspec

from netmesh.errors import AddressError

_HOST_NAME = re.compile(r"(?=.{1,253}\Z)([a-z0-9_-]{1,63}\.)*[a-z_-][a-z0-9_-]{0,62}")
_HOST_AND_PORT = re.compile(r"(?:tcp:(?://)?)?(?:\[([^\]]+)\]|([^:\[\]]*)):([0-9]{1,9})")


class Address(msgspec.Struct, frozen=True, array_like=True):
    """A host name, IPv4 or IPv6 address, and a port. Port 0 means "any free one" to a listener."""

    host: str
    port: int

    def __post_init__(self) -> None:
        # msgspec runs this on decoding too, so a peer's address is safe to print and resolve.
        if not 0 <= self.port <= 65535:
            raise ValueError(f"{self.port} is not a port, since ports end at 65535")
        if "%" in self.host or (self.ip is None and not _HOST_NAME.fullmatch(self.host)):
            raise ValueError(f"{self.host!r} is not a host name or an IP address")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `host:port`, `1.2.3.4:port`, `[::1]:port`, or `:port` for every interface."""
        match = _HOST_AND_PORT.fullmatch(text.strip().lower())
        if match is None:
            raise AddressError(
                f"{text!r} is not an address: write HOST:PORT, as in 192.168.1.20:7457, "
                "example.org:7457 or [2001:db8::1]:7457."
            )
        host = (match[1] or match[2] or "::").removesuffix(".")
        try:
            return cls(host.encode("idna").decode("ascii"), int(match[3]))
        except UnicodeError:
            raise AddressError(f"{host!r} is not a host name or an IP address.") from None
        except ValueError as error:
            raise AddressError(f"{error}.") from None

    @property
    def ip(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        """The numeric address, or None for a host name."""
        try:
            return ipaddress.ip_address(self.host)
        except ValueError:
            return None

    @property
    def is_loopback(self) -> bool:
        ip = self.ip
        return self.host == "localhost" if ip is None else ip.is_loopback

    @property
    def is_wildcard(self) -> bool:
        ip = self.ip
        return ip is not None and ip.is_unspecified

    @property
    def redacted(self) -> str:
        """For the debug log: the port and the kind of host, but not the host."""
        if self.is_loopback or self.is_wildcard:
            return f"{'loopback' if self.is_loopback else 'every interface'}, port {self.port}"
        kind = "named" if self.ip is None else "public" if self.ip.is_global else "LAN"
        return f"a {kind} host, port {self.port}"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
