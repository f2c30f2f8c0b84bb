"""Writes the test vectors in docs/vectors/: evenings that meet every message and every refusal.

python -m tests.long.write_vectors    # after a change to version 2, while it is unreleased
"""

import gzip
import io
import json

from msgspec.structs import replace

from games.actions import Check, Fold, Raise
from games.format.library import bundled_game
from games.turns import random_action
from mentalpoker.client.game_choice import every_choice
from mentalpoker.deck.keys_owed import owed_on_folding
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.player import commands as c
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import messages as m
from mentalpoker.table.next_hand import chooser
from mentalpoker.table.rules import ClubTag, Mix, Order, Tournament
from mentalpoker.table.table import Table
from mentalpoker.transcript.format import Logged, read_records
from mentalpoker.transcript.writer import write_transcript
from netmesh.chain.signatures import sign_message
from netmesh.identity import Identity
from netmesh.replica.frames import Submission
from netmesh.wire import encode
from tests.support.paths import ROOT
from tests.support.sra.small import small_group
from tests.support.table.cheats import BadShuffle
from tests.support.table.games import BET, ODD_GAMES, deal, game
from tests.support.table.scenes import calls, in_play, restart, say, shoves, sit
from tests.support.table.sim_table import SimTable, rules_for

FOLDER = ROOT / "docs" / "vectors"
HOLDEM, KUHN = (bundled_game(name).source for name in ("holdem", "kuhn"))
UNLISTED = game(deal("player"), BET).encode()
HUGE = game(deal("player"), BET, decks=10).encode()
SEALING = sealing_public(bytes(range(32)))


def says(guest, *messages):
    for message in messages:
        say(guest, message)
        guest.peer.world.run(0.1)


def strangers_say(guest, message, seeds):
    evening = guest.peer.world
    for seed in seeds:
        stranger = Identity.from_seed(bytes([seed]) * 32)
        body = guest.state.version.codec.encode(message)
        post = Submission(sign_message(stranger, evening.table_id, 1, b"", body))
        guest.peer.act(guest.peer.replica.receive, stranger.key, encode(post), guest.peer.now)
        evening.run(0.3)
    evening.run(2)


def all_propose(guests, motion):
    for guest in guests:
        guest.do(m.Propose(motion), seconds=0.2)


def play_hands(evening, guest, count, choose=calls):
    goal = len(guest.heard("hand_settled")) + count
    evening.play_until(lambda: len(guest.heard("hand_settled")) >= goal, choose)


def lobby():
    evening = SimTable(1, rules_for(Mix((KUHN, HOLDEM), Order.ROTATION), rebuys=False, clock=0))
    ann = sit(evening, "ann")
    says(ann, b"\xc0", m.Propose(m.Start()), m.Propose(m.Grant(0, 5)), m.BuyChips(), m.SitIn())
    says(ann, m.Unattended(False), m.Unattended(True), m.Pause(False), m.UseTimeBank())
    says(ann, m.AskSeat("ann", SEALING, None, False), m.AskToWatch("ann"), m.Vote(9, True))
    says(ann, m.AskSeat("=1", SEALING, None, True), m.AskSeat("bot", bytes(32), None, True))
    says(ann, m.Propose(m.Admit(bytes(32), "x", SEALING, False)), m.Propose(m.Dismiss(bytes(32))))
    says(ann, m.Propose(m.AdmitWatcher(bytes(32), "x")))
    says(ann, m.RemoveBot(7), m.RemoveBot(0), m.Choose(None), m.SignLine(0))
    says(ann, m.Propose(m.ChangeGame(Mix((b"<x/>",)))))
    says(ann, m.StandUp(), m.StandUp(), m.SitOut(), m.SitIn(4))
    for _ in range(9):
        says(ann, m.AskSeat("Ann", SEALING, 4, True))
    says(ann, m.AskSeat("one more", SEALING, None, True), m.SitIn(1), m.StandUp())
    says(ann, m.AskSeat("one more", SEALING, None, True), m.SitIn())
    says(ann, m.Propose(m.Remove(1, True)), m.Propose(m.ChangeGame(Mix((KUHN,)))))
    for seat in range(1, 100):
        says(ann, m.RemoveBot(seat), m.AskSeat("bot", SEALING, None, True))
    says(ann, m.Propose(m.Remove(1, False)), m.Propose(m.Grant(1, 5)))
    strangers_say(ann, m.AskToWatch("eve"), range(31))
    strangers_say(ann, m.Back(), [40])
    strangers_say(ann, m.Overdue(0, m.Task.PRESENCE), [41])
    says(ann, m.Propose(m.Dismiss(ann.state.lasting.watchers[0].key)), m.Propose(m.Adjourn()))
    says(ann, m.SitOut(), m.SignLine(0))
    return ann


def cash_game():
    extras = {"straddle": True, "run_twice": True, "bomb_pot_every": 4, "time_bank": 30}
    evening, guests = in_play(4, clock=600, **extras)
    ann, bob, cat, dan = guests
    tag, turn = ann.state.play.tag, dan.turn().turn
    for guest in guests:
        guest.do(c.Prefer(straddle=True, run_twice=True), seconds=0)
    says(ann, m.Act(0, tag, Check()), m.Act(1, tag, Fold()), m.Open(0, tag, ()))
    says(ann, m.Open(0, bytes(16), ()), m.Seal(0, tag, (), ()), m.Answer(0, tag, (), ()))
    says(ann, m.ShowAfterHand(0, tag, ()), m.Reveal(0, tag, b""), m.Claim(0, tag, b""))
    says(ann, m.Relocked(0, bytes(32), m.Relock(b"", b"", b"", b"")), m.Overdue(1, m.Task.KEYS))
    says(ann, m.Propose(m.Start()), m.SitIn(8), m.Pause(True), m.Pause(False), m.Pause(True))
    say(dan, m.Act(3, tag, Raise(11)), turn)
    says(dan, m.UseTimeBank(), m.UseTimeBank(), m.BuyChips(5))
    dan.decide(Fold())
    says(dan, m.Open(3, tag, ()))
    for unit, guest in enumerate(guests[:3], 20):
        says(guest, m.Propose(m.ChangeGame(Mix((HOLDEM,), unit=unit))))
    all_propose(guests[:3], m.Grant(1, 500))
    dan.do(c.ShowCards())
    cat.do(m.SitOut())
    cat.doctor = lambda app, sent: [] if isinstance(sent, m.Reveal) else [sent]
    play_hands(evening, ann, 3)
    says(bob, m.BuyChips(10**6))
    cat.do(m.SitIn(9))
    cat.player.outbox._underway.clear()
    evening.play_until(lambda: (2, m.Task.READY) in ann.state.duties, calls)
    duty = ann.state.duties[2, m.Task.READY]
    ready = m.Ready(2, duty.detail, 0, 0, False, False)
    says(cat, replace(ready, terms=replace(duty.detail, unit=1)))
    say(cat, ready, duty.turn)
    cat.doctor = lambda app, sent: [sent]
    restart(cat)
    play_hands(evening, ann, 2)
    eve = evening.arrive(None, "eve", sits_at_once=False)
    eve.do(c.Watch(True), seconds=2)
    for guest in guests[:3]:
        guest.do(m.Vote(ann.state.lasting.polls[-1].id, True))
    says(eve, m.Leave(True))
    strangers_say(ann, m.AskSeat("x", SEALING, None, False), range(21))
    say(dan, m.Unattended(True))
    says(dan, m.Vote(ann.state.lasting.polls[-1].id, True))
    dan.do(m.Leave(for_good=True), seconds=2)
    restart(dan)
    evening.until(lambda: ann.state.lasting.polls[-1].proposer == dan.peer.key)
    for guest in guests[:2]:
        guest.do(m.Vote(ann.state.lasting.polls[-1].id, True))
    play_hands(evening, ann, 2)
    evening.until(lambda: ann.state.running and ann.state.play.actor is not None)
    all_propose(guests[:3], m.Remove(3, ban=True))
    says(dan, m.AskSeat("dan", SEALING, None, False))
    all_propose(guests[:2], m.BombPot())
    all_propose(guests[:2], m.Adjourn())
    says(ann, m.Propose(m.BombPot()))
    evening.play_until(lambda: ann.heard("closed"), shoves)
    return ann


def club_night():
    money = {"least_buy_in": 400, "most_buy_in": 2000, "chip_value": "0.05", "currency": "EUR"}
    mix, club = Mix((HOLDEM,), Order.DEALERS_CHOICE), ClubTag(bytes([9]) * 32, "Fridays")
    evening = SimTable(1, rules_for(mix, club=club, sealed=True, clock=600, **money))
    ann = sit(evening, "ann", buy_in=2000)
    strangers_say(ann, m.AskSeat("x", SEALING, None, False, 399), [1])
    for change in {"clock": 9}, {"chips": 399}, {"sealed": True}, {"most_buy_in": 1500}:
        says(ann, m.Propose(m.ChangeRules(**change)))
    bob, cat, dan = guests = [sit(evening, buy_in=400) for _ in range(3)]
    all_propose(guests, m.Start())
    says(ann, m.Choose(None))
    evening.until(lambda: ann.state.running)
    all_propose(guests, m.ChangeRules(unit=20, sealed=False, run_twice=True, time_bank=30))
    all_propose(guests, m.ChangeRules(least_buy_in=900, clock=700))
    play_hands(evening, ann, 1)
    says(dan, m.BuyChips(1), m.BuyChips(600))
    says(evening.guests[chooser(ann.state).key], m.Choose(UNLISTED))
    says(cat, m.SitOut(declines=True))
    says(evening.guests[chooser(ann.state).key], m.Choose(HOLDEM))
    for guest in ann, bob, dan:
        guest.do(c.AcceptTerms(guest.view().new_terms))
    play_hands(evening, ann, 1)
    for guest in guests:
        guest.do(m.Leave(for_good=False), seconds=2)
    ann.do(c.EndNight(), seconds=2)
    return ann


def cheats():
    evening, guests = in_play(7, clock=0, grace=1)
    ann, bob, cat, dan, eve, *_ = guests
    says(dan, m.Act(3, dan.state.play.tag, Fold()))
    play_hands(evening, ann, 1)
    BadShuffle(eve)
    evening.play_until(lambda: ann.heard("ejected"), calls)
    cat.peer.crash()
    evening.play_until(lambda: ann.state.seat(2).away, calls)
    says(bob, *[m.Choose(b" " * 1_100_000)] * 7)
    for message in (m.Choose(b" " * 1_100_000), m.Back()):
        say(bob, message)
    evening.until(lambda: len(ann.heard("ejected")) == 2)
    play_hands(evening, ann, 2)
    return ann


def bots():
    evening = SimTable(3, rules_for("follow-the-queen", players=4, grace=600, sealed=True))
    ann, _, mal = (sit(evening, name, "call") for name in ("ann", "bob", "mal"))
    mal.doctor = lambda app, sent: [] if isinstance(sent, m.Open) and sent.seat == 3 else [sent]
    mal.do(c.AddBot("call"), seconds=0)
    evening.until(lambda: mal.state.running)
    evening.run(1)
    play, sight = mal.state.play, mal.player.cards.by_seat[3]
    mal.doctor = lambda app, sent: [sent]
    says(mal, m.Act(3, play.tag, Fold(), sight.keys(owed_on_folding(play.cards, 3))))
    says(mal, m.Act(3, play.tag, Fold()))
    evening.until(lambda: len(ann.heard("hand_settled")) == 5)
    return ann


def set_aside():
    evening, (ann, bob, cat) = in_play(3, grace=1, clock=600, seed=2)
    for hand in range(2):
        ann.doctor = lambda app, s: (
            [] if isinstance(s, m.Open) and app.state.play.hand.is_run_out else [s]
        )
        evening.play_until(
            lambda: bob.state.running and bob.state.play.hand.is_run_out,
            lambda guest, turn: Fold() if guest is cat else shoves(guest, turn),
        )
        ann.peer.crash()
        if hand:
            all_propose([bob, cat], m.Adjourn())
        evening.until(lambda n=hand: len(bob.heard("set_aside")) > n)
        bob.do(m.BuyChips(), seconds=1)
        ann.doctor = lambda app, sent: [sent]
        ann.peer.start()
        evening.run(5)
        ann.do(m.BuyChips())
        evening.play_until(
            lambda: bob.state.lasting.closed or (bob.state.running and bob.state.is_live(ann.seat)),
            calls,
        )
    return bob


def tournament():
    mix = every_choice(Mix((HOLDEM, KUHN, HUGE), Order.DEALERS_CHOICE, unit=10))
    evening = SimTable(
        1,
        rules_for(
            replace(mix, games=mix.games[:8]), tournament=Tournament(2), players=4, chips=200
        ),
    )
    ann, *_ = (sit(evening, strategy="random" if seat else None) for seat in range(4))
    evening.until(lambda: ann.view().choosing)
    says(ann, *map(m.Choose, (UNLISTED, KUHN, HUGE)), m.StandUp(), m.Propose(m.BombPot()))
    says(ann, m.Propose(m.ChangeRules(chips=500)), m.Propose(m.ChangeRules(clock=60)))
    strangers_say(ann, m.AskSeat("late", SEALING, None, False), [1])
    says(ann, m.Choose(None), m.SitOut())
    evening.until(lambda: ann.heard("closed"), 600)
    return ann


def many_games():
    names = ("five-card-draw", "seven-card-stud", "baseball", "blind-mans-bluff", "short-deck")
    games = (*(xml.encode() for xml in ODD_GAMES), *(bundled_game(name).source for name in names))
    evening, guests = in_play(4, Mix(games, hands_each=2, unit=10), chips=10**5, clock=600)
    rng = evening.rng

    def choose(guest, turn):
        play = guest.state.play
        if rng.random() < 0.02:
            says(guest, m.Act(guest.seat.id, play.tag, Fold()))
            return None
        return calls(guest, turn) if hasattr(turn, "to_call") else random_action(turn, rng)

    for guest in guests:
        guest.player.consent.accept_mix(guest.state.lasting.mix, has_seen_all=True)
    play_hands(evening, guests[0], 2 * len(games), choose)
    return guests[0]


EVENINGS = (lobby, cash_game, club_night, cheats, bots, set_aside, tournament, many_games)


def happenings(transcript):
    """What the vectors' JSON lines say of a transcript, as this program computes it."""
    records = read_records(io.BytesIO(transcript))
    genesis, *entries = (record.entry for _, record in records if isinstance(record, Logged))
    table = Table(genesis, ProofChecker(small_group()))
    jobs, start, tag = [], None, None
    for entry in entries:
        table.apply(entry, trusted=False)
        state, before = table.state, jobs
        under_way = [
            state.running and state.running.cards.job,
            state.upcoming and state.upcoming.deck,
        ]
        jobs = [job.name.hex() for job in under_way if job]
        line = {"verdicts": table.verdicts, "jobs": [job for job in jobs if job not in before]}
        if table.start is not start:
            start, line["checkpoint"] = table.start, table.start.checkpoint.hex()
        if state.play and state.play.tag != tag:
            tag, line["tag"] = state.play.tag, state.play.tag.hex()
        if line := {name: value for name, value in line.items() if value}:
            yield {"entry": entry.index, **line}


def main():
    FOLDER.mkdir(exist_ok=True)
    for evening in EVENINGS:
        write_transcript(evening().store, file := io.BytesIO())
        name = evening.__name__.replace("_", "-")
        (FOLDER / f"{name}.mpt.gz").write_bytes(gzip.compress(file.getvalue(), mtime=0))
        lines = "".join(f"{json.dumps(line)}\n" for line in happenings(file.getvalue()))
        (FOLDER / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main()
