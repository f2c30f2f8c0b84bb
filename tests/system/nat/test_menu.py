"""Two nights from the bare menu. It listens on every interface, so it runs only in the lab."""

import re
import sys
from contextlib import ExitStack

from tests.support.console.terminal import Terminal

_EXEC = "import os, sys; os.execvp(sys.argv[1], sys.argv[1:])"


def go(screen, *steps):
    """Each step is what to wait for, and then what to type."""
    for awaited, typed in steps:
        screen.expect(awaited)
        screen.enter(typed)


def choose(screen, label):
    screen.enter(screen.expect(rf"(\d+)\. {label}")[1])


def test_on_the_second_night_everyone_presses_enter(lab, tmp_path):
    lan = lab.lan()
    machines = {"Ann": lan.machine(), "Ben": lan.machine()}
    with ExitStack() as windows:

        def menu(name):
            (own := tmp_path / name).mkdir(exist_ok=True)
            python = ("-c", _EXEC, *machines[name].prefix, sys.executable, "-m", "cli")
            window = Terminal("--home", own / "home", python=python, env={"TMPDIR": str(own)})
            return windows.enter_context(window)

        ann, ben = menu("Ann"), menu("Ben")
        choose(ann, "Host")
        go(ann, ("Found a club", ""), ("club called", "Friday night"))
        choose(ann, "Chip value")
        go(ann, ("One chip is worth", "$0.10"), (r"cost \$100\.00", "1"), ("call you", "Ann"))
        code = ann.expect(r"join (\d{3}(-[a-z]+){3})")[1]
        wrong = re.sub("[a-z]+$", "acorn" if code.endswith("zebra") else "zebra", code)
        choose(ben, "Join")
        go(ben, ("paste the invite", wrong), ("call you", "Ben"))
        go(ben, (f"(?s)not the words.*invite: {wrong}", f"\x15{code}"), ("Enter to sit down", ""))
        go(ann, ("type start", "start"))
        go(ben, ("Start the game", "y"))
        ann.expect("Hand 1")
        go(ann, ("Your turn|Waiting for Ben", "adjourn"))
        go(ben, ("End the night", "y"))

        def fold():
            for screen in (ann, ben):
                screen.read()
                if "Your turn" in screen.text:
                    screen.enter("f")
                    screen.read(0.3)

        ann.expect("Press Enter to exit", meanwhile=fold)
        payer, payee = ann.expect(r"(\w+) pays (\w+) 5 \(\$0\.50\)").groups()
        for screen in (ann, ben):
            go(screen, ("Press Enter to exit", ""))
            assert screen.exit_status() == 0

        screens = {name: menu(name) for name in machines}
        choose(screens[payee], "Standings")
        go(screens[payee], (f"(?s){payer} owes {payee} 5.*I have been paid", ""))
        go(screens[payee], ("Who has paid", ""), ("All of it", "2"))
        screens[payee].expect("Nobody owes anything")
        choose(screens[payee], "Back")
        go(screens[payee], ("Tonight's table +Friday night", "1"))
        go(screens[payer], (r"> +1\. Tonight's table +Friday night", ""))
        for screen in screens.values():
            screen.expect(r"(?s)(?=.*Ann +1,000)(?=.*Ben +1,000)")

        def ask_again():
            screens[payer].enter("club")
            screens[payer].read(0.5)

        screens[payer].expect("Nobody owes anything", meanwhile=ask_again)
