"""`mentalpoker arena`."""

import json

import pytest

from tests.support.games.commands import run


def test_a_seed_repeats_a_run():
    first, again, other = (
        run("arena", "random", "call", "--hands", 40, "--seed", seed, "--json").output
        for seed in (1, 1, 2)
    )
    rows = [json.loads(line) for line in first.splitlines()]
    assert [(row["strategy"], row["hands"]) for row in rows] == [("random", 40), ("call", 40)]
    assert rows[0]["bb_per_100"] == pytest.approx(-rows[1]["bb_per_100"])
    assert first == again != other


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("call", "at least two strategies"),
        ("call call --players 11", "'--players': 11 is not in the range"),
        ("call call --hands 0", "'--hands': 0 is not in the range"),
        ("call clever", "no strategy called 'clever'"),
        ("call call call --players 2", "do not fit in 2 seats"),
        ("call call --game kuhn --players 3", "is for 2 players, not 3"),
        ("call call --game holdum", "Did you mean holdem"),
    ],
)
def test_bad_input(arguments, said):
    result = run("arena", *arguments.split())
    assert result.exit_code == 2
    assert said in result.stderr
