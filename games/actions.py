"""What a player can do. Actions are sent between players, so tags and field order are fixed."""

from enum import StrEnum

from msgspec import Struct


class Verb(StrEnum):
    """What an action is called at the table. Each one equals its text: `Verb.BET == "bet"`."""

    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"
    COMPLETE = "complete"  # in stud: raise the bring-in to a full bet
    BRING_IN = "bring-in"
    DISCARD = "discard"
    EXPOSE = "expose"
    ACCEPT = "accept"
    DECLINE = "decline"
    MUCK = "muck"

    __repr__ = str.__repr__  # so that a printed event or list of verbs shows plain strings


class IllegalAction(Exception):
    """The rules do not allow this action. The hand is unchanged, and the player may try again."""


class _Action(Struct, frozen=True, array_like=True, forbid_unknown_fields=True, gc=False):
    pass


class Fold(_Action, frozen=True, tag="fold"):
    pass


class Check(_Action, frozen=True, tag="check"):
    pass


class Call(_Action, frozen=True, tag="call"):
    """`amount` is the chips added. Stating it avoids calling a bet that has changed meanwhile."""

    amount: int


class Raise(_Action, frozen=True, tag="raise"):
    """A bet or a raise. `to` is the player's total for this betting round."""

    to: int


class BringIn(_Action, frozen=True, tag="bring-in"):
    pass


class Discard(_Action, frozen=True, tag="discard"):
    """With no slots, the player keeps every card (stands pat)."""

    slots: tuple[int, ...] = ()


class Expose(_Action, frozen=True, tag="expose"):
    slots: tuple[int, ...]


class Accept(_Action, frozen=True, tag="accept"):
    pass


class Decline(_Action, frozen=True, tag="decline"):
    pass


class Show(_Action, frozen=True, tag="show"):
    pass


class Muck(_Action, frozen=True, tag="muck"):
    pass


Action = Fold | Check | Call | Raise | BringIn | Discard | Expose | Accept | Decline | Show | Muck
