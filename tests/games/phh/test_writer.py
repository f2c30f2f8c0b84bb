from random import Random

import pytest

from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names
from games.format.loader import load_game
from games.phh.reader import split_hands
from games.phh.variants import VARIANTS
from games.phh.writer import write_phh
from games.rules.stakes import first_levels
from games.turns import passive_action, random_action
from tests.long import against_pokerkit
from tests.support.games.phh_records import calling, play, played

NAMES = ["ann", 'O\'Neil "B"', "李", "d\\e\x7f", "eve", "fay", "gus", "hal"]


def written(game, stacks, faces=True, **more):
    dealer = played(game, stacks, **more)
    text = write_phh(dealer.hand, stacks, NAMES[: len(stacks)], dealer.faces if faces else {})
    return dealer.hand, text


def changed(name, old, new):
    source = bundled_game(name).source.decode()
    assert old in source
    return load_game(source.replace(old, new, 1).encode())


def test_random_play_agrees_with_pokerkit():
    tally, unexplained = against_pokerkit.run([*range(330), 22190])
    assert not unexplained
    assert tally["hands paid alike"] > 300


@pytest.mark.parametrize("code", VARIANTS)
def test_exports_read_back_alike_and_load_in_pokerkit(code):
    game = VARIANTS[code].model
    for seed in range(12):
        stacks = [60 + 170 * (seat * seed % 4) for seat in range(2 + seed % 5)]
        hand, text = written(game, stacks, faces=seed % 2, seed=seed, straddle=seed == 7)
        replayed = play(text)
        assert (replayed.history.variant.code, replayed.awaited) == (code, "")
        assert replayed.stacks == hand.stacks
        assert replayed.history.fields["players"] == NAMES[: len(stacks)]
        assert against_pokerkit.HandHistory.loads(text).finishing_stacks == hand.stacks


@pytest.mark.parametrize("code", ["F7S", "F2L3D", "FB"])
def test_hands_that_use_up_the_deck(code):
    def greedy(turn, rng):
        draws = hasattr(turn, "redraw")
        return random_action(turn, rng) if draws or rng.random() < 0.05 else passive_action(turn)

    game = VARIANTS[code].model
    for seed in range(10):
        hand, text = written(game, [500] * game.max_players, seed=seed, decide=greedy)
        assert play(text).stacks == hand.stacks


def test_only_games_that_play_like_a_variant_have_a_code():
    coded = {n for n in bundled_names() if written(bundled_game(n), [300, 300], decide=calling)[1]}
    assert coded == {variant.bundled for variant in VARIANTS.values()}


@pytest.mark.parametrize(
    ("old", "new", "has_code"),
    [
        ("No-limit hold'em", "Razz", True),
        ('count="3"/>', '/><Sequence type="dealcard"/><Sequence type="wait" seconds="1"/>'
         '<Sequence type="dealcard" cardtype="community" cardvisibility="all" count="2"/>', True),
        ("<Sequences>", '<Ante>2</Ante><Sequences><Sequence type="ante" call="no"/>', True),
        ("<Sequences>", '<Ante>9</Ante><Sequences><Sequence type="ante" payer="bigblind"/>', True),
        ("<Sequences>", "<WildCards>2</WildCards><Sequences>", False),
        ("<Sequences>", '<Showdown><Hand ranking="badugi"/></Showdown><Sequences>', False),
        ('count="2"', 'count="3"', False),
        ('limit="no"', 'limit="pot"', False),
    ],
)  # fmt: skip
def test_a_game_is_judged_by_its_rules_and_not_its_name(old, new, has_code):
    hand, text = written(changed("holdem", old, new), [300, 8, 300], decide=calling)
    assert bool(text) == has_code
    if has_code:
        assert against_pokerkit.HandHistory.loads(text).variant == "NT"
        assert play(text).stacks == hand.stacks


@pytest.mark.parametrize("options", [{"run_twice": (0, 1, 2)}, {"bomb_pot": 5}, {"absent": (0,)}])
def test_hands_that_phh_cannot_hold(options):
    assert written(bundled_game("holdem"), [10, 10, 10], decide=calling, **options)[1] is None


def test_cards_that_nobody_showed_stay_unknown_in_an_unfinished_hand():
    game = bundled_game("holdem")
    dealer = Dealer(Hand(game, [90, 90], first_levels(game).stakes), Random(1), range(52))
    dealer.next_turn()
    text = write_phh(dealer.hand, [90, 90], NAMES[:2], dealer.known(1))
    assert split_hands(text.encode())[0]["actions"] == ["d dh p1 ????", "d dh p2 2h2s"]
