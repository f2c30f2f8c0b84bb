"""Options that several commands share."""

import re
from decimal import Decimal
from pathlib import Path

import click


def _default_home() -> Path:
    import platformdirs

    return platformdirs.user_data_path("mentalpoker", appauthor=False)


home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=_default_home,
    envvar="MENTALPOKER_HOME",
    metavar="DIR",
    help="Where your identity, tables and games are kept.  [default: your data folder]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def _chip_value(context: click.Context, parameter: click.Parameter, text: str | None) -> object:
    if text is None:
        return None
    if not re.fullmatch(r"\d{1,9}(\.\d{0,9})?|\.\d{1,9}", text) or not Decimal(text):
        raise click.BadParameter("write a number above zero with a decimal point, such as 0.05.")
    return Decimal(text)


value_option = click.option(
    "--value", metavar="AMOUNT", callback=_chip_value, help="What one chip counts for."
)
