"""Random evenings of the real players, whose transcripts both verifiers then read.

python -m tests.long.reference_tables [SEEDS] [FIRST_SEED]
"""

import io
import sys
from collections import Counter
from itertools import zip_longest
from random import Random

from msgspec.msgpack import decode, encode

from games.actions import Check, Fold
from games.turns import passive_action, random_action
from mentalpoker.player import commands as c
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import messages as m
from mentalpoker.table.rules import ClubTag, Mix, Order, Tournament, most_seats
from mentalpoker.transcript.writer import write_transcript
from tests.long import write_vectors
from tests.long.reference_hands import random_game, same
from tests.support.reference import table
from tests.support.table import cheats
from tests.support.table.games import ODD_GAMES
from tests.support.table.rule_changes import random_change
from tests.support.table.scenes import say, shoves
from tests.support.table.sim_table import SimTable, repeatable_boxes, rules_for

NAMES = ["ann", "Ann", "\u0430nn", "b o", "b  o", "y0u", "x" * 16, "e\u0301\u0301\u0301", "-a"]

ODD_VALUES = [
    None,
    True,
    -1,
    0,
    10,
    2**31,
    2**35 + 1,
    10**12 + 1,
    1.0,
    "",
    "x" * 65,
    b"",
    bytes(32),
    [],
]
CHEATS = [cheats.BadBoxes] * 4 + [
    cheats.FalseKey,
    cheats.FalseReveal,
    cheats.BadLock,
    cheats.Parrot,
]


def random_mix(rng):
    bundled = rng.choice([0, 0.5, 1, 1])
    games = tuple(random_game(rng, bundled) for _ in range(rng.choice([1, 1, 2, 4])))
    if rng.random() < 0.2:
        games = (rng.choice(ODD_GAMES).encode(), *games[1:])
    order = rng.choice([Order.ROTATION] * 3 + [Order.DEALERS_CHOICE])
    return Mix(games, order, rng.choice([0, 1, 2]), rng.choice([0, 0, 4, 25]))


def random_rules(rng, players):
    levels = Tournament(rng.choice([0, 2]), rng.choice([0, 1]))
    switches = {name: rng.random() < 0.6 for name in ("sealed", "rebuys", "straddle", "run_twice")}
    tournament = levels if rng.random() < 0.35 else None
    least, most = (0, 0) if tournament else (rng.choice([0, 50]), rng.choice([0, 2500]))
    return rules_for(
        mix := random_mix(rng),
        players=min(rng.choice([0, players, players]), most_seats(mix)),  # as `host` requires
        chips=rng.choice([60, 300, 2000]),
        hands=rng.choice([0, 0, 6]),
        clock=rng.choice([0, 3, 30]),
        grace=1,
        tournament=tournament,
        least_buy_in=least,
        most_buy_in=most,
        club=rng.choice([None, ClubTag(bytes(32), "Fridays")]),
        bomb_pot_every=rng.choice([0, 0, 3]),
        **switches,
    )


def random_motion(rng, lasting):
    target = rng.randrange(len(lasting.seats) + 1)
    return rng.choice(
        [
            *[m.Grant(target, rng.randint(1, 300)), m.BombPot(), m.ChangeGame(random_mix(rng))] * 4,
            m.Remove(target, rng.random() < 0.3),
            m.Dismiss(rng.choice([bytes(32), *(watcher.key for watcher in lasting.watchers)])),
            m.Start(),
            m.Adjourn(rng.random() < 0.5),
            *[random_change(rng)] * 8,
        ]
    )


def random_message(rng, guest):
    lasting, play, seat = guest.state.lasting, guest.state.play, guest.seat.id
    tag, coin = play.tag if play else bytes(16), rng.random() < 0.5
    place, anyone = rng.choice([None, rng.randrange(10)]), rng.randrange(len(lasting.seats) + 1)
    return rng.choice(
        [
            *[m.SitOut(coin), m.StandUp(), m.SitIn(place), m.SitIn(place), m.Back()] * 2,
            m.BuyChips(rng.choice([None, 20]), 30 * coin),
            m.RemoveBot(anyone),
            m.Pause(coin),
            m.UseTimeBank(),
            m.Vote(rng.randrange(lasting.polls_opened + 2), coin),
            m.Choose(rng.choice([None, b"<x/>", random_game(rng)])),
            m.Unattended(coin),
            m.AskSeat(
                rng.choice(NAMES), sealing_public(bytes(32)), place, False, rng.choice([0, 20, 70])
            ),
            m.AskToWatch(rng.choice(NAMES)),
            m.Overdue(anyone, rng.choice(list(m.Task))),
            m.SignLine(0, 0),
            m.Leave(rng.random() < 0.2) if seat else m.Pause(True),
            *[m.Act(seat, tag, Fold())] * 3,
            m.Act(anyone, tag, Check()),
            m.Open(seat, tag, ()),
            m.ShowAfterHand(seat, tag, ()),
        ]
    )


def mangled(rng, value):
    """With one of its parts, at any depth, replaced, dropped or doubled."""
    if not (isinstance(value, list) and value) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    at = rng.randrange(len(value) > 1, len(value))
    parts = [mangled(rng, value[at])] * rng.choice([0, 2, *[1] * 10])
    return [*value[:at], *parts, *value[at + 1 :]]


class Night:
    """Ann is never made to crash, so that her transcript goes on."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        players = rng.choice([2, 3, 3, 4, 4, 5, 6])
        self.evening = SimTable(seed, random_rules(rng, players))
        self.guests, self.said = [], []
        self.evening.on_send.append(lambda app, message: self.said.append(message))
        self.calm, self.mischief = rng.choice([0.3, 0.7, 0.9]), rng.choice([0.01, 0.05, 0.15])
        for _ in range(players):
            self.arrive()
        if not self.evening.rules.players:
            self.start_by_vote()

    def start_by_vote(self):
        """The last to come holds back, and so may enter a tournament late or never."""
        late = self.guests[-1]
        late.doctor = lambda app, sent: [] if isinstance(sent, m.Back) else [sent]
        late.do(m.SitOut())
        for guest in self.seated():
            guest.do(m.Propose(m.Start()))
        if len(self.guests) > 2 and self.rng.random() < 0.5:
            self.guests.remove(late)

    def arrive(self):
        self.guests.append(self.evening.arrive(None, f"guest {len(self.guests)}"))
        self.evening.run(1)

    def seated(self):
        running = [guest for guest in self.guests if guest.peer.app and guest.player.has_table]
        return [guest for guest in running if guest.state.seats_of(guest.peer.key)]

    def play(self, guest):
        rng, state = self.rng, guest.state
        guest.player.consent.accept_mix(state.lasting.mix, has_seen_all=True)
        if terms := guest.player.consent.terms_to_accept():
            guest.do(c.AcceptTerms(terms) if rng.random() < 0.9 else m.SitOut(), seconds=0)
        if guest.turn() and rng.random() < self.mischief / 2:
            passive = passive_action(state.play.hand.turn)
            say(guest, m.Act(guest.seat.id, state.play.tag, passive, (), True), guest.turn().turn)
        elif guest.turn():
            turn = state.play.hand.turn
            wild = shoves(guest, turn) if rng.random() < 0.1 else random_action(turn, rng)
            calm = rng.random() < self.calm and hasattr(turn, "to_call")
            guest.decide(passive_action(turn) if calm else wild, seconds=0)
        elif state.running and state.play.hand.is_run_out and rng.random() < self.mischief:
            if guest is not self.guests[0]:
                guest.peer.crash()
        elif rng.random() < 0.05:
            vote = [m.Vote(poll.id, rng.random() < 0.9) for poll in state.lasting.polls]
            back = [m.SitIn(), m.BuyChips(), m.Pause(False), m.Choose(None), c.ShowCards()]
            prefer = c.Prefer(straddle=rng.random() < 0.5, run_twice=rng.random() < 0.9)
            guest.do(*vote, *back, prefer, seconds=0)

    def meddle(self, guest):
        rng = self.rng
        roll, duty = rng.randrange(24), rng.choice([None, *guest.state.duties.values()])
        if roll == 0 and len(self.guests) < 8:
            self.arrive()
        elif roll == 1:
            guest.do(c.AddBot("random"), seconds=0)
        elif roll < 4:
            say(guest, m.Propose(random_motion(rng, guest.state.lasting)))
        elif roll > 20:
            guest.peer.is_honest = False  # The sender's program must not read this back.
            body = guest.state.version.codec.encode(rng.choice(self.said))
            say(guest, encode(mangled(rng, decode(body))), b"stale")
        elif roll > 9 or guest is self.guests[0]:
            if isinstance(message := random_message(rng, guest), m.SignLine):
                say(guest, message, b"stale")  # In a recent turn, a few of these are drift.
            else:
                say(guest, message, duty and duty.turn)
        elif roll == 4:
            guest.do(m.Leave(for_good=rng.random() < 0.3), seconds=0)
        elif roll == 6:
            rng.choice(CHEATS)(guest)
        elif roll == 5:
            guest.peer.crash()
        else:
            withheld = rng.choice([m.Open, m.Open, m.Seal, m.Relocked, m.Ready])
            guest.doctor = lambda app, sent: [] if isinstance(sent, withheld) else [sent]

    def recover(self, guest):
        vars(guest).pop("doctor", None)
        vars(guest).pop("meddle", None)
        if guest.peer.app and guest.player.has_table and guest.player.here.seat:
            seat = guest.player.here.seat
            if not (seat.away or seat.stalled or seat.standing > 2):
                return
        if guest.peer.app:
            guest.peer.crash()
        guest.peer.start()

    def transcript(self, rounds):
        rng, ann, pause = self.rng, self.guests[0], 0.05
        for _ in range(rounds):
            if ann.state.lasting.closed or not (seated := self.seated()):
                break
            before = ann.peer.status().index
            for guest in seated:
                self.play(guest)
            if rng.random() < self.mischief and (seated := self.seated()):
                self.meddle(rng.choice(seated))
            if rng.random() < 0.05:
                self.recover(rng.choice(self.guests))
            self.evening.run(pause)
            pause = 0.05 if ann.peer.status().index > before else min(2 * pause, 2)
        self.evening.run(1)
        write_transcript(ann.store, file := io.BytesIO())
        return file.getvalue()


def compare(transcript):
    """Counts what both verifiers find, which must be the same."""
    tally = Counter(transcripts=1)
    for ours, theirs in zip_longest(
        table.happenings(transcript), write_vectors.happenings(transcript)
    ):
        same("entry", ours, theirs)
        tally.update(ours.get("verdicts", []))
        tally.update(checkpoints=int("checkpoint" in ours), jobs=len(ours.get("jobs", [])))
    return tally


def try_seed(seed, rounds=250):
    with repeatable_boxes():
        return compare(Night(seed).transcript(rounds))


def main(seeds=200, first=0):
    tally = Counter()
    for seed in range(first, first + seeds):
        print(f"seed {seed}", end="\r")
        tally += try_seed(seed)
    print("Both verifiers agree on:", *(f"{n} {what}" for what, n in tally.most_common()), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
