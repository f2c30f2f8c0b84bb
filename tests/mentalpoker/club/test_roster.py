"""Who is a member: the first night, votes, lost keys, removals and rival pasts."""

from itertools import permutations

import pytest
from msgspec.structs import replace

from mentalpoker.club import club as club_module
from mentalpoker.club import doors
from mentalpoker.club import records as r
from mentalpoker.club.club import Club
from mentalpoker.club.house import house_rules
from mentalpoker.club.records import BadRecord, Stance
from netmesh.wire import encode
from tests.support.club import (
    FIRST_TABLE,
    HOUSE,
    RULES,
    Friend,
    Night,
    club_of,
    everything,
    friends,
    meet,
    night_of,
    pay,
)


def carry(motion, voters):
    digest = voters[0].club.propose(motion)
    meet(voters)
    for each in voters[1:]:
        each.club.vote(digest, True)
    meet(voters)


def test_those_at_the_first_night_are_members_however_late_they_come():
    ann, bob = club_of("ann bob")
    cat, dan = friends("cat dan")
    meet([ann, bob, cat], FIRST_TABLE)
    meet([ann, bob, cat, dan])
    assert cat.members() == ann.members() == ["ann", "bob", "cat"] and dan.club is None


@pytest.mark.parametrize(
    "trick", ["a spare key", "a second change", "other rules", "rules by a change", "a settled lie"]
)
def test_the_founder_brings_in_nothing_that_the_table_does_not_show(trick):
    mal, bob, spare = friends("mal bob spare")
    dear = r.House(house_rules(replace(RULES, chip_value="100")))
    mal.club = Club.found(mal.identity, "Friday", "mal", dear if trick == "other rules" else HOUSE)
    admit = r.Admit((bob.person, *[spare.person] * (trick in ("a spare key", "a second change"))))
    if trick in ("a spare key", "other rules"):
        mal.club.propose(replace(admit, first_night=FIRST_TABLE))
    else:
        mal.club.propose(r.Admit((mal.person,), FIRST_TABLE))
        if trick == "rules by a change":
            mal.club.propose(r.SetHouse(dear))
        settled = (bytes(32),) * (trick == "a settled lie")
        mal.club.sign(r.Change(mal.club.id, tuple(mal.club.roster.latest), admit, settled))
    assert "bob" in mal.members()
    meetings = meet([mal, bob], FIRST_TABLE)
    meetings[bob.key].step(frozenset([mal.key]), 100)
    assert bob.club is None and meetings[bob.key].is_in_doubt


@pytest.mark.parametrize(("first_night", "settled"), [(None, ()), (FIRST_TABLE, (bytes(32),))])
def test_a_first_change_names_its_night_and_settles_nothing(first_night, settled):
    (mal,) = club_of("mal")
    with pytest.raises(BadRecord, match="first change"):
        mal.club.sign(r.Change(mal.club.id, (), r.Admit((mal.person,), first_night), settled))


def test_a_change_needs_more_than_half_who_may_sign_at_any_time():
    ann, bob, cat, dan = club_of("ann bob cat dan")
    carry(r.Admit((Friend("eve").person,)), [ann, bob])
    (vote,) = bob.club.open_votes()
    assert len(bob.members()) == 4 and (len(vote.yes), vote.needed) == (2, 3)
    meet([bob, cat])
    cat.club.vote(vote.digest, True)
    meet([cat, dan])
    assert "eve" in dan.members() and not dan.club.open_votes()


def test_a_vote_that_cannot_pass_closes():
    ann, bob, cat = people = club_of("ann bob cat")
    digest = ann.club.propose(r.Remove(cat.key))
    meet(people)
    for each in (bob, cat):
        assert each.club.open_votes()
        each.club.vote(digest, False)
    meet(people)
    assert not ann.club.open_votes()


@pytest.mark.parametrize("stance", [Stance.YES, Stance.IN_FORCE])
def test_the_founder_cannot_write_another_past_even_with_half_of_the_members(stance):
    mal, moe, bob, cat = people = club_of("mal moe bob cat")
    puppets = friends("pa pb pc pd")
    rival = r.Change(mal.club.id, (), r.Admit(tuple(each.person for each in puppets), FIRST_TABLE))
    mal.slip_in(rival, mal, moe, *puppets, stance=stance)
    meet(people)
    assert bob.members() == cat.members() == ["bob", "cat", "mal", "moe"]


def test_a_newcomer_goes_by_the_roster_that_the_table_gives():
    mal, bob, cat = club_of("mal bob cat")
    dan, puppet = friends("dan puppet")
    carry(r.Admit((dan.person,)), [bob, cat])
    founding = mal.club.records.held[mal.club.id]
    mal.club = Club(mal.identity, founding)
    mal.club.propose(r.Admit((dan.person, puppet.person), FIRST_TABLE))
    meet([mal, dan, bob])
    assert dan.club is None
    meet([mal, dan, bob, cat])
    assert dan.members() == ["bob", "cat", "dan", "mal"]


def test_two_changes_made_apart_both_count_in_whatever_order_they_meet():
    for order in permutations(range(4), 2):
        ann, bob, cat, dan, mal = club_of("ann bob cat dan mal")
        after = tuple(ann.club.roster.latest)
        motions = r.Admit((Friend("eve").person,)), r.Remove(mal.key)
        for motion, side in zip(motions, ([ann, bob], [cat, dan]), strict=True):
            side[0].slip_in(r.Change(ann.club.id, after, motion), *side, mal)
            meet(side)
        honest = [ann, bob, cat, dan]
        meet([honest[index] for index in order])
        meet(honest)
        assert all(each.members() == ["ann", "bob", "cat", "dan", "eve"] for each in honest)


def test_a_new_key_takes_over_a_members_books():
    ann, bob, cat = people = club_of("ann bob cat")
    night_of(1, {ann: -30, bob: 50, cat: -20})
    meet(people)
    again = Friend("bob", Friend("a new laptop").identity)
    carry(r.Rekey(bob.key, again.key), [ann, cat])
    meet([ann, cat, again, bob])
    pay(again, ann)
    night_of(2, {again: 5, cat: -5})
    meet([ann, cat, again, bob])
    assert ann.standings()["bob"] == (2, 55, 25) and ann.members() == ["ann", "bob", "cat"]
    assert len(bob.club.books.nights) == 1


def test_a_removed_member_can_neither_find_nor_read_later_nights():
    ann, bob, cat, dan, mal = people = club_of("ann bob cat dan mal")
    old = doors.kept(ann.club)
    assert len(old) == 1 and old[0] in doors.sought(mal.club)
    removal = r.Change(ann.club.id, tuple(ann.club.roster.latest), r.Remove(mal.key))
    planted = r.Secret(ann.club.id, (r.digest_of(r.sign(mal.identity, removal).body),), bytes(32))
    mal.slip_in(planted)
    meet(people)
    carry(removal.motion, [ann, bob, cat])
    night_of(1, {ann: 5, bob: -5})
    before = everything(mal.club)
    meet([ann, bob, cat, mal])
    assert everything(mal.club) == before
    assert not {*doors.kept(ann.club)} & {*doors.sought(mal.club), planted.secret}

    # Dan was away: they find the others, and are found, until they have the new secret.
    assert {*doors.kept(ann.club)} & {*doors.sought(dan.club)}
    assert doors.outdated(ann.club) == doors.kept(dan.club) == old
    meet([ann, dan])
    assert doors.kept(ann.club) == doors.kept(dan.club) != old and not doors.outdated(ann.club)


def test_no_member_can_fill_the_others_disks(monkeypatch):
    monkeypatch.setattr(club_module, "MAX_BYTES_SIGNED", 20_000)
    ann, _, mal = people = club_of("ann bob mal")
    for number in range(200):
        mal.slip_in(r.Payment(mal.club.id, ann.key, mal.key, 1, "", "", number, bytes(32)))
    meet(people)
    assert 30 < len(list(ann.club.records.of(r.Payment))) < 100
    with pytest.raises(BadRecord):
        mal.club.sign(r.Payment(mal.club.id, ann.key, mal.key, 2, "", "", 0, bytes(32)))


def test_guests_signatures_count_towards_that_limit():
    ann, mal = people = club_of("ann mal")
    spares, before = [Friend(f"s{n}") for n in range(40)], ann.club.records.bytes_signed[mal.key]
    lie = Night(ann.club.id, 1).play(dict.fromkeys(spares, 0), signs=False).latest
    mal.slip_in(lie, stance=Stance.CARRIED)
    for stance in (Stance.YES, Stance.PLAYED, Stance.OWN_LINE, Stance.CARRIED):
        mal.slip_in(lie, *spares, stance=stance)
    meet(people)
    (held,) = ann.club.records.of(r.Results)
    assert len(encode(held.signed())) < ann.club.records.bytes_signed[mal.key] - before


def test_a_vote_on_the_roster_cannot_undo_what_most_members_settled():
    ann, bob, mal = people = club_of("ann bob mal")
    Night(ann.club.id, 1).play({ann: 900, mal: -900}).book(ann, bob)
    meet(people)
    motion = r.Admit((Friend("dan").person,))
    mal.slip_in(r.Change(mal.club.id, tuple(mal.club.roster.latest), motion))
    for each in (ann, bob):
        meet(people)
        each.club.vote(each.club.open_votes()[0].digest, True)
    meet(people)
    assert "dan" in ann.members() and ann.debts() == {("mal", "ann"): 900}
