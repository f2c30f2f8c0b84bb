"""Everyone else together writes another history around one player's real messages."""

import tempfile
from pathlib import Path

from games.actions import Fold
from mentalpoker.deck.passes import ShuffleTask
from mentalpoker.table import messages as m
from mentalpoker.table.events import TableEvent
from mentalpoker.table.lasting_state import Standing
from mentalpoker.text.events import sentence
from mentalpoker.transcript.verifier import Verification
from mentalpoker.transcript.writer import write_transcript
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import Batch
from netmesh.chain.signatures import sign_message
from tests.long.schedules.ideal import Scribe
from tests.support.table import readings

_MOST_ENTRIES = 80


def findings_of(store, checker):
    """What `verify` finds in a stored history, and the finished verification."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript")
        with path.open("wb") as file:
            write_transcript(store, file)
        verification = Verification(path)
        return list(verification.findings(checker)), verification


def frame(evening, entries, fork, victim, rng):
    """What `verify` says against the victim, in a history that parts after entry `fork`."""
    identities = {peer.key: peer.identity for peer in evening.peers}
    scribe = Scribe(entries[0], evening.checker, identities)
    for entry in entries[1 : fork + 1]:
        scribe.append(entry)
    state, chain = scribe.table.state, scribe.table.chain
    others = sorted(chain.members.intersection(identities) - {victim})
    if not is_majority(others, chain.members) or not state.seats_of(victim):
        return None
    scribe.elect(others)
    later = [each for e in entries[fork + 1 :] for each in getattr(e.payload, "messages", ())]
    # Some of their own old messages, and some new ones.
    kept, invented = rng.choice([0, 0.5, 0.9, 1]), rng.choice([0, 0.1, 1, 1])
    for message in later[:_MOST_ENTRIES]:
        said = _ways_out(state, others, rng) if rng.random() < invented else []
        if message.author in others and rng.random() < kept:
            said.append((message.author, *_again(evening.checker, state, message, rng)))
        for key, turn, body in said:
            counter = chain.counters.get(key, 0) + 1
            scribe.write(
                Batch((sign_message(identities[key], chain.table_id, counter, turn, body),))
            )
        if message.author == victim:
            scribe.write(Batch((message,)))
        if state.seats_of(victim)[0].standing is Standing.EJECTED:
            found, _ = findings_of(scribe.store(), evening.checker)
            return [sentence(each) for each in found if isinstance(each, TableEvent)]
    return None


def _again(prover, state, signed, rng):
    """Its turn and body, but a shuffle that is still due is made afresh."""
    message, deck = readings.message_in(state, signed.body), state.upcoming and state.upcoming.deck
    if not (isinstance(message, m.Shuffled) and deck and deck.due == message.seat):
        return signed.turn, signed.body
    task, group = deck.task(), prover.group
    if not isinstance(task, ShuffleTask):
        return signed.turn, signed.body
    proof = prover.prove_shuffle(
        group, task.context, task.deck(group), *group.random_keys(rng, 1), rng
    )
    body = state.version.codec.encode(m.Shuffled(deck.due, deck.name, proof))
    return state.duties[deck.due, m.Task.DECK_PASS].turn, body


def _ways_out(state, keys, rng):
    """One of them folds without keys, or they all time someone out."""
    play = state.running
    if play is None:
        return []
    seat = state.lasting.seats[rng.choice(play.cards.live)]
    if seat.key in keys:
        return [(seat.key, b"", state.version.codec.encode(m.Act(seat.id, play.tag, Fold())))]
    duty = rng.choice(list(state.duties.values()))
    body = state.version.codec.encode(m.Overdue(duty.seat, duty.task))
    return [(key, duty.turn, body) for key in keys] * (rng.random() < 0.2)
