"""A store in memory that loses unsynced writes, can fill up, and can crash its user mid-write."""

from bisect import bisect_left, bisect_right
from contextlib import contextmanager

from netmesh.chain.entries import entry_size
from netmesh.store.interface import StoreError


class PowerCut(BaseException):
    """The process dies here. Not an Exception, so that no code under test can catch it."""


class MemoryStore:
    def __init__(self):
        self.entries = []
        self.is_full = False
        self.fuse = None  # writes and syncs left before a PowerCut
        self.syncs = 0
        self._certificates = []
        self._named = {}
        self._undo = []  # one step for each write since the last sync
        self._depth = 0
        self._has_failed = False

    @property
    def is_dirty(self):
        return bool(self._undo)

    def crash(self):
        """Leave what a restart would find."""
        self._roll_back(0)
        self.fuse, self._depth, self._has_failed = None, 0, False

    def clone(self):
        twin = MemoryStore()
        twin.entries, twin._certificates = list(self.entries), list(self._certificates)
        twin._named = dict(self._named)
        return twin

    def get(self, name):
        return self._named.get(name)

    def put(self, name, value):
        self._write()
        self._undo.append((name, self._named.get(name)))
        self._named[name] = value

    def delete(self, name):
        self._write()
        self._undo.append((name, self._named.pop(name, None)))

    def erase(self, name):
        self.delete(name)

    def names(self, prefix):
        return sorted(name for name in self._named if name.startswith(prefix))

    @contextmanager
    def transaction(self):
        start = len(self._undo)
        self._depth += 1
        try:
            yield
        except BaseException:
            self._roll_back(start)
            raise
        finally:
            self._depth -= 1

    def sync(self):
        assert not self._depth, "a sync inside a transaction"
        if self._undo:
            self._write()
            self._undo.clear()
            self.syncs += 1
            self._burn_fuse()  # the writes are durable, but the caller never learns it

    def append(self, entries, certificate):
        self._write()
        assert entries[0].index == len(self.entries) and certificate.index == entries[-1].index
        self._undo.append((None, len(self.entries)))
        self.entries += entries
        self._certificates.append(certificate)

    def committed(self, start, limit, max_bytes=16_000_000):
        entries = self.entries[start : start + limit]
        for count, entry in enumerate(entries):
            max_bytes -= entry_size(entry)
            if count and max_bytes < 0:
                return entries[:count]
        return entries

    def digest(self, index):
        return self.entries[index].digest if 0 <= index < len(self.entries) else None

    def certificate(self, at_most=None):
        held = self._certificates
        count = len(held) if at_most is None else bisect_right(held, at_most, key=_index)
        return held[count - 1] if count else None

    def certificate_from(self, index):
        position = bisect_left(self._certificates, index, key=_index)
        return self._certificates[position] if position < len(self._certificates) else None

    def _write(self):
        assert len(self._undo) < 100_000, "writes without end"
        self._burn_fuse()
        if self.is_full or self._has_failed:
            self._has_failed = True
            raise StoreError("The disk is full.")

    def _burn_fuse(self):
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                raise PowerCut

    def _roll_back(self, length):
        while len(self._undo) > length:
            name, before = self._undo.pop()
            if name is None:
                del self.entries[before:]
                self._certificates.pop()
            elif before is None:
                self._named.pop(name, None)
            else:
                self._named[name] = before


def _index(certificate):
    return certificate.index
