"""Bugs planted in every safety rule of the log, to show that the schedules would catch them.

python -m tests.long.log_planted_bugs           # the first seed that catches each
python -m tests.long.log_planted_bugs evidence  # only those whose name has that word
"""

import inspect
import sys
import textwrap
from contextlib import ExitStack, contextmanager

from netmesh.chain import election_rule, evidence
from netmesh.chain.chain import Chain, ChainError
from netmesh.replica import election, forks, heartbeats, outsiders, proposals
from netmesh.replica.convictions import Convictions
from netmesh.replica.forks import ForkGuard
from netmesh.replica.hard_state import HardState
from netmesh.replica.quotas import Quotas
from netmesh.replica.replica import Replica
from netmesh.replica.state import ReplicaState
from netmesh.replica.uncommitted import Locks
from netmesh.store.interface import StoreError
from netmesh.wire import WireError
from tests.long.log_schedules import play
from tests.support.log.pasts import pasts


def never(function, condition):
    return [(function, condition, "False")]


def always(function, condition):
    return [(function, condition, "True")]


def swap(function, old, new):
    return [(function, old, new)]


def skip(function, result="None"):
    """The function returns at once."""
    return [(function, None, result)]


# Each bug is a list of changes to source text: in a function, this becomes that.
CHAIN = {
    "any index follows": never(Chain.append, "mark.index != self.index + 1"),
    "any parent will do": never(Chain.append, "entry.header.parent != self.head"),
    # Each of these two checks only spares work: a later one refuses the same, and goes with it.
    "a stranger is sequencer": never(Chain._check, "mark.ballot.sequencer not in self.veterans")
    + never(Chain._check_voters, "mark.ballot.sequencer not in voters"),
    "a table is founded twice": never(
        Chain._check, "isinstance(payload, Genesis) != (mark.index == 0)"
    )
    + never(Chain._check_genesis, "mark.digest != self.table_id"),
    "an entry need not be signed": always(
        Chain._check, "mark_holds(self.table_id, mark.ballot.sequencer, mark, entry.signature)"
    ),
    "a payload need not match": never(Chain._check, "digest_of(payload) != entry.header.content"),
    "a batch may be of any ballot": swap(
        Chain._check, "(mark.ballot, mark.opened) !=", "(self.mark.ballot, mark.opened) !="
    ),
    "a batch may be of any opening": swap(
        Chain._check, "(mark.ballot, mark.opened) !=", "(mark.ballot, self.mark.opened) !="
    ),
    "a change does not end its view": always(Chain._check, "self.view_is_open"),
    "any version founds a table": never(Chain._check_genesis, "genesis.version != LOG_VERSION"),
    "any first entry founds this table": never(
        Chain._check_genesis, "mark.digest != self.table_id"
    ),
    "the first round may be any": never(Chain._check_genesis, "mark.ballot.round"),
    "the first opening may be any": never(Chain._check_genesis, "mark.opened"),
    "a message may repeat": swap(Chain._check_batch, "counter !=", "counter >"),
    "a message may be skipped": swap(Chain._check_batch, "counter !=", "counter <"),
    "a message need not be signed": always(
        Chain._check_batch, "message_holds(self.table_id, message)"
    ),
    "authors are unlimited": never(Chain._check_batch, "len(counters) > MAX_AUTHORS"),
    "a member is added again": never(Chain._check_change, "key in self.members"),
    "a convict is added": never(Chain._check_change, "key in self.convicted"),
    "members are unlimited": never(Chain._check_change, "len(self.members) >= MAX_MEMBERS"),
    "a stranger is removed": never(Chain._check_change, "key not in self.members"),
    "the last member is removed": never(Chain._check_change, "len(self.members) == 1"),
    "any evidence ejects": always(
        Chain._check_change, "evidence_holds(self.table_id, change.evidence)"
    ),
    "a ballot opens twice": never(Chain._check_voters, "mark.ballot <= self.mark.ballot"),
    "a view opens anywhere": never(Chain._check_voters, "mark.opened != mark.index"),
    "rounds are unlimited": swap(Chain._check_voters, "_MOST_ROUNDS_SKIPPED", "2**62"),
    "a vote counts twice": never(Chain._check_voters, "voters != sorted(set(voters))"),
    "a sequencer need not vote": never(Chain._check_voters, "mark.ballot.sequencer not in voters"),
    "a stranger votes": swap(Chain._check_voters, "union(*electorates)", "union(voters)"),
    "a convict votes": swap(Chain._check_voters, ".difference(self.convicted)", ""),
    "no majority is needed": always(Chain._check_voters, "is_majority(voters, members)"),
    "the former members have no say": always(Chain.electorates, "certified >= self.changed_at"),
    "a vote counts in any ballot": never(Chain._check_voters, "vote.ballot != mark.ballot"),
    "a vote reports its own ballot": never(
        Chain._check_voters, "vote.report.ballot >= mark.ballot"
    ),
    "a vote need not be signed": always(Chain._check_voters, "vote_holds(self.table_id, vote)"),
    "a view rests on any age": never(
        Chain._check_election, "view.certificate.index < self.changed_at - 1"
    ),
    "a view rests on no certificate": always(
        Chain._check_election, "self._is_complete(view.certificate)"
    ),
    "a trail may be missing": swap(
        Chain._check_election,
        'raise ChainError("does not show what its voters reported") from None',
        "return",
    ),
    "headers may be any": never(Chain._check_election, "result.headers != view.headers"),
    "a header need not be signed": always(
        Chain._check_election, "is_proposed(self.table_id, signed)"
    ),
    "a view follows any entry": never(Chain._check_election, "result.kept != self.mark"),
    "a forker votes": never(Chain._check_election, "vote.voter in result.forkers"),
    "no liar need be named": swap(Chain._check_election, "needs_evidence !=", "needs_evidence <"),
    "a liar is named for nothing": swap(
        Chain._check_election, "needs_evidence !=", "needs_evidence >"
    ),
    "a stranger is named": always(
        Chain._check_election, "view.evidence.signed.key in self.veterans"
    ),
    "a liar is named falsely": always(
        Chain._check_election, "evidence_holds(self.table_id, view.evidence)"
    ),
    "a certificate's signature may be missing": never(
        Chain._is_complete, "[signer.key for signer in signatures] != sorted(signers)"
    ),
    "a certificate's signature may be forged": always(
        Chain._is_complete, "mark_holds(self.table_id, each.key, mark, each.signature)"
    ),
    "any certificate commits the head": always(
        Chain.is_certified_by, "certificate.mark == self.mark"
    ),
    "a stranger takes any entry's certificate": never(
        Chain.check_certificate, "certificate.mark != self.mark"
    ),
    "a stranger takes an incomplete certificate": always(
        Chain.check_certificate, "self._is_complete(certificate)"
    ),
    "a signer need not sign": skip(Chain.signers.fget, "frozenset([self.sequencer])"),
}
TALLY = {
    "half is a majority": swap(election_rule.is_majority, "> len", ">= len"),
    "an election drops uncommitted entries": never(
        election_rule.tally, "report.index > certified.index"
    ),
    "an old ballot's report counts": always(
        election_rule.tally, "report.ballot >= certified.ballot"
    ),
    "a dead report counts": always(
        election_rule.tally, "headers[trail[-1]].header.parent == certified.digest"
    ),
    "the earliest ballot wins": swap(election_rule.tally, "highest = max(", "highest = min("),
    "rivals are not counted": swap(election_rule.tally, "(rivals[mark], -mark", "(0, -mark"),
    "the shortest report wins": swap(election_rule.tally, "-mark.index", "mark.index"),
    "the highest hash wins": swap(
        election_rule.tally, "mark.digest),", "-int.from_bytes(mark.digest)),"
    ),
    "an ancestor is a rival": always(election_rule.tally, "other.digest not in ancestry[mark]"),
    "a descendant is a rival": always(election_rule.tally, "mark.digest not in ancestry[other]"),
    "two ballots' entries are rivals": always(election_rule.tally, "other.ballot == mark.ballot"),
    "a later ballot is passed over": never(election_rule.tally, "r.ballot > certified.ballot"),
    "a report need not match its header": never(
        election_rule._trail, "signed.header.mark != report"
    ),
    "a trail may have gaps": never(election_rule._trail, "signed.header.index != child.index - 1"),
    "a trail may cross views": swap(election_rule._trail, "else same_view", "else True"),
    "a trail may reopen a ballot": always(election_rule._trail, "parent.ballot < child.ballot"),
}
EVIDENCE = {
    "two ballots make a fork": always(evidence.are_rivals, "one.ballot == other.ballot"),
    "two openings make none": never(evidence.are_rivals, "one.opened != other.opened"),
    "two indices make a fork": always(evidence.are_rivals, "one.index == other.index"),
    "one hash makes a fork": always(evidence.are_rivals, "one.digest != other.digest"),
    "two hashes make none": never(evidence.are_rivals, "one.digest != other.digest"),
    "an honest report counts as a lie": swap(evidence.under_reports, "rank <", "rank <="),
    "a vote foretells signatures": always(evidence.under_reports, "signed.ballot < vote.ballot"),
    "an under-report is no lie": skip(evidence.under_reports, "False"),
    "two keys make a fork": always(evidence.evidence_holds, "rival.key == signed.key"),
    "another's vote convicts": always(evidence.evidence_holds, "vote.voter == signed.key"),
    "a forged signature convicts": always(
        evidence.evidence_holds, "signed_holds(table_id, signed)"
    ),
    "a forged rival convicts": always(evidence.evidence_holds, "signed_holds(table_id, rival)"),
    "a forged vote convicts": always(evidence.evidence_holds, "vote_holds(table_id, vote)"),
    "any accusation is believed": always(
        Convictions.hear, "evidence_holds(chain.table_id, evidence)"
    ),
    "strangers are convicted": always(Convictions.hear, "key in chain.veterans"),
    "evidence is not stored": swap(Convictions.hear, "self._store.put(", "("),
}
HARD_STATE = {
    "promises are not stored": skip(HardState._save),
    "a move is not stored": swap(HardState.move, "self._save()", ""),
    "a signature is not stored": swap(HardState.sign, "self._save()", ""),
    "a signed branch is not stored": swap(
        HardState.__init__, "load_all(store, _BRANCH, Entry)", "[]"
    ),
    "any ballot is signed": never(HardState.may_sign, "header.ballot != self.ballot"),
    "any parent is signed": always(HardState.may_sign, "header.parent == last.digest"),
    "a commit is not reported": never(HardState.settle, "self.signed.rank < committed.rank"),
    "a restart forgets what was committed": swap(
        HardState.__init__, "max(saved.signed, committed,", "max(saved.signed, saved.signed,"
    ),
    "a vote reports only what is committed": swap(
        election.vote, "ballot, last), entries", "ballot, state.chain.mark), ()"
    ),
    "frames leave before the sync": swap(Replica.flush, "state.store.sync()", "pass"),
}
APPROVAL = {
    "any membership change is signed": skip(ReplicaState._is_wanted, "True"),
    "a change is judged from afar": never(
        ReplicaState._is_wanted, "node.mark.index != self.chain.index + 1"
    ),
    "a change is judged by an old policy": always(
        ReplicaState._is_wanted, "policy.index == self.chain.index"
    ),
    "anyone is added": swap(
        ReplicaState._is_wanted,
        "(change.key in policy.members) == ",
        "(change.key in policy.members) <= ",
    ),
    "anyone is removed": swap(
        ReplicaState._is_wanted,
        "(change.key in policy.members) == ",
        "(change.key in policy.members) >= ",
    ),
    "a barred key's message is signed": swap(Quotas.is_junk, "if is_barred or", "if"),
    "a stranger's large message is signed": always(Quotas.is_junk, "is_allowed(message, after)"),
    "any rate is signed": swap(Quotas.is_junk, "_LEEWAY_S[account[0]]", "1e9"),
}
FORKS = {
    "a signer asks nobody": swap(proposals.countersign, "guard.may_open(payload, so_far)", "True"),
    "a sequencer asks nobody": always(
        proposals._open_view, "guard.may_open(view, state.uncommitted.branch(node))"
    ),
    "a view is skipped for its batch": swap(
        proposals.countersign,
        "so_far):\n            break\n        state",
        "so_far):\n            continue\n        state",
    ),
    "a contested certificate commits": skip(Locks.is_contested, "False"),
    "a held certificate is passed over": never(
        ReplicaState.objects_to, "all(node.mark != lock.mark for node in branch)"
    ),
    "a returning peer asks nobody": skip(ForkGuard.may_commit, "True"),
    "any rival halts": never(
        forks.halt_if_split,
        "is_majority(state.chain.members.difference(gone, evidence), state.chain.members)",
    ),
    "no rival halts": skip(forks.halt_if_split),
    "lost messages are not sent again": skip(heartbeats.resend)
    + skip(heartbeats.greet)
    + skip(outsiders.post),
}
GROUPS = {
    "chain": CHAIN,
    "tally": TALLY,
    "evidence": EVIDENCE,
    "hard state": HARD_STATE,
    "approval": APPROVAL,
    "forks": FORKS,
}
BUGS = {f"{group}: {name}": bug for group, bugs in GROUPS.items() for name, bug in bugs.items()}

# Where to start looking for those that few schedules catch. It only saves time.
LIKELY_SEEDS = {
    "approval: a stranger's large message is signed": 32,
    "approval: any rate is signed": 122,
    "approval: a change is judged by an old policy": 12,
    "hard state: a restart forgets what was committed": 63,
    "approval: anyone is removed": 44,
    "forks: a sequencer asks nobody": 42,
    "forks: a contested certificate commits": 106,
    "forks: a held certificate is passed over": 415,
    "forks: a returning peer asks nobody": 117,
    "forks: any rival halts": 23,
    "forks: no rival halts": 128,
}


def seeds_for(bug):
    first = LIKELY_SEEDS.get(bug, 0)
    return range(first, first + 2000)


@contextmanager
def _changed(function, old, new):
    source = textwrap.dedent(inspect.getsource(function)).removeprefix("@property\n")
    if old is None:
        head, _, body = source.partition(":\n")
        source = f"{head}:\n    return {new}\n{body}"
    else:
        assert old in source, f"{function.__qualname__} no longer holds {old!r}"
        source = source.replace(old, new)
    names, before = {}, function.__code__
    exec(source, function.__globals__, names)
    function.__code__ = names[function.__name__].__code__
    try:
        yield
    finally:
        function.__code__ = before


@contextmanager
def planted(bug):
    pasts()  # made by sound code
    with ExitStack() as stack:
        for change in BUGS[bug]:
            stack.enter_context(_changed(*change))
        yield


def first_catch(bug, seeds):
    """The first of these seeds whose schedule breaks a promise with the bug planted, and how."""
    with planted(bug):
        for seed in seeds:
            try:
                play(seed)
            except (AssertionError, ChainError, StoreError, WireError) as failure:
                return seed, str(failure)
    return None


def main():
    names = [name for name in BUGS if all(word in name for word in sys.argv[1:])]
    missed = 0
    for name in names:
        catch = first_catch(name, seeds_for(name))
        missed += catch is None
        print(f"{name}: {catch or 'MISSED'}", flush=True)
    print(f"{len(names) - missed} of {len(names)} caught")
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
