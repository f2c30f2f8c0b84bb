import pytest

from mentalpoker.sra.group import standard_group
from mentalpoker.storage.home import Home
from mentalpoker.table.rules import short_id
from tests.mentalpoker.text.test_page import parsed, payments, standings
from tests.support.games.commands import run
from tests.support.seasons import Season, keep_table
from tests.support.table.sim_table import table_of

PRICE = {"chip_value": "0.0125", "currency": "$"}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """Three nights, of which the home holds the table of the second."""
    home = Home(tmp_path_factory.mktemp("ann"))
    season = Season(home, "Ann's Fridays", ["ann", "bob", "cat"])
    evening, (ann, _) = table_of(2, group=standard_group(), hands=1, club=season.club.tag, **PRICE)
    evening.until(lambda: ann.heard("closed"))
    keep_table(home, ann)
    nets = {seat.name: ann.state.net(seat.key) for seat in ann.state.people}
    season.night({"ann": 95, "bob": -95}, **PRICE)
    table = short_id(season.night(nets, evening.table_id, 1, **PRICE))
    season.night({"bob": -200, "cat": 200}, **PRICE)
    season.save()
    return home.folder, table, nets


def page(home, *options):
    result = run("export", "--home", home, "--format", "html", "-o", "-", *options)
    assert result.exit_code == 0, result.output
    return parsed(result.stdout)


def test_a_clubs_page_agrees_with_its_books(club):
    home, _, nets = club
    season = page(home, "--club", "anns fridays")
    assert season.findtext(".//h1/bdi") == "Ann's Fridays"
    assert season.xpath("//h2/text()") == [
        *("The season", "Who pays whom", "The latest night", "Night by night", "The biggest hands")
    ]
    totals = [(name, int(net)) for name, (net, _) in standings(season).items()]
    assert totals == [("cat", 200), ("ann", 95 + nets["ann"]), ("bob", nets["bob"] - 295)]
    assert standings(season, 2) == {"cat": ["+200", "+$2.50"], "bob": ["-200", "-$2.50"]}
    assert season.xpath("//th/small/text()")[0] == "1 night · owed $2.50"
    printed = run("club", "--home", home).stdout
    assert all(worth in printed for _, worth in standings(season).values())
    owed = [line.split() for line in payments(season)]
    assert len(owed) == 2
    assert all(f"{a} owes {b} {chips} ({worth})." in printed for a, _, b, worth, chips, _ in owed)
    assert season.xpath("//*[@class='pot']/*/text()") == ["Pot 20", "$0.25"]
    assert payments(page(home, "--club", "anns fridays", "--value", "1"))[0] == (
        "bob pays cat $200 200 chips"
    )


def test_a_clubs_table_comes_with_its_season_unless_that_is_declined(club):
    home, table, nets = club
    both = page(home)
    assert both.xpath("//h2/text()")[:3] == ["The season", "Who pays whom", "The night"]
    assert {name: int(net) for name, (net, _) in standings(both, 2).items()} == nets
    alone = page(home, table, "--no-club")
    assert alone.xpath("//h2/text()") == ["The night", "Who pays whom", "The biggest hands"]
    assert "Ann's Fridays" in run("tables", "--home", home).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--club", "sundays"], "no club called"),
        (["--club", "anns fridays", "--format", "csv"], "Only a page"),
        (["--club", "anns fridays", "--no-club"], "not both"),
        (["--format", "html", "--hand", 1], "--hand"),
    ],
)
def test_what_makes_no_page(club, tmp_path, options, cause):
    result = run("export", "--home", club[0], "-o", tmp_path / "out", *options)
    assert result.exit_code == 2 and cause in result.stderr and not list(tmp_path.iterdir())


def test_an_export_cannot_overwrite_the_club(club):
    (path,) = club[0].glob("clubs/*.club")
    assert "stored data" in run("export", "--home", club[0], "-o", path).stderr
