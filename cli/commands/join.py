import sys
from typing import TYPE_CHECKING

import click

from cli.errors import BadInput
from cli.options import NetworkOptions, SeatOptions, network_options, seat_options

if TYPE_CHECKING:
    from netmesh.links.address import Address
    from netmesh.links.invite import Invite
    from netmesh.node import NetOptions

_TYPED_TRIES = 3


@click.command("join")
@click.argument("where", nargs=-1, metavar="[CODE, CLUB, INVITE or HOST:PORT]")
@click.option("--watch", is_flag=True, help="Ask to watch instead of playing.")
@network_options
@seat_options
def command(where: list[str], watch: bool, network: NetworkOptions, seat: SeatOptions) -> None:
    """Join a friend's table.

    Give the short code on any player's screen, the name of your club, or the invite. With nothing
    after `join`, it asks. After HOST:PORT, it asks for the words of the short code.

    \b
    Example:
      mentalpoker join 417-apple-river-stone
    """
    from cli.club_table import join_club
    from cli.destination import QUESTION, destination, piped_destination
    from cli.run_table import make_visit, run_table
    from mentalpoker.client.commands import Watch
    from mentalpoker.client.open import join
    from mentalpoker.storage.club_file import ClubFile
    from mentalpoker.storage.clubs import Clubs
    from mentalpoker.storage.home import Home
    from netmesh.errors import InviteError, SpokenCodeError

    if watch and seat.bot:
        raise BadInput("A watcher has no seat for a bot to play, so --watch cannot go with --bot.")
    clubs = Clubs(Home(seat.home))
    is_typed = not where and sys.stdin.isatty()
    trouble = ""
    for tries_left in reversed(range(_TYPED_TRIES if is_typed else 1)):
        try:
            if where or is_typed:
                place = destination(" ".join(where) or _ask(QUESTION, seat, trouble), clubs)
            else:
                place = piped_destination(sys.stdin, clubs)
            if isinstance(place, ClubFile):
                join_club(clubs.open(place), seat, network, watch)
                return
            visit = make_visit(seat, network, wants_seat=not watch)
            invite = _invite(place, visit.network, seat)
            break
        except (InviteError, SpokenCodeError) as error:
            if not tries_left:
                raise
            trouble = str(error)
    visit.channel.send(Watch(watch))
    _progress("Connecting...")
    run_table(seat, visit, join, invite)


def _invite(place: "Invite | Address | str", network: "NetOptions", seat: SeatOptions) -> "Invite":
    import trio

    from netmesh.errors import SpokenCodeError, lone_error
    from netmesh.links.address import Address
    from netmesh.node import fetch_by_code, fetch_invite

    if isinstance(place, str):
        _progress("Looking for the table...")
        with lone_error():
            return trio.run(fetch_by_code, place, network)
    if not isinstance(place, Address):
        return place
    question, trouble = "Type the words of the table's short code:", ""
    for _ in range(_TYPED_TRIES - 1 if sys.stdin.isatty() else 0):
        try:
            return trio.run(fetch_invite, str(place), _ask(question, seat, trouble))
        except SpokenCodeError as error:
            trouble = str(error)
    return trio.run(fetch_invite, str(place), _ask(question, seat, trouble))


def _ask(question: str, seat: SeatOptions, trouble: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline()
    from cli.questions import ask, ask_plainly

    if seat.as_json:
        return ask_plainly(f"{trouble} {question}".strip(), lambda _: None)
    # This takes a paste of several lines as one answer.
    return ask(question, notes=[("trouble", trouble)] * bool(trouble))


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        click.echo(text, err=True)
