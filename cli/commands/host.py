import sys

import click

from cli import options


@click.command("host")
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
    **more_rules: int | None,
) -> None:
    """Create a table and print its invite.

    A turn lasts 30 seconds unless you set --clock. Without --players, the players vote to start.

    \b
    Example:
      mentalpoker host --game dealers-choice --name ann
    """
    from msgspec.structs import replace

    from cli.run_table import make_visit, run_table
    from mentalpoker.client.open import host
    from mentalpoker.storage.home import Home, open_copy, reading
    from mentalpoker.table.rules import TABLE_VERSION

    earlier = None
    if table:
        stored = Home(seat.home).find(table)
        with reading(stored.path) as store:
            copy = open_copy(store).sound()
        mix, nights = copy.table.state.lasting.mix, (*stored.rules.nights, copy.night)
        earlier = replace(stored.rules, version=TABLE_VERSION, mix=mix, nights=nights)
        earlier = replace(earlier, players=0, hands=0, practice=False)
    chosen = rules.build(seat.home, earlier, **more_rules)
    has_route = network.listen or network.relays or network.advertise
    can_ask = sys.stdin.isatty() and sys.stdout.isatty() and not (seat.bot or seat.as_json)
    if can_ask and network.internet is None and not has_route:
        from cli.menu import ask_network

        network.internet = ask_network() == "--internet"
    run_table(seat, make_visit(seat, network, sits_at_once=True), host, chosen)
