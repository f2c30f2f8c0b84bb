"""The `mentalpoker` command."""

import importlib
import io
import os
import pkgutil
import sys
from pathlib import Path

import click

from cli import commands
from cli.errors import explained
from cli.options import debug_option, has_terminal, home_option


class _LazyGroup(click.Group):
    """Imports a command's module only when it is asked for."""

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        is_known = name in self.commands
        return importlib.import_module(f"cli.commands.{name}").command if is_known else None

    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # names and suits, where there is no UTF-8
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise  # These need none of the slow imports in `explained`.
        except (Exception, BaseExceptionGroup) as error:
            raise explained(error) from None


@click.group(
    "mentalpoker",
    cls=_LazyGroup,
    commands={module.name: None for module in pkgutil.iter_modules(commands.__path__)},
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="p2p-poker", prog_name="mentalpoker")
@home_option
@debug_option
@click.pass_context
def main(context: click.Context, home: Path, debug: bool) -> None:
    """Poker among friends, with no server and no trusted host. With no command, opens a menu.

    \b
    Example:
      mentalpoker practice
    """
    if context.invoked_subcommand is not None:
        context.default_map = {context.invoked_subcommand: {"home": home, "debug": debug}}
        return
    if not has_terminal() or os.environ.get("TERM") == "dumb":
        click.echo(context.get_help())
        return
    from cli.menu.front import run_menu
    from cli.menu.pages import Menu

    def run(arguments: list[str]) -> object:
        return main(["--debug"] * debug + arguments, "mentalpoker", standalone_mode=False)

    run_menu(Menu(home, run))
