"""The two ways a command fails, each with its exit status and one sentence."""

import errno

import click


class CheckFailed(click.ClickException):
    """The input was read, and something it claims does not hold."""

    exit_code = 1


class BadInput(click.ClickException):
    """The command cannot run with what it was given."""

    exit_code = 2


def file_error(name: object, error: OSError) -> click.ClickException:
    is_the_disk = error.errno in (errno.ENOSPC, errno.EIO)
    kind = CheckFailed if is_the_disk else BadInput
    return kind(f"{name} cannot be used: {error.strerror}.")
