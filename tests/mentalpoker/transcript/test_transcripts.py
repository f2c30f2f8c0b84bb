from random import Random

import pytest
from msgspec.structs import replace

from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.sra.group import standard_group
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.hand_record import HandRecord, Outcome
from mentalpoker.transcript import format, verifier
from mentalpoker.transcript.format import End, Logged, Pass, Skip, TranscriptError
from mentalpoker.transcript.verifier import Verification
from netmesh.wire import decode, encode
from tests.support.sra.small import small_group
from tests.support.table.cheats import BadLock
from tests.support.table.sim_table import table_of


@pytest.fixture(scope="module")
def ann():
    evening, guests = table_of(2, "kuhn", "random", hands=3)
    evening.until(lambda: guests[0].heard("closed"))
    return guests[0]


def verify(path, data=None):
    if data is not None:
        path.write_bytes(data)
    return list(Verification(path).findings(ProofChecker(small_group())))


def records_of(path):
    with path.open("rb") as file:
        return [record for _, record in format.read_records(file)]


def file_of(records):
    return format.FIRST_LINE + b"".join(map(format.framed, records))


def test_verify_finds_the_hands_that_were_played(ann, tmp_path):
    played = [replace(record, own=()) for record in ann.store.records()]
    assert verify(ann.transcript(tmp_path / "all")) == played and len(played) == 3
    for hand in (1, 2, 3):
        assert verify(ann.transcript(tmp_path / "one", hand)) == [played[hand - 1]]


@pytest.mark.parametrize("hand", [None, 2])
def test_a_changed_byte_or_a_cut_fails_with_the_place(ann, tmp_path, hand):
    path = ann.transcript(tmp_path / "transcript", hand)
    data, rng = path.read_bytes(), Random(1)
    for at in [*range(40), *rng.sample(range(len(data)), 100), *range(len(data) - 10, len(data))]:
        changed = bytearray(data)
        changed[at] ^= 1 << rng.randrange(8)
        for spoilt in (changed, data[:at]):
            with pytest.raises(TranscriptError, match=r"(?i)bytes? \d+"):
                verify(path, spoilt)
    with pytest.raises(TranscriptError, match="added"):
        verify(path, data + b"\n")


@pytest.mark.parametrize("hand", [None, 2])
def test_a_forger_who_mends_the_checksums_still_fails(ann, tmp_path, hand):
    path = ann.transcript(tmp_path / "transcript", hand)
    records, rng, tried = records_of(path), Random(2), 0
    while tried < 250:
        index = rng.randrange(len(records))
        body = bytearray(encode(records[index]))
        body[rng.randrange(len(body))] ^= 1 << rng.randrange(8)
        try:
            forged = decode(bytes(body), format.Record)
        except ValueError:
            continue
        tried += 1
        with pytest.raises(TranscriptError, match="At byte"):
            verify(path, file_of([*records[:index], forged, *records[index + 1 :]]))


@pytest.mark.parametrize("hand", [None, 2])
def test_no_record_can_be_dropped_doubled_or_moved(ann, tmp_path, hand):
    path = ann.transcript(tmp_path / "transcript", hand)
    records = records_of(path)
    assert {type(record) for record in records} == {Logged, End, *([Skip, Pass] if hand else [])}
    for index in range(len(records) - 1):
        before, (this, following, *after) = records[:index], records[index:]
        for middle in ([following], [this, this, following], [following, this]):
            with pytest.raises(TranscriptError):
                verify(path, file_of([*before, *middle, *after]))


def test_one_hand_cannot_be_given_other_names_or_stacks(ann, tmp_path):
    path = ann.transcript(tmp_path / "transcript", 2)
    genesis, skip, *rest = records_of(path)
    codec = ann.state.version.codec
    for name, cause in [("Bob\x1b[2J", "its roster is not"), ("Alice", "does not compute")]:
        renamed = codec.decode(skip.checkpoint, Checkpoint)
        renamed.lasting.seats[1].name = name
        with pytest.raises(TranscriptError, match=cause):
            verify(path, file_of([genesis, Skip(codec.encode(renamed)), *rest]))
    checkpoint = codec.decode(skip.checkpoint, Checkpoint)
    for seat in checkpoint.lasting.seats:
        seat.stack = seat.bought = 5000
    richer = replace(checkpoint, deal=replace(checkpoint.deal, stacks=(5000, 5000)))
    with pytest.raises(TranscriptError, match="does not compute"):
        verify(path, file_of([genesis, Skip(codec.encode(richer)), *rest]))


def test_a_transcript_made_in_mid_hand_holds_no_hidden_card(tmp_path):
    evening, (ann, _) = table_of(2, strategy=None)
    evening.until(ann.turn)
    (record,) = verify(ann.transcript(tmp_path / "transcript"))
    assert record.verdict.outcome is Outcome.UNFINISHED
    assert not (record.face_up or record.revealed or record.own)
    secrets = [ann.peer.store.get(name) for name in ann.peer.store.names("seed/")]
    secrets += [ann.peer.identity.seed, ann.player.settings.stored.sealing_key]
    assert len(secrets) > 2
    assert not any(secret in (tmp_path / "transcript").read_bytes() for secret in secrets)


def test_no_table_in_the_test_group_passes_the_real_verifier(ann, tmp_path):
    findings = list(Verification(ann.transcript(tmp_path / "transcript")).findings())
    assert not any(isinstance(finding, HandRecord) for finding in findings)


@pytest.mark.parametrize("with_cheat", [False, True])
def test_checking_on_every_core_finds_the_same(with_cheat, tmp_path, monkeypatch):
    evening, (ann, bob, _) = table_of(3, "two-card-madness", group=standard_group(), hands=3)
    evening.until(lambda: ann.state.lasting.hands == 2)
    if with_cheat:
        BadLock(bob, "marked card")
    evening.until(lambda: ann.heard("closed"))
    path = ann.transcript(tmp_path / "transcript")
    in_order = list(Verification(path).findings())
    monkeypatch.setattr(verifier, "POOL_FROM_BYTES", 0)
    assert list(Verification(path).findings()) == in_order and len(in_order) == 3 + with_cheat


def test_mangled_messages_never_crash_the_table():
    evening, guests = table_of(3, "blind-mans-bluff", "random", hands=6, grace=2)
    rng, liar = Random(3), guests[1]

    def mangle(app, message):
        copies = [bytearray(app.codec.encode(message)) for _ in range(3)]
        for copy in copies:
            copy[rng.randrange(min(len(copy), 60))] = rng.choice([0, 1, 2, 0x90, 0xC0, 0xFF])
        return [message, *map(bytes, copies)]

    liar.doctor = mangle
    evening.until(lambda: guests[0].heard("closed"))
    assert evening.verify(guests[0])[1].table.state.lasting == guests[0].state.lasting
