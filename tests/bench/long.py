"""A very long night of real processes: whether anything grows with the number of hands.

python -m tests.bench.long [--hands 2000]
"""

import argparse
import subprocess
import time

import psutil

from tests.bench.table import RICH, children_cpu, cpu_seconds, megabytes, new_room
from tests.support.processes import COMMAND, environment

LONG_PATIENCE = 3600


def play(players, hands):
    stretch = max(1, hands // 5)
    marks = [(players[0].wait_for("hand_started", hand=1)["at"], cpu_seconds(players))]
    for hand in range(1 + stretch, hands + 2, stretch):
        while not any(event.get("hand", 0) >= hand for event in players[0].events[-50:]):
            time.sleep(0.05)
            for player in players:
                del player.events[:-100]
        marks.append((time.monotonic(), cpu_seconds(players)))
        wall, cpu = ((now - then) / stretch for then, now in zip(*marks[-2:], strict=True))
        memory = max(map(megabytes, players))
        print(
            f"to hand {hand - 1}: {wall:.3f} s and {cpu:.3f} s of CPU a hand, {memory:.0f} MB",
            flush=True,
        )


def verify(path, home):
    started, peak = time.monotonic(), 0
    command = [*COMMAND, "verify", str(path), "--brief", "--home", str(home)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment())
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.2)
    assert process.returncode == 0
    size, seconds = path.stat().st_size / 1e6, time.monotonic() - started
    print(
        f"verify of {size:.0f} MB: {seconds:.0f} s, at most {peak / 1e6:.0f} MB in its main process"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=2000)
    hands = parser.parse_args().hands
    with new_room() as room:
        ann, bob = players = room.table(2, *RICH)
        play(players, hands)
        bob.kill()
        started = time.monotonic()
        bob = room.resume("bob")
        print(f"resume, to the next action: {bob.wait_for('action')['at'] - started:.2f} s")
        started = time.monotonic()
        cat = room.join("cat")
        seconds = cat.wait_for("cards", timeout=LONG_PATIENCE)["at"] - started
        print(f"a late joiner, to their first cards: {seconds:.0f} s, in {megabytes(cat):.0f} MB")
        for player in (ann, bob, cat):
            player.kill()
        path = ann.home / "out"
        commands = ["tables", "ledger", f"export --hand {hands} -o {path}"]
        commands += [f"export --format {kind} -o {path}" for kind in ("text", "phh", "transcript")]
        for command in commands:
            seconds = children_cpu(*command.split(), "--home", ann.home)[1]
            print(f"{command.split(' -o')[0]}: {seconds:.2f} s")
        verify(path, ann.home)


if __name__ == "__main__":
    main()
