"""The list of commands, and what every command shares."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from cli.main import main
from tests.support.processes import environment


@pytest.mark.parametrize("name", sorted(main.commands))
def test_help_shows_each_summary_whole_on_one_row_of_80_columns(name):
    # Click keeps two columns free.
    listing = CliRunner().invoke(main, ["--help"], terminal_width=78).output
    command = main.get_command(click.Context(main), name)
    summary = command.short_help or command.help.split("\n")[0]
    assert [name, summary] in [row.split(maxsplit=1) for row in listing.splitlines()]
    assert summary.endswith(".")


def test_a_mistyped_command_gets_a_suggestion():
    result = CliRunner().invoke(main, ["practise"])
    assert result.exit_code == 2 and "Did you mean 'practice'?" in result.output


def test_help_imports_nothing_slow():
    code = "from cli.main import *; main(['--help'], standalone_mode=False); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment(), capture_output=True, text=True, check=True
    )
    slow = {"trio", "numpy", "lxml", "prompt_toolkit", "gmpy2", "cryptography", "mentalpoker"}
    assert "cli.commands.verify" in done.stdout
    assert not slow & set(done.stdout.splitlines()[-1].split())
