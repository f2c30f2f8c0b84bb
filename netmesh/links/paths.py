"""Choosing the peers who forward for us, and noticing when they do not."""

import heapq
from collections import Counter
from collections.abc import Collection, Mapping

from netmesh.links.frames import MAX_PATH_KEYS

Graph = Mapping[bytes, Collection[bytes]]
Path = tuple[bytes, ...]

_UNANSWERED_BEATS = 3


def cheapest_paths(graph: Graph, start: bytes, strikes: Mapping[bytes, int]) -> dict[bytes, Path]:
    """A path to every key in reach, where each forwarder costs one more than his strikes.

    Beyond our own links, an edge counts only if both of its ends claim it.
    """
    paths: dict[bytes, Path] = {}
    frontier: list[tuple[int, Path]] = [(0, (start, key)) for key in sorted(graph[start])]
    while frontier:
        cost, path = heapq.heappop(frontier)
        last = path[-1]
        if last in paths:
            continue
        paths[last] = path
        if len(path) < MAX_PATH_KEYS:
            for key in graph.get(last, ()):
                if key != start and key not in paths and last in graph.get(key, ()):
                    heapq.heappush(frontier, (cost + 1 + strikes.get(last, 0), (*path, key)))
    return paths


class Detour:
    """The path to one peer whom we have no link to, judged by pings sealed end to end."""

    def __init__(self) -> None:
        self.path: Path = ()
        self.strikes: Counter[bytes] = Counter()
        self._since = 0
        self._unanswered = 0
        self._missing: int | None = None
        self._lossy = False

    def follow(self, path: Path, stamp: int) -> None:
        if path != self.path:
            self.path, self._since = path, stamp
            self._unanswered, self._missing, self._lossy = 0, None, False

    def answered(self, stamp: int, missing: int) -> None:
        # Older pings, and losses before the first answer, tell of the path before this one.
        if stamp >= self._since:
            self._lossy |= self._missing is not None and missing > self._missing
            self._unanswered, self._missing = 0, missing

    def beat(self) -> bool:
        """Count a ping. True if the path has failed and its forwarders got a strike."""
        self._unanswered += 1
        if self._unanswered <= _UNANSWERED_BEATS and not self._lossy:
            return False
        self.strikes.update(self.path[1:-1])
        self._unanswered, self._lossy = 0, False
        return True
