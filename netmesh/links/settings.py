"""What the user chose about the network, and what a node remembers of it between runs."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec

from netmesh.errors import NetError
from netmesh.links.address import Address
from netmesh.links.frames import CodeState
from netmesh.links.invite import MAX_RELAYS, Invite
from netmesh.links.listener import DEFAULT_PORT, EVERYWHERE
from netmesh.links.relay import PUBLIC_RELAYS, any_public
from netmesh.store.interface import Store
from netmesh.wire import encode

_NAME = "netmesh/links"
_VERSION = 1


@dataclass(frozen=True)
class NetOptions:
    """Whatever is left out stays as it was when this table was last open.

    listen: the one address to listen at and give out; by default, every interface.
    relays: transit relays to use, and to name in invites.
    internet: ask the router for a port, and use the public relays unless others are known.
    advertise: an address that leads here from outside, such as a port forwarded by hand.
    same_network: undo an earlier `internet`, and use no relay that `relays` does not name.
    findable: post notices and wait for callers with a code or at a door. Not remembered.
    """

    listen: Address | None = None
    relays: tuple[Address, ...] = ()
    internet: bool = False
    advertise: Address | None = None
    same_network: bool = False
    findable: bool = True


class NetSettings(msgspec.Struct, frozen=True, array_like=True):
    """`listen` is as it was asked for, and `port` is the one that we got or would like."""

    version: int
    table_id: bytes
    secret: bytes
    listen: Address
    port: int
    relays: tuple[Address, ...] = ()
    internet: bool = False
    advertise: Address | None = None
    contacts: tuple[tuple[bytes, tuple[Address, ...]], ...] = ()
    barred: tuple[bytes, ...] = ()
    code: CodeState | None = None


def load_settings(store: Store) -> NetSettings | None:
    data = store.get(_NAME)
    if data is None:
        return None
    # Not `wire.decode`, which would refuse settings from before the last fields were added.
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        if (settings := msgspec.msgpack.decode(data, type=NetSettings)).version == _VERSION:
            return settings
    raise NetError("This table's network settings are damaged or from another version.")


def save_settings(store: Store, settings: NetSettings) -> None:
    store.put(_NAME, encode(settings))


def check_options(options: NetOptions) -> None:
    if len(options.relays) > MAX_RELAYS:
        raise NetError(f"A table can use at most {MAX_RELAYS} relays.")
    for address in (*options.relays, options.advertise):
        if address is not None and (address.port == 0 or address.is_wildcard):
            raise NetError(f"Nobody can connect to {address}: give a real host and port.")


def choose_settings(
    stored: NetSettings | None,
    options: NetOptions,
    table_id: bytes,
    secret: bytes,
    invite: Invite | None,
) -> NetSettings:
    check_options(options)
    if stored is not None and (stored.table_id, stored.secret) != (table_id, secret):
        raise NetError("This invite does not match the table that you joined: use `resume`.")
    old = stored or _first_settings(table_id, secret, options, invite)
    internet = options.internet or (old.internet and not options.same_network)
    known = () if options.same_network else (invite.relays if invite else ()) + old.relays
    relays = tuple(dict.fromkeys(options.relays + known))[:MAX_RELAYS]
    relays = relays or (PUBLIC_RELAYS if internet else ())
    code = old.code or CodeState(is_long=invite is None and any_public(relays))
    if invite is None and any_public(relays) and not (code.is_long or any_public(old.relays)):
        code = CodeState(code.generation, is_long=True)  # the table is moving to the internet
    return msgspec.structs.replace(
        old,
        # The stored port is only preferred: if it is taken, the peers learn the new one.
        listen=options.listen or Address(old.listen.host, 0),
        relays=relays,
        code=code,
        internet=internet,
        advertise=options.advertise or (None if options.same_network else old.advertise),
    )


def _first_settings(
    table_id: bytes, secret: bytes, options: NetOptions, invite: Invite | None
) -> NetSettings:
    places = invite.addresses + invite.relays + options.relays if invite else ()
    # A table that lives on this machine alone gives no reason to open a port to the world.
    if places and all(address.is_loopback for address in places) and not options.internet:
        return NetSettings(_VERSION, table_id, secret, Address("127.0.0.1", 0), 0)
    port = 0 if options.listen else DEFAULT_PORT
    return NetSettings(_VERSION, table_id, secret, Address(EVERYWHERE, 0), port)
