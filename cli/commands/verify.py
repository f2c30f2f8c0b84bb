from pathlib import Path

import click

from cli.options import home_option, json_option


@click.command("verify")
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False
)
@click.option("--brief", is_flag=True, help="Leave out the hands.")
@click.option("--folded", is_flag=True, help="Also show the folded cards of an open table.")
@home_option
@json_option
def command(file: Path | None, brief: bool, folded: bool, home: Path, as_json: bool) -> None:
    """Check a transcript offline; by default, the latest table's.

    It checks every signature, shuffle, lock and key, replays every hand, and holds the players'
    keys and the history against your own stored tables.

    \b
    Example:
      mentalpoker verify friday.mpt
    """
    import tempfile

    from cli.advice import plain_errors
    from cli.verifying import Report
    from mentalpoker.storage.home import Home, reading
    from mentalpoker.transcript.writer import write_transcript

    with plain_errors(), tempfile.TemporaryDirectory(prefix="mentalpoker-") as folder:
        if file is None:
            file = Path(folder, "latest")
            with reading(Home(home).find(None).path) as store, file.open("wb") as draft:
                write_transcript(store, draft)
        Report(Home(home), as_json=as_json, brief=brief, folded=folded).run(file)
