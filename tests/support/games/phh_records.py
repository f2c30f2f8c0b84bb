"""Short ways to write a PHH hand in a test."""

from random import Random

import pytest

from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.phh.notation import RuleBroken
from games.phh.reader import read_history, split_hands
from games.phh.replay import replay
from games.phh.variants import VARIANTS
from games.rules.hand_options import HandOptions
from games.rules.stakes import first_levels
from games.turns import passive_action, random_action


def record(stacks, holes, actions, variant="NT", **fields):
    """Blinds are 3/6, or the ante 2 and the bring-in 2. Commas separate the actions."""
    players, kind = len(stacks), VARIANTS[variant]
    given = {"variant": variant, "antes": [2 * kind.stud] * players, "starting_stacks": stacks}
    given |= {"bring_in": 2} if kind.stud else {"blinds_or_straddles": [3, 6] + [0] * (players - 2)}
    given |= {"small_bet": 6, "big_bet": 12} if kind.fixed else {"min_bet": 6}
    deals = [f"d dh p{seat} {cards}" for seat, cards in enumerate(holes.split(), 1)]
    given["actions"] = deals + [action.strip() for action in actions.split(",") if action]
    lines = (f"{name} = {value!r}" for name, value in (given | fields).items())
    return "\n".join(lines).replace("True", "true").replace("False", "false") + "\n"


def play(text):
    (fields,) = split_hands(text.encode())
    return replay(read_history(fields))


def result(*args, **fields):
    replayed = play(record(*args, **fields))
    assert not replayed.awaited
    return replayed.stacks


def refusal(*args, **fields):
    """Why the last action is refused. The hand must be legal up to it."""
    text = record(*args, **fields)
    last = len(split_hands(text.encode())[0]["actions"])
    with pytest.raises(RuleBroken, match=f"^Action {last} ") as raised:
        play(text)
    return str(raised.value)


def checked_down(seats, *streets):
    checks = ", ".join(f"p{seat} cc" for seat in seats)
    return ", ".join(f"d db {cards}, {checks}" for cards in streets)


def shows(*seats):
    return ", ".join(f"p{seat} sm -" for seat in seats)


TO_RIVER = f"p2 cc, p1 cc, {checked_down((1, 2), '3h8cTd', '5s', 'Qh')}"


def played(game, stacks, seed=0, decide=random_action, **options):
    rng = Random(seed)
    dealer = Dealer(Hand(game, stacks, first_levels(game).stakes, HandOptions(**options)), rng)
    dealer.play(lambda turn: decide(turn, rng))
    return dealer


def calling(turn, rng):
    return passive_action(turn)
