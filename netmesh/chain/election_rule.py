"""The election rule: which entry a new view must follow, given its votes.

The sequencer uses it to build a view, and everyone else to check one. A majority has signed any
entry that has a certificate, so in any majority of voters, one reports that entry or a later one.
"""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from netmesh.chain.entries import Ballot, BallotVote, Mark, SignedHeader


class BrokenTrail(Exception):
    """The headers do not lead from a reported entry back to the certificate's index."""


class ElectionResult(Struct, frozen=True):
    kept: Mark
    forkers: frozenset[bytes]  # sequencers who were shown to have proposed rival entries
    headers: tuple[SignedHeader, ...]  # the ones used, by index and then hash
    # True if a vote reports an entry of a later ballot that does not descend from the certified
    # entry. That can only follow a lie, so the view must carry evidence against a liar.
    needs_evidence: bool


def is_majority(keys: Collection[bytes], members: frozenset[bytes]) -> bool:
    return 2 * len(members.intersection(keys)) > len(members)


def next_ballot(ballot: Ballot, members: frozenset[bytes]) -> Ballot:
    later = [key for key in members if key > ballot.sequencer]
    return Ballot(ballot.round, min(later)) if later else Ballot(ballot.round + 1, min(members))


def tally(
    certified: Mark, votes: Sequence[BallotVote], headers: Mapping[bytes, SignedHeader]
) -> ElectionResult:
    reports = [vote.report for vote in votes]
    used: set[bytes] = set()
    ancestry: dict[Mark, set[bytes]] = {}
    for report in set(reports):
        if report.index > certified.index and report.ballot >= certified.ballot:
            trail = _trail(report, certified.index, headers)
            used.update(trail)
            if headers[trail[-1]].header.parent == certified.digest:
                ancestry[report] = set(trail)
    extending = [report for report in reports if report in ancestry]
    rivals = {
        mark: sum(
            other.ballot == mark.ballot
            and other.digest not in ancestry[mark]
            and mark.digest not in ancestry[other]
            for other in extending
        )
        for mark in ancestry
    }
    highest = max((mark.ballot for mark in ancestry), default=None)
    return ElectionResult(
        kept=min(
            (mark for mark in ancestry if mark.ballot == highest),
            key=lambda mark: (rivals[mark], -mark.index, mark.digest),
            default=certified,
        ),
        forkers=frozenset(mark.ballot.sequencer for mark, count in rivals.items() if count),
        headers=tuple(headers[d] for d in sorted(used, key=lambda d: (headers[d].header.index, d))),
        needs_evidence=any(r.ballot > certified.ballot and r not in ancestry for r in reports),
    )


def _trail(report: Mark, floor: int, headers: Mapping[bytes, SignedHeader]) -> list[bytes]:
    """The hashes of the reported entry and its ancestors above index `floor`, newest first."""
    signed = headers.get(report.digest)
    if signed is None or signed.header.mark != report:
        raise BrokenTrail
    trail, child = [report.digest], signed.header
    while child.index > floor + 1:
        signed = headers.get(child.parent)
        if signed is None or signed.header.index != child.index - 1:
            raise BrokenTrail
        parent = signed.header
        same_view = (parent.ballot, parent.opened) == (child.ballot, child.opened)
        if not (parent.ballot < child.ballot if child.opened == child.index else same_view):
            raise BrokenTrail
        trail.append(child.parent)
        child = parent
    return trail
