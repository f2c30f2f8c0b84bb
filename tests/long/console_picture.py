"""Makes docs/console.svg from the real program: `python -m tests.long.console_picture`."""

import re
import tempfile

from tests.support.console.svg import picture
from tests.support.console.terminal import Terminal
from tests.support.paths import DOCS

TARGET = DOCS / "console.svg"


def main():
    """Calls along at a practice table until it faces a bet after the flop with a made hand."""
    with tempfile.TemporaryDirectory() as home:
        options = "--bots", 5, "--name", "ann", "--clock", 30, "--strategy", "smart:easy"
        with Terminal("practice", *options, "--home", home) as screen:
            while True:
                status = screen.expect("Your turn.*|Next hand|Buy more chips", seconds=120)[0]
                screen.read(0.5)
                late = re.search("Flop|Turn", screen.rows[0])
                unmade = re.search(r"Your hand: \w+ high", screen.text)
                dull = unmade or screen.text.count("folded") > 2
                if late and "call" in status and not dull:
                    break
                cheap = not re.search(r"call \d{3}", status)
                answers = {"Next hand": "next", "Buy more chips": "rebuy"}
                screen.enter(answers.get(status, "c" if cheap else "f"))
                screen.read(0.5)
            screen.expect("equity")
            screen.press("pot")
            screen.expect("> pot")
            TARGET.write_text(picture(screen.screen), "utf-8")
    print(f"Wrote {TARGET}")


if __name__ == "__main__":
    main()
