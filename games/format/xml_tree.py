"""Parses a game file's XML safely, and explains syntax errors."""

import re

from lxml import etree

from games.format.errors import GameError, refusal
from games.text.wording import printable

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
