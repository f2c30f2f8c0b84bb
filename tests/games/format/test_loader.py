"""Game files: as people save them, as they get them wrong, and as a hostile host sends them."""

from random import Random

import pytest

from games.format.library import bundled_game, bundled_names
from games.format.loader import GameError, load_game
from games.text.explain import explain
from tests.support.games.tables import BOARD, DOWN, TEN, UP, game_file, game_of

CLEAN = bundled_game("stud-hi-lo").source.decode()


def problems(data):
    with pytest.raises(GameError) as caught:
        load_game(data)
    return caught.value.problems


def meaning(game):
    return game.stakes, game.steps, game.shares, game.deck, game.max_players, game.warnings


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace('="', ' = " ').replace(">8<", ">\n\u00a0 8\t<").encode(),
        CLEAN.replace("<MinBet>1", "<!-- small --><MinBet>1<!-- ten -->").encode(),
        CLEAN.replace("<PokerGame", '<PokerGame xmlns="urn:poker"').encode(),
        CLEAN.replace(">1</Ante>", "><StartingValue>1</StartingValue></Ante>").encode(),
        CLEAN.replace("dealcard", "Deal Card").replace("ace-to-five", "ace to five").encode(),
        b'<?xml version="1.0" encoding="ISO-8859-1"?><!-- \xe9 -->' + CLEAN.encode(),
    ],
)
def test_files_as_people_save_them(saved):
    assert meaning(load_game(saved)) == meaning(bundled_game("stud-hi-lo"))


@pytest.mark.parametrize("recase", [bytes.upper, bytes.lower])
def test_any_letter_case(recase):
    for game in map(bundled_game, bundled_names()):
        again = load_game(recase(game.source))
        assert [line.lower() for line in explain(again)] == [line.lower() for line in explain(game)]


def rules(body):
    return f"<Ante><StartingValue>1</StartingValue><ChangeRules>{body}</ChangeRules></Ante>"


def expression(text):
    return rules(f"<Deals>1</Deals><Expression>{text}</Expression>")


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("delcard", 'Did you mean "dealcard"?'),
        ("shuffle", "Use ante, blinds, dealcard"),
        ('dealcard cardtpye="player"', "Did you mean cardtype?"),
        ('dealcard cardvisibility="oponent"', 'Did you mean "opponents"?'),
        ('dealcard count="0"', "from 1 to 255"),
        ('dealcard count="1" COUNT="2"', "given twice"),
        ('dealcard cardtype="community" cardvisibility="player"', "no owner"),
        (f'{DOWN} makeswild="rank"', "in the middle"),
        (f'{DOWN} board="top"', "Only community cards"),
        (f'{BOARD} ifshort="community"', "stand in"),
        ('wait seconds="61"', "from 0 to 60"),
        ("wait", "how long"),
        ('bet limit="spread"', "Add <MaxBet>"),
        ('bet limit="fixed" maxbet="20"', "cannot have a maxbet"),
        ('bet minbet="BigBat"', 'Did you mean "BigBet"?'),
        ('bet street="a&#x9b;2J"', "control character"),
        ("blinds", "Add <BigBlind>"),
        ('ante call="maybe"', "Use yes, no"),
        ('discard mindiscards="3" maxdiscards="2"', "above"),
        ('changecard cardtype="community" newcardtype="player"', "who takes"),
    ],
)
def test_a_bad_step_is_named_with_its_line(step, said):
    (problem,) = problems(game_file(DOWN, step))
    assert problem.line == 5 and said in str(problem)


@pytest.mark.parametrize(
    ("head", "said"),
    [
        ("<MiniPlayers>2</MiniPlayers>", "Did you mean <MinPlayers>?"),
        ("<MiniPlayers>2</MinPlayers>", "<MiniPlayers> is closed by </MinPlayers>"),
        ("<MaxPlayers>11</MaxPlayers>", "from 1 to 10"),
        ("<MaxPlayers>1</MaxPlayers>", "nobody to play against"),
        ("<MinPlayers>5</MinPlayers><MaxPlayers>4</MaxPlayers>", "below MinPlayers"),
        ("<Ante>1,000</Ante>", "not a whole number"),
        ("<Ante>-+1</Ante>", "not a whole number"),
        (f"<Ante>{'9' * 5000}</Ante>", "whole number"),
        ("<Ante/>", "no value"),
        ("<Ante>1</Ante><ante>2</ante>", "already given"),
        ("<MinBet>50</MinBet><MaxBet>40</MaxBet>", "above <MaxBet>"),
        (rules("<Deals>1</Deals>"), "no <Expression>"),
        (rules("<Expression>1</Expression>"), "when to change"),
        (expression("value * 2"), "without two values"),
        (expression("value 2"), "leaves 2 values"),
        (expression("value 1.5 *"), '"1.5"'),
        (expression("value 2 2 - /"), "divides by zero"),
        (expression("value" + " value *" * 50_000), "more than 64 terms"),
        ("<WildCards>2 Zz</WildCards>", '"zz" where a card should be'),
        ("<DeckCards>2-A jokers</DeckCards>", "<Jokers>"),
        ("<Description>\u202eevil</Description>", "control character"),
        (f"<Description>{'x' * 601}</Description>", "longer than 600"),
        ('<WhenFaceUp cards="3" then="pay"/>', "how much"),
        ("<Showdown/>", "needs 1 to 8 hands"),
        ('<Showdown><Hand board="top"/></Showdown>', "no card is dealt to"),
        ('<Showdown><Hand holecards="3" boardcards="3"/></Showdown>', "Nobody can make"),
        ('<Showdown><Hand rankorder="2-K"/></Showdown>', "each rank once"),
        ('<Showdown><Hand suit="spades"/></Showdown>', "single card"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_setting_is_named_with_its_line(head, said):
    (problem,) = problems(game_file(DOWN, "bet", head=head))
    assert problem.line == 2 and said in str(problem)
    assert str(problem).isprintable() and len(str(problem)) < 250


def test_every_error_is_listed():
    found = problems(game_file("bett", DOWN, 'wait secnds="2"', head="<Ante>x</Ante>"))
    assert [problem.line for problem in found] == [2, 4, 6, 6]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BOMB = f'<!DOCTYPE x [<!ENTITY e0 "ha">{LAUGHS}]><PokerGame name="&e9;"/>'


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "empty"),
        (b"hold'em, please", "starts with <PokerGame"),
        (b"<html/>", "not a game"),
        (game_file(DOWN).replace(b' name="Test"', b""), "no name"),
        (game_file(DOWN).replace(b"Test", b"Caf\xe9"), "UTF-8"),
        (game_file(DOWN).replace(b'"Test"', b'"T" formatversion="2"'), "newer format"),
        (game_file(DOWN) + b" " * 1_000_000, "1 MB"),
        (game_file(*["bet"] * 1001), "limit is 1,000"),
        (game_file(DOWN, head="<x/>" * 200_000), "5,000 elements"),
        (game_file(DOWN, head="<unknown/>" * 101), "do nothing"),
        (game_file(DOWN, head="<x>" * 3000 + "</x>" * 3000), "not valid XML"),
        (game_file("bet " + " ".join(f'a{n}=""' for n in range(9000))), "32 attributes"),
        (b"<!DOCTYPE PokerGame>" + game_file(DOWN), "DOCTYPE"),
        (BOMB.encode(), "DOCTYPE"),
        (BOMB.encode("utf-16"), "DOCTYPE"),
        (game_file(*['wait seconds="60"'] * 61), "3660 seconds"),
        (game_file(f'{DOWN} count="53"', head="<DecksOfCards>99</DecksOfCards>"), "limit is 52"),
        (game_file(*['dealcard count="255"'] * 8, head="<DecksOfCards>99</DecksOfCards>"), "2,000"),
        (game_file(f'{BOARD} count="40" board="a b c"'), "too many combinations"),
        (game_file(f'{UP} count="20"', *['bet opener="bestshowing"'] * 99), "too many combin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_past_the_limits_are_refused(data, said):
    assert said in str(problems(data)[0])


def test_a_thousand_sequences_are_allowed():
    assert len(game_of(DOWN, *["bet"] * 999).steps) == 1000


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ('discard redealcardtype="player" maxdiscards="3"', "With 7 players"),
        (f'{DOWN} count="2"', "With 8 players"),
    ],
)
def test_a_deck_that_can_run_out_is_refused(last, said):
    steps = (f'{DOWN} count="5"', last)
    (problem,) = problems(game_file(*steps, head="<MaxPlayers>8</MaxPlayers>"))
    assert problem.line == 5 and said in problem.cause
    assert f"MaxPlayers to {game_of(*steps).max_players}" in problem.suggestion
    assert game_of(steps[0], f'{last} ifshort="reshuffle"').max_players >= 7


@pytest.mark.parametrize(
    ("step", "head", "said"),
    [
        ('bet music="jazz"', "", "music is not known"),
        # These are more than two slips from "count" and "BigBlind", so the game stays valid.
        (f'{BOARD} comment="the flop"', "", "comment is not known"),
        ("bet", "<Blinds>5</Blinds>", "<Blinds> is not known"),
        ("bet", "<Author>Me</Author>", "<Author> is not known"),
        ("bet", "some words", "is ignored"),
        ('discard discardcardvisibility="all"', "", "never match"),
        ('changecard cardtype="community" newcardvisibility="all"', "", "never match"),
        ('changecard newcardvisibility="none"', "", "already seen it"),
        ("changecard", "", "changes nothing"),
        ('discard shuffleondiscardreturn="yes"', "", "no shuffle"),
        ('discard redealcardvisibility="all"', "", "not replaced"),
        ('bet opener="bestshowing"', "", "No card is showing"),
        ("ante", "", "ante is 0"),
        ("bet", "<Ante>5</Ante>", "No sequence uses <Ante>"),
        ("bet", '<WhenFaceUp cards="4" then="extracard"/>', "never applies"),
        ("bet", "<WildCards>jokers</WildCards>", "None of the wild cards"),
    ],
)
def test_warnings_reach_the_explanation(step, head, said):
    game = game_of(DOWN, step, head=head)
    (warning,) = game.warnings
    assert said in warning and explain(game)[-1] == f"Warning: {warning}"


def test_a_step_that_matches_only_after_a_change_is_not_flagged():
    steps = ("ante", UP, 'changecard newcardtype="none"', 'discard discardcardtype="none"')
    assert game_of(*steps, head=TEN).warnings == ()


def test_damaged_files_load_or_are_refused_but_never_crash():
    rng = Random(5)
    sources = [bundled_game(name).source for name in bundled_names()]
    values = [value for source in sources for value in source.split(b'"')[1::2]] + [b"", b"-1"]
    loaded = 0
    for _ in range(1500):
        parts = rng.choice(sources).split(b'"')
        parts[rng.randrange(1, len(parts), 2)] = rng.choice(values)
        data = bytearray(b'"'.join(parts))
        if rng.random() < 0.5:
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            loaded += bool(explain(load_game(bytes(data))))
        except GameError as error:
            assert all(str(problem).isprintable() for problem in error.problems)
    assert 50 < loaded < 1400
