import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from cli.errors import BadInput
from cli.options import NetworkOptions, SeatOptions, network_options, seat_options

if TYPE_CHECKING:
    from netmesh.links.invite import Invite

_SPOKEN_TRIES = 3
_MOST_PASTED_LINES = 40
_SPOKEN_CODE = "Type the words on the host's screen"


@click.command("join")
@click.argument("invite", nargs=-1, metavar="[INVITE or HOST:PORT]")
@click.option("--watch", is_flag=True, help="Ask to watch instead of playing.")
@network_options
@seat_options
def command(invite: list[str], watch: bool, network: NetworkOptions, seat: SeatOptions) -> None:
    """Join a friend's table.

    With nothing after `join`, it asks you to paste the invite. After HOST:PORT, it asks for the
    words on the host's screen.

    \b
    Example:
      mentalpoker join --name bob
    """
    from cli.club_table import join_club
    from cli.run_table import make_visit, run_table
    from mentalpoker.client.commands import Watch
    from mentalpoker.client.open import join
    from mentalpoker.storage.clubs import Clubs
    from mentalpoker.storage.home import Home

    if watch and seat.bot:
        raise BadInput("A watcher has no seat for a bot to play, so --watch cannot go with --bot.")
    clubs = Clubs(Home(seat.home))
    if file := clubs.named(" ".join(invite)) if invite else None:
        join_club(clubs.open(file), seat, network, watch)
        return
    visit = make_visit(seat, network, wants_seat=not watch)
    visit.channel.send(Watch(watch))
    found = _find_invite(" ".join(invite))
    if sys.stderr.isatty():
        click.echo("Connecting...", err=True)
    run_table(seat, visit, join, found)


def _find_invite(given: str) -> "Invite":
    import trio

    from netmesh.errors import AddressError, InviteError, SpokenCodeError
    from netmesh.links.address import Address
    from netmesh.links.invite import Invite
    from netmesh.node import fetch_invite

    text, is_typed = given or _ask("Paste the invite, or type HOST:PORT"), sys.stdin.isatty()
    with suppress(InviteError):
        return Invite.parse(text)
    try:
        address = str(Address.parse(text))
    except AddressError:
        # A chat program may have wrapped the invite, and piped lines arrive one at a time.
        for _ in range(0 if given or is_typed else _MOST_PASTED_LINES):
            with suppress(InviteError):
                return Invite.parse(text := text + sys.stdin.readline())
        return Invite.parse(text)
    for _ in range(_SPOKEN_TRIES - 1 if is_typed else 0):
        try:
            return trio.run(fetch_invite, address, _ask(_SPOKEN_CODE))
        except SpokenCodeError as error:
            click.echo(error, err=True)
    return trio.run(fetch_invite, address, _ask(_SPOKEN_CODE))


def _ask(question: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline()
    from prompt_toolkit import prompt  # it takes a paste of several lines as one answer

    return prompt(f"{question}: ")
