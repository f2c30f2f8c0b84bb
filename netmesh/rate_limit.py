"""The token bucket behind every rate limit in netmesh. The caller passes the time in."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: float


@dataclass(slots=True)
class Bucket:
    """The rate comes with each call, because a guest can become a member and get a higher one."""

    ready_at: float = float("-inf")  # when the debt from the last `charge` is paid off
    _used: float = 0.0
    _updated: float = float("-inf")

    def charge(self, rate: Rate, cost: float, now: float) -> float:
        """Spend tokens, going into debt if need be. Returns the seconds until it is paid off."""
        self._used, self._updated = self._used_at(rate, now) + cost, now
        wait = (self._used - rate.burst) / rate.per_second
        self.ready_at = now + wait
        return max(0.0, wait)

    def take(self, rate: Rate, cost: float, now: float) -> bool:
        """Spend tokens only if at least one is left. A large cost may still run into debt."""
        if (used := self._used_at(rate, now)) + 1 > rate.burst:
            return False
        self._used, self._updated = used + cost, now
        return True

    def _used_at(self, rate: Rate, now: float) -> float:
        return max(0.0, self._used - (now - self._updated) * rate.per_second)
