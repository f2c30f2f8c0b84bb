"""Real players behind NATs, with the default listener and no inbound ports."""

import signal
import time

from netmesh.links.invite import Invite

CHIPS = 1_000_000


def host(room, home, name, *options):
    process = room.start(name, "host", "--chips", CHIPS, *options, prefix=home.prefix)
    room.invite = process.wait_for("invite")["code"]
    return process


def join(room, home, name, *options, **how):
    return room.start(name, "join", room.invite, *options, prefix=home.prefix, **how)


def play(players, hands):
    """Wait for so many more hands, and check that all saw them end alike."""
    last = max(max(player.stacks(), default=0) for player in players) + hands
    results = [player.wait_for("hand_settled", hand=last)["stacks"] for player in players]
    assert all(stacks == results[0] for stacks in results)
    assert sum(results[0].values()) == CHIPS * len(results[0])
    return results[0]


def test_a_night_through_a_relay_that_learns_nothing_and_restarts(lab, room, tmp_path):
    names, chat = ["annabelle", "bartholomew", "catherine"], "who ate all the pretzels"
    capture = lab.capture(tmp_path / "packets")
    with lab.relay() as relay:
        ann = host(room, lab.first, names[0], "--players", 3, "--relay", relay.address)
        bob, cat = (join(room, lab.home(), name) for name in names[1:])
        play([ann, bob, cat], 20)

        watcher = join(room, lab.home(), "dorothea", "--watch", bot=None)
        ann.wait_for("watcher", name="dorothea", watching=True)
        watcher.wait_for("hand_settled")
        watcher.type(f"/say {chat}")
        ann.wait_for("chat", text=chat)
        watcher.kill()

        ann.popen.send_signal(signal.SIGINT)
        ann.popen.wait(30)
        play([bob, cat], 3)

        relay.stop()
        time.sleep(1)
        relay.start()
        play([bob, cat], 3)

    packets, invite = capture.raw(), Invite.parse(room.invite)
    assert packets.count(b"please relay") >= 6
    assert len(packets) > 1_000_000
    words = [text.encode() for text in (*names, chat, "<game", "Shuffle", "Ready")]
    for private in (*words, invite.secret, invite.table_id, invite.inviter):
        assert private not in packets


def test_five_who_join_at_the_same_moment_all_get_in(lab, room):
    homes = {name: lab.home() for name in ("bob", "cat", "dan", "eve", "fay")}
    with lab.relay() as relay:
        ann = host(room, lab.first, "ann", "--players", 6, "--relay", relay.address)
        guests = [join(room, home, name) for name, home in homes.items()]
        assert set(play([ann, *guests], 2)) == {"ann", *homes}


def test_with_no_relay_everyone_plays_through_the_one_reachable_player(lab, room):
    lab.first.forward_port(7457)
    outside = f"{lab.first.outside}:7457"
    ann = host(room, lab.first, "ann", "--players", 4, "--advertise", outside)
    guests = [join(room, lab.home(), name) for name in ("bob", "cat", "dan")]
    assert len(play([ann, *guests], 5)) == 4


def test_a_join_that_the_nat_swallows_says_what_to_do(lab, room):
    host(room, lab.first, "ann", "--advertise", f"{lab.first.outside}:7457")
    bob = join(room, lab.home(), "bob")
    assert bob.popen.wait(15) != 0
    (sentence,) = bob.popen.stderr.read().splitlines()
    assert f"{lab.first.outside}:7457 did not answer" in sentence
    assert lab.first.address in sentence
    assert "--internet" in sentence
