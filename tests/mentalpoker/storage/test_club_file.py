from random import Random

import pytest

from mentalpoker.club import records
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home, HomeError
from tests.support.club import Friend, club_of, meet, night_of, pay


@pytest.fixture
def people(tmp_path):
    """Each has a home, and in it a file of the club's first two nights."""
    homes = {name: Home(tmp_path / name) for name in ("ann", "bob")}
    ann, bob = people = club_of([Friend(name, home.identity()) for name, home in homes.items()])
    night_of(1, {ann: 50, bob: -50})
    night_of(2, {ann: 7, bob: -7})
    meet(people)
    for each in people:
        each.clubs = Clubs(homes[each.name])
        each.clubs.file_for(each.club.tag).sync(each.club)
        each.path = each.clubs.find("friday").path
    return people


def opened(friend):
    return friend.clubs.open(friend.clubs.find("Friday"))


def test_it_opens_as_it_was_saved_with_no_signature_checked_again(people, monkeypatch):
    ann, _ = people
    monkeypatch.setattr(records, "holds", None)
    assert opened(ann).books == ann.club.books and opened(ann).roster == ann.club.roster
    assert ann.path.read_bytes().startswith(b"mentalpoker club 1\n")
    assert ann.path.stat().st_mode & 0o077 == 0


def test_two_programs_lose_nothing_of_each_others(people):
    ann, bob = people
    files = [ann.clubs.find("Friday") for _ in range(2)]
    copies = [file.load() for file in files]
    for chips, file, ann.club in zip((1, 2), files, copies, strict=True):
        pay(ann, bob, chips)
        file.sync(ann.club)
    files[0].sync(copies[0])
    assert [debt.chips for debt in (*opened(ann).books.debts, *copies[0].books.debts)] == [54, 54]


def test_another_members_file_will_do_even_with_other_line_endings(people):
    ann, bob = people
    ann.path.write_bytes(bob.path.read_bytes().replace(b"\n", b"\r\n"))
    assert opened(ann).books == ann.club.books


def test_any_damage_is_reported_or_harmless_and_never_gives_other_books(people):
    ann, _ = people
    sound, rng, reported = ann.path.read_bytes(), Random(1), 0
    lines = sound.splitlines(keepends=True)
    cuts = [sound[:size] for size in (0, 5, *rng.sample(range(len(sound)), 10))]
    gaps = [b"".join(lines[:at] + lines[at + 1 :]) for at in range(len(lines))]
    spots = rng.sample(range(len(sound)), 40)
    flips = [sound[:at] + bytes([sound[at] ^ 1 << at % 7]) + sound[at + 1 :] for at in spots]
    for data in cuts + gaps + flips:
        ann.path.write_bytes(data)
        try:
            club = opened(ann)
        except HomeError as error:
            assert "damaged" in str(error) and "--repair" in str(error)
            assert ann.path.read_bytes() == data
            reported += 1
        else:
            assert club.books == ann.club.books and club.records.size == ann.club.records.size
    assert reported > 45


def test_what_was_lost_comes_back_from_another_member(people):
    ann, bob = people
    lines = ann.path.read_bytes().splitlines(keepends=True)
    for at in range(2, len(lines) - 1):
        ann.path.write_bytes(damaged := b"".join([*lines[:at], b"\0\0\0\n", *lines[at + 1 :]]))
        ann.club, lost = ann.clubs.find("Friday").repair(None)
        assert lost == 1 and ann.path.with_suffix(".damaged").read_bytes() == damaged
        meet(people)
        assert ann.standings() == bob.standings() and ann.nets() == {"ann": 57, "bob": -57}


def test_a_file_with_nothing_left_is_rebuilt_from_a_copy_and_keeps_no_strangers(people, tmp_path):
    ann, bob = people
    ann.path.write_bytes(b"\0" * 100)
    (tmp_path / "notes").write_text("not a club")
    with pytest.raises(HomeError, match="not a copy"):
        ann.clubs.find("Friday").repair(tmp_path / "notes")
    ann.clubs.find("Friday").repair(bob.path)
    assert opened(ann).books == bob.club.books


def test_a_later_format_is_named_and_left_alone(people):
    ann, _ = people
    ann.path.write_bytes(later := b"mentalpoker club 2\nwhatever that holds\n")
    for attempt in (lambda: opened(ann), lambda: ann.clubs.find("Friday").repair(None)):
        with pytest.raises(HomeError, match="later release"):
            attempt()
    assert ann.path.read_bytes() == later
