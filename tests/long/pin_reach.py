"""Lists the functions of the table, the dealing and the engine that the pins do not enter.

    python -m tests.long.pin_reach

It exits with 1 if reading the pins misses one that `EXCUSED` does not account for, or if an excuse
is no longer needed.
"""

import inspect
import sys
from pathlib import Path

import pytest

from tests.support.paths import ROOT

_VECTORS = "test_the_program_computes_what_the_vectors_say"  # what pins version 2
HERE = ROOT / "tests/compat"
RULES = ("capacity", "expression", "judging", "pots", "stakes")
FILES = [
    *(ROOT / "games/rules" / f"{name}.py" for name in RULES),
    ROOT / "games/slots.py",
    ROOT / "games/turns.py",
    # The plain dealer is for hands without a table.
    *(path for path in ROOT.glob("games/engine/*.py") if path.name != "dealer.py"),
    *ROOT.glob("mentalpoker/deck/*.py"),
    *ROOT.glob("mentalpoker/table/*.py"),
]
_WHY_NOT = {
    "it is abstract": "RunningStep.act RunningStep.next",
    "version 1 never reaches it, and it decides no checkpoint": (
        "Unsigned.put_into _pot _tournament read_claim with_late_claim HandRecord.finished_by"
    ),
    "it takes players who sign another state than they compute": "_could_halt _is_vouched",
    "only a PHH file names a round's opener": "Hand.open_with",
    "it shows the table to a person or a bot": "Slot.seen_by game_on_show",
    "it picks a move, and the log holds the move": (
        "BetTurn.can_raise BetTurn.raise_to default_action passive_action random_action "
        "legal_actions"
    ),
    "it serves the sender of a message": (
        "ProofChecker.vouch_for owed_on_showing signature write_rules TableHand.is_all_in "
        "TableState.is_at_table may_still_vote LastingState.is_voting_to_admit"
    ),
    "it serves a proof's own author, a peer who is far behind, or a pool of processes": (
        "TrustingChecker.check ProofChecker.read"
    ),
    "it tells the network whom to refuse": "Table.barred readers",
    "it shares checks among the peers of one process": (
        "SharedChecker.__init__ SharedChecker.vouch_for SharedChecker.check "
        "SharedChecker.unlock_deck"
    ),
}
EXCUSED = {name: why for why, names in _WHY_NOT.items() for name in names.split()}


def functions_in(code):
    """Named functions, at any depth. A class body has no locals of its own."""
    for inner in filter(inspect.iscode, code.co_consts):
        if inner.co_flags & inspect.CO_NEWLOCALS and not inner.co_name.startswith("<"):
            yield inner
        yield from functions_in(inner)


def name_of(code):
    return f"{Path(code.co_filename).relative_to(ROOT).as_posix()}: {code.co_qualname}"


def entered_by(*tests):
    codes, paths = set(), set(map(str, FILES))
    sys.setprofile(lambda frame, event, _: event == "call" and codes.add(frame.f_code))
    try:
        status = pytest.main(["-q", *(str(HERE / test) for test in tests)])
    finally:
        sys.setprofile(None)
    if status:
        sys.exit("The pins fail, so their reach says nothing.")
    return {name_of(code) for code in codes if code.co_filename in paths}


def main():
    modules = [compile(path.read_text("utf-8"), str(path), "exec") for path in FILES]
    every = {name_of(code) for module in modules for code in functions_in(module)}
    read = entered_by("test_stored.py", "../mentalpoker/table/test_vectors.py::" + _VECTORS) & every
    resumed = entered_by("test_resuming.py") & every - read
    missed = {name: EXCUSED.get(name.split()[-1]) for name in sorted(every - read)}
    for name, why in missed.items():
        print(f"{name}{' (entered on resuming)' * (name in resumed)}: {why or 'NEEDS A PIN'}")
    print(f"Of {len(every)} functions, reading enters {len(read)}, resuming {len(resumed)} more.")
    if stale := EXCUSED.keys() - {name.split()[-1] for name in missed}:
        print(f"These need no excuse: {' '.join(sorted(stale))}")
    return bool(stale) or not all(missed.values())


if __name__ == "__main__":
    sys.exit(main())
