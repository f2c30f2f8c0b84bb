"""The real program in a pseudo-terminal, with its screen kept by pyte."""

import os
import re
import select
import struct
import subprocess
import sys
import time

import pyte

ENTER, ESCAPE, TAB, CTRL_C = "\r", "\x1b", "\t", "\x03"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"


class _Screen(pyte.Screen):
    bells = 0

    def bell(self, *args):
        self.bells += 1


class Terminal:
    """POSIX only. `python` is what follows the interpreter's name."""

    def __init__(self, *args, width=80, height=24, env=(), python=("-m", "cli")):
        import fcntl
        import pty
        import termios

        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.process = subprocess.Popen(
            [sys.executable, *python, *map(str, args)],
            stdin=child,
            stdout=child,
            stderr=child,
            env={**inherited, "TERM": "xterm-256color", "PYTHONUTF8": "1", **dict(env)},
            start_new_session=True,
        )
        os.close(child)
        self.screen = _Screen(width, height)
        self.screen.write_process_input = self.press
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self.close()

    def close(self):
        """As a window does. The program gets no signal, since this is not its controlling one."""
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def kill(self):
        self.process.kill()
        self.process.wait()

    def press(self, keys):
        os.write(self.fd, keys.encode())

    def enter(self, line=""):
        self.press(line + ENTER)

    def click(self, text):
        y, row = next((y, row) for y, row in reversed(list(enumerate(self.rows))) if text in row)
        place = f"0;{row.index(text) + 1};{y + 1}"
        self.press(f"\x1b[<{place}M\x1b[<{place}m")

    def read(self, seconds=0.02):
        """Takes what has been written, waiting this long for the first of it."""
        while select.select([self.fd], [], [], seconds)[0]:
            try:
                data = os.read(self.fd, 65536)
            except OSError:
                data = b""
            if not data:
                time.sleep(seconds)
                return
            self.output += data
            self._stream.feed(data)
            seconds = 0.005

    @property
    def rows(self):
        columns = range(self.screen.columns)
        lines = (self.screen.buffer[y] for y in range(self.screen.lines))
        return ["".join(line[x].data for x in columns).rstrip() for line in lines]

    @property
    def text(self):
        return "\n".join(self.rows)

    def expect(self, pattern, seconds=40, meanwhile=lambda: None):
        deadline = time.monotonic() + seconds
        while True:
            running = self.process.poll() is None
            self.read()
            if found := re.search(pattern, self.text):
                return found
            hopeful = running and time.monotonic() < deadline
            assert hopeful, f"No {pattern!r} on the screen:\n{self.text}"
            meanwhile()

    def exit_status(self, seconds=20):
        deadline = time.monotonic() + seconds
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"Still running:\n{self.text}"
            self.read()
        self.read()
        return self.process.returncode
