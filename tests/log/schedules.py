"""Random schedules of faults and cheats against the log, with the toy application.

python -m tests.log.schedules 10000        # that many, from seed 0
python -m tests.log.schedules 1 --from 42  # replay one
"""

import argparse
import time
import traceback
from collections import Counter
from random import Random

from netmesh.log.tally import is_majority
from tests.log.toy import Toy, has_said, say
from tests.sim.faults import schedule_faults
from tests.sim.log_cheats import LOG_CHEATS
from tests.sim.log_checks import Eavesdropper, check_log, check_store, is_halted, split_pairs
from tests.sim.world import World

STORM_S = 20
RECOVERY_S = 90


def build(seed):
    rng = Random(seed)
    size = rng.choice([2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 10])

    class App(Toy):
        chatter_s = size * rng.choice([0.2, 0.6, 2])
        drops_after_s = rng.choice([None, 1, 4])

    world = World(seed, App, delay=rng.choice([0.001, 0.02, 0.1]), jitter=rng.choice([0.002, 0.08]))
    world.found(b"toy")
    for _ in range(size - 1):
        world.after(rng.choice([0, 0, 0, STORM_S / 2]) * rng.random(), world.add().start)
    calm_s = rng.choice([0, 3])
    # Mostly a minority; with more, the log may pause, but must still blame no honest peer.
    most_cheats = size - 2 if rng.random() < 0.15 else (size - 1) // 2
    for peer in rng.sample(world.peers, rng.randint(0, most_cheats)):
        world.after(calm_s + 5 * rng.random(), rng.choice(LOG_CHEATS), peer)
    world.after(calm_s, schedule_faults, world, rng.randint(1, 10), STORM_S - calm_s)
    return world


def play(seed):
    """Run one schedule and say how it ended. A broken promise raises AssertionError."""
    world = build(seed)
    eavesdropper = Eavesdropper(world)
    world.run(STORM_S + 0.001)
    honest = world.honest
    for peer in honest:
        say(peer, b"healed %d" % peer.number)

    def has_recovered():
        return all(has_said(peer, b"healed %d" % each.number) for peer in honest for each in honest)

    def has_stopped():
        return is_halted(world) and all(peer.status().halted for peer in honest)

    recovered = world.run(RECOVERY_S, until=lambda: has_recovered() or has_stopped(), every=0.5)
    check_log(world)
    eavesdropper.check()
    check_store(honest[0])
    if is_halted(world):
        assert len(honest) < len(world.peers), "halted with no liar"
        return "halted with evidence"
    if split_pairs(world):
        # `check_log` allows this only with evidence, between sides that have dropped each other.
        return "split with evidence"
    if not recovered:
        # Members come and go, so the cheats can end up as half of them. Then a pause is right.
        keys = {peer.key for peer in honest}
        chains = [peer.app.chain for peer in honest]
        chains += [n.chain for peer in honest for n in peer.replica._state.branches.nodes.values()]
        assert not all(is_majority(keys, chain.members) for chain in chains), "no progress"
        return "paused without an honest majority"
    return "recovered, with a conviction" if honest[0].status().convicted else "recovered"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--from", dest="first", type=int, default=0)
    options = parser.parse_args()
    endings, started = Counter(), time.process_time()
    for seed in range(options.first, options.first + options.count):
        try:
            endings[play(seed)] += 1
        except Exception:
            endings["FAILED"] += 1
            print(f"seed {seed}: {traceback.format_exc(limit=-1)}", flush=True)
    each_ms = 1000 * (time.process_time() - started) / options.count
    print(f"{dict(endings)}; {each_ms:.0f} ms of CPU each")
    raise SystemExit(1 if endings["FAILED"] else 0)


if __name__ == "__main__":
    main()
