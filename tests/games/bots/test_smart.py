import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from games.actions import Call, Check, Discard, Fold, Raise
from games.bots.advice import advise
from games.bots.arena import play_decks, win_rate
from games.bots.base import Bot
from games.bots.betting_history import BettingHistory, Choice, Facing, RoundKind
from games.bots.opponent_stats import OpponentStats
from games.bots.registry import make_bot
from games.cards import parse_cards
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names
from games.format.loader import GameError, load_game
from games.odds.panel import seat_odds
from games.rules.stakes import first_levels
from games.turns import DiscardTurn, is_legal, passive_action, random_action
from tests.long.generated_games import random_game_file, random_options


def table(name, top, *actions, stacks=(1000, 1000)):
    """Cards go to the seats a whole hand at a time."""
    game, first = bundled_game(name), list(parse_cards(top))
    deck = first + [card for card in game.deck if card not in first]
    dealer = Dealer(Hand(game, stacks, first_levels(game).stakes), Random(0), deck)
    for action in actions:
        dealer.hand.act(dealer.next_turn().seat, action)
    return dealer


def to_act(dealer):
    return dealer.view(dealer.next_turn().seat)


def match(name, specs, decks):
    bots = [make_bot(spec, Random(seat)) for seat, spec in enumerate(specs)]
    return list(play_decks(bundled_game(name), bots, decks, 100, Random(7)))


@pytest.mark.parametrize(
    ("name", "held", "thrown"),
    [
        ("five-card-draw", "Ah9h7h4h2c", "2c"),
        ("five-card-draw", "9c8d7h6sKd", "Kd"),
        ("five-card-draw", "AcAd9h6s3d", "9h6s3d"),
        ("five-card-draw", "JcJd4h4s9d", "9d"),
        ("five-card-draw", "9c8d7h6s5d", ""),
        ("deuces-wild", "2c9s9d5hKc", "5hKc"),
        ("2-7-triple-draw", "7c5d4h2sKd", "Kd"),
        ("2-7-triple-draw", "7c3d2h2sAd", "2hAd"),
        ("2-7-single-draw", "9c6d4h3s2d", ""),
        ("badugi", "Ac2d3hKh", "Kh"),
        ("badugi", "Ac2d3h7s", ""),
        ("pineapple", "AhAd7c", "7c"),
    ],
)
def test_draws(name, held, thrown):
    dealer = table(name, held)
    while not isinstance(turn := dealer.next_turn(), DiscardTurn):
        dealer.hand.act(turn.seat, passive_action(turn))
    action = advise(dealer.view(0)).action
    assert isinstance(action, Discard)
    ranks = sorted(dealer.faces[slot] // 4 for slot in action.slots)
    assert ranks == sorted(card // 4 for card in parse_cards(thrown))


def test_before_the_flop_position_decides():
    six = [1000] * 6
    early = advise(to_act(table("holdem", "2c2d3c3dKh9d", stacks=six)))
    late = table("holdem", "2c2d3c3d4c4d5c5d6c6dKh9d", Fold(), Fold(), Fold(), stacks=six)
    assert early.action == Fold()
    assert "5 players to act" in early.reason
    assert isinstance(advise(to_act(late)).action, Raise)


def river(*actions):
    checks = [Check()] * 5
    return table("holdem", "Kc9d2c3dKh8s7d4cJs", Call(5), *checks, *actions)


def test_the_value_of_a_call_with_the_best_possible_hand_is_the_pot():
    dealer = table("holdem", "AsKs2c3dQsJsTs4c9d", Call(5), *[Check()] * 6, Raise(20))
    advice = advise(to_act(dealer))
    values = {option.label: option.value for option in advice.options}
    assert (values["fold"], values["call 20"]) == (0, pytest.approx(40))
    assert isinstance(advice.action, Raise)


def test_a_short_stack_cannot_win_what_it_does_not_cover():
    actions = Call(5), *[Check()] * 6, Raise(900)
    dealer = table("holdem", "AsKs2c3dQsJsTs4c9d", *actions, stacks=(60, 1000))
    assert max(option.value for option in advise(to_act(dealer)).options) == pytest.approx(70)


def test_statistics_change_the_reading_of_a_bet():
    def call_value(habit):
        notes, names = OpponentStats(), ["ann", "bob"]
        for _ in range(60):
            notes.learn(names, river(Check(), habit).hand.events)
            notes.learn(names, table("holdem", "", Call(5), Check(), Check(), habit).hand.events)
        options = advise(to_act(river(Check(), Raise(40))), notes.profiles(names)).options
        return next(option.value for option in options if option.action == Call(40))

    assert call_value(Raise(40)) > call_value(Check()) + 10


def test_history():
    decisions = BettingHistory(
        table("holdem", "", Raise(30), Call(20), Check(), Raise(60)).hand.events
    ).decisions
    assert [(move.seat, move.round_kind, move.facing, move.choice) for move in decisions] == [
        (1, RoundKind.SHORT_OPENING, Facing.BET, Choice.RAISE),
        (0, RoundKind.SHORT_OPENING, Facing.RAISE, Choice.STAY),
        (0, RoundKind.LATER, Facing.LAST_RAISER, Choice.STAY),
        (1, RoundKind.LATER, Facing.NO_BET, Choice.RAISE),
    ]
    assert (decisions[1].price, decisions[3].size) == (pytest.approx(1 / 3), 1)


def test_it_bluffs_sometimes():
    view = to_act(river(Check()))
    kinds = Counter(type(make_bot("smart", Random(seed)).decide(view)) for seed in range(40))
    assert kinds[Raise] >= 5
    assert kinds[Check] >= 5


@pytest.mark.parametrize("name", bundled_names())
def test_it_plays_every_bundled_game(name):
    decks = match(name, ["smart:medium", "random", "strength"][: bundled_game(name).max_players], 1)
    assert sum(decks[0]) == pytest.approx(0)


def play_generated(seed):
    """Returns how many turns had advice and odds."""
    rng, turns = Random(seed), 0
    try:
        game = load_game(random_game_file(rng))
    except GameError:
        return 0
    players = rng.randint(game.min_players, game.max_players)
    stakes, bot = first_levels(game).stakes, make_bot("smart:medium", rng)
    stacks = [rng.randint(1, 80 * stakes.unit) for _ in range(players)]
    dealer = Dealer(Hand(game, stacks, stakes, random_options(rng, players)), rng)
    while turn := dealer.next_turn():
        if rng.random() < 0.25:
            view = dealer.view(turn.seat)
            assert is_legal(turn, bot.decide(view))
            odds = seat_odds(view)
            assert odds is None or 0 <= odds.equity <= 1.0001
            turns += 1
        dealer.hand.act(turn.seat, random_action(turn, rng))
    return turns


def test_it_copes_with_generated_games():
    assert sum(map(play_generated, range(20, 45))) > 20


@pytest.mark.parametrize("rival", ["call", "allin"])
def test_it_beats(rival):
    result = win_rate(match("holdem", ["smart", rival], 150 if rival == "call" else 500), [0])
    assert result.per_100 - result.margin > 0


def test_duplicate_deals_cancel_the_luck():
    result = win_rate(match("holdem", ["call"] * 3, 20), [0])
    assert (result.per_100, result.margin) == (pytest.approx(0), pytest.approx(0))


def test_the_interval_is_students():
    assert win_rate([[0], [2]] * 5, [0]).margin == pytest.approx(2.262 * 105.41 / 10**0.5, 0.002)


def test_a_bot_is_told_every_event_and_sees_no_hidden_card():
    class Spy(Bot):
        def start_hand(self, names):
            self.events = []

        def observe(self, event, view):
            self.events.append(event)

        def decide(self, view):
            assert tuple(self.events) == view.events
            if not any(type(event).__name__ == "Shown" for event in view.events):
                assert [card.face for card in view.seats[1 - view.seat].cards] == [None, None]
            return passive_action(view.turn)

    assert len(list(play_decks(bundled_game("holdem"), [Spy(), Spy()], 3, 100, Random(0)))) == 3


def test_smart_starts_without_numpy():
    code = (
        "import sys, random; from games.bots.registry import make_bot;"
        "make_bot('smart', random.Random()); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
