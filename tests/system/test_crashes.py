"""`kill -9` on real processes. People at pipes hold the hand still while it is done."""

import time

from tests.support.processes import run


def in_mid_hand(room, *options):
    players = room.table(3, "--clock", 0, *options, bot=None)
    for player in players[1:]:
        player.type("sit")
    for player in players:
        player.wait_for("cards", hand=1)
    return players


def come_back_as_bot(room, player, *options):
    player.kill()
    return room.resume(player.name, *options)


def test_the_sequencer_dies_and_the_others_finish_the_hand_and_play_on(room):
    players = in_mid_hand(room, "--grace", 6, "--hands", 2)
    actor = players[0].wait_for("hand_started")["players"][2]
    next(player for player in players if player.name == actor).type("raise 50")
    for player in players:
        player.wait_for("action", action="raise")
    name = players[0].all("sequencer")[-1]["name"]
    (dead,) = [player for player in players if player.name == name]
    others = [player for player in players if player is not dead]
    dead.kill()
    killed_at = time.monotonic()
    for player in others:
        assert player.wait_for("sequencer", after=killed_at)["name"] != name
    held = {player.name: player.wait_for("cards")["cards"] for player in others}
    others = [come_back_as_bot(room, player) for player in others]
    for player in others:
        player.finish()
        assert player.wait_for("forfeit")["name"] == name and player.all("new_deck")
        assert player.all("play", hand=1) and player.all("hand_verified", hand=2)
        shown = [
            e["text"] for e in player.all("play", hand=1) if f"{player.name} shows" in e["text"]
        ]
        assert " ".join(held[player.name]) in shown[0]
    stacks = others[0].stacks()
    assert stacks == others[1].stacks() and sum(stacks[1].values()) == 3000
    assert stacks[1][name] == stacks[2][name] == {actor: 950}.get(name, stacks[1][name]) < 1000
    assert run("verify", "--brief", "--home", others[0].home).returncode == 0


def test_everyone_dies_and_everyone_resumes_with_the_same_cards(room):
    players = in_mid_hand(room, "--hands", 2)
    for player in players:
        player.kill()
    resumed = [room.resume(player.name) for player in players]
    for before, after in zip(players, resumed, strict=True):
        after.finish()
        assert after.wait_for("cards", hand=1)["cards"] == before.wait_for("cards")["cards"]
        assert not after.all("forfeit") and len(after.all("hand_verified")) == 2
        assert after.stacks() == resumed[0].stacks()


def test_a_player_killed_again_and_again_never_looks_like_a_cheat(room):
    ann, bob, cat = room.table(3, "--hands", 6)
    for delay in (0, 0.03, 0.1):
        cat.wait_for("action")
        time.sleep(delay)
        cat = come_back_as_bot(room, cat)
    for player in (ann, bob):
        player.finish()
    assert not ann.all("ejected") and not ann.all("forfeit")
    assert len(ann.all("hand_verified")) == 6 and ann.stacks() == bob.stacks()
