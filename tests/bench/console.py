"""How long a key press takes to reach the screen, through a real pseudo-terminal (POSIX)."""

import os
import select
import statistics
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from cli.console.full_screen import FullScreen
from games.turns import BetTurn
from tests.support.console.rig import Rig
from tests.support.console.terminal import Terminal

CASES = (("holdem", 10, 80, 24), ("seven-card-stud", 8, 80, 24), ("holdem", 10, 200, 60))
PRESSES = 150


def serve(game, players):
    """The console at a full table, late in a hand, with the odds on and the player to act."""
    with tempfile.TemporaryDirectory() as home:
        rig = Rig(Path(home), game, players, me=1, odds=True)
        for _ in range(2 * players):
            rig.act()
        rig.play_until(BetTurn)
        FullScreen(rig.model, ascii_only=False).run()


def delay(terminal, key):
    """Seconds until the frame that shows the key has been written."""
    start, written = time.perf_counter(), b""
    terminal.press(key)
    while key.encode() not in written:
        if not select.select([terminal.fd], [], [], 10)[0]:
            raise TimeoutError(f"{key} never reached the screen")
        written += os.read(terminal.fd, 65536)
    return time.perf_counter() - start


def measure(title, terminal):
    delays = []
    # Each differs from the last, so that the screen changes even if it missed the backspace.
    for key in islice(cycle("éø"), PRESSES):
        delays.append(1000 * delay(terminal, key))
        terminal.press("\x7f")
        time.sleep(0.04)
        terminal.read()
    figures = statistics.median(delays), statistics.quantiles(delays, n=20)[-1], max(delays)
    print(f"  {title}:", *(f"{ms:.1f}" for ms in figures))


def main():
    print("Key press to screen, in ms (median, 95th percentile, worst):")
    for game, players, width, height in CASES:
        command = ("-m", "tests.bench.console")
        with Terminal(game, players, width=width, height=height, python=command) as terminal:
            terminal.expect("(?s)equity.*Your turn")
            measure(f"{game}, {players} players, {width}x{height}", terminal)
    practice = ("practice", "--bots", 5, "--name", "ann", "--home")
    with tempfile.TemporaryDirectory() as home, Terminal(*practice, home) as terminal:
        terminal.expect("Your turn")
        terminal.enter("sit out")
        terminal.enter("f")
        measure("a practice table of six, while its bots shuffle and play", terminal)


if __name__ == "__main__":
    if sys.argv[1:]:
        serve(sys.argv[1], int(sys.argv[2]))
    else:
        main()
