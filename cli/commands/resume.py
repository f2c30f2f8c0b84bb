from typing import Any

import click

from cli.table_options import network_options, seat_options


@click.command("resume")
@click.argument("table", required=False)
@network_options
@seat_options
def command(table: str | None, **options: Any) -> None:
    """Return to a table, by default the latest, with your seat, stack and cards.

    \b
    Example:
      mentalpoker resume
    """
    from functools import partial

    from cli.advice import plain_errors
    from cli.errors import BadInput
    from cli.run_table import attend, make_visit
    from mentalpoker.client.open import resume
    from mentalpoker.storage.home import Home

    with plain_errors():
        home = Home(options["home"])
        stored = home.find(table)
        if not home.has_identity():
            raise BadInput(f"{home.folder} has no identity file: restore it from a backup.")
        if stored.rules.practice:
            raise BadInput(
                "A practice table ends with its bots: `mentalpoker practice` starts one."
            )
        visit = make_visit(options)
        attend(visit, options, partial(resume, visit, stored.path))
