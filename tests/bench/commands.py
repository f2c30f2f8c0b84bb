"""Every command from a cold start, and a proved hand of every game at its fullest table.

python -m tests.bench.commands [--decks 8 255]
"""

import argparse
import tempfile
import time
from pathlib import Path

from games.format.library import bundled_game, bundled_names
from mentalpoker.sra.group import standard_group
from tests.bench.table import children_cpu, megabytes, new_room
from tests.support.table.sim_table import table_of


def commands(home):
    path = home / "transcript"
    children_cpu("practice", "--bot", "call", "--hands", 3, "--home", home)
    lines = [
        "games",
        "tables",
        "ledger",
        f"export -o {path}",
        f"export --format phh -o {home / 'a.phhs'}",
        "verify",
        "check baseball",
        "odds AhKh QsQd",
        "odds As2s3d4d --game omaha-hi-lo --opponents 5",
    ]
    for line in lines:
        seconds = min(children_cpu(*line.split(), "--home", home)[1] for _ in range(3))
        print(f"{line.split(' -o ')[0]}: {seconds:.2f} s")
    print(f"replay: {children_cpu('replay', path)[1]:.2f} s")


def games():
    """In the simulator, where the peers share their checks."""
    costs = {}
    for name in bundled_names():
        players = bundled_game(name).max_players
        evening, (ann, *_) = table_of(players, name, group=standard_group(), hands=1)
        started = time.process_time()
        evening.until(lambda ann=ann: ann.heard("hand_verified"))
        costs[f"{name} ({players})"] = time.process_time() - started
    ordered = sorted(costs, key=costs.get)
    ends = ", ".join(f"{name} {costs[name]:.2f} s" for name in [ordered[0], *ordered[-3:]])
    print(f"one hand at a full table, all players in one process: {ends}")


def decks(count, home):
    path = home / "decks.xml"
    extra = f"<DecksOfCards>{count}</DecksOfCards><MinPlayers>".encode()
    path.write_bytes(bundled_game("holdem").source.replace(b"<MinPlayers>", extra))
    with new_room() as room:
        started = time.monotonic()
        ann, _ = room.table(2, "--game", path)
        first = ann.wait_for("cards", timeout=900)["at"]
        second = ann.wait_for("cards", hand=2, timeout=900)["at"]
        assert ann.all("hand_verified") and not ann.all("forfeit")
        print(
            f"{count} decks, two processes: first cards after {first - started:.1f} s, "
            f"then {second - first:.1f} s a hand, in {megabytes(ann):.0f} MB"
        )


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, nargs="+", default=[])
    counts = parser.parse_args(arguments).decks
    with tempfile.TemporaryDirectory() as folder:
        if not counts:
            commands(Path(folder))
            games()
        for count in counts or [8]:
            decks(count, Path(folder))


if __name__ == "__main__":
    main(None)
