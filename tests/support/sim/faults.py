"""Accidents, drawn from the seed of the world. Each starts now and ends after `seconds`."""


def kill(world, seconds):
    peer = world.rng.choice(world.peers)
    peer.crash(is_noticed=world.rng.random() < 0.5)
    world.after(seconds, peer.start)


def kill_sequencer(world, seconds):
    sequencers = {peer.status().sequencer for peer in world.peers if peer.is_running}
    for peer in world.peers:
        if peer.key in sequencers:
            peer.crash(is_noticed=world.rng.random() < 0.5)
            world.after(seconds, peer.start)


def kill_everyone(world, seconds):
    for peer in world.peers:
        peer.crash()
        world.after(seconds * world.rng.random(), peer.start)


def cut_power_mid_write(world, seconds):
    peer = world.rng.choice(world.peers)
    peer.store.fuse = world.rng.randrange(20)
    world.after(seconds, peer.start)


def fill_disk(world, seconds):
    peer = world.rng.choice(world.peers)
    peer.store.is_full = True
    world.after(seconds / 2, peer.start)  # it tries again before making room
    world.after(seconds, setattr, peer.store, "is_full", False)
    world.after(seconds, peer.start)


def close_lid(world, seconds):
    peer = world.rng.choice(world.peers)
    peer.sleep()
    world.after(seconds, peer.wake, world.rng.random() < 0.5)


def partition(world, seconds):
    peers = world.rng.sample(world.peers, len(world.peers))
    split = world.rng.randint(1, max(1, len(peers) - 1))
    _cut(world, seconds, peers[:split], peers[split:])


def lose_link(world, seconds):
    _cut(world, seconds, [world.rng.choice(world.peers)], [world.rng.choice(world.peers)])


def drop_frames(world, seconds):
    world.network.loss = world.rng.choice([0.02, 0.1, 0.4])
    world.after(seconds, setattr, world.network, "loss", 0.0)


def slow_down(world, seconds):
    peer = world.rng.choice(world.peers)
    world.network.slow[peer] = world.rng.choice([0.2, 0.8, 2.0, 4.0])
    world.after(seconds, world.network.slow.pop, peer, None)


FAULTS = (
    kill,
    kill_sequencer,
    kill_everyone,
    cut_power_mid_write,
    fill_disk,
    close_lid,
    partition,
    lose_link,
    drop_frames,
    slow_down,
)


def schedule_faults(world, count, within, longest=12.0, kinds=FAULTS):
    """Start `count` accidents in the next `within` seconds, and heal the world at the end of it.

    Returns each accident's kind and length.
    """
    rng, accidents = world.rng, []
    for _ in range(count):
        start = within * rng.random()
        seconds = min(longest * rng.random() ** 2, within - start)
        accidents.append((rng.choice(kinds), seconds))
        world.after(start, accidents[-1][0], world, seconds)
    world.after(within, world.heal)
    return accidents


def _cut(world, seconds, senders, recipients):
    network = world.network
    before = set(network.cuts)
    network.cut(senders, recipients, both_ways=world.rng.random() < 0.5)
    if world.rng.random() < 0.5:
        world.routes_changed()
    world.after(seconds, network.cuts.difference_update, network.cuts - before)
    world.after(seconds, world.routes_changed)
