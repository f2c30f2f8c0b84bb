"""Fuzzes the table with messages, and the verifier with transcripts whose checksums are mended.

python -m tests.long.fuzz_table -max_total_time=60    # needs the `fuzz` extra
"""

import copy
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mentalpoker.table", "mentalpoker.transcript"]):
    from mentalpoker.transcript import format
    from mentalpoker.transcript.verifier import Verification

from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.table import messages
from mentalpoker.table.table import Table
from netmesh.chain.entries import Batch
from netmesh.chain.events import Said
from netmesh.wire import encode
from tests.support.table.games import RESHUFFLED
from tests.support.table.sim_table import table_of


def moments(entries, checker):
    """Each message of a real evening, with the table as it stood just before."""
    table = Table(entries[0], checker)
    for entry in entries[1:]:
        if isinstance(entry.payload, Batch):
            yield copy_of(table), entry.payload.messages[0]
        table.apply(entry)


def copy_of(table):
    state = table.state
    shared = state.checker, state.checker.group, state.version
    return copy.deepcopy(table, {id(each): each for each in shared})


def main():
    evening, (ann, *_) = table_of(3, RESHUFFLED, "random", hands=2)
    evening.until(lambda: ann.heard("closed"))
    checker = ProofChecker(evening.checker.group)
    before = list(moments(ann.peer.store.entries, checker))[:200]
    with tempfile.TemporaryDirectory() as folder:
        path, corpus = ann.transcript(Path(folder, "transcript"), hand=2), Path(folder, "corpus")
        with path.open("rb") as file:
            records = [encode(record) for _, record in format.read_records(file)]

        def message(choice, body):
            table, real = before[choice % len(before)]
            table = copy_of(table)
            table._judge(Said(real.author, real.counter, real.turn, body, b""))
            table._follow_play()
            table._move_on()

        def transcript(choice, body):
            bodies = list(records)
            bodies[choice % len(bodies)] = body
            frames = [len(each).to_bytes(4) + each for each in bodies]
            sealed = [frame + zlib.crc32(frame).to_bytes(4) for frame in frames]
            path.write_bytes(format.FIRST_LINE + b"".join(sealed))
            with suppress(format.TranscriptError):
                list(Verification(path).findings(checker))
                assert bodies == records, "a changed transcript was accepted"

        def target(data):
            if len(data) > 2:
                (transcript if data[0] % 2 else message)(data[1], data[2:])

        asks = [messages.SitIn(3), messages.BuyChips(5), messages.Propose(messages.Grant(1, 9))]
        seeds = [bytes([0, index]) + real.body for index, (_, real) in enumerate(before)]
        seeds += [bytes([0, 30]) + encode(ask) for ask in asks]
        seeds += [bytes([1, index]) + body for index, body in enumerate(records[:12])]
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], "-max_total_time=60", *sys.argv[1:], str(corpus)], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
