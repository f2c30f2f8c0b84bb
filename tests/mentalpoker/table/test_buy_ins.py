"""The buy-in range, and what else a club's house rules add to a table's."""

import pytest

from mentalpoker.player import commands as c
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import messages as m
from mentalpoker.table.errors import TableError
from mentalpoker.table.first_entry import rules_from, write_rules
from mentalpoker.table.rules import ClubTag, Tournament
from netmesh.wire import encode
from tests.support.table.scenes import next_hand, people, refusal, say, sit, stacks, vote_through
from tests.support.table.sim_table import SimTable, rules_for

RANGE = {"least_buy_in": 400, "most_buy_in": 2000}


def test_players_sit_down_with_what_they_choose_within_the_range():
    evening = SimTable(1, rules_for(**RANGE))
    ann, bob = sit(evening, buy_in=400), sit(evening)
    cat = evening.arrive(None, sits_at_once=False)
    evening.run(1)
    for chips in 399, 2001:
        assert refusal(cat, c.Sit(chips=chips)) == "The buy-in at this table is 400 to 2000 chips."
        say(cat, m.AskSeat("cat", sealing_public(bytes(32)), None, False, chips))
    cat.do(c.Sit(chips=2000), seconds=2)
    assert [(s.stack, s.bought) for s in bob.state.people] == [(n, n) for n in (400, 1000, 2000)]
    assert "1000 chips each, or a buy-in of 400 to 2000" in ann.view().rules_text[0]


def test_with_no_range_everyone_sits_down_alike():
    evening = SimTable(1, rules_for())
    sit(evening)
    bob = evening.arrive(None, buy_in=500)
    evening.run(1)
    assert bob.failure == "Everyone sits down at this table with 1000 chips."


def test_buying_chips_keeps_to_the_range():
    evening = SimTable(1, rules_for(**RANGE))
    ann = sit(evening, buy_in=400)
    vote_through(m.ChangeRules(least_buy_in=600), sit(evening), sit(evening))
    for chips in 199, 1601:
        assert "a stack of 600 to 2000; you have 400." in refusal(ann, m.BuyChips(chips))
    for chips, stack in (200, 600), (None, 1600), (None, 2000):
        ann.do(m.BuyChips(chips))
        assert ann.seat.stack == ann.seat.bought == stack


def test_a_top_up_in_mid_hand_that_falls_short_of_the_range_is_refused():
    evening, guests = people(2, least_buy_in=1000)
    folder = next(guest for guest in guests if guest.turn())
    folder.do(m.BuyChips(4))
    next_hand(evening, folder)
    assert folder.seat.bought == 1000
    assert "1000 to 1000; you have 995" in folder.heard("refused")[0].text


def test_a_newcomer_is_shown_the_club_and_what_a_chip_is_worth():
    club = ClubTag(bytes(32), "The Friday Night Poker and Pizza Society")
    evening, _ = people(2, club=club, chip_value="0.05", currency="$")
    cat = evening.arrive(None, sits_at_once=False)
    evening.run(2)
    first, _, third, *_ = cat.view().rules_text
    assert club.name in first and third == "A chip is worth $0.05, so 1000 chips cost $50.00."


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"least_buy_in": 1001}, "outside the buy-in range"),
        ({"most_buy_in": 999}, "outside the buy-in range of 1 to 999"),
        ({"most_buy_in": 2000, "tournament": Tournament()}, "a tournament has a range"),
        *(({"chip_value": v}, "decimal") for v in ("0.0", "-1", "1e3", "NaN", "1\n", "\u0663")),
        *(({"currency": v}, "currency") for v in ("=1", "00", "\x1b[2J", "\u3164", "x" * 9)),
        *(({"club": ClubTag(bytes(32), v)}, "club's name") for v in ("", "=a", "a\n", "x" * 41)),
        ({"club": ClubTag(b"short", "Fridays")}, "length"),
    ],
)
def test_a_hosts_rules_are_checked(rules, cause):
    with pytest.raises(TableError, match=cause):
        rules_from(write_rules(rules_for(**rules)))


@pytest.mark.parametrize("currency", ["$", "EUR", "\u20b9", "z\u0142", "R$", "\u5186"])
def test_rules_are_read_as_written(currency):
    rules = rules_for(chip_value="0.25", currency=currency)
    assert rules_from(write_rules(rules)) == rules


def test_rules_have_one_encoding():
    with pytest.raises(TableError, match="canonical"):
        rules_from(encode(rules_for()))  # with the optional fields at their defaults


DEEP = m.ChangeRules(chips=10**6)


@pytest.mark.parametrize("strategy", [None, "call"])
def test_a_vote_just_ahead_of_a_request_to_sit_does_not_choose_its_stack(strategy):
    evening = SimTable(1, rules_for())
    host, bob = sit(evening), evening.arrive(strategy, sits_at_once=bool(strategy))
    held = []
    bob.doctor = lambda app, sent: held.append(sent) or [] if type(sent) is m.AskSeat else [sent]
    evening.run(2)
    if not strategy:
        bob.do(bob.view().sit())
    host.do(m.Propose(DEEP))
    bob.doctor = lambda app, sent: [sent]
    say(bob, held[0])
    evening.run(2)
    assert held[0].chips == 1000 and list(stacks(host)) == ["ann"]


def test_sitting_down_names_the_stack_of_the_rules_that_were_shown():
    evening = SimTable(1, rules_for(**RANGE))
    host, bob = sit(evening), evening.arrive(None, sits_at_once=False)
    evening.run(2)
    wish = bob.view().sit()
    host.do(m.Propose(m.ChangeRules(chips=2000)))
    bob.do(wish, seconds=2)
    assert bob.seat.bought == 1000


def test_a_bot_and_a_rebuy_take_no_more_than_their_owner_was_shown():
    evening, (ann, bob, cat) = people(3)
    rebuy = bob.view().rebuy()
    vote_through(DEEP, ann, cat)
    bob.do(c.AddBot("call"))
    next_hand(evening, ann)
    assert "Everyone sits down at this table with 1000000" in bob.heard("poll")[-1].text
    bob.do(rebuy)
    next_hand(evening, ann)
    assert [seat.bought for seat in bob.state.seats_of(bob.peer.key)] == [2000]


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ({"chips": 100}, {"chips": 1000}),
        ({"chips": 100}, {"chips": 1000, "least_buy_in": 1000}),
        ({"least_buy_in": 100}, {"chips": 1000, "least_buy_in": 0}),
    ],
)
def test_a_host_cannot_keep_a_short_stack_that_the_rules_no_longer_give(first, change):
    evening = SimTable(1, rules_for(**first))
    sit(evening, buy_in=100).do(m.Propose(m.ChangeRules(**change)))
    assert stacks(sit(evening)) == {"ann": 1000, "bob": 1000}


def test_only_its_backers_buy_a_larger_stack_and_only_one_that_the_vote_names():
    evening = SimTable(1, rules_for(**RANGE))
    ann, bob, cat = (sit(evening, buy_in=400) for _ in range(3))
    no_range = m.ChangeRules(least_buy_in=0, most_buy_in=0)
    assert "name the starting stack" in refusal(ann, m.Propose(no_range))
    vote_through(m.ChangeRules(least_buy_in=900), ann, bob)
    assert [(seat.stack, seat.bought) for seat in cat.state.people] == [(900, 900)] * 2 + [
        (400, 400)
    ]
