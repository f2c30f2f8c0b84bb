import random
import string
import textwrap

import pytest

from netmesh.errors import AddressError, InviteError
from netmesh.links import invite as invite_module
from netmesh.links.address import Address
from netmesh.links.invite import Invite

INVITE = Invite(
    bytes(range(16)),
    bytes(range(32)),
    bytes(range(32, 64)),
    (Address("192.0.2.7", 7457), Address("2001:db8::1", 1), Address("ann.example.org", 65535)),
    (Address("relay.example.org", 4001),),
)
CODE = INVITE.code


@pytest.mark.parametrize(
    "pasted",
    [
        CODE,
        CODE.upper(),
        CODE.capitalize(),
        f'  "{CODE}"\r\n',
        f"\u201c{CODE}\u201d",
        f"```\n{CODE}\n```",
        f"<{CODE}>.",
        f"mentalpoker join {CODE}",
        f"[21:04] Ann: the table is up, join {CODE} and bring 10 snacks to the table!",
        "\n".join("> " + line for line in textwrap.wrap(CODE, 37)),
        "-\n".join(textwrap.wrap(CODE, 60)),
        "\u200b".join(CODE),
        "\ufeff" + "\u00ad\u00a0".join(textwrap.wrap(CODE, 20)),
        "".join(chr(ord(letter) + 0xFEE0) for letter in CODE),
    ],
    ids=range(14),
)
def test_an_invite_survives_a_chat_program(pasted):
    assert Invite.parse(pasted) == INVITE


def test_every_slip_of_one_character_is_caught():
    rng = random.Random(1)
    alphabet = string.ascii_lowercase + string.digits
    for at, letter in enumerate(CODE):
        other = rng.choice(alphabet.replace(letter, ""))
        for slip in (CODE[:at] + other + CODE[at + 1 :], CODE[:at] + CODE[at + 1 :]):
            with pytest.raises(InviteError, match="mistyped" if at > 4 else "not an invite"):
                Invite.parse(slip)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("", "not an invite"),
        ("see you at the table at eight", "not an invite"),
        (CODE[:80], "cut short"),
        ("table" * 5000, "far too long"),
    ],
    ids=["empty", "chat", "short", "long"],
)
def test_what_is_no_invite_is_named(text, sentence):
    with pytest.raises(InviteError, match=sentence):
        Invite.parse(text)


def test_an_invite_from_a_newer_version_says_who_must_upgrade(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(invite_module, "LINK_VERSION", 99)
        code = INVITE.code
    with pytest.raises(InviteError, match=r"version 99 .* you need to upgrade"):
        Invite.parse(code)


def test_the_secret_stays_out_of_the_repr():
    assert "secret" not in repr(INVITE)


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("127.0.0.1:0", "127.0.0.1", 0),
        (" Ann.Example.ORG.:80\n", "ann.example.org", 80),
        ("[2001:DB8::1]:7457", "2001:db8::1", 7457),
        (":9", "::", 9),
        ("tcp:relay.example.org:4001", "relay.example.org", 4001),
        ("b\u00fccher.example:1", "xn--bcher-kva.example", 1),
    ],
)
def test_addresses_as_people_type_them(text, host, port):
    assert Address.parse(text) == Address(host, port) == Address.parse(str(Address(host, port)))


@pytest.mark.parametrize(
    "text",
    ["", "ann", "ann:", "ann:65536", "::1:80", "1.2.3.456:1", "a b:1", "a..b:1", "\x1b[2J:1"],
)
def test_bad_addresses_are_refused(text):
    with pytest.raises(AddressError):
        Address.parse(text)


def test_an_invite_of_version_1_is_still_read(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(invite_module, "LINK_VERSION", 1)
        code = INVITE.code
    assert code != INVITE.code and Invite.parse(code) == INVITE
