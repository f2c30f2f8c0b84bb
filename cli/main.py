"""The `mentalpoker` command."""

import difflib
import importlib
import io
import pkgutil
import sys
from pathlib import Path

import click

from cli import commands
from cli.errors import file_error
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

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            for meant in difflib.get_close_matches(args[0], names, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {meant!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # names and suits, where there is no UTF-8
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise file_error(error.filename or "The output", error) from None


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
