import json
import sys
from decimal import Decimal
from pathlib import Path

import click

from cli.errors import BadInput, CheckFailed
from cli.options import home_option, json_option, value_option


@click.command("ledger")
@click.argument("table", required=False)
@value_option
@click.option("--csv", "as_csv", is_flag=True, help="Print it as CSV.")
@click.option(
    "--chart/--no-chart",
    default=None,
    help="Draw the chips won, hand by hand.  [default: on a terminal]",
)
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
@home_option
@json_option
def command(
    table: str | None,
    value: Decimal | None,
    as_csv: bool,
    chart: bool | None,
    ascii_only: bool,
    home: Path,
    as_json: bool,
) -> None:
    """Show who won and lost, and who pays whom.

    \b
    Example:
      mentalpoker ledger --value 0.05
    """
    from cli.charts import echo_chart
    from mentalpoker.storage.home import Home, open_copy, reading
    from mentalpoker.table.winnings import Winnings
    from mentalpoker.text.earlier_nights import doubt_text
    from mentalpoker.text.ledger import ledger_csv, ledger_lines, ledger_rows
    from mentalpoker.transcript.cross_check import doubts

    if chart and (as_csv or as_json):
        raise BadInput("A chart is for people, so it cannot go with --csv or --json.")
    if chart is None:
        chart = sys.stdout.isatty() and not (as_csv or as_json)
    with reading(Home(home).find(table).path) as store:
        copy = open_copy(store)
        state, known = copy.table.state, copy.known
        warnings = doubts(Home(home), state.table_id, state.rules)
        if chart:
            echo_chart(Winnings(store.record).series(state, known), ascii_only=ascii_only)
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
