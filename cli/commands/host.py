from typing import TYPE_CHECKING

import click

from cli import options
from cli.errors import BadInput

if TYPE_CHECKING:
    from mentalpoker.table.rules import Rules


@click.command("host")
@click.option("--club", "club_name", metavar="NAME", help="Open a club's night, or found the club.")
@click.option("--keep", is_flag=True, help="Propose tonight's rules as the club's house rules.")
@click.option("--players", type=click.IntRange(2, 10), metavar="N", help="Deal once N are seated.")
@options.rule_options
@click.option("--grace", **options.SECONDS, help="How long a dropped player gets.  [default: 60]")
@click.option("--continue", "table", metavar="TABLE", help="Keep that table's ledger and rules.")
@options.network_options
@options.seat_options
def command(
    rules: options.RuleOptions,
    network: options.NetworkOptions,
    seat: options.SeatOptions,
    table: str | None,
    club_name: str | None,
    keep: bool,
    **more_rules: int | None,
) -> None:
    """Create a table and print its invite.

    A turn lasts 30 seconds unless you set --clock. Without --players, the players vote to start.

    \b
    Example:
      mentalpoker host --club friday --game dealers-choice --name ann
    """
    from msgspec.structs import replace

    from cli import club_table
    from cli.run_table import make_visit, run_table
    from mentalpoker.client.club_night import attend
    from mentalpoker.client.open import host
    from mentalpoker.club.house import rules_of
    from mentalpoker.storage.clubs import Clubs
    from mentalpoker.storage.home import Home

    clubs, earlier = Clubs(Home(seat.home)), _next_night(seat, table) if table else None
    file = None if club_name is None else clubs.named(club_name)
    if earlier and earlier.club and club_name is None:
        file = clubs.held(earlier.club)
    club = clubs.open(file) if file else None
    if keep and not (club or club_name):
        raise BadInput("Only a club has house rules, so --keep goes with --club.")
    if club and earlier and earlier.club != club.tag and not club.is_unshared:
        raise BadInput(f"{club.name} has its own books. Only a new club can take over a ledger.")
    if club and earlier and earlier.club:
        earlier = replace(earlier, nights=())  # The club's books have them.
    if club and not earlier:
        earlier = rules_of(club.roster.house)
    chosen = replace(rules.build(seat.home, earlier, **more_rules), club=None)
    has_route = network.listen or network.relays or network.advertise or club
    if seat.is_attended and network.internet is None and not has_route:
        from cli.questions import ask_network

        network.internet = ask_network() == "--internet"
    if club:
        visit = club_table.club_visit(club, seat, network, sits_at_once=True)
    else:
        visit = make_visit(seat, network, sits_at_once=True)
    if club or club_name is not None:
        club = club_table.prepare_night(visit, club or club_name or "", chosen, keep)
        run_table(seat, visit, attend, club, replace(chosen, club=club.tag))
    else:
        run_table(seat, visit, host, chosen)


def _next_night(seat: options.SeatOptions, table: str) -> "Rules":
    """The rules that this table ended with, and its ledger."""
    from msgspec.structs import replace

    from mentalpoker.club.house import for_any_night
    from mentalpoker.storage.home import Home, open_copy, reading
    from mentalpoker.table.amendments import rules_in_force

    stored = Home(seat.home).find(table)
    with reading(stored.path) as store:
        copy = open_copy(store).sound()
    rules = for_any_night(rules_in_force(stored.rules, copy.table.state.lasting))
    return replace(rules, nights=(*stored.rules.nights, copy.night), club=stored.rules.club)
