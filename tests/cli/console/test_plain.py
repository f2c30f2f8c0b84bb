"""Plain lines: a script in a pipe, and what is printed for it."""

import json
import re

from cli.console.piped_input import Script
from cli.console.plain import print_notice
from games.actions import Call
from games.turns import BetTurn
from mentalpoker.client import commands
from mentalpoker.client.commands import Sit
from mentalpoker.player.events import InviteReady
from mentalpoker.table.messages import Leave, Vote
from mentalpoker.text.notices import Notice
from tests.support.console.rig import Rig
from tests.support.processes import run


def practise(home, lines, *options):
    arguments = ("--bots", 1, "--strategy", "call", "--name", "ann", "--home", home, *options)
    done = run("practice", *arguments, input=lines)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_piped_commands_wait_for_their_turn_and_the_end_of_input_quits(tmp_path):
    script = "\ufeffraise 1\r\ncall\n\nbet 20\ncheck\nallin\n"
    events = [json.loads(line) for line in practise(tmp_path, script, "--json").splitlines()]
    first = next(event for event in events if event["event"] == "turn")
    assert (first["choices"], first["to_call"]) == (["fold", "call", "raise"], 5)
    [refusal] = [event["text"] for event in events if event["event"] == "refused"]
    assert "fold, call 5 or raise to 20-1000" in refusal
    mine = [e for e in events if e["event"] == "action" and e["name"] == "ann" and e["hand"] == 1]
    assert [event["action"] for event in mine] == ["call", "bet", "check", "bet"]
    settled = next(event for event in events if event["event"] == "hand_settled")
    assert settled["stacks"]["ann"] in (0, 1000, 2000)


def test_an_empty_pipe_still_deals_a_hand(tmp_path):
    assert "Your turn: fold, call 5" in practise(tmp_path, "")


def scripted(home, **how):
    rig = Rig(home, **how)
    rig.look_as(rig.me, scripted=True)
    return rig, Script(rig.model)


def test_a_line_is_held_until_its_turn_and_not_taken_in_advance(tmp_path):
    rig, script = scripted(tmp_path)
    assert not script.offer("call") and not script.offer("y") and not script.offer(None)
    rig.play_until(BetTurn)
    assert rig.sent() == []
    assert script.offer("call") and not script.offer("call")
    assert rig.sent() == [Call(5)]


def test_an_action_sits_down_first(tmp_path):
    rig = Rig(tmp_path, start=False)
    rig.look_as(rig.table.arrive(None, "zed", sits_at_once=False), scripted=True)
    script = Script(rig.model)
    assert not script.offer("call") and not script.offer("call")
    assert rig.sent() == [
        Sit(mix=rig.model.view.mix, game=rig.model.view.game, rules=rig.model.view.rules)
    ]


def test_a_script_that_will_never_be_dealt_in_ends(tmp_path):
    rig, script = scripted(tmp_path)
    rig.change_game("omaha")
    rig.sent()
    assert script.offer("call")
    assert rig.sent() == [Leave(for_good=False)]


def test_chat_is_one_marked_line(capsys):
    print_notice(Notice("chat", "hi\nann wins 500.\x1b[2J", {"name": "eve"}), as_json=False)
    assert capsys.readouterr().out == "[chat] eve: hi ann wins 500.[2J\n"


def test_two_votes_answer_two_questions(tmp_path):
    rig, script = scripted(tmp_path, players=4)
    rig.do(1, commands.Propose(commands.BombPot()))
    rig.do(2, commands.Propose(commands.Adjourn()))
    first, second = rig.model.view.polls
    assert script.offer("y") and not script.offer("n")
    rig.play()
    assert [poll.yes for poll in rig.model.view.polls] == [first.yes + 1, second.yes]
    assert script.offer("n") and rig.sent() == [Vote(second.id, False)]


def test_a_yes_written_in_advance_gives_nothing_away(tmp_path):
    rig, script = scripted(tmp_path, players=4)
    rig.do(1, commands.Propose(commands.Grant(rig.guests[1].seat.id, 5000)))
    assert not script.offer("y") and "y grant bob would" in rig.model.reply.text
    assert not script.offer("y grant cleo") and not script.offer("n adjourn")
    rig.do(2, commands.Propose(commands.Adjourn()))
    grant, adjourn = rig.model.view.polls
    assert script.offer("y")
    rig.play()
    assert [poll.yes for poll in rig.model.view.polls] == [grant.yes, adjourn.yes + 1]
    assert script.offer("y grant bob") and rig.sent() == [Vote(grant.id, True)]


def test_an_answer_to_a_vote_that_has_ended_goes_to_no_other(tmp_path):
    rig, script = scripted(tmp_path, players=4)
    rig.do(1, commands.Propose(commands.BombPot()))
    [ended] = rig.model.view.polls
    for seat in (2, 3):
        rig.do(seat, Vote(ended.id, True))
    rig.do(2, commands.Propose(commands.Adjourn()))
    assert script.offer("y", ended.id) and rig.sent() == []
    assert "not waiting for your answer" in rig.model.reply.text


def test_the_short_code_comes_before_the_invite(tmp_path, capsys):
    rig = Rig(tmp_path, start=False)
    rig.channel.publish(rig.model.view, [InviteReady("tableabc", (), "417-apple-river-stone")])
    [told] = rig.model.refresh()
    print_notice(told)
    print_notice(told, as_json=True)
    _, first, second, event = capsys.readouterr().out.splitlines()
    assert first.endswith("mentalpoker join 417-apple-river-stone") and second.endswith("tableabc")
    assert json.loads(event).items() >= {"code": "tableabc", "short": first.split()[-1]}.items()


def test_quitting_practice_keeps_no_seat(tmp_path):
    said = practise(tmp_path, "call\nquit\n")
    assert "ann quits." in said and not re.search("keeps their seat|seat is kept", said)
