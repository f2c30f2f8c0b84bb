"""Parses a game file's XML safely, and reads it as people type it: in any case, with stray spaces.

A getter that meets a bad value records an error and returns None, so that reading can go on. An
ElementReader remembers the names it was asked for, and `finish` reports any others in the file.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import TypeVar

from lxml import etree

from games.format.errors import GameError, ProblemList, refusal
from games.format.spelling import nearest
from games.rules.expression import MAX_CHIPS
from games.rules.model import Amount, Stake
from games.text.wording import listed, printable

MAX_BYTES = 1_000_000
MAX_ELEMENTS = 5_000

_MISMATCH = re.compile(r"tag mismatch: (\S+) line (\d+) and ([^\s,]+)")
_ADVICE = {
    "ERR_INVALID_ENCODING": "Save the file as UTF-8.",
    "ERR_UNSUPPORTED_ENCODING": "Save the file as UTF-8.",
    "ERR_RESERVED_XML_NAME": "Put <?xml ...?> at the very start of the file, or leave it out.",
    "ERR_DOCUMENT_EMPTY": 'A game file starts with <PokerGame name="...">.',
    "ERR_DOCUMENT_END": "Nothing but comments may follow </PokerGame>.",
    "ERR_ATTRIBUTE_NOT_STARTED": 'Put each value in straight quotes, as in type="bet".',
    "ERR_NAME_REQUIRED": "Write & as &amp; and < as &lt; in text.",
    "ERR_ENTITYREF_SEMICOL_MISSING": "Write & as &amp; in text.",
}


class _NoDoctype:
    """A parser target that stops at a DOCTYPE, before any of its entities is read."""

    def doctype(self, *_: object) -> None:
        raise refusal("The file has a DOCTYPE, which game files may not.", "Remove <!DOCTYPE ...>.")

    def close(self) -> None:
        pass


def parse_document(data: bytes) -> etree._Element:
    if len(data) > MAX_BYTES:
        raise refusal("The file is larger than 1 MB.", "A game needs only a few kilobytes.")
    if not data.strip():
        raise refusal("The file is empty.", _ADVICE["ERR_DOCUMENT_EMPTY"])
    guard = etree.XMLParser(target=_NoDoctype(), resolve_entities=False)  # type: ignore[arg-type]
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    for each in (guard, parser):
        try:
            root = etree.fromstring(data, each)
        except etree.XMLSyntaxError as error:
            raise _malformed(error, each) from None
    if sum(1 for _ in root.iter()) > MAX_ELEMENTS:
        cause = f"The file has more than {MAX_ELEMENTS:,} elements."
        raise refusal(cause, "A game may have up to 1,000 sequences.")
    return root


def _malformed(error: etree.XMLSyntaxError, parser: etree.XMLParser) -> GameError:
    """Reports only the first error, since the later ones mostly follow from it."""
    first = next(iter(parser.error_log.filter_from_errors()), None)
    message, line = (first.message, first.line) if first else (error.msg, error.lineno or 0)
    if mismatch := _MISMATCH.search(message):
        opened, at, closed = map(printable, mismatch.groups())
        cause = f"<{opened}> is closed by </{closed}>."
        advice = f"Spell both tags alike or, if <{opened}> holds nothing, end it with />."
        if int(at) != line:
            cause = f"<{opened}> from line {at} is still open at </{closed}>."
        return refusal(cause, advice, line)
    advice = _ADVICE.get(first.type_name if first else "", "Check its < >, quotes and end tags.")
    return refusal(f"This is not valid XML ({printable(message.strip(), 120)}).", advice, line)


MAX_ATTRIBUTES = 32

_T = TypeVar("_T")
_Named = TypeVar("_Named", bound=StrEnum)
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")
_SCHEMA_HINT = "{http://www.w3.org/2001/XMLSchema-instance}"
_JOINER = "\u200d"  # a part of many emoji


class Value:
    """An attribute's value or an element's text; `text` is None if it is not there."""

    def __init__(self, problems: ProblemList, line: int, label: str, text: str | None) -> None:
        self._problems, self.line, self._label = problems, line, label
        self.text = text if text is None else " ".join(text.split())

    def __bool__(self) -> bool:
        return self.text is not None

    def refuse(self, cause: str, suggestion: str) -> None:
        said = f'{self._label} is "{printable(self.text or "")}"'
        self._problems.error(self.line, f"{said}, which {cause}.", suggestion)

    def number(self, least: int, most: int) -> int | None:
        if self.text is None:
            return None
        advice = f"Use a whole number from {least} to {most}, in digits alone."
        if not _NUMBER.fullmatch(self.text):
            self.refuse("is not a whole number", advice)
        elif not least <= int(self.text) <= most:
            self.refuse("is out of range", advice)
        else:
            return int(self.text)
        return None

    def choice(self, choices: Mapping[str, _T], other: str = "") -> _T | None:
        if self.text is None:
            return None
        for name, value in choices.items():
            if _plain(name) == _plain(self.text):
                return value
        meant = nearest(self.text, choices)
        options = listed([*choices, other] if other else list(choices), "or")
        self.refuse("is not known", f'Did you mean "{meant}"?' if meant else f"Use {options}.")
        return None

    def member(self, names: Iterable[_Named]) -> _Named | None:
        return self.choice({name.value: name for name in names}) if self else None

    def flag(self, default: bool = False) -> bool:
        answer = self.choice({"yes": True, "no": False, "true": True, "false": False})
        return default if answer is None else answer

    def amount(self) -> Amount | None:
        if self.text and self.text[0] in "+-0123456789":
            return self.number(1, MAX_CHIPS)
        return self.choice({stake.value: stake for stake in Stake}, "a number of chips")

    def words(self, longest: int) -> str:
        """Text that players will be shown."""
        text = self.text or ""
        if len(text) > longest:
            self.refuse(f"is longer than {longest} characters", "Shorten it.")
        elif any(unicodedata.category(c) in ("Cc", "Cf", "Co") for c in text if c != _JOINER):
            self.refuse("holds a control character", "Retype it with visible characters only.")
        else:
            return text
        return ""


class ElementReader:
    def __init__(self, xml: etree._Element, problems: ProblemList) -> None:
        self.name = _local(xml.tag)
        self.line: int = xml.sourceline or 0  # type: ignore[assignment]
        self.problems = problems
        self._xml = xml
        self._attributes: dict[str, tuple[str, str]] = {}
        self._asked_attributes: list[str] = []
        self._asked_children: list[str] = []
        self._text_read = False
        if len(xml.attrib) > MAX_ATTRIBUTES:
            cause = f"<{printable(self.name)}> has more than {MAX_ATTRIBUTES} attributes."
            raise refusal(cause, "Remove those that mean nothing.", self.line)
        for key, text in xml.items():
            name = _local(key)
            if name.lower() in self._attributes:
                self.error(f"The attribute {printable(name)} is given twice.", "Keep one.")
            if not str(key).startswith(_SCHEMA_HINT):
                self._attributes[name.lower()] = name, str(text)

    def error(self, cause: str, suggestion: str) -> None:
        self.problems.error(self.line, cause, suggestion)

    def __getitem__(self, attribute: str) -> Value:
        self._asked_attributes.append(attribute)
        found = self._attributes.pop(attribute, None)
        return Value(self.problems, self.line, attribute, found and found[1])

    def text(self) -> Value:
        self._text_read = True
        return Value(self.problems, self.line, f"<{self.name}>", self._loose_text())

    def children(self, name: str) -> list["ElementReader"]:
        self._asked_children.append(name)
        found = (child for child in self._xml if _local(child.tag).lower() == name.lower())
        return [ElementReader(child, self.problems) for child in found]

    def child(self, name: str) -> "ElementReader | None":
        found = self.children(name)
        for repeat in found[1:]:
            repeat.error(f"<{name}> was already given on line {found[0].line}.", "Keep one.")
        return found[0] if found else None

    def child_text(self, name: str) -> Value:
        child = self.child(name)
        if child is None:
            return Value(self.problems, self.line, f"<{name}>", None)
        value = child.text()
        child.finish()
        return value

    def finish(self) -> None:
        """Reports unknown names: as an error if one looks like a typo, and else as a warning."""
        for name, _ in self._attributes.values():
            self._unknown(self.line, name, "{}", self._asked_attributes)
        known = {name.lower() for name in self._asked_children}
        for child in self._xml:
            if _local(child.tag).lower() not in known:
                line: int = child.sourceline or 0  # type: ignore[assignment]
                self._unknown(line, _local(child.tag), "<{}>", self._asked_children)
        if not self._text_read and (stray := " ".join(self._loose_text().split())):
            cause = f'The text "{printable(stray)}" in <{self.name}> is ignored.'
            self.problems.warn(self.line, cause, "Put remarks between <!-- and -->.")

    def _unknown(self, line: int, name: str, form: str, known: list[str]) -> None:
        cause = f"{form.format(printable(name))} is not known in this <{self.name}>"
        if meant := nearest(name, known):
            self.problems.error(line, f"{cause}.", f"Did you mean {form.format(meant)}?")
        else:
            self.problems.warn(line, f"{cause}, and is ignored.", "It changes nothing in the game.")

    def _loose_text(self) -> str:
        return (self._xml.text or "") + "".join(child.tail or "" for child in self._xml)


def _local(name: object) -> str:
    return str(name).rpartition("}")[2]


def _plain(text: str) -> str:
    return text.lower().replace("-", "").replace(" ", "")
