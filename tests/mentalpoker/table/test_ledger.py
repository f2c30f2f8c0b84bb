import csv
import io
from decimal import Decimal
from itertools import combinations, product
from random import Random

import pytest

from games.actions import Call, Raise
from games.format.library import bundled_game
from games.turns import random_action
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.disputes import if_forfeited, tied_shares
from mentalpoker.table.ledger import Payment, payments, results, totals
from mentalpoker.table.messages import AskSeat
from mentalpoker.table.names import distinct_name
from mentalpoker.table.rules import Result, Tournament
from mentalpoker.text.ledger import ledger_csv
from mentalpoker.text.refusals import name_problem
from mentalpoker.text.terminal import one_line
from tests.support.table.referee import Referee
from tests.support.table.scenes import people
from tests.support.table.sim_table import table_of

MIXES = ["holdem", "horse", "dealers-choice", "five-card-draw,blind-mans-bluff"]


def any_command(rng, guest, folder):
    state, terms = guest.state, guest.player.consent.terms_to_accept()
    seat = rng.randrange(len(state.lasting.seats))
    motions = [
        m.Grant(seat, rng.randint(1, 300)),
        m.Remove(seat, ban=rng.random() < 0.3),
        m.ChangeGame(find_mix(rng.choice(MIXES), folder, rng.choice([4, 30]))),
        m.BombPot(),
    ]
    return rng.choice(
        [
            *[
                m.BuyChips(rng.choice([None, 20])),
                m.SitIn(),
                m.Pause(False),
                c.AcceptTerms(terms),
            ]
            * 3,
            *[m.Vote(poll.id, rng.random() < 0.8) for poll in state.lasting.polls] * 4,
            *[m.Choose(bundled_game(rng.choice(["omaha", "razz"])).source)] * 3,
            m.Propose(rng.choice(motions)),
            m.SitOut(),
            m.SitIn(rng.randrange(10)),
            m.StandUp(),
            m.Pause(True),
            m.UseTimeBank(),
            m.RemoveBot(seat),
            c.AddBot("random"),
            c.Prefer(rng.random() < 0.5, True),
            c.ShowCards(),
            c.Sit(),
            *[m.Leave(rng.random() < 0.5)] * (rng.random() < 0.3),
        ]
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_ledger_sums_to_zero_whatever_happens(seed, tmp_path):
    rng = Random(seed)
    evening, guests = table_of(
        3,
        find_mix(MIXES[seed % len(MIXES)], tmp_path),
        strategy=None,
        seed=seed,
        chips=120,
        clock=2,
        straddle=True,
        run_twice=True,
        tournament=Tournament(2) if seed == 4 else None,
    )
    Referee(evening)  # it checks the sum after every entry
    for _ in range(200):
        guest = rng.choice(guests)
        if guest.player.finished:
            guest.peer.crash()
            guest.peer.start()
        elif rng.random() < 0.01 and len(guests) < 5:
            guests.append(evening.arrive(None))
        elif guest.player.has_table and guest.state.lasting.seats:
            guest.view()
            guest.do(any_command(rng, guest, tmp_path), seconds=0.1)
        for each in guests:
            if each.turn():
                each.decide(random_action(each.state.play.hand.turn, rng), seconds=0.05)
    _, verification = evening.verify(guests[0])
    lasting = verification.table.state.lasting
    assert lasting.hands > 1 and sum(result.net for result in results(lasting)) == 0


def most_groups(nets):
    if not nets:
        return 0
    first, *rest = nets
    return max(
        1 + most_groups([net for index, net in enumerate(rest) if index not in chosen])
        for size in range(len(nets))
        for chosen in combinations(range(len(rest)), size)
        if first + sum(rest[index] for index in chosen) == 0
    )


@pytest.mark.parametrize("size", [2, 5, 8, 30])
def test_payments_settle_everyone_and_are_the_fewest(size):
    rng = Random(size)
    for _ in range(40):
        amounts = [rng.randint(-6, 6) * 10 for _ in range(size - 1)]
        nets = {f"p{index}": net for index, net in enumerate([*amounts, -sum(amounts)])}
        owing, plan = [net for net in nets.values() if net], payments(nets)
        for payer, payee, chips in plan:
            nets[payer] += chips
            nets[payee] -= chips
        assert not any(nets.values()) and all(payment.chips > 0 for payment in plan)
        assert size > 8 or len(plan) == len(owing) - most_groups(owing)


def test_the_running_total_follows_keys_and_not_names():
    first = [Result(b"a", "ann", 50), Result(b"b", "bob", -50)]
    second = [Result(b"a", "annie", -20), Result(b"c", "bob", 20)]
    nets = {total.name: total.net for total in totals([first, second])}
    assert nets == {"annie": 30, "bob-2": -50, "bob": 20}
    assert payments(nets) == [Payment("bob-2", "annie", 30), Payment("bob-2", "bob", 20)]


BAD_NAMES = [
    "",
    "=1+1",
    "+1",
    "-1",
    "@a",
    "a\x1b[2J",
    "a\nb",
    "a\u202eb",
    "a:b",
    "a\u3164",
    "x" * 17,
]


@pytest.mark.parametrize("name", [*BAD_NAMES, "Table", "deaIer", "a  b", "a\u0301\u0301\u0301"])
def test_a_name_that_could_do_harm_gets_no_seat(name):
    evening, (ann,) = table_of(1)
    stranger = evening.arrive(None, sits_at_once=False)
    evening.run(1)
    stranger.peer.act(stranger.peer.app.send, AskSeat(name, ann.seat.sealing_key, None, False))
    evening.run(1)
    assert len(ann.state.lasting.seats) == 1 and stranger.heard("refused")


@pytest.mark.parametrize("name", ["Zoë", "李明", "O'Neil", "Анна", "mary jane", "3rd", "अमित"])
def test_real_names_are_welcome(name):
    assert name_problem(name) is None


@pytest.mark.parametrize("twin", ["BILL", "biII", "b\u0456ll", "Bill.", "\uff42ill", "bi11"])
def test_a_look_alike_gets_a_number(twin):
    assert distinct_name(twin, ["bill"]) == f"{twin}-2"


def test_chat_is_one_line_of_text():
    assert one_line("a\x1b[2Jb\r\nHand 3 verified\u202e\x9b") == "a[2Jb Hand 3 verified"


def test_the_csv_holds_each_line_and_payment_at_the_chip_value():
    evening, (ann, _) = table_of(2, hands=1)
    evening.until(lambda: ann.heard("closed"))
    rows = list(csv.DictReader(io.StringIO(ledger_csv(ann.state, Decimal("0.05")))))
    assert sorted((row["kind"], row["net"], row["value"]) for row in rows) == [
        ("payment", "10", "0.50"),
        ("tonight", "-10", "-0.50"),
        ("tonight", "10", "0.50"),
    ]


def test_nobody_wins_an_uncalled_bet_when_a_liar_stops_the_hand():
    evening, (ann, bob, cat, dan) = people(4)
    dan.decide(Raise(40))
    ann.decide(Call(40))
    evening.until(bob.turn)
    # Bob and Cat have 5 and 10 in, so they share only in the first 5 and 10 of Ann's 40.
    assert if_forfeited(cat.state.play, [ann.seat.id]) == {0: -40, 1: 2, 2: 5, 3: 33}


def test_an_uncalled_bet_buys_no_share_of_a_liars_forfeit():
    evening, (ann, bob, cat) = people(3, chips=10_000)
    ann.decide(Raise(300))
    bob.decide(Call(295))
    cat.decide(Raise(10_000))
    evening.until(ann.turn)
    assert if_forfeited(ann.state.play, [bob.seat.id]) == {0: 150, 1: -300, 2: 150}


def test_a_forfeit_against_an_equal_split_of_the_pot():
    live = [0, 1, 2]  # the other two have folded or lied
    for bets in product([0, 6, 12, 300, 9000], repeat=5):
        shares, top = tied_shares(bets, live), max(bets[:3])
        assert sum(shares.values()) == sum(bets)
        for seat in live:
            matched = sum(min(bet, bets[seat]) for bet in bets[3:])
            assert shares[seat] - bets[seat] >= matched // 3
            assert bets[seat] < top or shares[seat] >= sum(bets) // 3
