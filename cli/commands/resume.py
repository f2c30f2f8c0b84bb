import click

from cli.errors import BadInput
from cli.options import NetworkOptions, SeatOptions, network_options, seat_options


@click.command("resume")
@click.argument("table", required=False)
@network_options
@seat_options
def command(table: str | None, network: NetworkOptions, seat: SeatOptions) -> None:
    """Return to your seat at a table, by default the latest.

    \b
    Example:
      mentalpoker resume
    """
    from cli.run_table import make_visit, run_table
    from mentalpoker.client.open import resume
    from mentalpoker.storage.home import Home

    home = Home(seat.home)
    stored = home.find(table)
    if not home.has_identity():
        raise BadInput(f"{home.folder} has no identity file: restore it from a backup.")
    if stored.rules.practice:
        raise BadInput("A practice table cannot be resumed. `mentalpoker practice` starts one.")
    run_table(seat, make_visit(seat, network, asks_name=False), resume, stored.path)
