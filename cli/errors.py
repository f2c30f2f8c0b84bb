"""The two ways a command fails, each with its exit status and one sentence."""

import click


class CheckFailed(click.ClickException):
    """The input was read, and something it claims does not hold."""

    exit_code = 1


class BadInput(click.ClickException):
    """The command cannot run with what it was given."""

    exit_code = 2
