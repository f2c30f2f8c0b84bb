import json
from decimal import Decimal
from pathlib import Path

import click

from cli.errors import CheckFailed
from cli.options import home_option, json_option, value_option


@click.command("ledger")
@click.argument("table", required=False)
@value_option
@click.option("--csv", "as_csv", is_flag=True, help="Print it as CSV.")
@home_option
@json_option
def command(
    table: str | None, value: Decimal | None, as_csv: bool, home: Path, as_json: bool
) -> None:
    """Show who won and lost, and who pays whom.

    \b
    Example:
      mentalpoker ledger --value 0.05
    """
    from mentalpoker.storage.home import Home, open_copy, reading
    from mentalpoker.text.earlier_nights import doubt_text
    from mentalpoker.text.ledger import ledger_csv, ledger_lines, ledger_rows
    from mentalpoker.transcript.cross_check import doubts

    with reading(Home(home).find(table).path) as store:
        copy = open_copy(store)
        state, known = copy.table.state, copy.known
        warnings = doubts(Home(home), state.table_id, state.rules)
    if as_json:
        header, *rows = ledger_rows(state, value, known)
        for row in rows:
            pairs = zip(header, row, strict=True)
            click.echo(json.dumps({name: cell for name, cell in pairs if cell != ""}))
    elif as_csv:
        click.echo(ledger_csv(state, value, known).encode(), nl=False)
    else:
        click.echo("\n".join(ledger_lines(state, value, known)))
    for warning in warnings:
        click.echo(f"Warning: {doubt_text(warning)}", err=True)
    if copy.fault:
        raise CheckFailed(f"This ledger stops at entry {state.index}, because {copy.fault}.")
