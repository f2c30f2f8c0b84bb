import random
from itertools import accumulate

import pytest
from wcwidth import wcswidth

from mentalpoker.table.winnings import Series
from mentalpoker.text.chart import COLOURS, chart_lines, plain, signed


def walks(players, steps):
    rng = random.Random(players + steps)
    return [
        Series(f"p{n:02}", list(accumulate(rng.randint(-90, 90) for _ in range(steps))))
        for n in range(players)
    ]


def row_of(name, lines):
    (row,) = (line for line in lines if name in line)
    return row


@pytest.mark.parametrize("players", [1, 2, 4, 6, 10, 30])
@pytest.mark.parametrize("steps", [1, 7, 5000])
@pytest.mark.parametrize("fancy", [False, True])
def test_everyone_is_named_with_their_total_leader_first_and_it_fits(players, steps, fancy):
    series = walks(players, steps)
    spans = chart_lines(series, 80, 16, colour=fancy, unicode=fancy)
    lines = plain(spans)
    assert max(map(wcswidth, lines)) <= 80 and len(lines) <= max(16, players + 2)
    ranked = sorted(series, key=lambda each: -each.last)
    rows = [row_of(each.name, lines) for each in ranked]
    assert rows == [line for line in lines if line in rows]
    assert all(signed(each.last) in row.split() for each, row in zip(ranked, rows, strict=True))
    assert f"hand {steps:,}" in "".join(lines)
    colours = {colour for line in spans for colour, _ in line}
    if fancy:
        assert {""} < colours <= {"", *COLOURS}
    else:
        assert colours == {""} and "".join(lines).isascii()


def test_a_few_players_share_a_plot():
    series = [Series("ann", [100, 100, -30]), Series("bob", [-100, -100, 30])]
    assert plain(chart_lines(series, 40, 8)) == [
        "+100 ┤ ┏━━━━━━━━━━━━━━┓",
        "     │ ┃              ┃",
        "     │ ┃              ╭─────── ─ bob +30",
        "   0 ┤─╮··············│·······",
        "     │ │              │━━━━━━━ ━ ann -30",
        "     │ │              │",
        "-100 ┤ ╰──────────────╯",
        "     └ hand 1 ───────── hand 3",
    ]


def test_many_players_get_a_row_each_on_one_scale_and_a_late_one_starts_late():
    series = [Series("ann", [30, 90]), Series("bob", [-30, -60]), Series("cy", [-30], start=1)]
    assert plain(chart_lines(series, 29, 16, colour=False, unicode=False, step="night")) == [
        "ann +90 .++++++++++##########",
        "cy  -30            ----------",
        "bob -60 .----------==========",
        "         night 1 ---- night 2",
        "        -90 %=- 0 +*# +90",
    ]


@pytest.mark.parametrize("width", [30, 40, 80])
@pytest.mark.parametrize("players", [2, 9])
def test_wide_long_and_hostile_names_keep_the_columns(width, players):
    names = ["山田太郎" * 4, "a\x1b[2J\nb", *(f"p{n}" for n in range(players - 2))]
    lines = plain(chart_lines([Series(name, [1, 10**6]) for name in names], width))
    rows = [line for line in lines if "+1,000,000" in line and any(n[0] in line for n in names)]
    assert len(rows) == players and {wcswidth(row) for row in rows} == {width}


def test_nothing_played_draws_nothing_and_all_even_draws_level():
    assert chart_lines([]) == chart_lines([Series("ann", [])]) == []
    for players in (2, 12):
        lines = plain(chart_lines([Series(f"p{n:02}", [0, 0]) for n in range(players)]))
        assert "p01 0" in row_of("p01", lines) and "+" not in "".join(lines)
