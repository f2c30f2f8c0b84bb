"""Reads a game file: docs/game-format.md. The product's loader gives only validity and size."""

import re
from functools import cache
from types import SimpleNamespace
from xml.etree import ElementTree

from games.format.loader import GameError, load_game

RANKS, SUITS, JOKER = "23456789tjqka", "cdhs", 52
RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace"
SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"]
STAKES = ["ante", "smallblind", "bigblind", "bringin", "minbet", "bigbet", "maxbet"]
NOBODY, OWNER, OPPONENTS, ALL = range(4)  # An audience is a set of two bits.
AUDIENCES = {"none": NOBODY, "player": OWNER, "opponents": OPPONENTS, "all": ALL}


def rank(word):
    if word in RANKS or word == "10":
        return RANKS.index(word.replace("10", "t"))
    names = enumerate(RANK_NAMES.split())
    return next(at for at, name in names if word.replace("deuce", "two").startswith(name))


def ranks(word):
    low, _, high = word.partition("-")
    return range(rank(low), rank(high or low) + 1)


def words(text):
    return text.replace(",", " ").split()


def card_list(text):
    faces = set()
    for word in words(text):
        if word.startswith("joker"):
            faces.add(JOKER)
        elif word in SUIT_NAMES:
            faces.update(range(SUIT_NAMES.index(word), 52, 4))
        elif re.fullmatch("(.|10)[cdhs]", word):
            faces.add(4 * rank(word[:-1]) + SUITS.index(word[-1]))
        else:
            faces.update(4 * r + suit for r in ranks(word) for suit in range(4))
    return faces


class Node:
    """An element. Each attribute is a field: a number, an audience, a flag, text or None."""

    def __init__(self, element, **defaults):
        vars(self).update(defaults)
        for name, text in element.attrib.items():
            value = int(text) if text.isdigit() else {"yes": True, "no": False}.get(text, text)
            if name in ("cards", "qualifier", "board", "limit", "holecards", "boardcards"):
                value = text
            setattr(self, name, AUDIENCES[text] if name.endswith("visibility") else value)

    def __getattr__(self, name):
        return None


def read_step(element, betting):
    kind = element.get("type")
    defaults = {
        "ante": {"amount": "ante", "call": element.get("payer") != "bigblind"},
        "dealcard": {"cardtype": "none", "cardvisibility": NOBODY, "count": 1},
        "bet": {"minbet": "minbet", "limit": betting.limit, "betcap": betting.betcap},
        "discard": {"mindiscards": 0, "maxdiscards": 52},
        "changecard": {"maxchanges": 52},
        "expose": {"count": 1},
    }
    step = Node(element, **defaults.get(kind, {}))
    step.seat = step.seatsleftofdealer
    if kind == "dealcard":
        private = step.cardvisibility in (OWNER, OPPONENTS) or step.seat is not None
        step.to_players = step.cardtype == "player" or (step.cardtype == "none" and private)
        step.upcards = step.cardtype == "player" and step.cardvisibility == ALL
    elif kind == "discard":
        step.cardtype, step.cardvisibility = step.discardcardtype, step.discardcardvisibility
        step.returns = step.returndiscardstodeck
    return step


def read_stake(element):
    def number(path):
        return int(element.findtext(path) or 0)

    return SimpleNamespace(
        start=int(element.findtext("startingvalue") or element.text),
        deals=number("changerules/deals"),
        minutes=number("changerules/minutes"),
        expression=(element.findtext("changerules/expression") or "").split(),
    )


class Game:
    def __init__(self, file):
        loaded = load_game(file)
        self.least, self.most = max(2, loaded.min_players), loaded.max_players
        root = ElementTree.fromstring(file)
        for element in root.iter():
            element.tag, element.text = element.tag.lower(), (element.text or "").strip().lower()
            element.attrib = {k.lower(): v.strip().lower() for k, v in element.attrib.items()}
        self.one_deck = sorted(card_list(root.findtext("deckcards") or "2-a") - {JOKER})
        self.deck = self.one_deck * int(root.findtext("decksofcards") or 1)
        self.deck += [JOKER] * int(root.findtext("jokers") or 0)
        self.wild = card_list(root.findtext("wildcards") or "") | {JOKER}
        stated = [(name, root.find(name)) for name in STAKES]
        self.stakes = {name: read_stake(found) for name, found in stated if found is not None}
        betting = Node(next(root.iterfind("betting"), ElementTree.Element("betting")))
        self.steps = [read_step(found, betting) for found in root.findall("sequences/sequence")]
        self.rules = [Node(found, cardvisibility=OWNER) for found in root.findall("whenfaceup")]
        for rule in self.rules:
            rule.faces = card_list(rule.cards)
        hands = root.findall("showdown/hand") or [ElementTree.Element("hand")]
        self.hands = [Node(found, ranking="high") for found in hands]
        bets = [at for at, step in enumerate(self.steps) if step.type == "bet"]
        self.first_bet = min(bets, default=len(self.steps))

    def fits(self, players):
        return self.least <= players <= self.most


@cache
def game_of(file):
    """None if the file is not a valid game."""
    try:
        return Game(file)
    except GameError:
        return None


def seats_of(step, size):
    """The indices of the dealt seats that a step is for. The dealer is the last."""
    if step.payer == "bigblind":
        return [blinds(size)[1]]
    return range(size) if step.seat is None else [(step.seat - 1) % size]


def blinds(size):
    return (1, 0) if size == 2 else (0, 1)


def one_pays(step):
    return step.type == "ante" and (step.seat is not None or step.payer == "bigblind")


def matches(step, cardtype, audience):
    return step.cardtype in (None, cardtype) and step.cardvisibility in (None, audience)
