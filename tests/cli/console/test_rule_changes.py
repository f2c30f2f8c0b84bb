"""Changing the rules, the time bank, ending the night, and lines that cannot be carried out."""

import re

import pytest

from cli.console.input import parser
from cli.console.input.house_rules import RULES
from games.actions import Fold
from mentalpoker.client.commands import ChangeGame, ChangeRules, EndNight, Leave, Propose, Vote
from mentalpoker.client.view import Phase
from mentalpoker.table.rules import Tournament
from tests.support.console.rig import Rig


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


def test_a_line_is_its_change(rig):
    changes = {
        "set clock 20": {"clock": 20},
        "set the clock to 1.5 minutes": {"clock": 90},
        "set Time bank off": {"time_bank": 0},
        "set blinds 10/20": {"unit": 20},
        "set straddles on, stack 1,500 and rebuys off": {
            "straddle": True,
            "chips": 1500,
            "rebuys": False,
        },
        "set buy-in 500-2000": {"least_buy_in": 500, "most_buy_in": 2000},
        "set buy in 100 to 400": {"least_buy_in": 100, "most_buy_in": 400, "chips": 400},
        "set bomb pots every 8 hands": {"bomb_pot_every": 8},
        "set table sealed": {"sealed": True},
    }
    for line, change in changes.items():
        assert rig.enter(line) == [Propose(ChangeRules(**change))], line


def test_a_bad_change_is_explained(rig):
    answers = {
        "set clock": "as in: set clock 45",
        "set clock soon": "seconds or minutes",
        "set clock 99999m": "a day at the most",
        "set clok 20": "Did you mean set clock?",
        "set stakes 0": "between 1 and",
        "set stakes 10/30": "only the big blind",
        "set buy-in 900-100": "set buy-in 100-900",
        "set chip value 2": "fixed when the table opens",
        "set bell off": "of your own",
    }
    for line, answer in answers.items():
        assert rig.enter(line) == [] and answer in rig.model.reply.text, line
    rig.play("set clock 30")
    assert rig.model.reply.text == "Those are the rules already."


def test_every_line_that_is_offered_or_listed_can_be_typed(rig, tmp_path):
    offered = [line for line, help in parser.completions(rig.model.view, tmp_path, "set ") if help]
    rig.enter("set")
    listed = [
        f"set {rule.names[0]} {rule.show(rig.model.view, rig.model.view.rules)}" for rule in RULES
    ]
    assert all(line in rig.screen() for line in listed) and " more ─" not in rig.screen()
    assert len(rig.enter(*offered, *listed)) == len(offered + listed) > 30


def test_a_tournaments_stakes_change_as_a_game_does(tmp_path):
    [proposal] = Rig(tmp_path, tournament=Tournament(20)).enter("set stakes 40")
    assert isinstance(proposal.motion, ChangeGame) and proposal.motion.mix.unit == 40


def test_the_pages_show_the_rules_in_force_and_peek_goes_by_the_hand(rig):
    rig.play("set clock 45, table sealed")
    rig.do(1, Vote(rig.model.view.polls[0].id, True))
    rig.next_hand()
    rig.finish_hand()
    for line, said in (
        ("rules", "45 s a turn"),
        ("set", "set table sealed"),
        ("peek 2", "was sealed"),
    ):
        rig.play(line)
        assert said in rig.words(), line
    rig.play("peek 1")
    assert "Hand 1 at" in rig.screen() and "was sealed" not in rig.screen()


def test_the_time_bank_is_shown_as_it_runs_and_then_the_timeout(rig):
    assert "time bank" not in rig.words().replace("then the time bank", "")
    rig.run(35)
    assert re.search(r"cleo to act\. time bank: 2\ds left", rig.words())
    assert re.search(r"time bank 2\ds", rig.screen())
    rig.run(27)
    assert "cleo is out of time, so the clock folds for them." in rig.screen()
    assert "time bank:" not in rig.screen()


def test_one_of_the_last_to_quit_is_offered_to_end_the_night(rig):
    assert rig.enter("quit", "end") == [EndNight(after_hand=True)]
    rig.act(Fold())
    rig.act(Fold())
    assert rig.enter("quit", "y") == [Leave(for_good=False)]
    rig.look_as(rig.me)
    assert rig.enter("quit") == [] and "type end to end the night" in rig.words()
    rig.play("end")
    assert "Waiting for the table to end the night" in rig.words()
    rig.do(1, Vote(rig.guests[1].view().open_poll.id, True))
    rig.until(lambda: rig.guests[1].view().phase is Phase.CLOSED and rig.me.player.finished)
    assert "not signed" not in "".join(rig.guests[1].view().ledger_text)


def test_at_a_full_table_quitting_offers_nothing(tmp_path):
    rig = Rig(tmp_path, players=6)
    rig.enter("quit")
    assert "end the night" not in rig.words()


def test_a_line_that_cannot_be_carried_out_is_told_why(rig, tmp_path):
    def answer(rig, line):
        rig.play(line)
        return rig.model.reply.text

    assert "Only a fold, check or call" in answer(rig, "raise 40")
    assert "no action in advance" in answer(rig, "cancel")
    assert "not over yet" in answer(rig, "next")
    rig.act()
    rig.act(Fold())
    assert answer(rig, "call") == "You are not in this hand."
    rig.channel.finish()
    assert "no longer connected" in answer(rig, "t good night")
    assert "has not started" in answer(Rig(tmp_path, start=False), "fold")


def test_ending_the_range_before_the_start_names_the_stack(tmp_path):
    rig = Rig(tmp_path, start=False, least_buy_in=200)
    change = ChangeRules(chips=1000, least_buy_in=0, most_buy_in=0)
    assert rig.enter("set buy-in off") == [Propose(change)]
