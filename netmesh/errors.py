"""What can go wrong on the network. Each error's text is a sentence for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class NetError(Exception):
    """A network problem that the user can act on."""


class AddressError(NetError):
    """Text that is not HOST:PORT."""


class InviteError(NetError):
    """An invite that is mistyped, cut short or from another version."""


class ListenError(NetError):
    """This machine cannot listen where it was asked to."""


class JoinError(NetError):
    """No route led to the table, or the table turned us away."""


class SpokenCodeError(NetError):
    """A short code is misspelt or wrong, so it is worth typing again."""


class BadKeyError(NetError):
    """Bytes that are not the public key of any identity."""


def errors_in(error: BaseException) -> list[BaseException]:
    """The errors in an exception group, however deeply nested, or else the error by itself."""
    if isinstance(error, BaseExceptionGroup):
        return [leaf for each in error.exceptions for leaf in errors_in(each)]
    return [error]


@contextmanager
def lone_error() -> Iterator[None]:
    """Around a nursery: an error that is alone in its group comes out as itself."""
    try:
        yield
    except BaseExceptionGroup as group:
        error, *others = errors_in(group)
        if any(repr(other) != repr(error) for other in others):
            raise
        raise error from error.__cause__
