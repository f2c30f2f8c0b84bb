"""Random game files, and what must hold in every hand of any game that loads.

For a long run: python -m tests.long.generated_games [GAMES] [FIRST_SEED]
"""

import sys
from collections import Counter
from random import Random

from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.engine.pending import Deliver, Return
from games.events import Awarded
from games.format.loader import GameError, load_game
from games.rules.capacity import card_use, cards_needed
from games.rules.hand_options import HandOptions
from games.rules.stakes import first_levels, next_levels
from games.slots import Audience, Place
from games.text.explain import explain
from games.text.narrate import narrate
from games.turns import default_action, is_legal, passive_action, random_action
from tests.support.games.tables import game_file

KINDS = ["player", "community", "none"]
SEEN = ["none", "player", "opponents", "all"]
YES_NO = ["yes", "no"]
AMOUNTS = [1, 7, 30, "Ante", "BigBet", "BigBlind", "MinBet"]
CARDS = ["2", "Q", "4 9", "hearts", "As jokers", "2-8"]
RANKINGS = "high short-deck ace-to-five deuce-to-seven badugi high-card low-card".split()  # noqa: SIM905
BOARDS = ["a", "b", "a b"]


def _some(rng, chance, **choices):
    picked = [(name, rng.choice(values)) for name, values in choices.items()]
    return "".join(f' {name}="{value}"' for name, value in picked if rng.random() < chance)


def _deal(rng):
    count = _some(rng, 0.6, count=[1, 2, 2, 3, 5])
    roll = rng.random()
    if roll < 0.55:
        seen = _some(rng, 1, cardvisibility=[*SEEN, "player", "all"])
        short = _some(rng, 0.3, ifshort=["reshuffle", "community"])
        return f'dealcard cardtype="player"{seen}{count}{short}'
    if roll < 0.9:
        seen = _some(rng, 1, cardvisibility=["all", "all", "none"])
        rare = _some(
            rng, 0.2, board=BOARDS, makeswild=["rank", "suit", "card"], ifshort=["reshuffle"]
        )
        return f'dealcard cardtype="community"{seen}{count}{rare}'
    return "dealcard" + _some(rng, 0.6, cardvisibility=SEEN) + count


def _bet(rng):
    limit = rng.choice(["", "", ' limit="no"', ' limit="pot"', ' limit="fixed"', ' limit="spread"'])
    most = _some(rng, 0.4, maxbet=AMOUNTS) if "pot" in limit or "spread" in limit else ""
    openers = ["afterblinds", "leftofdealer", "bestshowing", "worstshowing"]
    rest = _some(rng, 0.25, minbet=AMOUNTS, betcap=[0, 1, 3], opener=openers, bringin=YES_NO)
    return f"bet{limit}{most}{rest}"


def _discard(rng):
    return (
        "discard"
        + _some(rng, 0.2, discardcardtype=KINDS, discardcardvisibility=SEEN, mindiscards=[1, 2])
        + _some(rng, 0.7, maxdiscards=[2, 3], redealcardtype=["player"] * 5 + KINDS)
        + _some(rng, 0.2, redealcardvisibility=SEEN)
        + _some(rng, 0.6, returndiscardstodeck=YES_NO, shuffleondiscardreturn=YES_NO)
        + _some(rng, 0.4, ifshort=["reshuffle"])
    )


def _step(rng):
    makers = [
        *[_deal] * 5,
        *[_bet] * 5,
        *[_discard] * 3,
        lambda rng: "ante" + _some(rng, 0.5, call=YES_NO, amount=AMOUNTS),
        lambda rng: "expose" + _some(rng, 0.3, count=[1, 2], cardtype=KINDS, cardvisibility=SEEN),
        *[
            lambda rng: (
                "changecard"
                + _some(rng, 0.4, cardtype=KINDS, cardvisibility=SEEN, maxchanges=[1, 2])
                + _some(rng, 0.6, newcardtype=KINDS, newcardvisibility=SEEN)
            )
        ]
        * 2,
    ]
    if rng.random() < 0.05:
        return rng.choice(['wait seconds="1"', "blinds", 'ante payer="bigblind"'])
    return rng.choice(makers)(rng) + _some(rng, 0.12, seatsleftofdealer=range(12), street=["Next"])


def _hand(rng, boards):
    ranking = rng.choice(RANKINGS)
    text = f'<Hand ranking="{ranking}"' + _some(rng, 0.2, qualifier="8J", facedown=YES_NO)
    if ranking.endswith("card"):
        text += _some(rng, 0.5, suit=["spades"], boardcards=[0])
    else:
        text += _some(rng, 0.25, holecards=[0, 2, "1-3"], boardcards=[0, 2, "0-4"])
    text += _some(rng, 0.1, rankorder=["A 2-K", "2-T Q K A J"])
    return text + (_some(rng, 0.6, board=boards) if boards else "") + "/>"


def random_game_file(rng):
    steps = rng.choice([["blinds"], ["ante"], ['ante call="no"', 'blinds straddle="yes"'], []])
    steps = [*steps, _deal(rng), *(_step(rng) for _ in range(rng.randint(1, 9)))]
    optional = {
        "MaxPlayers": [2, 3, 6, 10],
        "DecksOfCards": [1, 2],
        "DeckCards": ["6-A", "T-A", "8 J", "hearts spades", "Js Qs Ks 8s"],
        "Jokers": [1, 4],
        "WildCards": CARDS,
        "SmallBlind": [0, 3, 10],
        "MinBet": [4, 10],
    }
    head = "<BigBlind>10</BigBlind><MaxBet>40</MaxBet><Ante><StartingValue>3</StartingValue>"
    head += "<ChangeRules><Deals>2</Deals><Expression>value 3 *</Expression></ChangeRules></Ante>"
    for name, values in optional.items():
        head += f"<{name}>{rng.choice(values)}</{name}>" if rng.random() < 0.3 else ""
    for _ in range(rng.choice([0, 0, 1, 3])):
        then = rng.choice(["extracard", "extracard", "pay", "payorfold", "nextiswild"])
        chance = {"extracard": 0.5, "nextiswild": 0}.get(then, 1)
        amount = _some(rng, chance, amount=["pot", 5, "Ante"])
        head += f'<WhenFaceUp cards="{rng.choice(CARDS)}" then="{then}"{amount}/>'
    boards = [name for name in BOARDS if any(f'board="{name}"' in step for step in steps)]
    hands = "".join(_hand(rng, boards) for _ in range(rng.choice([0, 1, 1, 2, 3])))
    return game_file(*steps, head=head + (f"<Showdown>{hands}</Showdown>" if hands else ""))


def random_options(rng, players):
    seats = range(players)
    return HandOptions(
        straddle=rng.random() < 0.2,
        bomb_pot=rng.choice([0] * 7 + [15]),
        run_twice=tuple(seat for seat in seats if rng.random() < 0.9) if rng.random() < 0.5 else (),
        absent=tuple(rng.sample(seats, rng.randrange(players))) if rng.random() < 0.15 else (),
    )


def play_checked(game, players, rng):
    """Plays one random hand, with kills at random moments, checking it at each of them."""
    stacks = [rng.choice([rng.randint(1, 25), rng.randint(1, 120), 500]) for _ in range(players)]
    levels = next_levels(game, first_levels(game, rng.choice([None, None, 2, 25])), 2, 0)
    hand = Hand(game, stacks, levels.stakes, random_options(rng, players))
    dealer = Dealer(hand, rng)
    kill_chance = rng.choice([0, 0, 0.03, 0.15])
    bound = cards_needed(game, players, bool(hand.options.run_twice))
    out_with = {}
    audiences = {}
    for _ in range(100_000):
        _check_cards(dealer, audiences)
        _check_chips(dealer, stacks, out_with)
        assert len(hand.slots) <= bound
        pending = hand.pending
        if pending is None:
            assert all(narrate(event, "ABCDEFGHIJ") != "" for event in hand.events)
            return hand
        promised = len(hand.slots) + hand.cards_needed()
        shuffling = isinstance(pending, Return) and pending.shuffle
        bound = promised if shuffling else min(bound, promised)
        if rng.random() < kill_chance:
            seat = rng.choice(hand.live)
            out_with[seat] = hand.stacks[seat]
            hand.kill(seat)
            if isinstance(hand.pending, Deliver):
                assert all(hand.slots[slot].owner != seat for slot in hand.pending.slots)
        elif turn := hand.turn:
            assert turn.seat in hand.live
            assert is_legal(turn, default_action(turn)) and is_legal(turn, passive_action(turn))
            view = dealer.view(turn.seat)
            if rng.random() < 0.05:
                assert len(view.hand_names()) <= len(game.shares)
            hand.act(turn.seat, random_action(turn, rng))
        else:
            dealer.step()
    raise AssertionError("the hand does not end")


def _check_cards(dealer, audiences):
    hand = dealer.hand
    dealer.known(None)
    out = [dealer.faces[slot.id] for slot in hand.slots if slot.place is not Place.RETURNED]
    assert sorted([*out, *dealer.stub]) == sorted(hand.game.deck)
    assert hand.stub == len(dealer.stub)
    waiting = hand.pending.slots if isinstance(hand.pending, Deliver) else ()
    assert len(set(waiting)) == len(waiting)
    for slot in hand.slots:
        if slot.id not in waiting:
            assert (slot.face is not None) == (slot.audience is Audience.ALL)
            assert slot.face in (None, dealer.faces[slot.id])
            assert audiences.get(slot.id, 0) & ~slot.audience == 0
            audiences[slot.id] = slot.audience
        if slot.owner is None and hand.pending is not None:
            assert slot.audience in (Audience.NONE, Audience.ALL)
        assert slot.place is not Place.HELD or slot.owner in hand.live
    plan = card_use(hand.game, len(hand.stacks))
    piles = Counter(slot.owner for slot in hand.slots if slot.place in (Place.HELD, Place.BOARD))
    board_twice = 2 if any(slot.run for slot in hand.slots) else 1
    assert piles.pop(None, 0) <= plan.most_on_board * board_twice
    assert max(piles.values(), default=0) <= plan.most_held


def _check_chips(dealer, stacks, out_with):
    hand = dealer.hand
    view = hand.view(None, {})
    assert min(hand.stacks) >= 0
    assert sum(hand.stacks) + view.pot == sum(stacks)
    for seat in set(range(len(stacks))) - set(hand.live):
        assert hand.stacks[seat] <= out_with.setdefault(seat, hand.stacks[seat])
    if view.over:
        awards = [event for event in hand.events if isinstance(event, Awarded)]
        assert sum(award.amount for award in awards) == sum(seat.total for seat in view.seats)
        assert not awards or hand.events[-len(awards) :] == awards


def try_seed(seed):
    """The game and its hands, one at each table size; None if the loader refuses the file."""
    rng = Random(seed)
    source = random_game_file(rng)
    try:
        game = load_game(source)
    except GameError:
        return None
    try:
        assert explain(game)
        sizes = range(game.min_players, game.max_players + 1)
        return game, [play_checked(game, players, rng) for players in sizes]
    except Exception as error:
        error.add_note(f"seed {seed}:\n{source.decode()}")
        raise


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    played = [len(result[1]) for seed in range(first, first + count) if (result := try_seed(seed))]
    print(f"{count} files, {len(played)} accepted, {sum(played)} hands, no fault")


if __name__ == "__main__":
    main()
