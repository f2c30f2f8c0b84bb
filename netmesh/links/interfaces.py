"""This machine's network interfaces."""

import ipaddress
import re

from netmesh.links.address import Address

_MOST_IPV4 = 4
_MOST_IPV6 = 2
# Bridges to containers and virtual machines: seldom is a friend on the other side of these.
_INTERNAL_ADAPTER = re.compile("docker|br-|veth|Hyper-V|virbr|vmnet|vboxnet|cni|podman")

_Interface = ipaddress.IPv4Interface | ipaddress.IPv6Interface


def machine_addresses(port: int, ipv6: bool) -> tuple[Address, ...]:
    """The addresses of this machine that another could use; loopback only if there are none."""
    every = _interfaces()
    outward = [each for each, name in every.items() if not _INTERNAL_ADAPTER.match(name)]
    ips = list(dict.fromkeys(each.ip for each in outward or every))
    chosen = [str(ip) for ip in ips if ip.version == 4][:_MOST_IPV4]
    chosen += [str(ip) for ip in ips if ip.version == 6 and ipv6][:_MOST_IPV6]
    return tuple(Address(host, port) for host in chosen or ["127.0.0.1"])


def is_nearby(address: Address) -> bool:
    """Whether it is another machine's on a private network, or on a network that we are on."""
    ip = address.ip
    if ip is None or ip.is_loopback or ip.is_link_local or ip.is_unspecified or ip.is_reserved:
        return False
    if getattr(ip, "ipv4_mapped", None):
        return False
    return ip.is_private or any(ip in each.network for each in _interfaces())


def _interfaces() -> dict[_Interface, str]:
    """Each address with its network, and its adapter's name. None is loopback or link-local."""
    import ifaddr

    found = {
        ipaddress.ip_interface(
            (ip.ip if isinstance(ip.ip, str) else ip.ip[0], ip.network_prefix)
        ): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    }
    return {
        each: name
        for each, name in found.items()
        if not each.ip.is_loopback and not each.ip.is_link_local
    }
