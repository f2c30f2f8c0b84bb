from random import Random

from msgspec.structs import replace

from mentalpoker.club import reconcile
from mentalpoker.club.reconcile import Farewell, Letter, Page
from mentalpoker.club.records import Stance, sign
from netmesh.links.frames import MAX_LETTER_BYTES
from netmesh.wire import decode, encode
from tests.support.club import (
    Friend,
    Night,
    big_club,
    club_of,
    everything,
    meet,
    member_names,
    night_of,
)


def test_a_long_absence_is_made_good_in_pages_over_a_bad_wire(monkeypatch):
    monkeypatch.setattr(reconcile, "_PAGE_BYTES", 5000)
    (ann, bob, *_), rng, sizes = (
        big_club(" ".join(member_names(9)), nights=6, hands=9),
        Random(1),
        [],
    )

    def wire(sender, to, data):
        sizes.append(len(data))
        return [data] * rng.choice([0, 1, 1, 2])

    meet([ann, bob], wire=wire, seconds=300)
    assert sorted(everything(bob.club), key=encode) == sorted(everything(ann.club), key=encode)
    assert len(bob.club.books.nights) == 6 and max(sizes) < 5100
    assert reconcile._PAGE_BYTES < MAX_LETTER_BYTES


def test_one_new_record_brings_few_others_with_it():
    ann, bob, *_ = big_club(" ".join(member_names(9)), nights=6, hands=9)
    meet([ann, bob])
    night_of(99, {ann: 5, bob: -5})
    sent = []

    def wire(sender, to, data):
        letter = decode(data, Letter)
        sent.extend(letter.records if isinstance(letter, Page) else ())
        return [data]

    meet([ann, bob], wire=wire)
    assert len(bob.club.books.nights) == 7 and len(sent) < len(everything(ann.club)) / 4


def test_a_member_who_sends_a_false_signature_is_named_and_holds_nobody_up():
    ann, bob, mal = people = club_of("ann bob mal")
    night_of(1, {bob: 5, mal: -5})

    def wire(sender, to, data):
        letter = decode(data, Letter)
        if sender is mal and isinstance(letter, Page):
            forged = [
                replace(each, signatures=(replace(each.signatures[0], key=ann.key),))
                for each in letter.records
            ]
            return [encode(replace(letter, records=tuple(forged)))]
        return [data]

    meetings = meet([mal, *people[:2]], wire=wire)
    assert mal.key in meetings[ann.key].liars | meetings[bob.key].liars
    assert len(ann.club.books.nights) == 1


def test_a_guests_line_is_signed_by_their_farewell():
    ann, bob, *_ = club_of("ann bob cat dan eve")
    guest = Friend("gus")
    table = Night(ann.club.id, 1).play({ann: 20, bob: 10, guest: -30}).book(ann, bob)
    meetings = meet([ann, bob, guest], table.table_id)
    assert ann.nets() == {}
    meetings[ann.key].receive(guest.key, meetings[guest.key].farewell([table.latest]), 0)
    meet([ann, bob])
    assert bob.nets() == {"ann": 20, "bob": 10, "gus": -30} and guest.club is None


def test_a_farewell_is_taken_only_from_the_table_and_only_for_it():
    ann, bob = club_of("ann bob")
    guest, stranger = Friend("gus"), Friend("sam")
    table = Night(ann.club.id, 1).play({guest: 5, stranger: -5})
    meeting, size = meet([ann, bob, guest])[ann.key], ann.club.records.size
    for each in (stranger, guest):
        letter = Farewell((sign(each.identity, table.latest, Stance.PLAYED),))
        meeting.receive(each.key, encode(letter), 0)
    assert ann.club.records.size == size and meeting.liars == {guest.key}
