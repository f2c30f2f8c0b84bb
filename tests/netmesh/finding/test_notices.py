import os
import sys
import tempfile

import pytest
from msgspec.structs import replace

from netmesh.finding import local_board, mdns
from netmesh.finding.local_board import LocalBoard
from netmesh.finding.notices import MAX_DOORS, Notice
from netmesh.links import interfaces
from netmesh.links.address import Address
from netmesh.wire import encode
from tests.support.links.meshes import open_table, until
from tests.support.links.nodes import Club

HERE = (Address("127.0.0.1", 7457),)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return local_board._folder()


def test_notices_of_one_secret_share_nothing_and_cannot_be_redirected():
    first, second = Notice.make(HERE, [b"club"]), Notice.make(HERE, [b"club", b"other"])
    assert first.is_about(b"club") and second.is_about(b"club") and not first.is_about(b"other")
    assert first.salt != second.salt and set(first.tags).isdisjoint(second.tags)
    assert len(first.tags) == len(second.tags)
    assert not replace(first, addresses=(Address("127.0.0.1", 22),)).is_about(b"club")


def test_the_largest_notice_survives_its_txt_record_and_junk_does_not():
    addresses = tuple(Address(f"192.168.100.{200 + n}", 65535) for n in range(4))
    notice = Notice.make(addresses, [b"%d" % n for n in range(MAX_DOORS + 3)])
    service = mdns._service(notice)
    assert mdns._read(service.name, service.text) == notice
    for junk in (b"", b"\xff", b"\x030=A", b"\x060=AAAA", service.text[:-9]):
        assert mdns._read(service.name, junk) is None
    assert mdns._read("\x00 not a name", service.text) is None


@pytest.mark.parametrize(
    ("host", "is_nearby"),
    [
        *((host, True) for host in ("192.168.7.7", "fd00::7", "9.9.9.7")),
        *((host, False) for host in ("9.9.8.7", "example.org", "127.0.0.1", "::ffff:7f00:1")),
        *((host, False) for host in ("0.0.0.0", "169.254.1.1", "224.0.0.1", "255.255.255.255")),
    ],
)
def test_a_notice_can_lead_only_to_a_nearby_machine(host, is_nearby, monkeypatch):
    own = {interfaces.ipaddress.ip_interface("9.9.9.1/24"): "eth0"}
    monkeypatch.setattr(interfaces, "_interfaces", lambda: own)
    assert interfaces.is_nearby(Address(host, 1)) == is_nearby


def test_a_containers_bridge_is_given_out_only_if_there_is_nothing_else(monkeypatch):
    own = {interfaces.ipaddress.ip_interface("172.17.0.2/16"): "veth0"}
    monkeypatch.setattr(interfaces, "_interfaces", lambda: own)
    assert interfaces.machine_addresses(1, ipv6=True) == (Address("172.17.0.2", 1),)
    own[interfaces.ipaddress.ip_interface("192.168.7.2/24")] = "wlan0"
    assert interfaces.machine_addresses(1, ipv6=True) == (Address("192.168.7.2", 1),)


def test_the_local_board_ignores_what_is_stale_damaged_or_not_on_loopback(folder):
    board, notice = LocalBoard(), Notice.make(HERE, [b"club"])
    board.post(notice)
    (path,) = folder.iterdir()
    path.with_name(path.name + "-junk").write_bytes(b"junk")
    far = Notice.make((Address("192.0.2.1", 1),), [b"club"])
    path.with_name(path.name + "-far").write_bytes(encode(far))
    assert LocalBoard().look() == [notice]
    for each in folder.iterdir():
        os.utime(each, (0, 0))
    assert LocalBoard().look() == []
    board.refresh()
    LocalBoard().post(later := Notice.make(HERE, [b"later"]))
    assert set(LocalBoard().look()) == {notice, later}
    assert len(list(folder.iterdir())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege there")
def test_a_folder_that_someone_else_prepared_is_left_alone(folder, tmp_path):
    (victim := tmp_path / "precious").mkdir()
    (victim / "old").touch()
    os.utime(victim / "old", (0, 0))
    folder.rmdir()
    folder.symlink_to(victim)
    LocalBoard().post(Notice.make(HERE, [b"club"]))
    assert [path.name for path in victim.iterdir()] == ["old"]


async def test_a_loopback_table_uses_no_mdns_and_an_unfindable_one_posts_nothing(
    folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(mdns.Mdns, "__init__", lambda _: pytest.fail("mDNS was started"))
    async with open_table() as table:
        hidden = await table.nursery.start(Club(tmp_path, findable=False).run)
        hidden.node.keep_doors([b"secret"], bytes)
        ann = await table.nursery.start(Club(tmp_path).run)
        await until(LocalBoard().look)
        assert [notice.addresses for notice in LocalBoard().look()] == [ann.node.addresses]
    assert list(folder.iterdir()) == []
