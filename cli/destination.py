"""What a person means by the text that they give to `join`. Nothing here uses the network."""

import json
import re
from contextlib import suppress
from typing import TextIO

from mentalpoker.storage.club_file import ClubFile
from mentalpoker.storage.clubs import Clubs
from netmesh.errors import AddressError, InviteError, SpokenCodeError
from netmesh.links.address import Address
from netmesh.links.invite import Invite
from netmesh.links.short_code import WORDS, ShortCode, is_short_code

Destination = Invite | ClubFile | Address | str  # a string is a short code

QUESTION = "Type the short code, or paste the invite:"
_EXAMPLE = "417-apple-river-stone"
_MOST_PASTED_LINES = 40
_LONGEST_NAME = 60


def destination(text: str, clubs: Clubs) -> Destination:
    """Raises InviteError or SpokenCodeError, with the likely slip."""
    # The lobby shows the whole command, and people copy all of it.
    text = re.sub(r"^`?mentalpoker\s+join\s+([^`]*)`?$", r"\1", text.strip())
    try:
        return Invite.parse(text)
    except InviteError:
        if len(text) > _LONGEST_NAME and not is_short_code(text) and not _is_address(text):
            raise
        if re.match(r"(?i)table[a-z2-7]{8}", text) and not clubs.named(text):
            raise
    if file := text and clubs.named(text):
        return file
    if is_short_code(text):
        return str(ShortCode.parse(text))
    if _is_address(text):
        return Address.parse(text)
    raise SpokenCodeError(_likely_slip(text, [file.name for file in clubs.files()]))


def piped_destination(lines: TextIO, clubs: Clubs) -> Destination:
    """A chat program may have wrapped the invite, and piped lines arrive one at a time."""
    text = lines.readline()
    try:
        return destination(text, clubs)
    except (InviteError, SpokenCodeError):
        if is_short_code(text):
            raise
    for _ in range(_MOST_PASTED_LINES):
        with suppress(InviteError):
            return Invite.parse(text := text + lines.readline())
    return destination(text, clubs)


def _is_address(text: str) -> bool:
    try:
        Address.parse(text)
    except AddressError:
        return False
    return True


def _likely_slip(text: str, club_names: list[str]) -> str:
    words, shown = re.findall(r"[^\W_]+", text.casefold()), json.dumps(text, ensure_ascii=False)
    shown = shown if text.isprintable() else json.dumps(text)
    if not words:
        return f"Give the table's short code, such as {_EXAMPLE}, or its invite."
    if re.fullmatch(r"\d+(\.\d+){3}|[\w-]+(\.[\w-]+)+:?|\S*:\d+", text):
        return f"{shown} is not a whole address: write HOST:PORT, as in 192.168.1.20:7457."
    if all(word.isdecimal() for word in words):
        return f"A short code has three words after its number, as in {_EXAMPLE}."
    if len(words) > 1 and sum(word in WORDS for word in words) >= 2:
        return f"A short code starts with its number, as in {_EXAMPLE}."
    yours = f"Your clubs are: {', '.join(club_names)}." if club_names else "You are in no club yet."
    return (
        f"{shown} is not a short code, an invite or a club of yours. {yours} "
        f"To come to a club for the first time, ask for its table's short code, such as {_EXAMPLE}."
    )
