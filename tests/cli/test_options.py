"""The rules that a command line asks for, on their own and on top of inherited ones."""

import click
import pytest
from click.testing import CliRunner

from cli.errors import explained
from cli.main import main
from cli.options import rule_options
from mentalpoker.table.errors import Refused

PRICED = "--stakes 20 --chips 1000 --buy-in 500-2,000 --chip-value .05 --currency EUR --bomb-pots 9"


@pytest.fixture
def build(tmp_path):
    def build(line, earlier=None):
        @click.command()
        @rule_options
        def command(rules):
            built.append(rules.build(tmp_path, earlier))

        built = []
        CliRunner().invoke(command, line, standalone_mode=False, catch_exceptions=False)
        return built[0]

    return build


def money(rules):
    return rules.least_buy_in, rules.most_buy_in, rules.chip_value, rules.currency


def test_rules_are_inherited_until_they_are_cleared(build):
    priced = build(PRICED)
    assert money(priced) == money(build("", priced)) == (500, 2000, "0.05", "EUR")
    cleared = build("--buy-in none --chip-value none --currency None --bomb-pots 0", priced)
    assert (*money(cleared), cleared.bomb_pot_every) == (0, 0, "", "", 0)


def test_what_was_not_asked_for_gives_way(build):
    priced = build(PRICED)
    assert money(build("--tournament", priced)) == (0, 0, "0.05", "EUR")
    assert build("--buy-in 100-200").chips == 200
    assert build("--buy-in 3000-4000", priced).chips == 3000


def test_another_game_keeps_the_stakes(build):
    assert build("--game omaha", build(PRICED)).mix.unit == 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--buy-in 500", "the least and the most"),
        ("--buy-in 900-100", "as in 100-900"),
        ("--buy-in 0-100", "not in the range"),
        ("--buy-in 100-200 --chips 300", "outside the buy-in range of 100 to 200"),
        ("--buy-in 100-2000 --tournament", "tournament has no range"),
        ("--chip-value 0", "decimal above 0"),
        ("--chip-value 1e3", "decimal above 0"),
        ("--currency =1+1", "letters and currency signs"),
    ],
)
def test_a_bad_rule_is_named(build, line, cause):
    with pytest.raises((click.ClickException, Refused)) as raised:
        build(line)
    assert cause in explained(raised.value).format_message()


def test_a_command_can_have_an_argument_that_is_called_like_a_shared_option(tmp_path):
    result = CliRunner().invoke(main, ["tonight", "friday", "--name=ann", f"--home={tmp_path}"])
    assert result.exit_code == 2 and "You are in no club yet" in result.output
