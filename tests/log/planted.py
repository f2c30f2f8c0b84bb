"""Bugs planted in the log on purpose, to show that the schedules would catch them.

python -m tests.log.planted    # the first seed that catches each
"""

from contextlib import ExitStack
from unittest.mock import patch

from msgspec.structs import replace

from netmesh.chain import Chain, ChainError
from netmesh.log.gossip import Gossip
from netmesh.log.pledges import Pledges
from netmesh.log.state import State
from netmesh.log.tally import tally
from tests.log.schedules import play


def _keeps_nothing(certified, votes, stubs):
    return tally(certified, [replace(vote, report=certified) for vote in votes], stubs)


def _nothing(*_):
    return None


BUGS = {
    "an election drops uncommitted entries": lambda: [
        patch(f"netmesh.{module}.tally", _keeps_nothing) for module in ("chain", "log.canvass")
    ],
    "promises are not stored": lambda: [patch.object(Pledges, "_save", _nothing)],
    "any membership change is signed": lambda: [patch.object(State, "approves", lambda *_: True)],
    "an honest report counts as a lie": lambda: [
        patch(
            "netmesh.log.evidence.under_reports",
            lambda vote, signed: signed.ballot < vote.ballot and vote.report.rank <= signed.rank,
        )
    ],
    "a signed branch is not stored": lambda: [patch("netmesh.log.pledges.load_all", lambda *_: [])],
    "a signer need not sign": lambda: [
        patch.object(Chain, "signers", property(lambda chain: frozenset([chain.sequencer])))
    ],
    "lost messages are not sent again": lambda: [
        patch.object(Gossip, name, _nothing) for name in ("resend", "greet")
    ],
}


def first_catch(bug, seeds):
    """The first of these seeds whose schedule fails with the bug planted, and how."""
    with ExitStack() as stack:
        for each in BUGS[bug]():
            stack.enter_context(each)
        for seed in seeds:
            try:
                play(seed)
            except (AssertionError, ChainError) as failure:
                return seed, str(failure)
    return None


if __name__ == "__main__":
    for name in BUGS:
        print(f"{name}: {first_catch(name, range(300))}", flush=True)
