import json

import pytest
from click.testing import CliRunner

from cli.main import main


def advise(typed, *options):
    return CliRunner().invoke(main, ["advise", *options], input=typed)


def answers(typed, *options):
    return [json.loads(line) for line in advise(typed, "--json", *options).stdout.splitlines()]


def test_a_whole_hand_and_the_next():
    typed = "AhKh f r30 f\nc f f\nQh7h2h\nb 50 c\n3s k k 9d k pot c\nshow m\nnext\nAcAd f f"
    result = advise(typed, "--names", "ann,bob,cy,di,ed")
    assert result.exit_code == 0
    assert "di raises to 30." in result.output
    assert "hero wins 525." in result.output
    assert "You are in seat 5 of 6; the button is with ann." in result.output
    assert "stack 1,270" in result.output


def test_advice_has_a_reason_and_every_value():
    [answer] = answers("AhAd f r30 f")
    assert answer["advice"].startswith("raise to")
    assert "AA is in the top 1%" in answer["reason"]
    values = {option["action"]: option["value"] for option in answer["options"]}
    assert values[answer["advice"]] > values["call 30"] > values["fold"] == 0


def test_undo_goes_back_through_cards_actions_and_hands():
    assert answers("AhKh f r30 f f next 7c2d u u u u u u u AhAd f r30 f") == answers("AhAd f r30 f")


def test_spellings_agree():
    plain = answers("AhTh f r30 f")
    assert answers("\ufeffa♥ 10h, FOLD, raise to 30, f\r\n") == answers("Ah Th f 30 f") == plain


def test_it_takes_the_same_words_as_the_console():
    stud = ("--game", "razz", "--players", "2")
    assert "p2 brings in" in advise("Ac2c Kh 3c bring-in", *stud).output
    assert answers("AhTh f r min f") == answers("AhTh f r20 f") != []


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("r15", "raise to 20-1000"),
        ("zz", "'zz' is not an action"),
        ("k", "A check is not possible"),
        ("r", "needs a whole number"),
        (".", "no advice to take"),
        ("seat 2", "before the hand's first action"),
        ("stack p9 5", "needs a whole number"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(wrong, message):
    error, answer = answers(f"AhAd f\n{wrong}\nr30 f")
    assert message in error["error"]
    assert [answer] == answers("AhAd f r30 f")


def test_a_repeated_card_is_refused():
    assert "Ah is given twice" in answers("AhAd c k\nAh7c2d", "--players", "2")[-1]["error"]


def test_a_draw_game():
    first, second = answers(
        "7c5d4h2sKd c k d2\n. 8s k", "--game", "2-7-triple-draw", "--players", "2"
    )
    assert (first["advice"], second["advice"]) == ("discard Kd", "bet 10")


def test_an_opponent_shows():
    result = advise("AhAd a c KsKd 2c7d9h Js 3c", "--players", "2")
    assert "hero wins 2000" in result.output


def test_settings_can_be_corrected():
    result = advise("players 3 seat 3 stakes 20 AhAd stack 300")
    assert "blinds 10/20" in result.output
    assert "stack 300" in result.output
