"""Plays each scene, and keeps its homes and what the release prints for them."""

import json
import tempfile
from pathlib import Path

from tests.compat.commands import run
from tests.compat.inside import replayed_hands
from tests.compat.pins import FOLDER, Pin
from tests.compat.recorder import crashes, finished, unfinished
from tests.compat.resuming import about, play_on

_OF_EVERY_HOME = (
    "ledger {} --value 0.05",
    "ledger {} --csv",
    "ledger {} --json --value 0.05",
    "export {} --format csv --value 0.05",
    "export {} --format text",
    "export {} --format text --folded",
    "export {} --format phh",
    "export {} --format phh --folded",
    "export {}",
)


def record_missing():
    FOLDER.mkdir(exist_ok=True)
    for scene in (*finished.SCENES, *crashes.SCENES, *unfinished.SCENES):
        pin = Pin(scene.__name__.replace("_", "-"))
        if not pin.results.exists():
            with tempfile.TemporaryDirectory() as folder:
                _record(pin, scene, Path(folder))
            print(f"{pin}: {pin.homes.stat().st_size // 1000} kB", flush=True)


def _record(pin, scene, folder):
    take = scene(folder / "played")
    pin.pack(folder / "played")
    homes, table = pin.unpack(folder / "read"), take.table
    witness = homes / take.readers[0]
    run(f"export {table}", witness)
    hands = replayed_hands(witness / "exported")
    commands = ["tables --json", *(command.format(table) for command in _OF_EVERY_HOME)]
    printed = {name: {each: run(each, homes / name) for each in commands} for name in take.readers}
    settled = [hand["hand"] for hand in hands if hand["verdict"]]
    for command in (
        f"verify {table}",
        *(f"export {table} --hand {hand}" for hand in settled),
        *(f"export {table} --hand {hand} --format phh" for hand in settled[-1:]),
        *(f"verify {table} --hand {hand}" for hand in take.single_hands or settled[-1:]),
    ):
        result = printed[witness.name][command] = run(command, witness)
        assert result["status"] == 0, command
    results = {"about": scene.__doc__, "table": table, "hands": hands, "printed": printed}
    if take.members:
        results["resumes"] = _resumption(take, pin.unpack(folder / "resumed"), len(hands))
    pin.results.write_text(json.dumps(results, indent=1) + "\n", "utf-8")


def _resumption(take, homes, hands):
    heard = play_on(homes, take.table, take.members, hands, take.is_paused)
    resumes = {"members": take.members, "is_paused": take.is_paused, "held": take.held}
    if take.held and take.is_decided:
        resumes["stacks"] = about(heard[take.members[0]], "hand_settled", hands)[0]["stacks"]
    return resumes
