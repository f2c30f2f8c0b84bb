"""What the log and its application need from a disk, and how to read a stored record."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from netmesh.chain.entries import Certificate, Entry
from netmesh.wire import WireError, decode

T = TypeVar("T")


class StoreError(Exception):
    """The disk is full or the file is damaged. The text is one sentence for the user.

    After a failed write the store refuses everything, because the program's memory is now ahead of
    the disk. Opening it again gives the state at the last `sync`, and no peer has seen more.
    """


class StoreBusy(StoreError):
    """Another running program has this store open."""


class Store(Protocol):
    """A write can be read at once. `sync` makes all writes since the last one durable, or none.

    Names that start with `log/` belong to the replica.
    """

    def get(self, name: str) -> bytes | None: ...

    def put(self, name: str, value: bytes) -> None: ...

    def delete(self, name: str) -> None: ...

    def erase(self, name: str) -> None:
        """Delete a secret: soon after the sync, no value that it has had is left in any file.

        To replace one, erase it and then put the new value.
        """

    def names(self, prefix: str) -> list[str]:
        """The names that start with `prefix`, sorted."""

    def transaction(self) -> AbstractContextManager[None]:
        """Undoes the block's writes if it raises. It may nest; it may not contain a `sync`."""

    def sync(self) -> None:
        """Make every write durable. Free when there has been none."""

    def append(self, entries: Sequence[Entry], certificate: Certificate) -> None:
        """Add committed entries, with the certificate of the last one."""

    def committed(self, start: int, limit: int, max_bytes: int = 16_000_000) -> list[Entry]:
        """Up to `limit` entries from index `start`: fewer past `max_bytes`, but one at least."""

    def digest(self, index: int) -> bytes | None:
        """The hash of the committed entry at `index`."""

    def certificate(self, at_most: int | None = None) -> Certificate | None:
        """The newest certificate, or the newest whose index is `at_most` or less."""

    def certificate_from(self, index: int) -> Certificate | None:
        """The first certificate at or after `index`."""


def load(store: Store, name: str, kind: type[T]) -> T | None:
    data = store.get(name)
    try:
        return None if data is None else decode(data, kind)
    except WireError as error:
        raise StoreError(f"The record of this table is damaged at {name}: {error}.") from None


def load_all(store: Store, prefix: str, kind: type[T]) -> list[T]:
    return [each for name in store.names(prefix) if (each := load(store, name, kind)) is not None]
