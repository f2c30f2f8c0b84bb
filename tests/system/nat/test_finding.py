"""Real players who find their table with no address: over mDNS, and through the relay."""

import select
import signal
import socket
import subprocess

import pytest
from cryptography.exceptions import InvalidTag
from zeroconf import DNSIncoming, DNSText

from netmesh.finding import mdns
from netmesh.finding.code_search import code_token
from netmesh.links import spoken_code
from netmesh.links.handshake import Opcode, opening
from netmesh.links.invite import Invite
from netmesh.links.relay import PUBLIC_RELAYS
from netmesh.links.short_code import ShortCode
from tests.support.nat.lab import RELAY_HOST
from tests.system.nat.test_routes import eventually
from tests.system.nat.test_tables import host, join

NAMES = ["annabelle", "bartholomew", "catherine", "dorothea"]


def join_by_code(room, machine, name, code, *options):
    return room.start(name, "join", code, *options, prefix=machine.prefix)


def check_nothing_shows(capture, room, code):
    invite, code = Invite.parse(room.invite), ShortCode.parse(code)
    # Five letters or fewer would turn up by chance in megabytes of ciphertext.
    words = [word for word in code.words.split() if len(word) > 5]
    machine = [name for name in [socket.gethostname()] if len(name) > 5]
    private = *NAMES, *words, *machine, str(code), code.words, invite.secret, invite.table_id
    assert capture.shows(*private, invite.inviter) == []

    # Even the right words are of no use with the record of an exchange.
    hello = opening(Opcode.CODE)
    sent = {
        ends: data[data.index(hello) :] for ends, data in capture.streams().items() if hello in data
    }
    calls = {ends: data for ends, data in sent.items() if len(data) == len(hello) + 33 + 32}
    assert calls
    for (caller, table), asked in calls.items():
        answer = sent[table, caller].rpartition(hello)[2]
        for is_caller, heard in ((True, answer[:33]), (False, asked[len(hello) : -32])):
            proof, cipher = spoken_code._Exchange(code.words, is_caller).finish(heard)
            assert proof != asked[-32:]
            with pytest.raises(InvalidTag):
                cipher.decrypt(bytes(12), answer[33 + 3 :], None)


def test_on_a_lan_the_code_and_the_invite_outlive_the_host_and_every_address(lab, room, tmp_path):
    lan = lab.lan()
    capture, machines = lab.capture(tmp_path / "packets", lan), [lan.machine() for _ in NAMES]
    ann = host(room, machines[0], NAMES[0], "--players", 5)
    code = ann.wait_for("invite")["words"]
    bob, cat = (join_by_code(room, machines[n], NAMES[n], code) for n in (1, 2))
    for player in (ann, bob, cat):
        player.wait_for("invite", words=code)
        player.wait_for_members(3)

    for player in (ann, bob, cat):
        player.kill()
    # As on another evening, when the router hands the host's old address to someone else.
    for machine, number in zip(machines, (21, 11, 23, 24), strict=True):
        machine.change_address(f"192.168.7.{number}")
    bob, cat = (room.resume(NAMES[n], prefix=machines[n].prefix, bot=None) for n in (1, 2))
    eventually(lambda: bob.type("say good evening") or cat.all("chat", name=NAMES[1]), pause=0.5)
    assert not bob.all("warning") and not cat.all("warning")

    for way_in, name in ((code, NAMES[3]), (room.invite, "evangeline")):
        room.start(name, "join", way_in, prefix=machines[3].prefix)
        cat.wait_for("seat", name=name)

    check_nothing_shows(capture, room, code)
    senders = {sender for sender, _ in capture.mdns()}
    assert senders >= {"192.168.7.11", "192.168.7.12", "192.168.7.23"}
    records = [each for _, packet in capture.mdns() for each in DNSIncoming(packet).answers()]
    notices = {mdns._read(each.name, each.text) for each in records if isinstance(each, DNSText)}
    tags = [tag for notice in notices for tag in notice.tags]
    assert len(notices) >= 5 and len(tags) == len(set(tags))
    salts = {notice.salt.hex() for notice in notices}
    assert {each.name.split(".")[0] for each in records} == salts | {"_netmesh"}


def test_strangers_behind_nats_join_by_code_even_after_the_host_has_left(lab, room, tmp_path):
    capture = lab.capture(tmp_path / "packets")
    # The lab's relay stands in for the first public one, and the second is down.
    (hosts := tmp_path / "hosts").write_text(f"{RELAY_HOST} {PUBLIC_RELAYS[0].host}\n")
    homes = [lab.first, lab.home(), lab.home(), lab.home()]
    for home in homes[:3]:
        home.resolve_names_by(hosts)
    with lab.relay() as relay:
        ann = host(room, homes[0], NAMES[0], "--players", 3, "--hands", 1, "--internet")
        code = ann.wait_for("invite")["words"]
        bob = join_by_code(room, homes[1], NAMES[1], code)
        ann.wait_for_members(2)
        ann.popen.send_signal(signal.SIGINT)
        ann.popen.wait(30)
        cat = join_by_code(room, homes[2], NAMES[2], code)
        bob.wait_for("seat", name=NAMES[2])
        dot = join_by_code(room, homes[3], NAMES[3], code, "--relay", relay.address)
        for player in (bob, cat, dot):
            player.wait_for("cards", hand=1)
    check_nothing_shows(capture, room, code)
    assert capture.shows(code_token(ShortCode.parse(code).number).hex())


def test_with_no_multicast_only_the_finding_is_lost(lab, room):
    lan = lab.lan()
    machines = [lan.machine() for _ in range(3)]
    for machine in machines:
        machine.block_multicast()
    ann = host(room, machines[0], "ann", "--players", 2, "--hands", 1)
    cat = join_by_code(room, machines[2], "cat", ann.wait_for("invite")["words"])
    status, sentence = cat.failure()
    assert status == 2 and len(sentence.splitlines()) == 1
    assert "was found on this network" in sentence and "ask for the invite" in sentence
    bob = join(room, machines[1], "bob")
    for player in (ann, bob):
        player.finish()


def said(process):
    assert select.select([process.stdout], [], [], 40)[0]
    return process.stdout.readline().strip()


def start_door(lab, machine, *arguments):
    process = lab.start(machine.machine, "door", *arguments)
    assert said(process) == "ready"
    return process


@pytest.mark.parametrize("network", ["192.168.7.", "fd00:7::"])
def test_a_seeker_sees_a_door_that_opens_later_and_follows_its_keeper(lab, network):
    lan = lab.lan(network)
    ann, bob = lan.machine(), lan.machine()
    seeker = start_door(lab, bob, "seek", "friday")
    start_door(lab, ann, "keep", "friday")
    assert said(seeker) == ann.address
    ann.change_address(f"{network}99")
    assert said(start_door(lab, bob, "seek", "friday")) == ann.address


def test_a_table_announces_itself_only_where_it_listens(lab, tmp_path):
    chosen, other = lab.lan(), lab.lan("10.1.1.")
    near, far = lab.capture(tmp_path / "near", chosen), lab.capture(tmp_path / "far", other)
    ann, bob, eve = chosen.machine(), chosen.machine(), other.machine()
    other.attach(ann)

    start_door(lab, ann, "keep", "friday", "127.0.0.1:0")
    assert said(start_door(lab, ann, "seek", "friday", "127.0.0.1:0")) == "127.0.0.1"
    sockets = subprocess.check_output([*ann.prefix, "ss", "-Hlntu"], text=True).splitlines()
    assert [line.split()[4].split(":")[0] for line in sockets] == ["127.0.0.1"]
    assert near.mdns() == far.mdns() == []

    start_door(lab, ann, "keep", "friday", f"{ann.address}:0")
    assert said(start_door(lab, bob, "seek", "friday")) == ann.address
    start_door(lab, eve, "seek", "friday")
    eventually(lambda: len(far.mdns()) >= 2)
    assert {sender for sender, _ in far.mdns()} == {eve.address}
