"""The shapes of messages: "Messages" in docs/protocol.md."""

from types import SimpleNamespace

from msgspec import DecodeError
from msgspec.msgpack import decode, encode


class Refused(Exception):
    """A message is refused. The argument is the refusal's code."""


class Misconduct(Exception):
    pass


def refuse(code, when):
    if when:
        raise Refused(code)


def of(kind, test=lambda value: True):
    return lambda value: type(value) is kind and test(value)


def between(low, high):
    return of(int, lambda value: low <= value <= high)


def optional(shape):
    return lambda value: value is None or shape(value)


def many(shape, least=0, most=2**32):
    return of(list, lambda items: least <= len(items) <= most and all(map(shape, items)))


class Trailing:
    """A field that is left out if it and all after it have their defaults."""

    def __init__(self, shape, default):
        self.shape, self.default = shape, default

    def __call__(self, value):
        return self.shape(value)


def trimmed(items, *defaults):
    """Without those of its last items that have these defaults."""
    for default in reversed(defaults):
        if items[-1] != default:
            break
        items = items[:-1]
    return items


def padded(items, shapes):
    return [*items, *(shape.default for shape in list(shapes)[len(items) :])]


def array(*shapes):
    defaults = [shape.default for shape in shapes if isinstance(shape, Trailing)]

    def fits(items):
        if not len(shapes) - len(defaults) <= len(items) <= len(shapes):
            return False
        is_shortest = trimmed(padded(items, shapes), *defaults) == items
        return is_shortest and all(s(x) for s, x in zip(shapes, items, strict=False))

    return of(list, fits)


def named(kinds):
    def fits(items):
        known = items and type(items[0]) is str and items[0] in kinds
        return known and array(*kinds[items[0]])(items[1:])

    return of(list, fits)


INT, BIN, STR, BOOL = of(int), of(bytes), of(str), of(bool)
BIN32, NAME = of(bytes, lambda value: len(value) == 32), of(str, lambda value: len(value) <= 64)
INDEX, CHIPS, PLACE = between(0, 2**31 - 1), between(1, 10**12), optional(between(0, 9))
FILES = of(list, lambda files: many(BIN, 1, 100)(files) and sum(map(len, files)) <= 2_000_000)
MIX = array(FILES, between(0, 1), between(0, 10**9), between(0, 10**12))
AMOUNT, SECONDS = between(0, 10**12), between(0, 86_400)
CHANGES = {"unit": CHIPS, "sealed": BOOL, "bomb_pot_every": between(0, 10**9), "straddle": BOOL}
CHANGES |= {"run_twice": BOOL, "chips": CHIPS, "least_buy_in": AMOUNT, "most_buy_in": AMOUNT}
CHANGES |= {"rebuys": BOOL, "clock": SECONDS, "grace": SECONDS, "time_bank": SECONDS, "odds": BOOL}
CHANGE = {"ChangeRules": list(map(optional, CHANGES.values()))}
TERMS = [INT, BIN, INT, many(INT, 7, 7), INT]
TERMS += [Trailing(BIN, b""), Trailing(optional(named(CHANGE)), None)]
MOTIONS = CHANGE | {
    "Start": [],
    "Admit": [BIN, STR, BIN, BOOL, Trailing(AMOUNT, 0)],
    "AdmitWatcher": [BIN, STR],
    "Dismiss": [BIN32],
    "Remove": [INT, BOOL],
    "Grant": [INT, CHIPS],
    "ChangeGame": [MIX],
    "BombPot": [],
    "Adjourn": [Trailing(BOOL, False)],
}
ACTIONS = {name: [] for name in ("fold", "check", "bring-in", "accept", "decline", "show", "muck")}
ACTIONS |= {"call": [INT], "raise": [INT], "discard": [many(INT)], "expose": [many(INT)]}
KEYS = many(array(INDEX, INDEX, BIN))
PASS = {"seat": INDEX, "job": BIN32, "proof": array(BIN, BIN, BIN, BIN)}
TAGGED = {"seat": INDEX, "tag": BIN}
MESSAGES = {
    "AskSeat": {
        "name": NAME,
        "sealing_key": BIN32,
        "place": PLACE,
        "bot": BOOL,
        "chips": Trailing(AMOUNT, 0),
    },
    "AskToWatch": {"name": NAME},
    "Back": {},
    "SitOut": {"declines": Trailing(BOOL, False)},
    "StandUp": {},
    "UseTimeBank": {},
    "Unattended": {"on": BOOL},
    "SitIn": {"place": PLACE},
    "Leave": {"for_good": BOOL},
    "BuyChips": {"chips": optional(CHIPS), "at_most": Trailing(between(0, 10**12), 0)},
    "RemoveBot": {"target": INT},
    "Pause": {"paused": BOOL},
    "Choose": {"file": optional(BIN)},
    "Propose": {"motion": named(MOTIONS)},
    "Vote": {"poll": INT, "yes": BOOL},
    "Ready": {
        "seat": INDEX,
        "terms": array(*TERMS),
        "played": between(0, 86_400),
        "wall_time": between(0, 2**35),
        "straddle": BOOL,
        "run_twice": BOOL,
    },
    "Shuffled": PASS,
    "Relocked": PASS,
    "Act": TAGGED | {"action": named(ACTIONS), "keys": KEYS, "timed_out": BOOL},
    "Open": TAGGED | {"keys": KEYS},
    "Flaunt": TAGGED | {"keys": KEYS},
    "Seal": TAGGED | {"positions": many(INDEX), "boxes": many(array(INDEX, BIN), most=10)},
    "Answer": TAGGED | {"positions": many(INDEX), "rejects": many(array(INDEX, INDEX))},
    "Reveal": TAGGED | {"scalars": BIN},
    "Claim": TAGGED | {"scalars": BIN},
    "Overdue": {"seat": INDEX, "task": between(0, 7)},
    "SignLine": {"net": INT, "set_aside": INT},
}
readable = named({kind: list(fields.values()) for kind, fields in MESSAGES.items()})


def read(message):
    """A signed message with its fields by name. Its `kind` is None if it is unreadable."""
    author, _, turn, body, _ = message
    said = SimpleNamespace(author=author, turn=turn, size=len(body), signed=encode(message))
    try:
        value = decode(body)
    except (DecodeError, ValueError, RecursionError):
        value = None
    said.kind = value[0] if readable(value) and encode(value) == body else None
    if said.kind:
        fields = MESSAGES[said.kind]
        vars(said).update(zip(fields, padded(value[1:], fields.values()), strict=True))
    return said
