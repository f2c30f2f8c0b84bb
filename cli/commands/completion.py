import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print a script for Tab completion in your shell.

    \b
    Example, for ~/.bashrc:
      eval "$(mentalpoker completion bash)"
    """
    if completion := get_completion_class(shell):
        root = context.find_root().command
        click.echo(completion(root, {}, "mentalpoker", "_MENTALPOKER_COMPLETE").source())
