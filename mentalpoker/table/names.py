"""Which names a player may have, so that nobody can pose as another player or as the table."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from mentalpoker.table.errors import Refused

MAX_NAME = 16
_NAME_PUNCTUATION = " -_.'"
_RESERVED = ("table", "dealer", "you", "watcher", "mentalpoker")
# Digits, Cyrillic and Greek letters that pass for Latin ones in a terminal font.
_LOOKALIKES = str.maketrans(
    "01I|"
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0423\u0425\u0405\u0406\u0408"
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u0501\u051b\u051d\u04cf"
    "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7"
    "\u03b1\u03b9\u03ba\u03bd\u03bf\u03c1\u03c5\u0131\u0251\u0261",
    "oiii" + "abekmhopctyxsij" + "aeopcyxsijhdqwi" + "abezhikmnoptyx" + "aikvopuiag",
)


def name_refusal(name: str, longest: int = MAX_NAME) -> Refused | None:
    """Why this cannot be a player's name. Peers must agree, so only Unicode 3.2 is consulted."""
    if not 1 <= len(name) <= longest:
        return Refused("bad-name/length", longest)
    kinds = [unicodedata.ucd_3_2_0.category(char)[0] for char in name]
    # A leading letter or digit also keeps a name from being a formula in a spreadsheet.
    if kinds[0] not in "LN":
        return Refused("bad-name/start")
    strange = any(
        (kind not in "LNM" and char not in _NAME_PUNCTUATION) or is_invisible(char)
        for char, kind in zip(name, kinds, strict=True)
    )
    if strange or "MMM" in "".join(kinds) or name != " ".join(name.split()):
        return Refused("bad-name/characters")
    if skeleton(name) in map(skeleton, _RESERVED):
        return Refused("bad-name/reserved", name)
    return None


def distinct_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number if it would look like one already at the table."""
    skeletons = {skeleton(other) for other in taken}
    candidate, number = name, 1
    while skeleton(candidate) in skeletons:
        number += 1
        suffix = f"-{number}"
        candidate = name[: MAX_NAME - len(suffix)] + suffix
    return candidate


def is_invisible(char: str) -> bool:
    """Fillers and selectors that Unicode files under letters and marks."""
    return char in "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u3164\uffa0" or (
        "\ufe00" <= char <= "\ufe0f"
    )


@lru_cache(maxsize=1024)
def skeleton(name: str) -> str:
    """Equal for names that look alike."""
    plain = unicodedata.ucd_3_2_0.normalize("NFKC", name).translate(_LOOKALIKES).lower()
    return "".join(char for char in plain.replace("l", "i") if char not in _NAME_PUNCTUATION)
