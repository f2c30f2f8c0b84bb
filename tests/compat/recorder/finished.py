"""Nights that were played to their end."""

from pathlib import Path

from games.actions import Call, Discard, Fold, Muck, Raise
from games.library import bundled_game
from games.turns import BetTurn, ShowTurn
from mentalpoker import commands as c
from mentalpoker.mixes import find_mix
from mentalpoker.player.follower import SKIM_FROM_ENTRIES, SKIMMED
from mentalpoker.sra.group import standard_group
from mentalpoker.table import messages as m
from mentalpoker.table import requests as r
from mentalpoker.table.rules import Mix, Order, Tournament
from tests.compat.recorder import games
from tests.compat.recorder.staging import (
    FOUNDED_AT,
    at_random,
    calls,
    folds,
    go,
    keep,
    next_hand,
    people,
    play,
    send,
    shoves,
    to_the_end,
    vote,
    vote_through,
)
from tests.night import cheats
from tests.night.evening import Evening, rules_for

SCENES = []


def scene(function):
    SCENES.append(function)
    return function


def mix(*sources, **settings):
    return Mix(tuple(source.encode() for source in sources), **settings)


def actor(guests):
    return next(guest for guest in guests if guest.turn())


@scene
def motions(folder):
    """Every motion, passed, lost or left to lapse; late joiners, a bot and a ban."""
    rules = rules_for(games.SMALL, clock=60, grace=5, time_bank=40, founded_at=FOUNDED_AT)
    evening = Evening(1, rules, standard_group())
    ann = evening.arrive(None)
    evening.run(1)
    bob = evening.arrive(None, sits_at_once=False)
    evening.run(1)
    bob.do(c.Sit(place=4))
    cat = evening.arrive(None)
    evening.run(2)
    cat.do(r.SitIn(2))
    vote_through(r.Start(), ann, bob)
    evening.run(1)
    actor((ann, bob, cat)).do(r.UseTimeBank(), r.UseTimeBank())
    bob.do(r.Pause(True))
    cat.do(r.Pause(False))
    cat.do(r.Propose(r.Grant(cat.seat.id, 999)))  # nobody answers
    vote_through(r.Grant(bob.seat.id, 250), ann, cat)
    bob.do(r.Propose(r.Remove(ann.seat.id, False)))
    vote(False, ann, cat)
    vote_through(r.BombPot(), ann, bob)
    next_hand(evening, ann, folds)
    dan = evening.arrive(None)
    evening.run(3)
    vote(True, ann, bob)
    evening.arrive(None)
    evening.run(3)
    vote(False, ann, bob)
    ann.do(c.AddBot("call", "robo"))
    vote(True, bob, cat)
    next_hand(evening, ann)
    for guest in (ann, cat, dan):
        guest.do(r.BuyChips())
    vote_through(r.Remove(dan.seat.id, False), ann, bob, cat)
    next_hand(evening, ann, at_random(1))
    ann.do(r.RemoveBot(4))
    vote_through(r.Remove(dan.seat.id, True), bob, cat)
    vote_through(r.ChangeGame(mix(games.TWO_STREETS, unit=25)), bob, cat)
    for _ in range(2):
        next_hand(evening, ann, folds)
    vote_through(r.Adjourn(), cat, ann)
    to_the_end(evening, ann)
    return keep(folder, evening, ann, single_hands=(3, 6))


@scene
def comings_and_goings(folder):
    """Sitting out, standing up, quitting, leaving in mid-hand and coming again; a watcher."""
    evening, (ann, bob, cat, dan) = people(4, games.SMALL)
    eve = evening.arrive(None, sits_at_once=False)
    bob.do(r.SitOut())
    cat.do(r.StandUp())
    next_hand(evening, ann, at_random(2))
    bob.do(r.SitIn())
    cat.do(r.SitIn(5))
    next_hand(evening, ann)
    play(evening, dan.turn)
    dan.decide(Raise(80))
    go(dan, for_good=True)
    next_hand(evening, ann)
    go(cat, for_good=False)
    dan.peer.start()
    evening.run(3)
    vote(True, ann, bob)
    next_hand(evening, ann)
    cat.peer.start()
    evening.run(3)
    for _ in range(2):
        next_hand(evening, ann, folds)
    play(evening, bob.turn)
    bob.decide(Raise(800))
    go(bob, for_good=True)
    next_hand(evening, ann, folds)
    for guest in (cat, dan, ann):
        go(guest, for_good=True)
    return keep(folder, evening, ann, bob, eve, single_hands=(3,))


@scene
def forfeits(folder):
    """Clocks that run out, crashes that forfeit hands, the bench, and keys that come late."""
    evening, (ann, bob, cat) = people(3, games.SMALL, clock=5, hands=12)
    play(evening, cat.turn)
    cat.decide(Raise(60))
    cat.peer.crash()
    next_hand(evening, ann)
    cat.peer.start()
    evening.run(2)
    play(evening, lambda: cat.turn() and cat.state.lobby.hands > 1, folds)
    cat.peer.crash()
    next_hand(evening, ann)
    cat.peer.start()
    play(evening, lambda: ann.state.is_live(cat.seat) if cat.player.peer else False, folds)
    play(
        evening,
        lambda: bob.seat.standing,
        lambda guest, turn: guest is not bob and calls(guest, turn),
    )
    bob.do(r.SitIn())
    to_the_end(evening, ann, folds)
    return keep(folder, evening, ann, single_hands=(1,))


@scene
def missed_deals(folder):
    """Players who are gone between hands or while sitting out, and keys that never come."""
    evening, (ann, bob, cat, dan, eve) = people(5, games.SMALL, hands=5)
    eve.do(r.SitOut())
    play(evening, dan.turn)
    dan.decide(Fold())
    dan.peer.crash()
    next_hand(evening, ann)
    eve.peer.crash()
    evening.run(20)
    dan.peer.start()
    evening.run(2)
    ann.do(r.Pause(True))
    play(evening, lambda: not ann.state.running, folds)
    evening.run(1)
    bob.do(r.BuyChips(), r.SitOut())
    cat.do(r.BuyChips(1))
    bob.do(r.SitIn())
    ann.do(r.Pause(False))
    evening.run(1)
    play(evening, cat.turn)
    cat.peer.crash()
    to_the_end(evening, ann)
    return keep(folder, evening, ann)


@scene
def sealed(folder):
    """No keys are revealed. Opponents-only cards, mucks, and cards shown after the hand."""
    evening, (ann, bob, cat) = people(3, games.FOREHEAD, sealed=True, hands=3)
    bob.do(c.ShowCards())
    next_hand(evening, ann, lambda guest, turn: Fold() if guest is bob else calls(guest, turn))
    next_hand(
        evening,
        ann,
        lambda guest, turn: (
            Muck() if isinstance(turn, ShowTurn) and guest is cat else calls(guest, turn)
        ),
    )
    go(cat, for_good=False)
    to_the_end(evening, ann)
    return keep(folder, evening, ann, bob)


@scene
def tournament(folder):
    """Levels by hands, absent players who post, two who go out together, and a winner."""
    evening, (ann, _, cat, dan) = people(4, games.SMALL, chips=100, tournament=Tournament(2))
    cat.do(r.SitOut())
    go(dan, for_good=False)
    for _ in range(4):
        next_hand(evening, ann, at_random(3) if ann.state.lobby.hands == 1 else calls)
    cat.do(r.SitIn())
    dan.peer.start()
    evening.run(2)
    next_hand(evening, ann)
    to_the_end(evening, ann, shoves)
    return keep(folder, evening, ann, single_hands=(3,))


@scene
def adjourned_tournament(folder):
    """Levels by minutes, a leaver, and places that go by the stacks."""
    evening, (ann, bob, cat) = people(3, games.SMALL, tournament=Tournament(level_minutes=1))
    evening.run(70)
    next_hand(evening, ann, folds)
    go(cat, for_good=True)
    next_hand(evening, ann)
    vote_through(r.Adjourn(), ann, bob)
    to_the_end(evening, ann)
    return keep(folder, evening, ann)


@scene
def walkover(folder):
    """A tournament's last two, one of whom sits a hand out and pays the blind."""
    evening, (ann, bob) = people(2, games.SMALL, tournament=Tournament(), hands=3)
    bob.do(r.SitOut())
    play(evening, lambda: ann.state.lobby.hands == 2)
    bob.do(r.SitIn())
    to_the_end(evening, ann)
    return keep(folder, evening, ann, single_hands=(2,))


@scene
def rotation(folder):
    """An orbit of each game, one that does not fit, and change rules by deals and minutes."""
    games_played = mix(games.RISING, games.FOR_TWO, games.STUD, unit=15)
    evening, (ann, *_) = people(3, games_played, hands=8, chips=5000)
    next_hand(evening, ann)
    evening.run(130)
    to_the_end(evening, ann, at_random(4))
    return keep(folder, evening, ann)


@scene
def options(folder):
    """Straddles, bomb pots, running it twice, side pots and rebuys."""
    rules = {"straddle": True, "run_twice": True, "bomb_pot_every": 3, "chips": 101, "hands": 6}
    evening, guests = people(3, games.TWO_STREETS, **rules)
    for guest in guests:
        guest.do(c.Prefer(straddle=True, run_twice=True))
    for choose in (folds, calls, shoves, shoves, at_random(5), shoves):
        for guest in guests:
            guest.do(r.BuyChips(60))
        next_hand(evening, guests[0], choose)
    to_the_end(evening, guests[0])
    return keep(folder, evening, guests[0], single_hands=(3,))


def choices(folder, players, sources, choose, hands_each=0, **rules):
    """A dealer's choice of these games in turn. None keeps the last."""
    played = mix(games.SMALL, order=Order.DEALERS_CHOICE, hands_each=hands_each)
    hands = len(sources) * (hands_each or 1)
    evening, guests = people(players, played, hands=hands, **{"chips": 5000} | rules)
    for source in sources:
        play(evening, lambda: any(guest.view().choosing for guest in guests), choose)
        for guest in guests:
            if guest.view().choosing:
                guest.do(r.Choose(source and source.encode()))
        for guest in guests:
            guest.do(r.BuyChips(), seconds=0.05)
    to_the_end(evening, guests[0], choose)
    return keep(folder, evening, guests[0])


def stays_in(seed):
    """At random, but seldom folding or betting much, so that hands reach their last steps."""
    choose = at_random(seed)

    def tamely(guest, turn):
        action = choose(guest, turn)
        if isinstance(action, Raise):
            return Raise(min(action.to, turn.min_to + 3))
        return calls(guest, turn) if isinstance(action, Fold) and guest.name != "cat" else action

    return tamely


@scene
def dealers_choice(folder):
    """Changed and exposed cards, two boards from two decks, and odd chips."""
    sources = (games.CHANGING, None, games.TWO_BOARDS, None)
    return choices(
        folder, 3, (*sources, games.TIE, games.TIE_FACE_UP, games.NOBODY_QUALIFIES), stays_in(6)
    )


@scene
def draws(folder):
    """Discards that are shuffled in, go under the stub, or make a new deck."""
    sources = (games.RESHUFFLED, games.UNDER_THE_STUB, games.SHORT_DRAW)
    return choices(folder, 3, sources, stays_in(7), hands_each=2)


@scene
def face_up_rules(folder):
    """Extra cards, payments, pay or fold, and wild cards that follow the queen."""
    evening, (ann, *_) = people(3, games.FACE_UP, hands=5, chips=5000)
    to_the_end(evening, ann, stays_in(8))
    return keep(folder, evening, ann)


@scene
def stud(folder):
    """Four players on short stacks: the bring-in, a cap, high and low, and a deck that runs out."""
    evening, (ann, *_) = people(4, games.STUD, hands=3, chips=90, rebuys=False)
    to_the_end(evening, ann, stays_in(9))
    return keep(folder, evening, ann)


@scene
def eight_game(folder):
    """A hand of each of eight bundled games, with whole decks."""
    played = find_mix("eight-game", Path("no games"))
    evening, (ann, _) = people(2, Mix(played.games, hands_each=1, unit=played.unit), hands=8)
    to_the_end(evening, ann, stays_in(10))
    return keep(folder, evening, ann)


@scene
def ejections(folder):
    """A bad shuffle, a bad lock, a false key and a false reveal, each from another player."""
    evening, (ann, _, cat, dan, eve, fay) = people(6, games.SMALL, hands=4)
    for guest, cheat, how in (
        (fay, cheats.FalseKey, "false key"),
        (eve, cheats.BadShuffle, "duplicated card"),
        (dan, cheats.BadLock, "swapped cards"),
        (cat, cheats.FalseReveal, "false key"),
    ):
        cheat(guest, how)
        play(evening, lambda guest=guest: ann.state.seats_of(guest.peer.key)[0].is_barred)
    to_the_end(evening, ann)
    return keep(folder, evening, ann, single_hands=(1,))


@scene
def conviction(folder):
    """A sequencer who has folded signs two histories, and the others play on without them."""
    for seed in range(20):
        evening, guests = people(5, games.SMALL, seed, hands=2)
        forker = evening.guests[guests[0].peer.status().sequencer]
        witness = next(guest for guest in guests if guest is not forker)
        cheats.folded_forker(forker)
        to_the_end(
            evening,
            witness,
            lambda g, turn, forker=forker: Fold() if g is forker else calls(g, turn),
        )
        if witness.heard("ejected"):
            return keep(folder, evening, witness, single_hands=(1,))
    raise AssertionError("nobody was convicted")


@scene
def bad_boxes(folder):
    """Keys to opponents-only cards are sealed badly, and so opened in the clear."""
    evening, (ann, bob, _) = people(3, games.FOREHEAD, hands=2)
    cheats.BadBoxes(bob)
    to_the_end(evening, ann)
    return keep(folder, evening, ann)


@scene
def refusals(folder):
    """Requests and moves that the table refuses, and that must go on changing nothing."""
    evening, guests = people(3, games.SHORT_DRAW, hands=2)
    ann, bob, _ = guests
    for request in (
        r.SitIn(),
        r.SitIn(2),
        r.RemoveBot(0),
        r.Pause(False),
        r.UseTimeBank(),
        r.Vote(9, True),
        r.Choose(bundled_game("kuhn").source),
        r.Propose(r.Start()),
        r.Propose(r.Remove(9, False)),
        r.Propose(r.ChangeGame(mix(games.FOR_TWO))),
        r.Propose(r.ChangeGame(mix("<PokerGame"))),
    ):
        bob.do(request)
    send(bob, m.SignLedger(bytes(32)))
    send(bob, m.AskSeat("bob", bob.seat.sealing_key, None, False))
    evening.arrive(None)

    def after_a_slip(guest, turn):
        if guest is bob:
            slip = Call(1) if isinstance(turn, BetTurn) else Discard(())
            send(bob, m.Act(bob.seat.id, bob.state.play.tag, slip), bob.turn().turn)
        return calls(guest, turn)

    next_hand(evening, ann, after_a_slip)
    to_the_end(evening, ann)
    return keep(folder, evening, ann)


@scene
def rare_steps(folder):
    """Discards replaced on the board, steps with nothing to do, and a pot that nobody earns."""
    sources = (games.TO_THE_BOARD, games.NO_PAIR, games.MUCK_RESHUFFLED)

    def choose(guest, turn):
        is_last = guest.state.lobby.hands == len(sources)
        return Fold() if is_last and guest.name == "cat" else calls(guest, turn)

    return choices(folder, 3, sources, choose)


@scene
def smaller_game(folder):
    """A third player joins a rotation of games for two and for three; a pauser leaves."""
    evening, (ann, bob) = people(2, mix(games.FOR_TWO, games.FOR_AS_MANY_AS_FIT), hands=4)
    cat = evening.arrive(None)
    evening.run(3)
    vote(True, ann, bob)
    vote_through(r.ChangeGame(mix(games.FOR_TWO, games.SMALL, hands_each=1, unit=4)), ann, bob)
    for _ in range(2):
        next_hand(evening, ann)
    cat.do(r.Pause(True))
    go(cat, for_good=True)
    to_the_end(evening, ann)
    return keep(folder, evening, ann)


@scene
def tournament_refusals(folder):
    """What a tournament refuses: chips, grants, moving, standing up and entering late."""
    evening, (ann, bob, _) = people(3, games.SMALL, tournament=Tournament(5), hands=2)
    bob.do(r.BuyChips(), r.StandUp(), r.SitIn(5), r.Propose(r.Grant(1, 5)))
    bob.do(r.Pause(True), r.Pause(False), r.Pause(True))
    late = evening.arrive(None, sits_at_once=False)
    evening.run(2)
    send(late, m.AskSeat(late.name, bob.seat.sealing_key, None, False))
    to_the_end(evening, ann)
    return keep(folder, evening, ann)


@scene
def long_night(folder):
    """Keys that come 22 hands late, a watcher who skims, and one killed before catching up."""
    evening, (ann, bob, _) = people(3, games.FOR_AS_MANY_AS_FIT, hands=24)
    play(evening, bob.turn)
    bob.decide(Fold())
    bob.peer.crash()
    play(evening, lambda: ann.state.lobby.hands == 23)
    while ann.state.index < SKIM_FROM_ENTRIES + 50:
        ann.do(r.Pause(False), seconds=0.05)  # refused, and far smaller than a hand
    bob.peer.start()
    dan, eve = (evening.arrive(None, sits_at_once=False) for _ in range(2))
    for watcher in (dan, eve):
        watcher.peer.app.step = lambda now: None  # the log arrives faster than it is applied
        evening.after(5, watcher.peer.crash)
    evening.run(6)
    dan.peer.start()
    to_the_end(evening, ann)
    assert any(record.verdict == SKIMMED for record in dan.archive.records())
    return keep(folder, evening, ann, dan, eve)


@scene
def no_game_fits(folder):
    """Three play a rotation of a game for two and a game for four, so one of them waits."""
    for_four = games.SMALL.replace("<MaxPlayers>", "<MinPlayers>4</MinPlayers><MaxPlayers>")
    evening, (ann, *_) = people(3, mix(games.FOR_TWO, for_four), hands=2)
    to_the_end(evening, ann)
    return keep(folder, evening, ann)
