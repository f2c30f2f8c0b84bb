"""Tables that stopped before their end, with the homes of all who can resume them."""

import json

from games.actions import Raise
from mentalpoker import commands as c
from mentalpoker.table import requests as r
from mentalpoker.table.rules import Order, Tournament
from tests.compat.recorder import games
from tests.compat.recorder.finished import actor, mix
from tests.compat.recorder.staging import Take, folds, go, keep, next_hand, people, play, vote
from tests.processes import Room, run

SCENES = []


def scene(function):
    SCENES.append(function)
    return function


@scene
def lobby(folder):
    """Two have sat down, and the vote to start is open."""
    evening, guests = people(2, games.SMALL, players=0)
    guests[0].do(r.Propose(r.Start()))
    return keep(folder, evening, guests[0], members=guests)


@scene
def paused(folder):
    """Paused between hands, with the next deck made."""
    evening, guests = people(3, games.SMALL)
    guests[1].do(r.Pause(True))
    play(evening, lambda: guests[0].heard("hand_verified"))
    evening.run(2)
    return keep(folder, evening, guests[0], members=guests, is_paused=True)


@scene
def all_quit(folder):
    """Everyone quit in turn between hands, keeping seat and chips."""
    evening, (ann, bob, cat) = people(3, games.SMALL)
    ann.do(r.Pause(True))
    play(evening, lambda: ann.heard("hand_verified"))
    for guest in (cat, bob):
        go(guest, for_good=False)
    ann.do(r.Pause(False))
    go(ann, for_good=False)
    return keep(folder, evening, ann, cat, members=(ann, bob, cat))


@scene
def mid_hand(folder):
    """A raise awaits its answer in the second hand, with a bot dealt in and a vote open."""
    evening, (ann, bob) = people(2, games.TWO_STREETS)
    ann.do(c.AddBot("call", "robo"))
    vote(True, bob)
    next_hand(evening, ann, folds)
    bob.do(r.Propose(r.Grant(bob.seat.id, 50)))
    actor((ann, bob)).decide(Raise(45), seconds=1)
    return keep(folder, evening, ann, members=(ann, bob))


@scene
def mid_new_deck(folder):
    """A player has crashed and forfeited, and the new deck is half made."""
    evening, (ann, bob, cat) = people(3, games.TWO_STREETS)
    cat.peer.crash()
    play(evening, lambda: (job := ann.state.play.cards.job) and job.step >= 3)
    assert ann.state.play.cards.job.due is not None
    return keep(folder, evening, ann, members=(ann, bob, cat), is_decided=False)


@scene
def sealed_mid_hand(folder):
    """A sealed table in its second hand, with opponents-only cards dealt."""
    evening, guests = people(3, games.FOREHEAD, sealed=True)
    next_hand(evening, guests[0])
    actor(guests).decide(Raise(20), seconds=1)
    return keep(folder, evening, guests[0], members=guests)


@scene
def tournament_mid_hand(folder):
    """A tournament in its second hand and at its second level."""
    evening, guests = people(3, games.SMALL, tournament=Tournament(level_hands=1))
    next_hand(evening, guests[0])
    return keep(folder, evening, guests[0], members=guests)


@scene
def awaiting_choice(folder):
    """The second dealer has yet to choose a game."""
    evening, guests = people(2, mix(games.SMALL, order=Order.DEALERS_CHOICE))
    guests[0].do(r.Choose(None))
    play(evening, lambda: guests[0].heard("hand_verified"))
    evening.run(1)
    return keep(folder, evening, guests[0], members=guests)


@scene
def closed_here(folder):
    """Heads-up, one player's machine died after a raise, and the other typed `close`."""
    evening, (ann, bob) = people(2, games.SMALL)
    next_hand(evening, ann)
    play(evening, bob.turn)
    bob.decide(Raise(100))
    bob.peer.crash()
    evening.run(100)
    ann.do(c.CloseHere())
    ann.peer.store.sync()
    assert ann.player.finished
    return keep(folder, evening, ann, bob, members=(ann, bob))


@scene
def continued(folder):
    """Real processes at hold'em: a night, and then its `--continue`, killed in its first hand."""
    with Room(folder) as room:
        for player in room.table(2, "--hands", 1):
            player.finish()
        players = [
            room.host("ann", "--continue", _latest(folder), "--players", 3, "--clock", 0, bot=None),
            *(room.join(name, bot=None) for name in ("bob", "cat")),
        ]
        for player in players[1:]:
            player.type("sit")
        held = {player.name: player.wait_for("cards", hand=1)["cards"] for player in players}
        first = players[0].wait_for("hand_started")["players"][2]
        next(player for player in players if player.name == first).type("raise 50")
        for player in players:
            player.wait_for("action", action="raise")
    return Take(_latest(folder), ["ann"], members=list(held), held=held)


def _latest(folder):
    listing = run("tables", "--json", "--home", folder / "ann").stdout
    return json.loads(listing.splitlines()[0])["table"]
