"""Rate limits, and what members and guests are allowed. Time is passed in."""

from dataclasses import dataclass

from netmesh.links.frames import MAX_FRAME_BYTES

_MEBIBYTE = 1024 * 1024
_BYTES_PER_TOKEN = 16 * 1024

MAX_GUEST_LINKS = 24


@dataclass(frozen=True)
class Rate:
    per_second: float
    burst: float


@dataclass(frozen=True)
class LinkLimits:
    rate: Rate
    frame_bytes: int
    backlog_bytes: int


MEMBER = LinkLimits(Rate(2000, 4000), MAX_FRAME_BYTES, 2 * MAX_FRAME_BYTES + _MEBIBYTE)
# Anyone with the invite can make up keys, so a key outside the roster gets much less.
GUEST = LinkLimits(Rate(200, 400), 2 * _MEBIBYTE, 2 * _MEBIBYTE)
# While our log is behind, a guest may be a member whom we have not read about yet.
POSSIBLE_MEMBER = LinkLimits(GUEST.rate, MAX_FRAME_BYTES, GUEST.backlog_bytes)
NOTES = Rate(5, 30)
# Each of these makes us send something, so they would let one peer spend our allowance with others.
PINGS = Rate(50, 100)
GUEST_ADVERTS = Rate(10, 100)
GUEST_DIALS = Rate(5, 100)


def frame_cost(size: int) -> float:
    return 1 + size / _BYTES_PER_TOKEN


class Bucket:
    """A token bucket. The rate comes with each call, because a guest can become a member."""

    def __init__(self) -> None:
        self._used = 0.0
        self._updated = 0.0

    def charge(self, rate: Rate, cost: float, now: float) -> float:
        """Spend, into debt if need be, and return the seconds until the debt is paid."""
        self._refill(rate, now)
        self._used += cost
        return max(0.0, self._used - rate.burst) / rate.per_second

    def take(self, rate: Rate, cost: float, now: float) -> bool:
        """Spend only if a token is left; a large cost may still run into debt."""
        self._refill(rate, now)
        if self._used + 1 > rate.burst:
            return False
        self._used += cost
        return True

    def _refill(self, rate: Rate, now: float) -> None:
        self._used = max(0.0, self._used - (now - self._updated) * rate.per_second)
        self._updated = now
