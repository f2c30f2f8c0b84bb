"""Real `mentalpoker` processes for tests, and the JSON events that they print."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

from mentalpoker.storage.home import Home, open_copy, reading
from tests.support.paths import ROOT

COMMAND = [sys.executable, "-m", "cli"]
NAMES = ["ann", "bob", "cat", "dan", "eve", "fay", "gil", "hal", "ivy", "jon"]
PATIENCE = 120


def environment():
    clean = {name: value for name, value in os.environ.items() if "MENTALPOKER" not in name}
    return clean | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}


def run(*arguments, input="", command=COMMAND):
    """One command, to its end."""
    return subprocess.run(
        [*command, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        env=environment(),
        timeout=PATIENCE,
    )


def ledger_line(text, name):
    """A player's net and signature, as a printed ledger has them."""
    return re.findall(rf"(?m)^ ?{name} +\d+ +\d+ +([-+]\d+) +(.*?)\s*$", text)[-1]


def _guess(line):
    """The event behind a plain line, as far as the benchmarks need it."""
    kind = "turn" if "Your turn" in line else "cards" if line.startswith("Your cards") else "line"
    return {"event": kind, "text": line}


class Process:
    """A running `--json` command. Each event gains `at`, the time at which it was read."""

    def __init__(self, name, home, arguments, prefix=(), plain=False, command=COMMAND):
        self.name, self.home = name, home
        self.events = []
        self._changed = threading.Condition()
        self._ended = False
        self.popen = subprocess.Popen(
            [
                *prefix,
                *command,
                *map(str, arguments),
                "--plain" if plain else "--json",
                "--home",
                str(home),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=environment(),
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.popen.stdout:
            with self._changed:
                self.events.append(
                    (json.loads(line) if line[0] == "{" else _guess(line))
                    | {"at": time.monotonic()}
                )
                self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def all(self, event, after=0, **fields):
        wanted = {"event": event, **fields}.items()
        return [each for each in self.events if wanted <= each.items() and each["at"] > after]

    def wait_for(self, event, timeout=PATIENCE, after=0, **fields):
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self.all(event, after, **fields), timeout)
        found = self.all(event, after, **fields)
        if not found:
            errors = self.popen.stderr.read() if self._ended else "(still running)"
            recent = "\n".join(each.get("text", "") for each in self.events[-15:])
            raise AssertionError(f"{self.name} never said {event} {fields}:\n{recent}\n{errors}")
        return found[0]

    def wait_to_say(self, words, timeout=PATIENCE):
        """The first event of any kind whose text holds these words."""

        def found():
            return next((each for each in self.events if words in each["text"]), None)

        with self._changed:
            self._changed.wait_for(lambda: self._ended or found(), timeout)
        assert found(), f"{self.name} never said {words!r}: {self.events[-15:]}"
        return found()

    def wait_for_members(self, count):
        """A seat comes a moment before its key counts in the log, and no event says when."""
        deadline = time.monotonic() + PATIENCE
        while True:
            with reading(Home(self.home).find(None).path) as store:
                if len(open_copy(store).table.state.members) == count:
                    return
            assert time.monotonic() < deadline, f"{self.name} never had {count} members"
            time.sleep(0.05)

    def type(self, line):
        self.popen.stdin.write(line + "\n")
        self.popen.stdin.flush()

    def finish(self, timeout=PATIENCE):
        """Waits for a clean exit."""
        code = self.popen.wait(timeout)
        self._reader.join()
        errors = self.popen.stderr.read()
        assert (code, errors) == (0, ""), f"{self.name} exited with {code}: {errors}"

    def failure(self, timeout=PATIENCE):
        """Waits for the exit, and returns its status and what it said on standard error."""
        code = self.popen.wait(timeout)
        self._reader.join()
        return code, self.popen.stderr.read()

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self._reader.join()

    def stacks(self):
        return {event["hand"]: event["stacks"] for event in self.all("hand_settled")}


class Room:
    """Starts players in homes of their own, and kills what is left of them on the way out.

    `bot=None` is a person at a pipe, to `type` for. `prefix` goes before the command.
    """

    def __init__(self, folder):
        self.folder = Path(folder)
        self.processes = []
        self.invite = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            for pipe in (process.popen.stdin, process.popen.stdout, process.popen.stderr):
                pipe.close()

    def start(self, name, *arguments, bot="call", **how):
        seat = ["--name", name, *(["--bot", bot] if bot else [])]
        process = Process(name, self.folder / name, [*arguments, *seat], **how)
        self.processes.append(process)
        return process

    def host(self, name, *options, listen="127.0.0.1:0", **how):
        process = self.start(name, "host", "--listen", listen, *options, **how)
        self.invite = process.wait_for("invite")["code"]
        return process

    def join(self, name, *options, listen="127.0.0.1:0", **how):
        return self.start(name, "join", self.invite, "--listen", listen, *options, **how)

    def resume(self, name, *options, **how):
        return self.start(name, "resume", *options, **how)

    def people(self, count, *options):
        """At pipes, in their order around the table, with no clock and the first hand dealt."""
        players = [self.host(NAMES[0], "--players", count, "--clock", 0, *options, bot=None)]
        players += [self.join(name, bot=None) for name in NAMES[1:count]]
        for player in players[1:]:
            player.type("sit")
            players[0].wait_for("seat", name=player.name)
        for player in players:
            player.wait_for("cards", hand=1)
        return players

    def table(self, players, *options, **how):
        """A host and guests."""
        host = self.host(NAMES[0], "--players", players, *options, **how)
        return [host, *(self.join(name, **how) for name in NAMES[1:players])]
