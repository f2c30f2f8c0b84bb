"""Which names are allowed, and which look alike: "Names" in docs/refusals.md."""

import re
from itertools import count
from unicodedata import ucd_3_2_0 as ucd

from tests.support.paths import ROOT

PAGE = (ROOT / "docs/refusals.md").read_text(encoding="utf-8")
LOOKALIKES = {
    int(code, 16): letter
    for letter, codes in re.findall(r"\b([a-z])((?: [0-9A-F]{4})+)", PAGE.split("```text")[1])
    for code in codes.split()
}
PUNCTUATION = " -_.'"
UNSEEN = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180d\u3164\uffa0\ufe00-\ufe0f]")


def skeleton(name):
    plain = ucd.normalize("NFKC", name).translate(LOOKALIKES).lower().replace("l", "i")
    return "".join(c for c in plain if c not in PUNCTUATION)


RESERVED = {skeleton(name) for name in ("table", "dealer", "you", "watcher", "mentalpoker")}


def allowed(name):
    kinds = "".join("-" if c in PUNCTUATION else ucd.category(c)[0] for c in name)
    return (
        re.fullmatch("[LN][-LNM]{0,15}", kinds)
        and not ("MMM" in kinds or "  " in name or name.endswith(" ") or UNSEEN.search(name))
        and skeleton(name) not in RESERVED
    )


def distinct(name, others):
    taken = set(map(skeleton, others))
    suffixes = (f"-{number}" if number > 1 else "" for number in count(1))
    tries = (name[: 16 - len(suffix)] + suffix for suffix in suffixes)
    return next(tried for tried in tries if skeleton(tried) not in taken)
