"""Random schedules of faults and cheats against the log, with the toy application.

python -m tests.long.log_schedules 10000        # that many, from seed 0
python -m tests.long.log_schedules 1 --from 42  # replay one
"""

import argparse
import time
import traceback
from collections import Counter
from random import Random

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import is_majority
from netmesh.chain.signatures import sign_complaint
from tests.support.log.cheats import LOG_CHEATS, MORE_CHEATS, PLOTS, Dawdler
from tests.support.log.checks import Eavesdropper, check_log, check_store, is_halted, split_pairs
from tests.support.log.pasts import offer_some
from tests.support.log.toy import Private, Toy, has_said, say
from tests.support.sim.faults import cut_power_mid_write, drop_frames, schedule_faults, slow_down
from tests.support.sim.world import World

STORM_S = 20
RECOVERY_S = 90
BRIEF_S = 0.25  # an accident no longer than this excuses nothing


def build(seed):
    """The world, in which `is_rough` says whether its accidents could excuse a fork."""
    rng = Random(seed)
    size, weather = rng.randint(2, 10), rng.choice(["calm", "restarts", "storm", "storm"])

    class App(rng.choice([Toy, Toy, Private])):
        chatter_s = size * rng.choice([0.2, 0.6, 2])
        drops_after_s = rng.choice([None, 1, 4] + [None] * 6 * (weather != "storm"))

    world = World(seed, App, delay=rng.choice([0.001, 0.02, 0.1]), jitter=rng.choice([0.002, 0.08]))
    world.is_rough, world.honest_until = False, None
    world.found(b"toy")
    lateness = [0, 0, 0, STORM_S / 2] if weather == "storm" or rng.random() < 0.2 else [0]
    for _ in range(size - 1):
        world.after(rng.choice(lateness) * rng.random(), world.add().start)
    calm_s = rng.choice([0, 3]) if weather == "storm" else 4
    grudges = rng.choice([0, 0.4, 1])
    if rng.random() < (0.25 if weather == "storm" else 0.6):
        count = rng.choice([(size - 1) // 2] * 7 + [rng.randint(0, (size - 1) // 2)])
        plot = rng.choice(PLOTS)
        grudges = (
            1 if plot is Dawdler else grudges
        )  # it exploits views that honest peers made small
        world.after(calm_s + 2 * rng.random(), _form_gang, world, plot, count)
    else:
        # Mostly a minority; with more, the log may pause, but must still blame no honest peer.
        most_cheats = size - 2 if rng.random() < 0.15 else (size - 1) // 2
        for _ in range(rng.choice([most_cheats, rng.randint(0, most_cheats)])):
            cheat = rng.choice(LOG_CHEATS + MORE_CHEATS * (1 if weather == "storm" else 4))
            world.after(calm_s + 5 * rng.random(), _corrupt_someone, world, cheat)
    if weather == "storm":
        world.after(calm_s, _storm, world, rng.randint(1, 10), STORM_S - calm_s)
    else:
        world.after(STORM_S, world.heal)
        world.after(calm_s + 2, _bear_grudges, world, grudges)
    if weather == "restarts":
        world.after(calm_s * rng.uniform(0.5, 2.5), _restart, world)
    return world


def _corrupt(world, cheat, peer):
    if world.honest_until is None:
        world.honest_until = min(len(each.store.entries) for each in world.peers) - 1
    cuts = len(world.network.cuts)
    cheat(peer)
    honest = set(world.honest)
    world.is_rough |= len(world.network.cuts) > cuts and any(
        map(honest.issuperset, world.network.cuts)
    )


def _corrupt_someone(world, cheat):
    """Most cheats need to be the sequencer, so half of the time they start as that."""
    leaders = [peer for peer in world.honest if peer.key in _sequencers(world)]
    _corrupt(world, cheat, world.rng.choice(world.rng.choice([leaders, []]) or world.honest))


def _sequencers(world):
    return {peer.status().sequencer for peer in world.peers if peer.is_running}


def _form_gang(world, plot, count):
    """Liars do most harm when their turns as sequencer come one after another, and soon."""
    ring = sorted(world.peers, key=lambda peer: peer.key)
    leaders = _sequencers(world)
    first = next((at for at, peer in enumerate(ring) if peer.key in leaders), 0)
    first += world.rng.choice([0, 1, 1, 1, 1, 1, 1, 2])
    for peer in (ring * 3)[first : first + count]:
        _corrupt(world, plot, peer)


def _storm(world, count, within):
    for kind, seconds in schedule_faults(world, count, within):
        # These three can do harm after they end: by a delayed crash, or a slow or lost frame.
        world.is_rough |= seconds > BRIEF_S or kind in (cut_power_mid_write, slow_down, drop_frames)


def _restart(world, patience=24):
    """One honest peer at a time, and none that alone holds an entry: that excuses nothing."""
    rng, gang = world.rng, getattr(world, "gang", None)
    baited = [
        p
        for p in world.honest
        if p.is_running
        and gang
        and gang.bait
        and p.replica._state.hard_state.signed == gang.bait[0].header.mark
    ]
    if gang and not baited and patience and world.now < STORM_S - 8:
        world.after(0.25, _restart, world, patience - 1)  # for the worst moment
        return
    peer = rng.choice(baited or world.honest)
    index, away_s = len(peer.store.entries) - 1, rng.choice([0.1, 1, 5, 5]) * rng.uniform(0.5, 1.5)
    rest = [each for each in world.honest if each is not peer]
    if peer.is_running and any(
        each.store.digest(index) == peer.store.digest(index) for each in rest
    ):
        peer.crash(is_noticed=rng.random() < 0.7)
        world.after(away_s, peer.start)
    if world.now + away_s + 9 < STORM_S:
        world.after(away_s + rng.uniform(4, 6), _restart, world)


def _bear_grudges(world, chance):
    """Some honest peers suspect others, and one complains, as they would after a short stall."""
    if chance and (stumbler := world.rng.choice(world.honest)).is_running:
        state = stumbler.replica._state
        complaint = sign_complaint(
            stumbler.identity, world.table_id, state.ballot, state.chain.changed_at
        )
        stumbler.act(state.hard_state.complain, complaint)
    for peer in world.honest:
        for other in world.honest if peer.is_running else ():
            if other is not peer and world.rng.random() < chance:
                peer.replica._detector._suspected_at[other.key] = peer.now + STORM_S - world.now


def has_excuse(world):
    """Whether accidents, or liars who were half of the members, could explain a fork."""
    liars = {peer.key for peer in world.peers if not peer.is_honest}
    for peer in world.honest if liars and not world.is_rough else ():
        chain = Chain(world.table_id)
        for entry in peer.store.entries:
            chain.append(entry, trusted=True)
            if chain.index >= world.honest_until and not is_majority(
                chain.members - liars, chain.members
            ):
                return True
    return world.is_rough


def play(seed):
    """Run one schedule and say how it ended. A broken promise raises AssertionError."""
    offer_some(seed)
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

    def is_outnumbered():
        keys = {peer.key for peer in honest}
        return not any(is_majority(keys, peer.app.chain.members) for peer in honest)

    def is_over():
        return has_recovered() or has_stopped() or (world.now > 2 * STORM_S and is_outnumbered())

    world.run(RECOVERY_S, until=is_over, every=0.5)
    recovered = has_recovered()
    check_log(world)
    eavesdropper.check()
    check_store(honest[0])
    if not has_excuse(world):
        assert not split_pairs(world), "a minority split the log"
        assert not is_halted(world), "a minority halted the log"
        assert not any(b"junk" in said.body for peer in honest for said in peer.app.said), "junk"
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
        chains += [
            n.chain for peer in honest for n in peer.replica._state.uncommitted.nodes.values()
        ]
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
