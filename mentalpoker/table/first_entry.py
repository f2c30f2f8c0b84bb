"""Writes and reads the rules in a table's first entry, which a stranger may have written."""

import msgspec

from mentalpoker.table.earlier_nights import check_nights
from mentalpoker.table.errors import Refused, TableError
from mentalpoker.table.rules import Rules, check_mix, check_rules
from mentalpoker.table.versions import VERSIONS
from netmesh.chain.entries import Entry, Genesis

_FAULTS = {
    "bad-rules/tournament-range": "a tournament has a range of buy-ins",
    "bad-rules/range": "the starting stack of {0} is outside the buy-in range of {1}",
    "bad-rules/chip-value": "the value of a chip is not a decimal above 0, such as 0.05",
    "bad-rules/currency": "the currency is not up to {0} letters and currency signs",
    "bad-rules/club-name": "the club's name is not a plain one of up to {0} characters",
}


class _Versioned(msgspec.Struct, array_like=True):
    version: int


def write_rules(rules: Rules) -> bytes:
    """The body of a table's first entry."""
    return VERSIONS[rules.version].codec.encode(rules)


def read_rules(genesis: Entry) -> Rules:
    return rules_from(genesis.payload.body if isinstance(genesis.payload, Genesis) else b"")


def rules_from(body: bytes) -> Rules:
    """The reverse of `write_rules`. Raises TableError."""
    try:
        number = msgspec.msgpack.decode(body, type=_Versioned).version
        if number not in VERSIONS:
            raise TableError(
                f"the table uses protocol version {number} and this program knows only up to "
                f"{max(VERSIONS)}, so you need a later release"
            )
        rules = VERSIONS[number].codec.decode(body, Rules)
        _check_fields(rules)
        check_mix(rules.mix)
        check_nights(rules.nights)
    except Refused as refused:
        (cause,) = refused.refusal.details or ("they are too large",)
        raise TableError(f"the table's games cannot be used ({str(cause).rstrip('.')})") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise TableError(f"the table's rules cannot be used ({str(error).rstrip('.')})") from None
    return rules


def _check_fields(rules: Rules) -> None:
    try:
        check_rules(rules)
    except Refused as refused:
        raise ValueError(_FAULTS[refused.refusal.reason].format(*refused.refusal.details)) from None
