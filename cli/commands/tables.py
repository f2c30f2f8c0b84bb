import json
import time
from pathlib import Path

import click

from cli.options import home_option, json_option


@click.command("tables")
@home_option
@json_option
def command(home: Path, as_json: bool) -> None:
    """List your stored tables, the latest first.

    \b
    Example:
      mentalpoker tables
    """
    from mentalpoker.storage.home import Home
    from mentalpoker.text.rules import mix_name
    from mentalpoker.text.terminal import columns

    tables, problems = Home(home).survey()
    rows: list[tuple[str, ...]] = [
        ("Table", "Created", "Game", "Hands", "State", "Club", "Players")
    ]
    for table in tables:
        lasting = table.lasting
        state = "closed" if lasting.closed else "closed here" if table.closed_here else "open"
        state = "practice" if table.rules.practice else state
        founded = time.strftime("%Y-%m-%d %H:%M", time.localtime(table.rules.founded_at))
        game, names = mix_name(lasting.mix), [seat.name for seat in lasting.seats]
        club = table.rules.club.name if table.rules.club else ""
        if as_json:
            fields = {"table": table.id, "founded": table.rules.founded_at, "game": game}
            fields |= {"hands": lasting.hands, "state": state, "players": names}
            fields |= {"club": club} if club else {}
            click.echo(json.dumps(fields))
        short = game if len(game) <= 24 else f"{game[:21]}..."
        rows.append((table.id, founded, short, str(lasting.hands), state, club, ", ".join(names)))
    if not any(table.rules.club for table in tables):
        rows = [(*row[:-2], row[-1]) for row in rows]
    if not as_json and (tables or not problems):
        click.echo("\n".join(columns(rows, right=[3])) if tables else "You have no tables yet.")
    for problem in problems:
        click.echo(problem, err=True)
