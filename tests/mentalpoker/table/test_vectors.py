"""The protocol's pages and vectors, against the program."""

import gzip
import io
import json
import re
from typing import get_args

import pytest

from games.actions import Call, Discard, Fold
from games.rules.stakes import Stakes
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import LastingState, Seat
from mentalpoker.table.rules import Mix, Rules
from mentalpoker.table.versions import VERSIONS
from mentalpoker.transcript.format import Logged, read_records
from netmesh.wire import WireError
from tests.long.write_vectors import FOLDER, happenings
from tests.support.paths import ROOT
from tests.support.table.refusals import refusals_in

CODEC = VERSIONS[2].codec
TAG = bytes([7]) * 16
TERMS = m.Terms(3, b"game", 0, Stakes(0, 5, 10, 5, 10, 20, 0), 0)
VALUES = {
    "default rules, with the file <x/>": Rules(2, Mix((b"<x/>",))),
    "seat 1 calls 10": m.Act(1, TAG, Call(10)),
    "seat 1 times out, folds and opens position 6 with key 05": m.Act(
        1, TAG, Fold(), (m.Key(6, 1, b"\x05"),), True
    ),
    "seat 0 discards slots 2 and 4": m.Act(0, TAG, Discard((2, 4))),
    "seat 2 is ready for hand 3 at 5/10, after 40 s": m.Ready(2, TERMS, 40, 0, False, True),
    "seat 2 is overdue with keys": m.Overdue(2, m.Task.KEYS),
    "seat 1 reveals the one-byte keys 05 and 06": m.Reveal(1, TAG, b"\x05\x06"),
    "a proposal to grant seat 0 500 chips": m.Propose(m.Grant(0, 500)),
    "a line of -800": m.SignLine(-800, 0),
}
NAMES = sorted(path.name.removesuffix(".mpt.gz") for path in FOLDER.glob("*.mpt.gz"))


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def transcript(name):
    return gzip.decompress((FOLDER / f"{name}.mpt.gz").read_bytes())


def expected(name):
    lines = gzip.decompress((FOLDER / f"{name}.jsonl.gz").read_bytes()).splitlines()
    return list(map(json.loads, lines))


def test_the_single_values_are_what_the_program_sends():
    block = page("protocol.md").rsplit("```text\n", 1)[1].split("```")[0]
    pinned = {
        name: "".join(text.split()) for name, text in re.findall(r"(.+):\n((?:  .+\n)+)", block)
    }
    assert pinned == {name: CODEC.encode(value).hex() for name, value in VALUES.items()}
    assert all(CODEC.decode(bytes.fromhex(pinned[n]), type(v)) == v for n, v in VALUES.items())


@pytest.mark.parametrize("name", NAMES)
def test_the_program_computes_what_the_vectors_say(name):
    assert list(happenings(transcript(name))) == expected(name)


def test_every_refusal_is_on_the_page_and_in_the_vectors():
    # A failed vote's reason is told to players, and is no message's verdict.
    reasons = refusals_in(ROOT / "mentalpoker/table").keys()
    in_source = {"ejected", *(reason.partition("/")[0] for reason in reasons)} - {"vote"}
    on_page = set(re.findall(r"`([a-z]+(?:-[a-z]+)*)`", page("refusals.md")))
    met = {
        verdict for name in NAMES for line in expected(name) for verdict in line.get("verdicts", ())
    }
    assert met == in_source | {"taken", "misconduct"} and in_source <= on_page
    assert {code for code in on_page if "-" in code} <= in_source


def test_the_vectors_have_every_message_and_motion():
    met = set()
    for name in NAMES:
        for _, record in read_records(io.BytesIO(transcript(name))):
            for sent in (
                getattr(record.entry.payload, "messages", ()) if isinstance(record, Logged) else ()
            ):
                try:
                    message = CODEC.decode(sent.body, m.Message)
                except WireError:
                    continue
                met |= {type(message), type(getattr(message, "motion", message))}
    kinds = set(filter(CODEC.knows, [*get_args(m.Message), *get_args(m.Motion)]))
    assert kinds - met == set()
    tags, protocol = [kind.__struct_config__.tag for kind in kinds], page("protocol.md")
    assert all(f'"{tag}"' in protocol or f"`{tag}`" in protocol for tag in tags)


@pytest.mark.parametrize(("title", "kind"), [("Lasting state", LastingState), ("Seat", Seat)])
def test_the_page_gives_each_signed_field_in_order(title, kind):
    table = page("checkpoints.md").split(f"| {title} field | Holds |")[1].split("\n\n")[0]
    assert tuple(re.findall(r"^\| `(\w+)`", table, re.M)) == CODEC._layouts[kind].names


def test_no_page_of_the_protocol_sends_its_reader_to_the_source():
    pages = "protocol refusals checkpoints dealing version-1 transcripts log proofs game-format"
    found = {
        name: re.findall(r"\S+\.py\b|`(?:mentalpoker|netmesh|games)/", page(f"{name}.md"))
        for name in pages.split()
    }
    assert not any(found.values()), found
