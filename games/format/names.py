"""Games by the names that people say: "7 stud", "PLO", "hold em", or a number from the list."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from games.format.spelling import MAX_SLIPS, nearest
from games.rules.model import Game

_NUMBERS = "two three four five six seven eight nine".split()  # noqa: SIM905
_SAME_WORD = {"high": "hi", "low": "lo", "deuce": "2"} | {
    word: str(number) for number, word in enumerate(_NUMBERS, 2)
}
_UNSAID = ("the", "poker", "card", "cards", "to")
_SHORTEST_START = 3  # letters; fewer are more likely a slip, or a word of chat
_LONGEST = 100
_ALIKE, _AS_ALIKE = 0.75, 0.05  # a likeness from 0 to 1, and how far short of the best it may be


class Listing(NamedTuple):
    """A line in the list of games."""

    number: int  # 0 if it has none
    name: str
    title: str
    nicknames: tuple[str, ...] = ()
    game: Game | None = None  # None for a mix, and for a file that has errors
    path: Path | None = None  # of a player's own game

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name, self.title, *self.nicknames


class Match(NamedTuple):
    found: Listing | None
    candidates: Sequence[Listing] = ()  # what may have been meant, if none was found
    is_whole: bool = False  # a whole name was typed, and not only a part of one


def name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def match(typed: str, listings: Sequence[Listing]) -> Match:
    """A whole name goes to the first listing that has it. A part of one must fit only one."""
    typed = typed.strip()
    if not name_key(typed) or len(typed) > _LONGEST:
        return Match(None)
    for is_called in _whole_names(typed):
        if found := next(filter(is_called, listings), None):
            return Match(found, is_whole=True)
    if typed.isdecimal():
        return Match(None)
    said, words = _said(typed), _words(typed)
    starts = [each for each in listings if any(_starts(typed, s) for s in each.spellings[:2])]
    within = [each for each in listings if any(_holds(s, words) for s in each.spellings)]
    if fitting := starts or within:
        is_clear = len(fitting) == 1 and len(name_key(typed)) >= _SHORTEST_START
        return Match(fitting[0]) if is_clear else Match(None, fitting)
    return Match(None, _misspelt(said, listings))


def _whole_names(typed: str) -> Iterator[Callable[[Listing], bool]]:
    """In order of precedence. A file's name comes first, since it alone is sure to be unique."""
    key, said = name_key(typed), _said(typed)
    yield lambda each: name_key(each.name) == key
    if typed.isdecimal():
        yield lambda each: each.number == int(typed) > 0
    else:
        yield lambda each: name_key(each.title) == key
        yield lambda each: bool(said) and said in map(_said, each.spellings)


def _words(name: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", re.sub("['\u2019]", "", name.lower()))
    return [_SAME_WORD.get(word, word) for word in words if word not in _UNSAID]


def _said(name: str) -> str:
    """The same for "Seven-card stud" and "7 stud"."""
    return "".join(_words(name))


def _starts(typed: str, name: str) -> bool:
    said = _said(typed)
    return name_key(name).startswith(name_key(typed)) or bool(said and _said(name).startswith(said))


def _holds(name: str, words: Sequence[str]) -> bool:
    """Whether each word starts one of the name's, in any order."""
    own = _words(name)
    return bool(words) and all(any(each.startswith(word) for each in own) for word in words)


def _misspelt(said: str, listings: Sequence[Listing]) -> list[Listing]:
    """Those with a name that is most like it or, failing that, with such a word in their name."""
    by_name = {name_key(each.name): each for each in reversed(listings)}
    if len(said) > 2 * MAX_SLIPS and (name := nearest(said, by_name)):
        return [by_name[name]]
    for forms in (lambda name: [name_key(name), _said(name)]), _words:
        likeness = {
            each: max(
                (SequenceMatcher(None, said, f).ratio() for s in each.spellings for f in forms(s)),
                default=0,
            )
            for each in listings
        }
        least = max(_ALIKE, max(likeness.values(), default=0) - _AS_ALIKE)
        if alike := [each for each in listings if likeness[each] >= least]:
            return sorted(alike, key=lambda each: -likeness[each])
    return []
