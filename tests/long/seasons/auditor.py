"""Compares the honest members' books with what really happened in a season."""

from collections import Counter

from mentalpoker.club import doors
from mentalpoker.club import records as r
from mentalpoker.club.club import Club
from mentalpoker.club.reconcile import Have, Letter, Want
from netmesh.wire import decode
from tests.long.seasons.evenings import line_of

TABLE_MAJORITY = "the gang was half of those who signed for a hand"
ONE_WITNESS = "a guest played with only one member to sign for it, and that is shown as disputed"


def audit(season):
    club = season.honest[0].club
    for each in season.honest:
        if _figures(each.club) != _figures(club):
            season.verdict.fail("two honest copies differ")
    _check_any_order(season)
    _check_roster(season, club)
    _check_payments(season, club)
    _check_doors(season)
    counted = {(n.table_id, n.founded_at, n.unit): n for n in club.books.nights}
    for played in season.nights:
        name = played.truth.tally.table_id, played.truth.tally.founded_at, ("", "")
        _check_night(season, played, counted.pop(name, None))
    for night in counted.values():
        if night.nets.keys() - season.gang.keys:
            season.verdict.fail("a night is invented or repeated", str(night))


def check_letter(season, data):
    """To someone who has been removed. A Want holds only digests, and answers their own offer."""
    letter = decode(data, Letter)
    if not isinstance(letter, Have | Want) or (isinstance(letter, Have) and letter.records):
        season.verdict.fail("a removed member is sent records")


def _figures(club):
    return club.roster, club.books, (secret := club.secret()) and secret.record


def _check_any_order(season):
    """The gang's copies too, each whole, in any order and any number of times."""
    owner, rng, outcomes = season.honest[0], season.rng, []
    copies = [each.club for each in season.honest + season.gang.members if each.club]
    start = [
        held
        for held in owner.club.records.held.values()
        if isinstance(held.record, r.Founding | r.Change)
    ]
    for _ in range(2):
        club = Club.copied(owner.identity, season.club_id, start, owner.key)
        for other in rng.sample(copies, len(copies)) * 2:
            held = list(other.records.held.values())
            club.merge(rng.sample(held, len(held)))
        outcomes.append(_figures(club))
    if outcomes[0] != outcomes[1]:
        season.verdict.fail("the order of merging matters")


def _check_roster(season, club):
    members = {each.key for each in season.honest + season.gang.members}
    if club.roster.keys != members - {each.key for each in season.removed}:
        season.verdict.fail("the gang changes the roster")
    for digest in club.roster.changes[1:]:
        if club.records.held[digest].record.motion not in season.proposed:
            season.verdict.fail("the gang passes a change alone")


def _check_payments(season, club):
    """What the honest are owed follows from their nights and from what they signed for."""
    expected, honest = Counter(), {each.key for each in season.honest}
    for night in club.books.nights:
        for payer, payee, chips in night.debts:
            expected.update({payer: -chips, payee: chips})
    for (payer, payee), chips in season.paid.items():
        expected.update({payer: chips, payee: -chips})
    forgiven = {
        held.record.payer
        for held in club.records.of(r.Payment)
        if held.record.payee in season.gang.keys
    }
    for each in club.books.standings:
        extra = each.balance - expected[each.person]
        if each.person in honest and (extra < 0 or (extra and each.person not in forgiven)):
            season.verdict.fail("a payment is invented, repeated, hidden or altered", str(each))


def _check_doors(season):
    """Those who are still in could tell a partner anything, so this holds once the gang is out."""
    kept = {secret for each in season.honest for secret in doors.kept(each.club)}
    if len(season.removed) == len(season.gang.members) > 0:
        season.verdict.counts["gangs put out"] += 1
        for each in season.removed:
            known = {held.record.secret for held in each.club.records.of(r.Secret)}
            if kept & known.union(doors.sought(each.club)):
                season.verdict.fail("a removed member can find the table")


def _check_night(season, played, night):
    """Only what was never signed for may be missing, and then it must be shown."""
    fail, gang, truth = season.verdict.fail, season.gang, played.truth
    members = {each.key for each in season.honest + gang.members}
    season.verdict.counts["nights"] += 1
    if night is None:
        fewest = min((len(members & readies.keys()) for _, readies in played.hands), default=0)
        if fewest > 1 and any(played.signed[key] for key in members & played.signed.keys()):
            fail("a night is hidden")
        return
    claims = {claim.person: claim.chips for claim in night.claims}
    season.verdict.counts["disputed nights"] += bool(claims.keys() - gang.keys)
    from_strangers, short = Counter(), 0
    for payer, payee, chips in night.debts:
        from_strangers[payee] += chips * (payer not in played.seated)
    for key, signed in played.signed.items():
        true, counted = line_of(truth, key), night.nets.get(key, 0)
        if counted + claims.get(key, 0) < min(true, signed):
            fail("chips go missing with no dispute shown", f"{counted} for {true}")
        if counted > max(true, *(line_of(before, key) for before, _ in played.hands), signed):
            fail("someone is put down for winnings that they never had")
        if key in members:
            short += max(0, min(true, signed) - counted + from_strangers[key])
    for key in {each.key for each in season.honest} - played.seated:
        if key in night.nets:
            fail("someone is put down for a night that they missed")
    if short > played.unsigned(-1):
        if _had_the_table(season, played):
            season.verdict.set_apart(TABLE_MAJORITY, short)
        elif _has_unwitnessed_guest(season, played):
            season.verdict.set_apart(ONE_WITNESS, short)
        else:
            fail("more than a last hand is hidden or passed on", f"{short}")
    owed = Counter()
    for payer, payee, chips in night.debts:
        owed.update({payer: -chips, payee: chips})
    for key, net in night.nets.items():
        if key not in gang.keys and not net <= owed[key] <= net + night.held:
            fail("a result and its debts disagree", f"{owed[key]} for {net}")
    if night.held < 0:
        fail("held chips are given out twice")
    is_exact = all(night.nets.get(key, 0) == line_of(truth, key) for key in played.seated)
    season.verdict.counts["exact nights"] += is_exact
    for friend in played.last_seen.keys() & season.honest:
        _check_return(season, played, night, friend)
    closers = {
        p.key for p in season.honest if (a := played.accounts.get(p)) and a.results[0].closed
    }
    if 2 * len(closers) > len(members) and truth == played.last and not is_exact:
        fail("a night that most members closed is altered")


def _check_return(season, played, night, friend):
    """Someone who dropped pays for their last hand if most of the table signed what followed."""
    seen, true = played.last_seen[friend], line_of(played.truth, friend.key)
    witnesses = {
        each.key
        for each, account in played.accounts.items()
        if each in season.honest and account.results[0].tally.hands > seen.tally.hands
    }
    is_due = 2 * len(witnesses & seen.members) > len(seen.members) and played.truth == played.last
    if is_due and seen.least <= true < night.nets.get(friend.key, 0):
        season.verdict.fail("an honest loser's last hand stays in dispute")


def _has_unwitnessed_guest(season, played):
    """One whose line is in nothing that two members have signed."""
    club, members = season.honest[0].club, {p.key for p in season.honest + season.gang.members}
    witnessed = set(members)
    for held in club.records.of(r.Results):
        vouchers = held.signers(r.Stance.PLAYED, r.Stance.READY) & members
        if held.record.tally.table_id == played.truth.tally.table_id and len(vouchers) > 1:
            witnessed |= {line.key for line in held.record.tally.lines}
    return any(line_of(played.truth, key) for key in played.seated - witnessed)


def _had_the_table(season, played):
    """As many as the honest who signed beyond some hand. Before the first, nobody has a line."""
    gang = season.gang.keys
    for before, _ in played.hands:
        people = {line.key for line in before.tally.lines}
        later = {
            key
            for each, keys in played.hands
            if each.tally.hands > before.tally.hands
            for key in keys
        }
        later |= {
            friend.key
            for friend, account in played.accounts.items()
            if friend.key in played.signed and account.results[0].tally.hands > before.tally.hands
        }
        if not people:
            people = {each.key for each in season.honest + season.gang.members}
            if not any(
                a.results[-1].revision and a.results[-1].tally.hands == 1
                for a in played.accounts.values()
            ):
                continue
        if len(people & gang) >= len(people & later - gang):
            return True
    return False
