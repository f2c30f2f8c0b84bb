import time

import click

from cli import options

_SAME_NIGHT_SECONDS = 6 * 3600


@click.command("tonight")
@click.argument("name", nargs=-1, metavar="[CLUB]")
@options.network_options
@options.seat_options
def command(
    name: tuple[str, ...], network: options.NetworkOptions, seat: options.SeatOptions
) -> None:
    """Go to your club's table, and open it if you are the first.

    \b
    Example:
      mentalpoker tonight
    """
    from dataclasses import replace

    import trio
    from msgspec.structs import replace as replace_rules

    from cli.club_table import club_visit
    from cli.run_table import run_table
    from mentalpoker.client import club_night
    from mentalpoker.client.open import resume
    from mentalpoker.club.house import rules_of
    from mentalpoker.storage.clubs import Clubs
    from mentalpoker.storage.home import Home

    clubs = Clubs(Home(seat.home))
    club = clubs.open(clubs.find(" ".join(name) or None))
    visit = replace(club_visit(club, seat, network), is_casual=True)
    click.echo(f"Looking for {club.name}'s table...", err=True)
    seconds = club_night.patience(visit.network)
    if found := trio.run(club_night.find_table, club, visit.network, seconds):
        run_table(seat, visit, club_night.attend, club, found)
    elif table := clubs.left_open(club, time.time() - _SAME_NIGHT_SECONDS):
        run_table(seat, visit, resume, table)
    else:
        rules = replace_rules(rules_of(club.roster.house), founded_at=int(time.time()))
        visit = replace(visit, settings=replace(visit.settings, sits_at_once=True))
        run_table(seat, visit, club_night.attend, club, replace_rules(rules, club=club.tag))
