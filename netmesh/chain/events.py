"""What the application is told: the events in committed entries, and how the log is doing."""

from msgspec import Struct


class Said(Struct, frozen=True):
    author: bytes
    counter: int
    turn: bytes
    body: bytes
    signed: bytes  # the whole signed message, which `chain.check_message` checks alone


class Convicted(Struct, frozen=True):
    """The key was ejected for signing a lie about the log, and can never be a member again."""

    key: bytes


Event = Said | Convicted


class Briefing(Struct, frozen=True):
    """What another peer's application tells us while we may not read. It may be a lie."""

    sender: bytes
    index: int  # of the sender's last committed entry
    data: bytes


class LogStatus(Struct, frozen=True):
    index: int  # of the last committed entry; -1 until the first has arrived
    sequencer: bytes | None  # None between views
    members: frozenset[bytes]
    signers: frozenset[bytes]
    heard: frozenset[bytes]  # keys heard from lately, members or not, our own included
    convicted: frozenset[bytes]  # keys that we hold evidence against, ejected or not
    caught_up: bool  # most members are heard, and have committed no more than we have
    can_commit: bool  # the application's clocks stop while this is false
    halted: int | None  # the log has stopped for good: two histories part at this entry
    outsiders: frozenset[bytes] = frozenset()  # keys heard lately that may not read our log
    briefings: tuple[Briefing, ...] = ()  # the latest from each peer who keeps us out
