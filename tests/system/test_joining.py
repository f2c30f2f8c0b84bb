"""Coming to a table that cannot go on, and coming only to watch."""

import pytest

from mentalpoker.storage.home import reading

LACKS = "needs more than half of the players, and waits for bob"


@pytest.mark.parametrize("started", [False, True], ids=["lobby", "started"])
def test_a_newcomer_is_told_that_the_majority_is_missing(room, started):
    if started:
        ann, bob = room.people(2)
    else:
        ann, bob = room.host("ann", bot=None), room.join("bob")
    ann.wait_for_members(2)
    bob.kill()
    bot, person = room.join("cat"), room.join("dan", bot=None, plain=True)
    person.type("sit\ny")  # who votes too, if seated first
    for guest in (bot, person):
        guest.wait_to_say(LACKS, timeout=30)
    room.resume("bob")
    ann.type("y\ny" if started else "")
    for guest in (bot, person):
        guest.wait_to_say("can go on again")
        ann.wait_for("seat", name=guest.name)


def stored_entries(player):
    """How much of the log is in the store of a process that has stopped."""
    (path,) = player.home.glob("tables/*.sqlite")
    with reading(path) as store:
        assert store.start(1) is None and store.record(1) is None
        return store.log.committed(0, 1000)


def test_a_watcher_gets_no_hand_until_the_table_lets_them_in(room):
    ann, bob = room.people(2)
    ann.type("fold")
    ann.wait_for("hand_verified", hand=1)
    eve = room.join("eve", "--watch", bot=None)
    eve.wait_to_say("Waiting for the table to let you watch")
    ann.wait_to_say("Let eve")
    bob.type("fold")
    ann.wait_for("hand_verified", hand=2)
    eve.type("last")
    eve.wait_to_say("You can see hands once the table has let you in")
    eve.type("say hello")
    eve.wait_to_say("You can chat once the table has let you in")
    eve.kill()
    assert len(stored_entries(eve)) == 1
    assert {event["event"] for event in eve.events} <= {
        "invite",
        "page",
        "prompt",
        "waiting",
        "refused",
    }

    fay = room.join("fay", "--watch", bot=None)
    ann.wait_to_say("Let fay")
    ann.type("n")  # The latest request comes first, and one of two is enough to refuse it.
    assert fay.failure() == (2, "Error: The table voted not to admit you.\n")

    bob.wait_for("poll", outcome="failed")
    eve = room.resume("eve", bot=None)
    eve.popen.stdin.close()
    for player in (ann, bob):
        player.type("y")
    ann.wait_for("watcher", name="eve", watching=True)
    eve.wait_to_say("You are watching")
    ann.type("fold\nplayers")
    eve.wait_for("hand_settled", hand=3)
    assert any(
        "eve" in line and "watching" in line
        for line in ann.wait_for("page", text="players")["lines"]
    )
    ann.type("kick eve")
    bob.type("y")
    assert eve.failure() == (2, "Error: The table voted to stop you from watching.\n")
