"""The `mentalpoker` command."""

import importlib
import pkgutil
from pathlib import Path

import click

from cli import commands
from cli.options import home_option


class _Commands(click.Group):
    """Imports a command's module only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"cli.commands.{cmd_name}").command
        return command


@click.group(
    "mentalpoker",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="p2p-poker", prog_name="mentalpoker")
@home_option
@click.pass_context
def main(context: click.Context, home: Path) -> None:
    """Poker among friends, with no server and no trusted host. With no command, opens a menu.

    \b
    Example:
      mentalpoker practice
    """
    if context.invoked_subcommand is not None:
        context.default_map = {context.invoked_subcommand: {"home": home}}
        return
    from cli.menu import run_menu

    if arguments := run_menu(home):
        main(arguments, prog_name="mentalpoker")
