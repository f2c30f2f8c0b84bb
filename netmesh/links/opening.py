"""The few clear bytes that open every connection: protocol version, and what the caller wants.

Their layout is the same in every version, so that a mismatch can be put into words.
"""

from contextlib import suppress
from enum import IntEnum

from netmesh.links.credentials import KNOCK_BYTES, Credentials
from netmesh.links.invite import version_advice
from netmesh.links.pipe import LinkError, Pipe
from netmesh.wire import LINK_VERSION

_MAGIC = b"nmsh"


class Word(IntEnum):
    """The caller says LINK or CODE; the other side repeats it, or says why not."""

    LINK = 1
    CODE = 2
    OTHER_VERSION = 3
    OTHER_TABLE = 4
    NO_CODE = 5
    BUSY = 6


class Rejection(LinkError):
    """The other side is one of ours and said no, so advice about networks would mislead."""


class OtherVersion(Rejection):
    def __init__(self, theirs: int) -> None:
        super().__init__(f"speaks {version_advice(theirs)}")


_REJECTIONS: dict[int, str] = {
    Word.OTHER_TABLE: "is running another table, so this invite is wrong or old: ask for a new one",
    Word.NO_CODE: "has no spoken code, or its guesses ran out: ask for a new code or the invite",
    Word.BUSY: "is busy with other callers: try again in a moment",
}


def opening(word: Word) -> bytes:
    return _MAGIC + bytes([LINK_VERSION, word])


async def read_opening(pipe: Pipe) -> tuple[int, int]:
    """The other side's version and word."""
    data = await pipe.receive_exactly(len(_MAGIC) + 2)
    if not data.startswith(_MAGIC):
        raise LinkError("is some other program")
    return data[-2], data[-1]


async def expect(pipe: Pipe, wanted: Word) -> None:
    version, word = await read_opening(pipe)
    if version != LINK_VERSION:
        raise OtherVersion(version)
    if word != wanted:
        raise Rejection(_REJECTIONS.get(word, "gave an answer that makes no sense"))


async def read_request(pipe: Pipe, credentials: Credentials) -> int:
    """What a caller of our own version wants. Raises OtherVersion only for one with the invite."""
    version, word = await read_opening(pipe)
    if version == LINK_VERSION:
        return word
    await pipe.send(opening(Word.OTHER_VERSION))
    is_known = word == Word.LINK and credentials.accepts(await pipe.receive_exactly(KNOCK_BYTES))
    await _see_off(pipe)
    raise OtherVersion(version) if is_known else LinkError("was turned away")


async def reject(pipe: Pipe, word: Word) -> None:
    """Tell the caller why not, then raise LinkError."""
    await pipe.send(opening(word))
    await _see_off(pipe)
    raise LinkError("was turned away")


async def _see_off(pipe: Pipe) -> None:
    """Closing with bytes unread would reset the connection, and the answer could be lost."""
    with suppress(LinkError):
        for _ in range(4):
            await pipe.receive()
