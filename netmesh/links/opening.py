"""The few clear bytes that open every connection: protocol version, and what the caller wants.

Their layout is the same in every version, so that a mismatch can be put into words.
"""

from enum import IntEnum

from netmesh.invite import version_advice
from netmesh.links.pipe import LinkError, Pipe
from netmesh.wire import PROTOCOL_VERSION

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


_REJECTIONS: dict[int, str] = {
    Word.OTHER_TABLE: "is running another table, so this invite is wrong or old: ask for a new one",
    Word.NO_CODE: "has no spoken code, or its guesses ran out: ask for a new code or the invite",
    Word.BUSY: "is busy with other callers: try again in a moment",
}


def opening(word: Word) -> bytes:
    return _MAGIC + bytes([PROTOCOL_VERSION, word])


async def read_opening(pipe: Pipe) -> tuple[int, int]:
    """The other side's version and word."""
    data = await pipe.receive_exactly(len(_MAGIC) + 2)
    if not data.startswith(_MAGIC):
        raise LinkError("is some other program")
    return data[-2], data[-1]


async def expect(pipe: Pipe, wanted: Word) -> None:
    version, word = await read_opening(pipe)
    if version != PROTOCOL_VERSION:
        raise Rejection(f"speaks {version_advice(version)}")
    if word != wanted:
        raise Rejection(_REJECTIONS.get(word, "gave an answer that makes no sense"))


async def read_request(pipe: Pipe) -> int:
    """What a caller of our own version wants."""
    version, word = await read_opening(pipe)
    if version != PROTOCOL_VERSION:
        await reject(pipe, Word.OTHER_VERSION)
    return word


async def reject(pipe: Pipe, word: Word) -> None:
    """Tell the caller why not, then raise LinkError."""
    await pipe.send(opening(word))
    # Closing with bytes unread would reset the connection, and the answer could be lost.
    for _ in range(4):
        await pipe.receive()
    raise LinkError("was turned away")
