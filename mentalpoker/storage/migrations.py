"""Reads the hand records of stored-table formats 1 and 2, whose verdicts are sentences."""

from msgspec.structs import astuple, replace

from mentalpoker.table.hand_record import HandRecord, Outcome, Verdict

# Each is how those formats' sentence begins. They are stored data, and must never change.
_OUTCOMES = {
    "verified": Outcome.VERIFIED,
    "settled by its proofs; keys outstanding from ": Outcome.KEYS_OUTSTANDING,
    "FAILED its check: ": Outcome.FAILED,
    "set aside": Outcome.SET_ASIDE,
    "run out": Outcome.RUN_OUT,
    "played before": Outcome.UNCHECKED,
}


class AnyHandRecord(HandRecord):
    verdict: Verdict | str  # type: ignore[assignment]


def current_record(stored: AnyHandRecord) -> HandRecord:
    record = HandRecord(*astuple(stored))
    if isinstance(stored.verdict, Verdict):
        return record
    start = next((start for start in _OUTCOMES if stored.verdict.startswith(start)), "")
    outcome, rest = _OUTCOMES.get(start, Outcome.UNFINISHED), stored.verdict.removeprefix(start)
    # A name can hold "and", so a list of names cannot be taken apart, and stays as one.
    awaited = (rest,) if outcome is Outcome.KEYS_OUTSTANDING else ()
    return replace(record, verdict=Verdict(outcome, awaited, rest * (outcome is Outcome.FAILED)))
