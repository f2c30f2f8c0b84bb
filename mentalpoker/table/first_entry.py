"""Writes and reads the rules in a table's first entry, which a stranger may have written."""

import msgspec

from mentalpoker.table.earlier_nights import check_nights
from mentalpoker.table.errors import Refused, TableError
from mentalpoker.table.rules import Rules, check_mix
from mentalpoker.table.versions import VERSIONS
from netmesh.chain.entries import Entry, Genesis


class _Versioned(msgspec.Struct, array_like=True):
    version: int


def write_rules(rules: Rules) -> bytes:
    """The body of a table's first entry."""
    return VERSIONS[rules.version].codec.encode(rules)


def read_rules(genesis: Entry) -> Rules:
    body = genesis.payload.body if isinstance(genesis.payload, Genesis) else b""
    try:
        number = msgspec.msgpack.decode(body, type=_Versioned).version
        if number not in VERSIONS:
            raise TableError(
                f"the table uses protocol version {number} and this program knows only up to "
                f"{max(VERSIONS)}, so you need a later release"
            )
        rules = VERSIONS[number].codec.decode(body, Rules)
        check_mix(rules.mix)
        check_nights(rules.nights)
    except Refused as refused:
        (cause,) = refused.refusal.details or ("they are too large",)
        raise TableError(f"the table's games cannot be used ({str(cause).rstrip('.')})") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise TableError(f"the table's rules cannot be used ({str(error).rstrip('.')})") from None
    return rules
