from dataclasses import replace
from itertools import permutations

import msgspec
import pytest

from netmesh.errors import SpokenCodeError
from netmesh.links.address import Address
from netmesh.links.frames import CodeState
from netmesh.links.settings import NetOptions, choose_settings, load_settings
from netmesh.links.short_code import WORDS, ShortCode, is_short_code, read_words
from netmesh.links.table_code import TableCode
from netmesh.store.sqlite import SqliteStore
from netmesh.wire import decode, encode
from tests.netmesh.links.test_invite import INVITE
from tests.support.links.meshes import SECRET, TABLE_ID


def settings(stored=None, invite=None, **options):
    return choose_settings(stored, NetOptions(**options), TABLE_ID, SECRET, invite)


def table_code(*arguments, **options):
    return TableCode(settings(*arguments, **options), lambda: None)


def test_the_words_give_eight_bits_each_and_need_no_spaces():
    assert len(set(WORDS)) == 256
    assert not [(a, b) for a, b in permutations(WORDS, 2) if b.startswith(a)]


@pytest.mark.parametrize(
    "typed",
    [
        "417-apple-river-stone",
        ' "417 Apple-RIVER,  stone."\n',
        "4 17\N{EN DASH}apple\N{EM DASH}river_stone",
        "417appleriverstone",
        "\N{FULLWIDTH DIGIT FOUR}17 ap ple river stone",
    ],
)
def test_a_code_is_read_as_people_type_it(typed):
    assert is_short_code(typed)
    assert str(ShortCode.parse(typed)) == "417-apple-river-stone"
    assert read_words(typed) == read_words("apple river stone") == "apple river stone"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("417 acorn girafe zebra", "did you mean 'giraffe'"),
        ("417 qqq www xxx", "'qqq' is not a word"),
        ("417 acorn zebra", "has 3 words, and that has 2"),
        ("4170 acorn apple zebra", "3 or 7 digits.* that has 4"),
    ],
)
def test_a_slip_is_still_taken_for_a_code_and_its_cause_is_named(typed, cause):
    assert is_short_code(typed)
    with pytest.raises(SpokenCodeError, match=cause):
        ShortCode.parse(typed)


@pytest.mark.parametrize(
    "text",
    ["", "417", "Friday", "7 deuce", "10.0.0.1:7457", "1.apple.example.org:1", INVITE.code],
)
def test_other_things_that_people_join_by_are_not_codes(text):
    assert not is_short_code(text)


def test_only_a_table_at_the_public_relays_has_a_long_number():
    own_relay = (Address("relay.example.org", 1),)
    assert not table_code().code.is_long
    assert not table_code(internet=True, relays=own_relay).code.is_long
    assert table_code(internet=True).code.is_long
    assert table_code(settings(), internet=True).code.is_long
    assert table_code(settings(internet=True)).code == table_code(internet=True).code
    # One newcomer's options do not change the code for all, even when that newcomer resumes.
    newcomer = settings(None, replace(INVITE, relays=()), internet=True)
    assert not table_code(newcomer).code.is_long


def test_states_merge_alike_in_any_order():
    one, two, three = (bytes([number]) * 8 for number in range(3))
    news = [
        CodeState(1, True, (one, two, three)),
        CodeState(2, False, (three,)),
        CodeState(2, False, (one, one)),
        CodeState(),
    ]
    for order in permutations(news):
        code = table_code()
        for state in order:
            code.hear(state)
        assert code.state == CodeState(2, False, (one, three))


def test_no_lie_leaves_a_code_that_cannot_be_renewed():
    code = table_code()
    before = code.text()
    code.hear(CodeState(2**63 - 1))
    assert code.text() == before != code.renew()
    assert decode(encode(code.state), CodeState).generation == 1


def test_settings_stored_before_there_were_short_codes_still_open(tmp_path):
    now = settings(internet=True)
    with SqliteStore(tmp_path / "table.db") as store:
        store.put("netmesh/links", encode(msgspec.structs.astuple(now)[:-1]))
        assert settings(load_settings(store)) == now
