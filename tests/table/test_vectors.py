"""The bytes in docs/protocol.md. If this fails, the protocol's version must change."""

import re
from typing import get_args

from games.actions import Call, Discard, Fold
from games.stakes import Stakes
from mentalpoker.table import messages as m
from mentalpoker.table import requests as r
from mentalpoker.table.lobby import Lobby, Seat
from mentalpoker.table.rules import Mix, Rules
from netmesh.wire import decode, encode
from tests.processes import ROOT

PAGE = (ROOT / "docs" / "protocol.md").read_text("utf-8")
TAG = bytes([7]) * 16
TERMS = m.Terms(3, b"game", 0, Stakes(0, 5, 10, 5, 10, 20, 0), 0)
VECTORS = {
    "default rules, with the file <x/>": Rules(1, Mix((b"<x/>",))),
    "seat 1 calls 10": m.Act(1, TAG, Call(10)),
    "seat 1 times out, folds and opens position 6 with key 05": m.Act(
        1, TAG, Fold(), (m.Key(6, 1, b"\x05"),), True
    ),
    "seat 0 discards slots 2 and 4": m.Act(0, TAG, Discard((2, 4))),
    "seat 2 is ready for hand 3 at 5/10, after 40 s": m.Ready(2, TERMS, 40, 0, False, True),
    "seat 2 is overdue with keys": m.Overdue(2, m.Task.KEYS),
    "a proposal to grant seat 0 500 chips": r.Propose(r.Grant(0, 500)),
}


def test_the_pages_vectors_are_what_the_program_sends():
    block = PAGE.rsplit("```text\n", 1)[1].split("```")[0]
    pinned = {
        name: "".join(text.split()) for name, text in re.findall(r"(.+):\n((?:  .+\n)+)", block)
    }
    assert pinned == {name: encode(value).hex() for name, value in VECTORS.items()}
    assert all(decode(bytes.fromhex(pinned[n]), type(v)) == v for n, v in VECTORS.items())


def test_the_page_names_every_message_and_every_field_of_a_checkpoint():
    assert all(f"`{kind.__name__}`" in PAGE for kind in get_args(m.Message))
    for name, kind in (("lobby", Lobby), ("seat", Seat)):
        fields = re.search(rf"^    {name} +\[(.*?)\]", PAGE, re.M | re.S).group(1)
        assert len(fields.split(",")) == len(kind.__struct_fields__)
