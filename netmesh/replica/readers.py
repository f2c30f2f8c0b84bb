"""What the application wants of the log, and so who may read how much of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from netmesh.chain.chain import Chain

NO_LIMIT = 2**62


@dataclass(frozen=True, slots=True)
class Policy:
    """What the application wanted after applying the entry at `index`."""

    index: int
    members: frozenset[bytes]
    barred: frozenset[bytes]
    readers: Mapping[bytes, int] | None  # the last index that each may read; None lets anyone


def limit_of(key: bytes, chain: Chain, policy: Policy | None) -> int:
    """The last index that the key may read, or -1 if it gets the first entry alone."""
    if key in chain.members:
        return NO_LIMIT
    if policy is None:
        return -1
    if policy.readers is None or key in policy.members:
        return NO_LIMIT
    return policy.readers.get(key, -1)
