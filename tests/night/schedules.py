"""Random evenings of faults and cheats against the production log, table and player.

python -m tests.night.schedules 10000        # that many, from seed 0, on every core
python -m tests.night.schedules 1 --from 42  # replay one, with what the first honest player heard
"""

import argparse
import gc
import multiprocessing
import time
import traceback
from collections import Counter
from random import Random

from games.library import bundled_game
from games.loader import load_game
from mentalpoker.table.record import HandRecord
from mentalpoker.table.rules import Tournament
from netmesh.log.tally import is_majority
from tests.night.cheats import TABLE_CHEATS, folded_forker
from tests.night.evening import Evening, repeatable_boxes, rules_for
from tests.night.games import ODD_GAMES
from tests.night.referee import Referee
from tests.sim.faults import schedule_faults
from tests.sim.log_cheats import LOG_CHEATS
from tests.sim.log_checks import check_log, is_halted, split_pairs

STORM_S = 12
RECOVERY_S = 400
SIZES = (2,) * 20 + (3,) * 50 + (4,) * 14 + (5,) * 10 + (6, 6, 7, 8, 9, 10)
BUNDLED = ("holdem", "holdem", "blind-mans-bluff", "five-card-draw", "baseball", "badugi", "kuhn")


def build(seed):
    rng = Random(seed)
    size = rng.choice(SIZES)
    games = [bundled_game(name) for name in BUNDLED] + [
        load_game(xml.encode()) for xml in ODD_GAMES
    ]
    rules = rules_for(
        rng.choice([game for game in games if game.max_players >= size]).source,
        players=rng.choice([size, size, 2]),
        chips=rng.choice([60, 1000, 1000]),
        clock=rng.choice([1, 3]),
        grace=rng.choice([1, 6]),
        sealed=rng.random() < 0.25,
        tournament=Tournament(2) if rng.random() < 0.1 else None,
        run_twice=rng.random() < 0.3,
    )
    delay, jitter = rng.choice([0.02, 0.05]), rng.choice([0.002, 0.002, 0.04])
    evening = Evening(seed, rules, delay=delay, jitter=jitter, grain=0.02)
    guests = [
        evening.arrive(rng.choice(["random", "random", "call"]), think_seconds=0.5, agreeable=True)
        for _ in range(size)
    ]
    for guest in rng.sample(guests, rng.randint(0, (size - 1) // 2)):
        evening.after(6 * rng.random(), _corrupt, guest, rng)
    evening.faults = rng.choice([0, 1, 2, 3, 5])
    calm_s = rng.choice([0, 2, 4])
    evening.after(calm_s, schedule_faults, evening, evening.faults, STORM_S - calm_s, 20)
    return evening


def _corrupt(guest, rng):
    roll = rng.random()
    if roll < 0.55:
        rng.choice(TABLE_CHEATS)(guest, chance=rng.choice([0.3, 1]))
    elif roll < 0.6:
        folded_forker(guest)
    elif roll < 0.7:
        guest.peer.is_honest = False  # he pulls the cable, for good
        guest.peer.crash(is_noticed=rng.random() < 0.5)
        guest.peer.start = lambda: None
    else:
        rng.choice(LOG_CHEATS)(guest.peer)


def play(evening):
    """Runs one evening and says how it ended. A broken promise raises AssertionError."""
    Referee(evening)
    with repeatable_boxes():
        evening.run(STORM_S + 0.001)
        honest = [evening.guests[peer.key] for peer in evening.honest]
        dealt = max((g.state.lobby.hands for g in honest if g.player.peer), default=0)

        def has_played_on():
            return all(_has_finished_a_hand_after(guest, dealt) for guest in honest)

        def has_stopped():
            return is_halted(evening) and all(guest.peer.status().halted for guest in honest)

        played_on = evening.run(RECOVERY_S, lambda: has_played_on() or has_stopped(), every=0.25)
    check_log(evening)
    _check_transcripts(evening, honest)
    if is_halted(evening):
        assert len(honest) < len(evening.peers), "halted with no liar"
        return "halted with evidence"
    if not played_on:
        return _excuse(evening, honest)
    assert not split_pairs(evening)
    names = {guest.name for guest in honest}
    forfeits = {notice.data["name"] for notice in honest[0].heard("forfeit")}
    if not evening.faults and all(peer.cheat is None for peer in evening.peers):
        is_twinned = len(evening.peers) > len(evening.guests)
        assert is_twinned or not forfeits & names, "an honest player on a good network forfeited"
    if honest[0].heard("ejected"):
        return "played on after an ejection"
    return "played on after a forfeit" if forfeits else "played on"


def _has_finished_a_hand_after(guest, hand):
    state = guest.player.peer and guest.state
    return state and (state.lobby.closed or state.lobby.hands - bool(state.running) > hand)


def _check_transcripts(evening, honest):
    """Peers with the same last entry write the same bytes, so each history is verified once."""
    by_head = {
        guest.peer.store.digest(len(guest.peer.store.entries) - 1): guest for guest in honest
    }
    for head, guest in by_head.items():
        if head is not None:
            findings, verification = evening.verify(guest)
            assert verification.table.state.lobby == guest.state.lobby, "verify disagrees"
            for record in findings:
                if isinstance(record, HandRecord) and record.verdict:
                    assert guest.archive.record(record.deal.number).moves == record.moves


def _excuse(evening, honest):
    """The only two reasons for which a healed table may stand still."""
    keys = {guest.peer.key for guest in honest}
    replicas = [guest.peer.replica._state for guest in honest]
    chains = [state.chain for state in replicas]
    chains += [node.chain for state in replicas for node in state.branches.nodes.values()]
    if not all(is_majority(keys, chain.members) for chain in chains):
        return "paused without an honest majority"
    state = honest[0].state
    able = [seat for seat in state.lobby.seats if seat.key in keys and seat.stack]
    needed = 2 if state.lobby.started else state.rules.players
    assert not state.running and len(able) < needed, "play did not resume"
    return "waiting for players"


def run_seed(seed):
    gc.collect()
    started = time.process_time()
    try:
        evening = build(seed)
        ending = play(evening)
    except Exception:
        print(f"seed {seed}: {traceback.format_exc(limit=-3)}", flush=True)
        return "FAILED", 0, time.process_time() - started
    if seed % 500 == 499:
        print(f"seed {seed} done", flush=True)
    hands = max(len(guest.heard("hand_settled")) for guest in evening.guests.values())
    return ending, hands, time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--from", dest="first", type=int, default=0)
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    if options.count == 1:
        evening = build(options.first)
        try:
            print(play(evening))
        finally:
            print(*(n.text for n in evening.guests[evening.honest[0].key].notices), sep="\n")
        return
    gc.freeze()
    # An evening frees next to nothing until it is over, so the workers collect only then.
    with multiprocessing.Pool(options.cores, gc.disable) as pool:
        seeds = range(options.first, options.first + options.count)
        endings, hands, seconds = zip(*pool.imap_unordered(run_seed, seeds, 10), strict=True)
    each_ms = 1000 * sum(seconds) / options.count
    print(f"{dict(Counter(endings))}; {sum(hands)} hands; {each_ms:.0f} ms of CPU each")
    raise SystemExit("FAILED" in endings)


if __name__ == "__main__":
    main()
