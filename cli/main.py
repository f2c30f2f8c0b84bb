"""The `mentalpoker` command."""

import importlib
import pkgutil

import click

from cli import commands


class _Commands(click.Group):
    """Imports a command's module only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"cli.commands.{cmd_name}").command
        return command


@click.group("mentalpoker", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="p2p-poker", prog_name="mentalpoker")
def main() -> None:
    """Poker among friends, with no server and no trusted host.

    \b
    Example:
      mentalpoker practice
    """
