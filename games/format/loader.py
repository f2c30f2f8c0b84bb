"""Turns a game file's bytes into a checked Game. The file may come from a stranger."""

import hashlib
from dataclasses import replace

from games.cards import JOKER, STANDARD_DECK, Card
from games.format.card_lists import read_faces
from games.format.checks import check_cards, check_steps
from games.format.errors import GameError, ProblemList, refusal
from games.format.showdown import read_shares, read_triggers
from games.format.stakes import MAX_INT32, read_stakes
from games.format.steps import MAX_COUNT, read_steps
from games.format.xml_reader import ElementReader, parse_document
from games.rules.capacity import most_players
from games.rules.model import MAX_PLAYERS, Game, Stake, board_names
from games.text.wording import printable

__all__ = ["GameError", "load_game"]

FORMAT_VERSION = 1
MAX_NAME = 60
MAX_DESCRIPTION = 600
_PLAYERS_NEEDED = 2


def load_game(data: bytes) -> Game:
    """Raises GameError with every problem found."""
    problems = ProblemList()
    root = ElementReader(parse_document(data), problems)
    if root.name.lower() != "pokergame":
        cause = f"The file starts with <{printable(root.name)}>, so it is not a game."
        raise refusal(cause, 'A game file starts with <PokerGame name="...">.', root.line)
    if (root["formatversion"].number(1, MAX_INT32) or 1) > FORMAT_VERSION:
        cause = "The game is written in a newer format than this program reads."
        raise refusal(cause, "Update mentalpoker.", root.line)
    least, most = _read_players(root)
    name = root["name"]
    if not name.text:
        root.error("The game has no name.", 'Write <PokerGame name="My game">.')
    deck = _read_deck(root)
    stakes = read_stakes(root)
    steps = read_steps(root, any(rule.stake is Stake.MAX_BET for rule in stakes))
    game = Game(
        name=name.words(MAX_NAME),
        description=root.child_text("Description").words(MAX_DESCRIPTION),
        source=data,
        digest=hashlib.sha256(data).digest(),
        min_players=least,
        max_players=most or MAX_PLAYERS,
        deck=deck,
        stakes=stakes,
        steps=steps,
        shares=read_shares(root, deck, board_names(steps)),
        wilds=read_faces(root.child_text("WildCards")) | ({JOKER} if JOKER in deck else set()),
        triggers=read_triggers(root),
    )
    root.finish()
    problems.raise_errors()
    check_steps(game, problems)
    if most is None:
        game = replace(game, max_players=max(least, most_players(game)))
    check_cards(game, problems)
    problems.raise_errors()
    warnings = sorted(problems.warnings, key=lambda warning: warning.line)
    return replace(game, warnings=tuple(map(str, warnings)))


def _read_players(root: ElementReader) -> tuple[int, int | None]:
    """The fewest and most players. The most is None if the file does not say."""
    least = max(root.child_text("MinPlayers").number(1, MAX_PLAYERS) or 0, _PLAYERS_NEEDED)
    value = root.child_text("MaxPlayers")
    most = value.number(1, MAX_PLAYERS)
    if most is not None and most < least:
        why = "is below MinPlayers" if least > _PLAYERS_NEEDED else "leaves nobody to play against"
        value.refuse(why, f"Use {least} or more.")
    return least, most


def _read_deck(root: ElementReader) -> tuple[Card, ...]:
    listed = root.child_text("DeckCards")
    cards = read_faces(listed)
    if JOKER in cards:
        listed.refuse("lists a joker", "Say how many with <Jokers>2</Jokers>.")
    decks = root.child_text("DecksOfCards").number(1, MAX_COUNT) or 1
    jokers = root.child_text("Jokers").number(0, MAX_COUNT) or 0
    return (tuple(sorted(cards - {JOKER})) or STANDARD_DECK) * decks + (JOKER,) * jokers
