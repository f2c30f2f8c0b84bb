"""Installs the committed project in each documented way, and plays and verifies a hand with it.

python -m tests.long.installs [PYTHON ...]
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.support.paths import ROOT

BIN = "Scripts" if sys.platform == "win32" else "bin"


def run(*command, folder, **variables):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(
        [*map(str, command)], cwd=folder, env=clean | variables, capture_output=True, text=True
    )
    assert result.returncode == 0, f"{command}:\n{result.stdout}\n{result.stderr}"
    return result.stdout


def environment_with(python, place, *requirements):
    run(python, "-m", "venv", place, folder=place.parent)
    run(place / BIN / "python", "-m", "pip", "install", *requirements, folder=place.parent)
    return place / BIN


def play_and_verify(program, folder):
    home = ("--home", tempfile.mkdtemp(dir=folder))
    run(program, "practice", "--bot", "smart", "--game", "razz", "--hands", 1, *home, folder=folder)
    verdict = json.loads(run(program, "verify", "--brief", "--json", *home, folder=folder))
    assert verdict["event"] == "verified" and verdict["checked"]["decks_unlocked"] == 1
    assert "schema" in run(program, "check", "--schema", folder=folder)
    assert "complete" in run(program, "completion", "bash", folder=folder)
    return run(program, "--version", folder=folder).strip()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("git", "clone", ROOT, "clone", folder=folder)
        run(
            "git", "archive", "--prefix=main/", "-o", "../main.zip", "HEAD", folder=folder / "clone"
        )
        url = f"git+{(folder / 'clone').as_uri()}"
        tools = environment_with(sys.executable, folder / "tools", "build", "pipx", "uv")
        run(
            tools / "python", "-m", "build", "clone", "-o", "dist", folder=folder
        )  # sdist, then wheel
        (wheel,) = folder.glob("dist/*.whl")
        assert sum(file.endswith(".xml") for file in zipfile.ZipFile(wheel).namelist()) == 30
        for number, python in enumerate(sys.argv[1:] or [sys.executable]):
            place = folder / str(number)
            place.mkdir()
            pipx = {"PIPX_HOME": f"{place}/pipx-home", "PIPX_BIN_DIR": f"{place}/pipx"}
            run(tools / "pipx", "install", "--python", python, url, folder=place, **pipx)
            uv = {"UV_TOOL_DIR": f"{place}/uv-home", "UV_TOOL_BIN_DIR": f"{place}/uv"}
            run(tools / "uv", "tool", "install", "--python", python, url, folder=place, **uv)
            programs = {
                "the wheel": environment_with(python, place / "wheel", wheel),
                "a zip": environment_with(python, place / "zip", folder / "main.zip"),
                "git with pipx": place / "pipx",
                "git with uv": place / "uv",
            }
            version = run(python, "--version", folder=place).strip()
            for source, where in programs.items():
                print(f"{version}, {source}: {play_and_verify(where / 'mentalpoker', place)}")


if __name__ == "__main__":
    main()
