"""Who won what in a hand. Players share only chips that they tied for."""

from collections import Counter
from collections.abc import Iterable, Sequence

from games.events import Awarded
from games.text.wording import listed


def pot_name(award: Awarded) -> str:
    """Empty when there is only one pot."""
    if award.pot_count == 1:
        return ""
    side = "side pot" if award.pot_count == 2 else f"side pot {award.pot}"
    return side if award.pot else "main pot"


def winnings(awards: Iterable[Awarded]) -> list[tuple[tuple[int, ...], int]]:
    """Seats and their chips: all together if they tied for everything, or else one by one."""
    parts = _parts(awards := list(awards))
    totals = Counter[int]()
    for award in awards:
        totals[award.seat] += award.amount
    if parts and all(set(seats) == set(totals) for seats in parts.values()):
        return [(tuple(totals), totals.total())]
    return [((seat,), chips) for seat, chips in totals.most_common()]


def result_text(awards: Iterable[Awarded], names: Sequence[str]) -> str:
    """Such as "ann and bob share 200", or "ann wins 370, bob wins 200"."""
    return ", ".join(
        f"{listed([names[seat] for seat in seats])} {'share' if seats[1:] else 'wins'} {chips:,}"
        for seats, chips in winnings(awards)
    )


def parts_won(awards: Iterable[Awarded], names: Sequence[str]) -> list[str]:
    """Such as "high: ann" and "low: bob and cy". None, if the same players won every part."""
    parts = _parts(awards)
    if len(set(map(frozenset, parts.values()))) < 2:
        return []
    return [
        f"{part}: {listed([names[seat] for seat in seats])}" for (part, _), seats in parts.items()
    ]


def _parts(awards: Iterable[Awarded]) -> dict[tuple[str, str], list[int]]:
    """The winners of each pot, or of each run, board or half of one."""
    parts: dict[tuple[str, str], list[int]] = {}
    for award in awards:
        name = ", ".join(filter(None, (pot_name(award), award.share)))
        # Two kinds of low can have one name, but only equal hands tie.
        parts.setdefault((name, award.hand), []).append(award.seat)
    return parts
