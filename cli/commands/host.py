import sys
from typing import Any

import click

from cli.table_options import grace_option, network_options, rule_options, seat_options


@click.command("host")
@click.option("--players", type=click.IntRange(2, 10), metavar="N", help="Deal once N have sat.")
@rule_options
@grace_option
@click.option(
    "--continue", "earlier", metavar="TABLE", help="Carry on that table's ledger and rules."
)
@network_options
@seat_options
def command(earlier: str | None, **options: Any) -> None:
    """Found a table and print its invite.

    A turn lasts 30 seconds unless you set --clock. Without --players, those who have sat down
    start the game by vote.

    \b
    Example:
      mentalpoker host --game dealers-choice --name ann
    """
    from functools import partial

    from cli.advice import plain_errors
    from cli.run_table import attend, make_visit
    from cli.table_rules import build_rules, continued_rules
    from mentalpoker.client.open import host
    from mentalpoker.storage.home import Home

    with plain_errors():
        home = Home(options["home"])
        rules = build_rules(home, options, continued_rules(home, earlier) if earlier else None)
        if _must_ask_about_network(options):
            from cli.menu import ask_internet

            options["internet"] = ask_internet()
        visit = make_visit(options, sits_at_once=True)
        attend(visit, options, partial(host, visit, rules))


def _must_ask_about_network(options: dict[str, Any]) -> bool:
    settled = any(options[name] for name in ("listen", "relays", "advertise", "bot", "as_json"))
    at_keyboard = sys.stdin.isatty() and sys.stdout.isatty()
    return at_keyboard and options["internet"] is None and not settled
