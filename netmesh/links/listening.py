"""The listening socket, and the addresses at which others may find it."""

import errno
import ipaddress
import socket
from contextlib import suppress

import trio

from netmesh.errors import ListenError
from netmesh.links.address import Address

DEFAULT_PORT = 7457
EVERYWHERE = "::"
_BACKLOG = 128
_MOST_PER_FAMILY = {4: 4, 6: 2}
# Bridges to containers and virtual machines: no friend is on the other side of these.
_INTERNAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "Hyper-V",
    "virbr",
    "vmnet",
    "vboxnet",
    "cni",
    "podman",
)


async def listen(wanted: Address, preferred_port: int) -> socket.socket:
    """Listen at `wanted`. With port 0, take `preferred_port` if it is free, or else any."""
    try:
        found = await trio.socket.getaddrinfo(wanted.host, 0, type=socket.SOCK_STREAM)
        # Of a name's addresses IPv4 comes first, since every caller has that.
        family, *_, place = min(found, key=lambda info: info[0] != socket.AF_INET)
        if wanted.port == 0 and preferred_port:
            with suppress(OSError):
                return _bind(family, str(place[0]), preferred_port)
        return _bind(family, str(place[0]), wanted.port)
    except OSError as error:
        raise ListenError(_why_not_listening(wanted, error)) from None


def machine_addresses(port: int, ipv6: bool) -> tuple[Address, ...]:
    """The addresses of this machine that another could use; loopback only if there are none."""
    import ifaddr

    ips = [
        ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        if not adapter.nice_name.startswith(_INTERNAL_ADAPTERS)
        for ip in adapter.ips
    ]
    useful = [ip for ip in dict.fromkeys(ips) if not ip.is_loopback and not ip.is_link_local]
    chosen = [
        ip
        for version in ((4, 6) if ipv6 else (4,))
        for ip in [ip for ip in useful if ip.version == version][: _MOST_PER_FAMILY[version]]
    ]
    return tuple(Address(str(ip), port) for ip in chosen) or (Address("127.0.0.1", port),)


def caller_address(host: str, port: int) -> Address:
    """A caller's address without the disguises of a dual-stack socket."""
    ip = ipaddress.ip_address(host.partition("%")[0])
    return Address(str(getattr(ip, "ipv4_mapped", None) or ip), port)


def _bind(family: int, host: str, port: int) -> socket.socket:
    both = host == EVERYWHERE
    if both and not socket.has_dualstack_ipv6():
        family, host, both = socket.AF_INET, "0.0.0.0", False
    listener = socket.create_server(
        (host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=both
    )
    listener.setblocking(False)
    return listener


def _why_not_listening(wanted: Address, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {wanted.port} is already in use: stop the program that holds it, "
            "or give --listen another port (0 picks a free one)."
        )
    if error.errno == errno.EACCES:
        return f"You may not listen on port {wanted.port}: give --listen a port above 1023."
    if isinstance(error, socket.gaierror) or error.errno == errno.EADDRNOTAVAIL:
        return (
            f"{wanted.host} is not an address of this machine: give --listen one that is, "
            f"or :{wanted.port} for all of them."
        )
    return f"Cannot listen on {wanted}: {error.strerror}."
