import sys
from typing import TYPE_CHECKING, Any

import click

from cli.table_options import network_options, seat_options

if TYPE_CHECKING:
    from netmesh.links.invite import Invite

_SPOKEN_TRIES = 3
_MOST_PASTED_LINES = 40


@click.command("join")
@click.argument("invite", nargs=-1, metavar="[INVITE or HOST:PORT]")
@click.option("--watch", is_flag=True, help="Ask to watch, and not for a seat.")
@network_options
@seat_options
def command(invite: tuple[str, ...], watch: bool, **options: Any) -> None:
    """Join a table, by its invite or by an address and a spoken code.

    With nothing after `join`, it asks you to paste the invite.

    \b
    Example:
      mentalpoker join --name bob
    """
    from functools import partial

    from cli.advice import plain_errors
    from cli.errors import BadInput
    from cli.run_table import attend, make_visit
    from mentalpoker.client.commands import Watch
    from mentalpoker.client.open import join

    if watch and options["bot"]:
        raise BadInput("A watcher has no seat for a bot to play, so --watch cannot go with --bot.")
    with plain_errors():
        visit = make_visit(options, wants_seat=not watch)
        visit.channel.send(Watch(watch))
        found = _find_invite(" ".join(invite))
        if sys.stderr.isatty():
            click.echo("Connecting...", err=True)
        attend(visit, options, partial(join, visit, found))


def _find_invite(given: str) -> "Invite":
    from netmesh.errors import AddressError, InviteError
    from netmesh.links.address import Address
    from netmesh.links.invite import Invite

    text = given or _ask("Paste the invite, or type HOST:PORT")
    # A chat program may have wrapped it, and piped lines arrive one at a time.
    for _ in range(_MOST_PASTED_LINES):
        try:
            return Invite.parse(text)
        except InviteError:
            try:
                address = Address.parse(text)
            except AddressError:
                address = None
            if address:
                return _fetch(str(address))
            more = "" if given or sys.stdin.isatty() else sys.stdin.readline()
            if not more:
                raise
            text += more
    return Invite.parse(text)


def _fetch(address: str) -> "Invite":
    import trio

    from netmesh.errors import SpokenCodeError
    from netmesh.node import fetch_invite

    for _ in range(_SPOKEN_TRIES - 1 if sys.stdin.isatty() else 0):
        try:
            return trio.run(fetch_invite, address, _ask("The spoken code"))
        except SpokenCodeError as error:
            click.echo(error, err=True)
    return trio.run(fetch_invite, address, _ask("The spoken code"))


def _ask(question: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline()
    from prompt_toolkit import prompt  # it takes a paste of several lines as one answer

    return prompt(f"{question}: ")
