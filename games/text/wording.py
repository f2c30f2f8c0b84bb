"""Small helpers for writing English."""

from collections.abc import Sequence, Set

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


def faces_text(faces: Set[Card]) -> str:
    """Such as "twos, hearts and Qs": whole ranks and suits go by their names."""
    ranks, suits = range(len(RANKS)), range(len(SUIT_NAMES))
    groups = {rank_plural(rank): {make_card(rank, suit) for suit in suits} for rank in ranks}
    groups |= {SUIT_NAMES[suit]: {make_card(rank, suit) for rank in ranks} for suit in suits}
    groups["jokers"] = {JOKER}
    whole = {name: cards for name, cards in groups.items() if cards <= faces}
    single = sorted(set(faces).difference(*whole.values()))
    return listed([*whole, *map(card_text, single)])


def printable(text: str, most: int = 40) -> str:
    """Text from a file, shortened and with control characters replaced, so it is safe to show."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:most])
    return shown + "..." if len(text) > most else shown
