"""Real tables of real processes: what a whole hand costs, and the waits that a person feels."""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import trio

from tests.bench.dealing import LIBTMCG_UNITS
from tests.bench.unit import unit_seconds
from tests.support.links.meshes import closed_port
from tests.support.links.proxy import Proxy
from tests.support.processes import NAMES, Process, Room, run

RICH = ("--chips", 10**9)
ROUND_TRIP_SECONDS = 0.1


@contextmanager
def new_room():
    with tempfile.TemporaryDirectory() as folder, Room(folder) as room:
        yield room


def cpu_seconds(players):
    return sum(sum(psutil.Process(player.popen.pid).cpu_times()[:2]) for player in players)


def megabytes(player):
    return psutil.Process(player.popen.pid).memory_info().rss / 1e6


def spread(seconds):
    ms = sorted(1000 * each for each in seconds)
    median, most = statistics.median(ms), ms[int(0.95 * len(ms))]
    return f"median {median:.0f}, 95% {most:.0f}, worst {ms[-1]:.0f} ms"


def children_cpu(*command):
    """The CPU and wall seconds of one command, its worker processes included."""
    before, started = sum(psutil.Process().cpu_times()[2:4]), time.monotonic()
    result = run(*command)
    assert result.returncode == 0, result.stderr
    return sum(psutil.Process().cpu_times()[2:4]) - before, time.monotonic() - started


def whole_hands(count, hands):
    with new_room() as room:
        unit, players = unit_seconds(), room.table(count, *RICH)
        first = players[0].wait_for("hand_started", hand=3)
        before = cpu_seconds(players)
        last = players[0].wait_for("hand_started", hand=3 + hands, timeout=600)
        seconds, memory = cpu_seconds(players) - before, max(map(megabytes, players))
        for player in players:
            player.kill()
        unit = (unit + unit_seconds()) / 2
        units = seconds / hands / unit
        print(
            f"{count} players: a whole hand is {units:,.0f} units "
            f"({LIBTMCG_UNITS[count] / units:.1f}x LibTMCG's dealing), "
            f"{(last['at'] - first['at']) / hands:.2f} s; {memory:.0f} MB a player"
        )
        if count == 6:
            transcript(players[0], unit)


def transcript(player, unit):
    path, hands = player.home / "transcript", len(player.all("hand_started"))
    children_cpu("export", "--home", player.home, "-o", path)
    cpu, wall = children_cpu("verify", path, "--home", player.home)
    print(
        f"  its transcript of {hands} hands: {path.stat().st_size / hands / 1000:.0f} kB a hand; "
        f"verify takes {cpu / hands / unit:.0f} units a hand with start-up, "
        f"on {cpu / wall:.1f} cores"
    )


def seat_people(players):
    for player in players[1:]:
        player.type("sit")
    for player in players:
        player.wait_for("cards")
    return players


def next_to_act(players, answered):
    time.sleep(0.002)
    for player in players:
        if (turns := len(player.all("turn"))) > answered.get(player, 0):
            answered[player] = turns
            return player
    return None


def act(players, answered):
    """The seconds from one typed fold until the last of the players has printed it."""
    while not (player := next_to_act(players, answered)):
        pass
    typed = time.monotonic()
    player.type("fold")
    return max(each.wait_for("action", after=typed)["at"] for each in players) - typed


def waits(hands):
    """Everyone folds at once after the deal, which is while the next deck is being made."""
    with new_room() as room:
        players = seat_people(room.table(6, *RICH, "--clock", 0, bot=None))
        answered, busy, quiet = {}, [], []
        for hand in range(1, hands + 1):
            for _ in range(4):
                busy.append(act(players, answered))
                time.sleep(0.05)
            time.sleep(1.5)
            quiet.append(act(players, answered))
            for player in players:
                player.wait_for("cards", hand=hand + 1)
        print(f"an action on all six screens while a deck is being made: {spread(busy)}")
        print(f"the same once the deck is ready: {spread(quiet)}")
        time.sleep(2)
        before = cpu_seconds(players)
        time.sleep(10)
        print(f"idle: {10 * (cpu_seconds(players) - before) / 6:.2f}% of a core a player")


def between_hands(hands):
    """People look at a result. This is from the last of them typing `next` to everyone's cards."""
    with new_room() as room:
        players = [room.host("ann", "--players", 6, *RICH, "--clock", 0, bot=None)]
        players += [room.join(name, bot=None, plain=True) for name in NAMES[1:6]]
        seat_people(players)
        seconds, answered = [], {}
        for hand in range(1, hands + 1):
            players[0].wait_for("cards", hand=hand)
            time.sleep(1.5)
            while not players[0].all("hand_settled", hand=hand):
                if player := next_to_act(players, answered):
                    player.type("fold")
            for player in players:  # Before its own result is up, `next` does nothing.
                player.wait_to_say(f"After hand {hand}:")
            for player in players[1:-1]:
                player.type("next")
            time.sleep(0.5)
            typed = time.monotonic()
            players[-1].type("next")
            seconds.append(max(p.wait_for("cards", after=typed)["at"] for p in players) - typed)
        print(f"the wait between hands: {spread(seconds)}")


async def slow_link(hands):
    def play(proxies):
        with new_room() as room:
            players = []
            for name, proxy in zip(NAMES, proxies, strict=False):
                start = room.join if players else room.host
                rules = [] if players else ["--players", 6, *RICH, "--clock", 0]
                where = ["--advertise", proxy.address]
                players.append(start(name, *where, *rules, listen=proxy.target, bot=None))
            answered = {}
            seat_people(players)
            return [act(players, answered) for _ in range(5 * hands)]

    with ExitStack() as held:
        ports = [closed_port() for _ in range(6)]
        for holder, _ in ports:
            held.enter_context(holder)
    async with trio.open_nursery() as nursery:
        proxies = [await nursery.start(Proxy(at, ROUND_TRIP_SECONDS / 2).run) for _, at in ports]
        seconds = await trio.to_thread.run_sync(play, proxies)
        nursery.cancel_scope.cancel()
    print(f"an action on all six screens at 100 ms round trips: {spread(seconds)}")


def failover(stop, how):
    seconds = []
    for _ in range(3):
        with new_room() as room:
            players = room.table(4, *RICH)
            players[0].wait_for("action", hand=2)
            name = players[0].all("sequencer")[-1]["name"]
            (victim,) = [player for player in players if player.name == name]
            stopped = time.monotonic()
            stop(psutil.Process(victim.popen.pid))
            heirs = [p.wait_for("sequencer", after=stopped) for p in players if p is not victim]
            seconds.append(max(heir["at"] for heir in heirs) - stopped)
    print(f"a new sequencer on every screen, after the old one {how}: {spread(seconds)}")


def starting():
    helps = [children_cpu("--help")[1] for _ in range(7)]
    print(f"--help: {spread(helps)}")
    for bots in (3, 5, 9):
        seconds = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as home:
                started = time.monotonic()
                process = Process("ann", Path(home), ["practice", "--bots", bots])
                seconds.append(process.wait_for("cards")["at"] - started)
                process.kill()
        print(f"practice with {bots} bots, to first cards: {spread(seconds)}")


def main(arguments=()):
    parts = {
        "hands": lambda: [whole_hands(*size) for size in ((2, 40), (6, 20), (9, 8))],
        "waits": lambda: (waits(15), between_hands(12)),
        "slow": lambda: trio.run(slow_link, 6),
        "failover": lambda: (
            failover(psutil.Process.kill, "is killed"),
            failover(psutil.Process.suspend, "falls silent"),
        ),
        "start": starting,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args(arguments).only
    for part in [parts[only]] if only else parts.values():
        part()


if __name__ == "__main__":
    main(None)
