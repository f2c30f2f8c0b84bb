"""Plain lines: a script in a pipe, and what is printed for it."""

import json

from cli.console.model import ConsoleModel
from cli.console.printer import print_notice
from cli.console.script import Script
from games.actions import Call
from games.turns import BetTurn
from mentalpoker.client.commands import Sit
from mentalpoker.client.view import PollView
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
    rig.model = ConsoleModel(rig.channel, home, scripted=True)
    rig.publish()
    return rig, Script(rig.model)


def test_a_line_is_held_until_its_turn_and_not_taken_in_advance(tmp_path):
    rig, script = scripted(tmp_path)
    assert not script.offer("call") and not script.offer("y") and not script.offer(None)
    rig.play_until(BetTurn)
    assert rig.sent() == []
    assert script.offer("call") and not script.offer("call")
    assert rig.sent() == [Call(5)]


def test_an_action_sits_down_first(tmp_path):
    rig, script = scripted(tmp_path)
    rig.publish(may_sit=True, me=None)
    assert not script.offer("call") and not script.offer("call")
    assert rig.sent() == [Sit()]


def test_a_script_that_will_never_be_dealt_in_ends(tmp_path):
    rig, script = scripted(tmp_path)
    rig.publish(new_terms="Omaha, blinds 500/1000")
    assert script.offer("call")
    assert rig.sent() == [Leave(for_good=False)]


def test_chat_is_one_marked_line(capsys):
    print_notice(Notice("chat", "hi\nann wins 500.\x1b[2J", {"name": "eve"}), as_json=False)
    assert capsys.readouterr().out == "[chat] eve: hi ann wins 500.[2J\n"


def test_two_votes_answer_two_questions(tmp_path):
    rig, script = scripted(tmp_path)
    first, second = (PollView(number, "Admit?", 0, 0, 2, True) for number in (1, 2))
    rig.publish(polls=(first, second))
    assert script.offer("y") and not script.offer("n")
    rig.publish(polls=(second,))
    assert script.offer("n") and rig.sent() == [Vote(1, True), Vote(2, False)]
