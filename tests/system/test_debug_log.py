"""`--debug` writes a log that tells what happened, and nothing that a player must keep secret."""

import base64
import platform
import re
import stat
import sys

import pytest

from mentalpoker.player.settings import StoredSettings
from mentalpoker.storage.home import Home, reading
from netmesh.links.invite import Invite
from tests.support.console.terminal import ENTER, ESCAPE, Terminal
from tests.support.processes import run

CHAT = "my quokka has pocket rockets"
PATTERNS = {
    "a card": r"\b(?:[2-9TJQKA]|10)[cdhs♣♦♥♠](?!\w)",
    "card numbers": r"[\[(]\d+,(?: ?\d+,?)*[\])]",
    "an IP address": r"\d+\.\d+\.\d+\.\d+|::1\b",
}


def spellings(secret):
    coded = (code(secret).decode()[:16] for code in (base64.b64encode, base64.b32encode))
    return [secret.hex()[:16], repr(secret)[2:18], str(int.from_bytes(secret))[:16], *coded]


def secrets_of(player, invite):
    """By kind, each in every form in which it might be written. A hand must be in play."""
    home = Home(player.home)
    with reading(home.find(None).path) as store:
        seeds = [store.log.get(name) for name in store.log.names("seed/")]
        sealing_key = store.load("profile", StoredSettings).sealing_key
    assert seeds
    return {
        "the invite": [invite[:24], invite[-24:]],
        "the spoken code": [player.wait_for("invite")["words"]],
        "the table's secret": spellings(Invite.parse(invite).secret),
        "the identity": spellings(home.identity().seed),
        "the sealing key": spellings(sealing_key),
        "a dealing seed": [form for seed in seeds for form in spellings(seed)],
        "chat": ["quokka", "rockets"],
        "the home's path": [str(player.home.parent)],
    }


def leaks_in(log, secrets):
    log = log.replace(platform.platform(), "")  # a kernel's version can look like an address
    found = {kind for kind, pattern in PATTERNS.items() if re.search(pattern, log)}
    return found | {
        kind for kind, forms in secrets.items() if any(f.lower() in log.lower() for f in forms)
    }


def play(room, **how):
    """Two hands to the showdown, with chat. Gives each player's log and secrets."""
    rules = "--players", 2, "--hands", 2, "--clock", 0
    ann = room.host("ann", *rules, "--debug", bot=None, **how)
    bob = room.join("bob", "--debug", bot=None, **how)
    bob.type("sit")
    for player in ann, bob:
        player.wait_for("cards", hand=1)
    secrets = [secrets_of(player, room.invite) for player in (ann, bob)]
    ann.type(f"say {CHAT}")
    bob.wait_for("chat")
    for player in ann, bob:
        player.type("call\n" * 8)
    for player in ann, bob:
        assert player.failure() == (0, f"The debug log is in {player.home / 'debug.log'}\n")
        assert len(player.all("board")) == 6
    logs = [(player.home / "debug.log").read_text("utf-8") for player in (ann, bob)]
    return zip(logs, secrets, strict=True)


def test_the_log_tells_of_entries_events_and_links_and_holds_no_secret(room):
    for (log, secrets), command in zip(play(room), ("host", "join"), strict=True):
        assert re.search(rf"cli mentalpoker \S+, Python \S+, \S+: {command}$", log.split("\n")[0])
        for line in (r"entry \d+: \w+ from 'bob'", "event HandSettled", "event Chatted", "link up"):
            assert re.search(line, log), line
        assert leaks_in(log, secrets) == set()
    if sys.platform != "win32":
        assert stat.S_IMODE((room.folder / "ann/debug.log").stat().st_mode) == 0o600


def test_every_kind_of_planted_leak_is_caught(room):
    for log, secrets in play(room, command=[sys.executable, "-m", "tests.support.leaking"]):
        assert leaks_in(log, secrets) == {*PATTERNS, *secrets}


def test_a_crash_is_logged_by_its_type_and_frames_alone(tmp_path):
    crash = (
        "from cli.main import main; from mentalpoker.table import settlement\n"
        "def settle(*_): raise KeyError('Ah Kd')\n"
        "settlement.settle = settle; main()"
    )
    options = "--bot", "call", "--bots", 1, "--debug", "--home", tmp_path
    result = run("practice", *options, command=[sys.executable, "-c", crash])
    assert result.returncode == 1 and "Ah Kd" in result.stderr and "debug.log" in result.stderr
    log = (tmp_path / "debug.log").read_text("utf-8")
    assert "stopped by KeyError" in log and re.search(r"mentalpoker\.table\.\w+:\d+ in \w+", log)
    assert leaks_in(log, {}) == set() and not re.search(r"[/\\]", log.partition("stopped by")[2])


def test_a_full_log_makes_way_for_a_new_one_and_without_the_option_there_is_none(tmp_path):
    options = "--bot", "call", "--bots", 1, "--hands", 1, "--home", tmp_path
    assert run("practice", *options).stderr == "" and not list(tmp_path.glob("debug*"))
    (tmp_path / "debug.log").write_text("x" * 2_000_000)
    run("practice", *options, "--debug")
    assert (tmp_path / "debug.log.1").stat().st_size == 2_000_000
    assert "HandSettled" in (tmp_path / "debug.log").read_text("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_menu_passes_the_option_on(tmp_path):
    with Terminal("--debug", "--home", tmp_path) as screen:
        screen.expect("What would you like to do")
        screen.press(ENTER)
        screen.expect("Which game")
        screen.press(ENTER)
        screen.expect("How many bots")
        screen.press(ENTER)
        screen.expect("call you")
        screen.press(ESCAPE)
        screen.expect("The debug log is in")
    assert ": practice\n" in (tmp_path / "debug.log").read_text("utf-8")
