"""Pasts that a founder makes up with keys of their own, each valid or with exactly one flaw.

Some rules come into play only in histories that no honest signer would help to build. A newcomer
is offered these, and must take the valid ones and no other.
"""

from functools import cache

from msgspec.structs import replace

from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.entries import (
    MAX_AUTHORS,
    MAX_MEMBERS,
    AddMember,
    Ballot,
    Batch,
    Certificate,
    DoubleSigning,
    EjectMember,
    Entry,
    Genesis,
    MemberSignature,
    NewView,
    RemoveMember,
    Signed,
    UnderReporting,
    digest_of,
)
from netmesh.chain.signatures import sign_mark, sign_message, sign_vote
from netmesh.identity import Identity
from netmesh.replica.frames import Excerpt, Heartbeat
from netmesh.replica.proposals import make_entry
from netmesh.replica.replica import Replica
from netmesh.wire import encode
from tests.support.log.builder import ANN, BOB, BY_KEY, CAT, DAN, EVE, FAY, Builder
from tests.support.sim.disk import MemoryStore

NEWCOMER = Identity.from_seed(b"n" * 32)
FORGED = bytes(64)
_LARGE = "too many authors", "too many members"


def offer_some(seed):
    """A tenth of them, and now and then the two that take a second to check."""
    for number, name in enumerate(pasts()):
        if seed % 100 == 9 if name in _LARGE else seed % 10 == number % 10:
            offer(name)


def offer(name):
    """Show a past to a newcomer, and to a stranger who only checks it."""
    is_valid, table_id, excerpt = pasts()[name]
    replica = Replica(NEWCOMER, MemoryStore(), table_id, 0.0)
    for frame in (Heartbeat(excerpt.certificate, None, (), (), False, False), excerpt):
        replica.receive(ANN.key, encode(frame), 0.0)
        replica.flush()
    for now in range(1, 4):
        replica.tick(now)
        replica.flush()
    assert (replica.index >= 0) == is_valid, f"a newcomer misjudged {name}"
    chain = Chain(table_id)
    try:
        for entry in excerpt.entries:
            chain.append(entry)
        chain.check_certificate(excerpt.certificate)
    except ChainError:
        assert not is_valid, f"a stranger refused {name}"
    else:
        assert is_valid, f"a stranger took {name}"


@cache
def pasts():
    made = {}
    for kind in (_first_entries, _links, _changes, _evidence, _voters, _reports, _certificates):
        for name, past in kind():
            made[name] = name.startswith("valid"), *past
    return made


def _sealed(table_id, mark, keys):
    seals = (MemberSignature(key, sign_mark(BY_KEY[key], table_id, mark)) for key in sorted(keys))
    return Certificate(mark, tuple(seals))


def _ending(built, last, ballot=None, **header):
    """The past with one more entry or payload, certified by those who would be its signers."""
    entry = last if isinstance(last, Entry) else built.entry(last, ballot)
    if header:
        entry = _altered(built, entry, **header)
    is_view = isinstance(entry.payload, NewView)
    keys = {vote.voter for vote in entry.payload.votes} if is_view else built.chain.signers
    if isinstance(entry.payload, Genesis):
        keys = [entry.header.ballot.sequencer]
    certificate = _sealed(built.table_id, entry.header.mark, keys)
    return built.table_id, Excerpt((*built.entries, entry), certificate)


def _altered(built, entry, **fields):
    header = replace(entry.header, **fields)
    signature = sign_mark(BY_KEY[header.ballot.sequencer], built.table_id, header.mark)
    return Entry(header, entry.payload, signature)


def _signed(built, who, mark):
    return Signed(who.key, mark, sign_mark(who, built.table_id, mark))


def _fork(built, who):
    mark = built.chain.mark
    return DoubleSigning(
        _signed(built, who, mark), _signed(built, who, replace(mark, digest=bytes(32)))
    )


def _first_entries():
    def alone(table_id=None, version=1, **fields):
        entry = make_entry(ANN, Chain(b""), Ballot(0, ANN.key), Genesis(version, bytes(32), b""))
        header = replace(entry.header, **fields)
        table_id = table_id or header.mark.digest
        certificate = _sealed(table_id, header.mark, [ANN.key])
        entry = Entry(header, entry.payload, certificate.signatures[0].signature)
        return table_id, Excerpt((entry,), certificate)

    yield "valid first entry", alone()
    yield "another version", alone(version=2)
    yield "another table's first entry", alone(b"t" * 32)
    yield "a first entry of round 1", alone(ballot=Ballot(1, ANN.key))
    yield "a first entry opened later", alone(opened=1)
    built = Builder(BOB)
    yield (
        "a second founding",
        _ending(built, built.entries[0].payload, opened=0, ballot=Ballot(0, ANN.key)),
    )


def _links():
    built = Builder(BOB, CAT)
    batch, first = built.batch(BOB), built.message(BOB, b"1")
    entry = built.entry(batch)
    yield "valid batch", _ending(built, batch)
    yield "a skipped index", _ending(built, batch, index=entry.index + 1)
    yield "another parent", _ending(built, batch, parent=bytes(32))
    yield "an unsigned entry", _ending(built, replace(entry, signature=FORGED))
    yield "a swapped payload", _ending(built, replace(entry, payload=built.batch(CAT)))
    yield "a batch of another opening", _ending(built, batch, opened=entry.index)
    yield "a repeated message", _ending(built, Batch((first, first)))
    yield "a skipped message", _ending(built, Batch((built.message(BOB, b"2", ahead=2),)))
    yield "a forged message", _ending(built, Batch((replace(first, body=b"2"),)))
    old = built.chain.mark.ballot
    built.elect(ANN)
    yield "a batch of an earlier ballot", _ending(built, batch, old)
    for start in range(0, MAX_AUTHORS, 256):
        authors = [Identity.from_seed(n.to_bytes(32)) for n in range(start, start + 256)]
        built.append(Batch(tuple(sign_message(a, built.table_id, 1, b"", b"") for a in authors)))
    yield "too many authors", _ending(built, batch)


def _changes():
    built = Builder(BOB, CAT)
    yield "valid removal", _ending(built, RemoveMember(CAT.key))
    yield "a member added again", _ending(built, AddMember(BOB.key))
    yield "a stranger removed", _ending(built, RemoveMember(EVE.key))
    yield "the last member removed", _ending(Builder(), RemoveMember(ANN.key))
    built.commit(EjectMember(_fork(built, CAT)))
    yield "a batch after a change", _ending(built, built.batch(BOB))
    built.elect(ANN)
    yield "a convict added", _ending(built, AddMember(CAT.key))
    built = Builder()
    for number in range(MAX_MEMBERS - 1):
        puppet = Identity.from_seed(number.to_bytes(32))
        built.commit(AddMember(BY_KEY.setdefault(puppet.key, puppet).key))
        others = sorted(built.chain.members - {ANN.key})[: len(built.chain.members) // 2]
        built.elect(ANN, [ANN, *map(BY_KEY.get, others)])
    yield "too many members", _ending(built, AddMember(BOB.key))


def _evidence():
    built = Builder(BOB, CAT)
    mark, later, old = built.chain.mark, built.next_ballot(CAT), built.certificates[0].mark
    other = replace(mark, digest=bytes(32))
    higher, true = replace(other, index=mark.index + 1), _signed(built, BOB, mark)

    def against(rival, who=BOB):
        return DoubleSigning(true, _signed(built, who, rival))

    def hiding(report, ballot=later, who=BOB):
        return UnderReporting(true, sign_vote(who, built.table_id, ballot, report))

    lie, forged = hiding(old), Signed(BOB.key, other, FORGED)
    for name, evidence in {
        "valid fork": against(other),
        "valid second opening": against(replace(higher, opened=higher.index)),
        "valid under-report": lie,
        "one entry signed twice": against(mark),
        "two entries in a row": against(higher),
        "entries of two ballots": against(replace(other, ballot=later)),
        "rivals signed by two keys": against(other, CAT),
        "a forged first signature": DoubleSigning(forged, true),
        "a forged second signature": DoubleSigning(true, forged),
        "a true report": hiding(mark),
        "a vote from before the signature": hiding(old, mark.ballot),
        "another's vote": hiding(old, who=CAT),
        "a forged signature and a vote": replace(lie, signed=forged),
        "a forged vote": replace(lie, vote=replace(lie.vote, signature=FORGED)),
    }.items():
        yield f"{name} as evidence", _ending(built, EjectMember(evidence))


def _view(built, ballot, reports, headers=(), evidence=None):
    """Unlike the builder's, it counts nothing itself, so no bug in the count can shape it."""
    votes = [sign_vote(who, built.table_id, ballot, mark) for who, mark in reports.items()]
    headers = sorted(headers, key=lambda entry: (entry.index, entry.digest))
    votes.sort(key=lambda vote: vote.voter)
    return NewView(
        built.certificates[-1],
        tuple(votes),
        tuple(each.signed_header for each in headers),
        evidence,
    )


def _voters():
    built = Builder(BOB, CAT, DAN)
    head, old, ballot = built.chain.mark, built.certificates[0].mark, built.next_ballot(BOB)

    def view(*voters, under=ballot, report=head):
        return _view(built, under, dict.fromkeys(voters, report))

    good = view(ANN, BOB, CAT)
    first, rest, voter = good.votes[0], good.votes[1:], BY_KEY[good.votes[0].voter]
    stale = sign_vote(voter, built.table_id, head.ballot, old)
    early = sign_vote(voter, built.table_id, ballot, replace(head, ballot=ballot))
    for name, bad in {
        "valid view": good,
        "half of the votes": view(ANN, BOB),
        "a sequencer who did not vote": view(ANN, CAT, DAN),
        "a stranger's vote": view(ANN, BOB, CAT, EVE),
        "a vote counted twice": replace(good, votes=(first, *good.votes)),
        "a vote for another ballot": replace(good, votes=(stale, *rest)),
        "a report from the same ballot": replace(
            good, votes=(early, *rest), evidence=_fork(built, DAN)
        ),
        "a forged vote": replace(good, votes=(replace(first, signature=FORGED), *rest)),
        "a view on no certificate": replace(
            good, certificate=replace(good.certificate, signatures=())
        ),
        "needless evidence": replace(good, evidence=_fork(built, DAN)),
        "a needless stub": replace(good, headers=(built.entries[-1].signed_header,)),
    }.items():
        yield name, _ending(built, bad, ballot)
    foreign = built.next_ballot(EVE)
    yield "a stranger as sequencer", _ending(built, view(ANN, BOB, CAT, under=foreign), foreign)
    yield "a view opened earlier", _ending(built, good, ballot, opened=0)
    yield (
        "a ballot opened again",
        _ending(built, view(ANN, BOB, CAT, under=head.ballot, report=old), head.ballot),
    )
    far = Ballot(2**25, BOB.key)
    yield "too many rounds", _ending(built, view(ANN, BOB, CAT, under=far), far)
    change = built.append(EjectMember(_fork(built, DAN)))
    for name, voters in (
        ("valid two majorities", [ANN, BOB, CAT]),
        ("only the new majority", [ANN, BOB]),
        ("a convict's vote", [ANN, BOB, CAT, DAN]),
    ):
        reports = dict.fromkeys(voters, change.header.mark)
        yield name, _ending(built, _view(built, ballot, reports, [change]), ballot)
    trail = [
        change,
        built.append(
            _view(built, ballot, dict.fromkeys([ANN, BOB, CAT], built.chain.mark), [change]), ballot
        ),
    ]
    trail.append(built.append(AddMember(EVE.key)))
    ballot, reports = built.next_ballot(BOB), dict.fromkeys([ANN, BOB, EVE], built.chain.mark)
    yield (
        "two changes on one certificate",
        _ending(built, _view(built, ballot, reports, trail), ballot),
    )


def _reports():
    base = Builder(BOB, CAT, DAN, EVE)
    head, ballot = base.chain.mark, Ballot(99, BOB.key)

    def after(*steps, start=base):
        built = start.fork()
        return built, [built.append(built.batch(BOB, body)) for body in steps]

    def ending(built, reports, headers, evidence=None):
        marks = {
            who: each.header.mark if isinstance(each, Entry) else each
            for who, each in reports.items()
        }
        marks = dict.fromkeys([BOB, CAT, DAN], head) | marks
        return _ending(built, _view(base, ballot, marks, headers, evidence), ballot)

    (one, [first]), (two, both), (left, [rival]) = after(b"1"), after(b"1", b"2"), after(b"rival")
    yield "valid kept entry", ending(one, {CAT: first}, [first])
    yield "a reported entry dropped", ending(base, {CAT: first}, [first])
    yield "a report without its trail", ending(base, {CAT: first}, [])
    yield "an unsigned stub", ending(one, {CAT: first}, [replace(first, signature=FORGED)])
    yield (
        "a report unlike its stub",
        ending(base, {CAT: replace(first.header.mark, index=99)}, [first]),
    )
    yield "valid longest report", ending(two, {ANN: first, CAT: both[1]}, both)
    yield "the shorter report kept", ending(one, {BOB: first, CAT: both[1]}, both)
    yield (
        "valid most reported rival",
        ending(left, {BOB: rival, CAT: rival, DAN: both[1]}, [rival, *both]),
    )
    yield (
        "the least reported rival kept",
        ending(two, {BOB: rival, CAT: rival, DAN: both[1]}, [rival, *both]),
    )
    lowest = one if first.digest < rival.digest else left
    yield "valid lowest hash", ending(lowest, {BOB: first, CAT: rival}, [first, rival])
    yield "a forker's vote", ending(one, {ANN: first, BOB: first, CAT: rival}, [first, rival])
    reopened = base.fork()
    view = reopened.append(
        _view(base, (soon := base.next_ballot(CAT)), dict.fromkeys([ANN, CAT, EVE], head)), soon
    )
    yield "valid latest ballot", ending(reopened, {BOB: both[1], CAT: view}, [view, *both])
    yield "an earlier ballot kept", ending(two, {BOB: both[1], CAT: view}, [view, *both])

    def astray(index=1, **fields):
        fields = {
            "parent": bytes(32),
            "index": head.index + index,
            "content": digest_of(first.payload),
        } | fields
        return _altered(base, first, **fields)

    dead = astray()
    yield "valid dead report", ending(base, {CAT: dead}, [dead])
    unlike = replace(dead.header.mark, index=99)
    yield "a dead report unlike its stub", ending(base, {CAT: unlike}, [dead])
    gap = astray(3, parent=dead.digest)
    yield "a gap in a trail", ending(base, {CAT: gap}, [dead, gap])
    jump = astray(2, parent=dead.digest, opened=0)
    yield "a trail across views", ending(base, {CAT: jump}, [dead, jump])
    again = astray(2, parent=dead.digest, opened=head.index + 2)
    yield "a trail that reopens its ballot", ending(base, {CAT: again}, [dead, again])
    yield (
        "valid report of an old ballot",
        ending(base, {CAT: astray(ballot=Ballot(0, ANN.key))}, []),
    )
    made_up, lie = {CAT: replace(head, ballot=Ballot(98, CAT.key))}, _fork(base, EVE)
    yield "valid later ballot passed over", ending(base, made_up, [], lie)
    yield "a later ballot passed over in silence", ending(base, made_up, [])
    yield "false evidence in a view", ending(base, made_up, [], replace(lie, rival=lie.signed))
    yield "evidence against a stranger", ending(base, made_up, [], _fork(base, FAY))


def _certificates():
    built = Builder(BOB, CAT)
    table_id, past = _ending(built, built.batch(BOB))
    seals = past.certificate.signatures
    for name, certificate in {
        "a missing seal": replace(past.certificate, signatures=seals[1:]),
        "a forged seal": replace(
            past.certificate, signatures=(replace(seals[0], signature=FORGED), *seals[1:])
        ),
        "an earlier entry's certificate": built.certificates[-1],
    }.items():
        yield name, (table_id, replace(past, certificate=certificate))
