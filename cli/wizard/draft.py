"""The game file that the wizard is editing. The game loader decides whether it is valid."""

from collections.abc import Iterable

from lxml import etree

from games.format.loader import GameError, load_game
from games.format.xml_reader import parse_document
from games.rules.model import Game, Stake

Element = etree._Element

_ORDER = (
    *("Description", "MinPlayers", "MaxPlayers", "DecksOfCards", "DeckCards", "Jokers"),
    *("WildCards", "WhenFaceUp", *Stake, "Betting", "Sequences", "Showdown"),
)
BLANK = b'<PokerGame name="My game"><Sequences/></PokerGame>'


def element(tag: str, **attributes: object) -> Element:
    """Attributes that are None or empty are left out."""
    given = {name: str(value) for name, value in attributes.items() if value not in (None, "")}
    return etree.Element(tag, given)


def step(kind: str, **attributes: object) -> Element:
    return element("Sequence", type=kind, **attributes)


def deal(kind: str, visibility: str, count: int = 1, **attributes: object) -> Element:
    many = count if count > 1 else None
    return step("dealcard", cardtype=kind, cardvisibility=visibility, count=many, **attributes)


def draw(street: str, most: int | None) -> Element:
    replace = {"redealcardtype": "player", "ifshort": "reshuffle"}
    return step("discard", street=street, maxdiscards=most, **replace)


def deals_upcards(candidate: Element) -> bool:
    wanted = {"type": "dealcard", "cardtype": "player", "cardvisibility": "all"}
    return all(candidate.get(name) == value for name, value in wanted.items())


class Draft:
    """Tags in `source` must have the same letter case as in the bundled games."""

    def __init__(self, source: bytes) -> None:
        self.root = parse_document(source)

    def source(self) -> bytes:
        self.root[:] = sorted(self.root, key=lambda child: _ORDER.index(str(child.tag)))
        etree.indent(self.root)
        return etree.tostring(self.root, encoding="unicode").encode() + b"\n"

    def game(self) -> Game:
        """Raises GameError. If the deck no longer allows MaxPlayers, that setting is dropped."""
        try:
            return load_game(self.source())
        except GameError:
            roomier = Draft(self.source())
            roomier.set("MaxPlayers", None)
            game = load_game(roomier.source())
            self.root = roomier.root
            return game

    def text(self, tag: str) -> str:
        """What a setting holds; for a stake that changes, its first value."""
        found = self.root.findtext(f"{tag}/StartingValue") or self.root.findtext(tag) or ""
        return " ".join(found.split())

    def number(self, tag: str, default: int = 0) -> int:
        return int(self.text(tag) or default)

    def set(self, tag: str, value: object) -> None:
        """Removes the setting if the value is None, 0 or empty."""
        self.replace(tag, ())
        if value:
            etree.SubElement(self.root, tag).text = str(value)

    def replace(self, tag: str, elements: Iterable[Element]) -> None:
        self.root[:] = [*(child for child in self.root if child.tag != tag), *elements]

    @property
    def steps(self) -> list[Element]:
        return self.root.findall("Sequences/Sequence")

    @steps.setter
    def steps(self, steps: Iterable[Element]) -> None:
        sequences = element("Sequences")
        sequences.extend(steps)
        self.replace("Sequences", [sequences])

    @property
    def rounds(self) -> list[Element]:
        return self.root.findall("Sequences/Sequence[@type='bet']")

    @property
    def boards(self) -> list[str]:
        return list(dict.fromkeys(name for s in self.steps for name in s.get("board", "").split()))

    @property
    def has_board(self) -> bool:
        return any(each.get("cardtype") == "community" for each in self.steps)
