"""The page of rules, against the table that then opens."""

from mentalpoker.club.house import rules_of
from mentalpoker.storage.clubs import Clubs
from mentalpoker.table.rules import titles
from tests.cli.menu.conftest import ESC
from tests.support.seasons import Season


def the_club(home):
    return Clubs(home).open(Clubs(home).find(None))


def test_every_rule_can_be_edited_and_founds_the_club(ann):
    page = ann.does(
        *("Host", "Found", "--help", "Ann\u2019s  place", "Players", "Over the internet"),
        *("Game", "Another", "Omaha hi/lo", "Stakes", "10/20", "Starting", "1,500"),
        *("Buy-in", "500 to 3000", "Chip value", "0.05 EUR", "Clock", "0", "Folded", "Sealed"),
        *("Odds", "Off", "Straddles", "Allowed", "Open the table"),
    )
    [(visit, rules)] = ann.tables
    assert titles(rules.mix) == ("Omaha hi/lo",) and "blinds 10/20" in page["Stakes"]
    assert page["Starting stack"] == "1500 chips, which cost 75.00 EUR"
    assert (rules.mix.unit, rules.chips, rules.buy_in_range) == (20, 1500, (500, 3000))
    assert (rules.chip_value, rules.currency, rules.clock) == ("0.05", "EUR", 0)
    assert (rules.sealed, rules.odds, rules.straddle) == (True, False, True)
    club = the_club(ann.home)
    assert rules.club == club.tag and club.name == "Ann's place"
    assert visit.network.internet and club.roster.house.internet
    assert rules_of(club.roster.house).buy_in_range == (500, 3000)
    assert ["starts with a letter" in trouble for trouble in ann.troubles] == [True]


def test_a_refused_edit_changes_nothing_and_an_outdated_one_gives_way(ann):
    ann.does(
        *("Host", "One-off", "Starting", "5000", "Buy-in", "100-200", "Starting", "300", ESC),
        *("Chip value", "-1", "$1$", ESC, "Open"),
    )
    ann.does("Host", "One-off", "Buy-in", "100-2000", "Kind", "Tournament", "Open")
    [(visit, cash), (_, tournament)] = ann.tables
    assert (cash.chips, cash.buy_in_range, cash.chip_value, cash.club) == (
        200,
        (100, 200),
        "",
        None,
    )
    assert visit.network.same_network and not visit.network.internet
    assert "outside the buy-in range" in ann.troubles[0] and len(ann.troubles) == 3
    assert tournament.tournament and not tournament.most_buy_in


def test_a_club_changes_its_rules_for_a_night_or_by_vote(ann):
    Season(ann.home, "Friday", ["Ann", "Ben", "Cat"]).save()
    ann.does("Host", "Found", "friday", ESC, "Friday", "Open")
    assert ann.troubles == ["You have a club of that name already."]
    ann.does("Host", "Friday", "Clock", "45", "Open", "Tonight only")
    assert the_club(ann.home).open_votes() == []
    ann.does("Host", "Friday", "Clock", "50", "Open", ESC, "Open", "From now on")
    [vote] = the_club(ann.home).open_votes()
    assert rules_of(vote.motion.house).clock == 50
    usual = rules_of(the_club(ann.home).roster.house).clock
    assert [rules.clock for _, rules in ann.tables] == [usual, 45, 50]


def test_escape_goes_back_one_step_and_keeps_the_edits(ann):
    steps = "Host", "Found", "Friday", "Clock", "9", "Game", "Another", ESC, ESC, ESC, "Sunday"
    assert ann.does(*steps)["Clock"] == "9 seconds a turn"
    assert "Found a club" in ann.does(*steps, ESC, ESC)
    assert "Quit" in ann.does(*steps, ESC, ESC, "Back")
    assert ann.tables == [] and Clubs(ann.home).files() == []
