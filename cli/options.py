"""Options that several commands share."""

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
