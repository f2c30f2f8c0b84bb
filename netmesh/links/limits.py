"""How much members and guests may send. A guest has the invite but is not on the roster."""

from msgspec import Struct

from netmesh.links.frames import MAX_FRAME_BYTES
from netmesh.rate_limit import Rate

_MEBIBYTE = 1024 * 1024
_BYTES_PER_TOKEN = 16 * 1024

MAX_GUEST_LINKS = 24


class LinkLimits(Struct, frozen=True):
    rate: Rate
    frame_bytes: int
    backlog_bytes: int


MEMBER = LinkLimits(Rate(2000, 4000), MAX_FRAME_BYTES, 2 * MAX_FRAME_BYTES + _MEBIBYTE)
# Anyone with the invite can make up keys, so a guest gets much less.
GUEST = LinkLimits(Rate(200, 400), 2 * _MEBIBYTE, 2 * _MEBIBYTE)
# While our log is behind, a guest may be a member whom we have not read about yet.
POSSIBLE_MEMBER = LinkLimits(GUEST.rate, MAX_FRAME_BYTES, GUEST.backlog_bytes)
NOTES = Rate(5, 30)
# In the same tokens as frames. Below a member's rate, so that the log keeps its share.
LETTERS = Rate(500, 1000)
# A letter is not queued behind more than this, or it could crowd out the log's frames.
LETTER_BACKLOG_BYTES = _MEBIBYTE
UNREAD_PER_SENDER = 256
UNREAD_BYTES_PER_SENDER = 2 * _MEBIBYTE
UNREAD_BYTES = 32 * _MEBIBYTE
# Each of these makes us send something, so one peer could use up our quota with the others.
PINGS = Rate(50, 100)
GUEST_ADVERTS = Rate(10, 100)
GUEST_DIALS = Rate(5, 100)


def frame_cost(size: int) -> float:
    return 1 + size / _BYTES_PER_TOKEN
