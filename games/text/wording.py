"""Small pieces of English."""

from collections.abc import Iterable, Sequence, Set

from games.cards import JOKER, RANKS, SUIT_NAMES, Card, card_text, make_card, rank_plural
from games.slots import Kind, Visibility

SEEN_BY = {
    Visibility.NONE: "seen by nobody",
    Visibility.PLAYER: "face down",
    Visibility.OPPONENTS: "seen by everyone but the holder",
    Visibility.ALL: "face up",
}
PLAYS = {Kind.PLAYER: "in play", Kind.COMMUNITY: "on the board", Kind.NONE: "out of play"}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def faces_text(faces: Set[Card], conjunction: str = "and") -> str:
    """Such as "twos, hearts and Qs": whole ranks and suits go by their names."""
    ranks, suits = range(len(RANKS)), range(len(SUIT_NAMES))
    groups = {rank_plural(rank): {make_card(rank, suit) for suit in suits} for rank in ranks}
    groups |= {SUIT_NAMES[suit]: {make_card(rank, suit) for rank in ranks} for suit in suits}
    groups["jokers"] = {JOKER}
    whole = {name: cards for name, cards in groups.items() if cards <= faces}
    single = sorted(set(faces).difference(*whole.values()))
    return listed([*whole, *map(card_text, single)], conjunction)


def printable(text: str, most: int = 40) -> str:
    """Text from a file, made safe and short enough to quote."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:most])
    return shown + "..." if len(text) > most else shown


MAX_SLIPS = 2


def nearest(word: str, names: Iterable[str]) -> str | None:
    """The closest name within two typing slips, in any letter case."""
    close = [name for name in names if abs(len(name) - len(word)) <= MAX_SLIPS]
    slips, name = min(((_slips(word.lower(), n.lower()), n) for n in close), default=(0, None))
    return name if slips <= MAX_SLIPS else None


def _slips(typed: str, meant: str) -> int:
    """Letters added, dropped, changed, or swapped with a neighbour."""
    rows = [list(range(len(meant) + 1))]
    for i, letter in enumerate(typed, 1):
        row = [i]
        for j, wanted in enumerate(meant, 1):
            cost = min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != wanted))
            if i > 1 and j > 1 and letter == meant[j - 2] and typed[i - 2] == wanted:
                cost = min(cost, rows[-2][j - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
