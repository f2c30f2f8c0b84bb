"""Runs a recorded command on a home, and holds its result against the recorded one."""

import hashlib
import json
import os
import re
import time
from contextlib import contextmanager
from unittest import mock

from click.testing import CliRunner

from cli.main import main

_FIGURE = r"[-+]?\d[\d.]*"
_LEDGER_LINE = re.compile(
    rf"(?P<row>\S+(?: +{_FIGURE}){{2,}})(?: +(?P<notes>.*))?"
    rf"|\S+ pays \S+ \d+.*|Nobody owes anything\.|If .* left it: .*"
)
_NOTES = r"\S+'s bot|place \d+"


def run(command, home):
    """The exit status, and the lines that were printed or exported. A transcript gives its digest.

    `verify --hand N` stands for exporting that hand and verifying the file.
    """
    name, *arguments = command.split()
    file = home / "exported"
    if name == "verify":
        assert _invoke(home, "export", *arguments, "-o", file).exit_code == 0
        arguments = [file, "--json"]
    elif name == "export":
        arguments += ["-o", file]
    result = _invoke(home, name, *arguments)
    if name == "export" and result.exit_code == 0:
        data = file.read_bytes()
        text = data.decode() if "--format" in arguments else hashlib.sha256(data).hexdigest()
    else:
        text = result.stdout_bytes.decode() if "--csv" in arguments else result.stdout
    return {"status": result.exit_code, "lines": text.splitlines(keepends=True)}


def check(command, result, recorded, with_signatures):
    """Byte for byte, except that reports may gain fields, and the ledger's text sentences."""
    name, *arguments = command.split()
    lines, expected = result["lines"], recorded["lines"]
    if name in ("verify", "tables"):
        lines, expected = list(map(json.loads, lines)), list(map(json.loads, expected))
        lines[: len(expected)] = map(_without_new_fields, lines, expected)
    elif name == "ledger" and not {"--csv", "--json"} & set(arguments):
        notes = f"{_NOTES}|signed" if with_signatures else _NOTES
        lines, expected = _figures(lines, notes), _figures(expected, notes)
    assert lines == expected, command
    assert result["status"] == recorded["status"], command


def _without_new_fields(event, recorded):
    kept = {field: event[field] for field in recorded if field in event}
    if "checked" in kept:
        kept["checked"] = _without_new_fields(kept["checked"], recorded["checked"])
    return kept


def _figures(lines, notes):
    """The rows and payments of a ledger's text, and of each row's notes those that match."""
    matches = filter(None, (_LEDGER_LINE.fullmatch(line.strip()) for line in lines))
    return [
        (match["row"] or match[0]).split()
        + [note for note in (match["notes"] or "").split(", ") if re.fullmatch(notes, note)]
        for match in matches
    ]


def _invoke(home, *arguments):
    with _utc():
        words = [*map(str, arguments), "--home", str(home)]
        return CliRunner().invoke(main, words, catch_exceptions=False)


@contextmanager
def _utc():
    """A ledger dates its earlier nights by the local clock."""
    reload_zone = getattr(time, "tzset", lambda: None)
    try:
        with mock.patch.dict(os.environ, TZ="UTC"):
            reload_zone()
            yield
    finally:
        reload_zone()
