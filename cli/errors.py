"""The two ways a command fails, and the one place where the product's errors become them."""

import errno

import click


class CheckFailed(click.ClickException):
    """The input was read, and something it claims does not hold."""

    exit_code = 1


class BadInput(click.ClickException):
    """The command cannot run with what it was given."""

    exit_code = 2


def explained(raised: BaseException) -> BaseException:
    """The error as a message and an exit status. A bug is returned as it is."""
    from games.errors import InputError
    from mentalpoker.club.records import BadRecord
    from mentalpoker.storage.home import HomeError
    from mentalpoker.table.errors import Refused, TableError
    from mentalpoker.text.refusals import refusal_text
    from mentalpoker.transcript.format import TranscriptError
    from netmesh.errors import NetError, errors_in
    from netmesh.store.interface import StoreBusy, StoreError

    match error := errors_in(raised)[0]:
        case StoreBusy():
            return BadInput(f"{error} Each player on this machine needs a different --home.")
        case TranscriptError() | StoreError():
            return CheckFailed(str(error))
        case TableError():
            return BadInput(f"That table cannot be used: {error}.")
        case Refused():
            return BadInput(refusal_text(error.refusal))
        case BadRecord():
            return BadInput(f"The club cannot record that: {error}.")
        case InputError() | HomeError() | NetError():
            return BadInput(str(error))
        case OSError() if not isinstance(error, BrokenPipeError):
            kind = CheckFailed if error.errno in (errno.ENOSPC, errno.EIO) else BadInput
            return kind(f"{error.filename or 'The output'} cannot be used: {error.strerror}.")
    return error
