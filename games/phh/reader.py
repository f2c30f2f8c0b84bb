"""Reads a `.phh` or `.phhs` file, checks its fields and parses its actions."""

import datetime
import tomllib
from collections.abc import Mapping
from decimal import Decimal

from msgspec import Struct

from games.cards import CardError
from games.format.spelling import nearest
from games.phh import notation
from games.phh.notation import ChipScale, Number, PhhAction, PhhError, is_amount
from games.phh.variants import VARIANTS, Variant
from games.rules.stakes import Stakes
from games.text.wording import printable

MAX_BYTES = 64 * 2**20
MAX_ACTIONS = 10_000

Fields = Mapping[str, object]


class PhhHand(Struct, frozen=True):
    """One recorded hand. Stakes and stacks are in whole chips, in seat order."""

    variant: Variant
    scale: ChipScale
    stakes: Stakes
    stacks: list[int]
    texts: list[str]
    actions: list[PhhAction]
    finishing_stacks: list[Number] | None
    opener: int | None  # who acts first, if a newcomer's post would suggest another seat
    fields: Fields

    @property
    def names(self) -> list[str]:
        given = self.fields.get("players")
        if not isinstance(given, list) or len(given) != len(self.stacks):
            given = [""] * len(self.stacks)
        return [printable(str(name).strip()) or f"p{seat}" for seat, name in enumerate(given, 1)]

    @property
    def when(self) -> str:
        """As much of the date and time as the record gives."""
        date = [self.fields.get(name) for name in ("year", "month", "day")]
        parts = ["-".join(f"{part:02}" for part in date if isinstance(part, int))]
        if isinstance(time := self.fields.get("time"), datetime.time):
            zone = self.fields.get("time_zone") or self.fields.get("time_zone_abbreviation", "")
            parts += [f"{time:%H:%M:%S}", str(zone)]
        return printable(" ".join(filter(None, parts)), 80)


def split_hands(data: bytes) -> list[Fields]:
    """The fields of each hand. A `.phh` file has one hand, and a `.phhs` file one per section."""
    if len(data) > MAX_BYTES:
        raise PhhError(f"The file is larger than {MAX_BYTES // 2**20} MB. Split it.")
    try:
        document = tomllib.loads(data.decode("utf-8-sig"), parse_float=Decimal)
    except UnicodeDecodeError:
        raise PhhError("The file is not UTF-8 text, as PHH must be. Save it as UTF-8.") from None
    except (ValueError, ArithmeticError) as error:
        raise PhhError(f"The file is not valid PHH: {printable(str(error), 120)}.") from None
    except RecursionError:
        raise PhhError("The file is not valid PHH: its lists are nested too deeply.") from None
    tables = [value for value in document.values() if isinstance(value, dict)]
    if "variant" in document or "actions" in document:
        if any("actions" in table for table in tables):
            raise PhhError("The first of several hands has no title. Put [1] on a line above it.")
        return [document]
    if not tables:
        raise PhhError("The file holds no hand: it has no `variant` and no `actions`.")
    return list(tables)


def read_history(fields: Fields) -> PhhHand:
    code = str(_field(fields, "variant")).strip().upper()
    if not (variant := VARIANTS.get(code)):
        raise PhhError(f"PHH has no variant '{printable(code)}'. It has {', '.join(VARIANTS)}.")
    stacks = _amounts(fields, "starting_stacks", unknown=True)
    players = len(stacks)
    if not 2 <= players <= variant.max_players:
        raise PhhError(f"{code} is for 2 to {variant.max_players} players, not {players}.")
    if not all(stacks):
        raise PhhError("`starting_stacks` holds a 0, but every player in a hand needs chips.")
    antes = _amounts(fields, "antes", players)
    blinds = [] if variant.stud else _amounts(fields, "blinds_or_straddles", players, signed=True)
    if players == 2:
        antes, blinds = antes[::-1], blinds[::-1]
    bring_in = _size(fields, "bring_in") if variant.stud else 0
    small = _size(fields, "small_bet" if variant.fixed else "min_bet")
    big = _size(fields, "big_bet") if variant.fixed else small
    if bring_in > small:
        raise PhhError("`bring_in` is more than `small_bet`.")
    finishing = None
    if "finishing_stacks" in fields:
        finishing = _amounts(fields, "finishing_stacks", players, unknown=True)
    trim = fields.get("ante_trimming_status", False)
    if not isinstance(trim, bool):
        raise PhhError("`ante_trimming_status` must be true or false, without quotes.")
    texts, actions = _actions(fields, players)
    # Finishing stacks count too: half a chip there means that pots are split into half chips.
    sizes = [*stacks, *antes, *blinds, bring_in, small, big, *(finishing or ())]
    scale = ChipScale(sizes + [recorded.amount for recorded in actions])
    chips = scale.chips
    stakes = Stakes(
        bring_in=chips(bring_in),
        min_bet=chips(small),
        big_bet=chips(big),
        seat_antes=tuple(map(chips, antes)),
        seat_blinds=tuple([abs(chips(blind)) for blind in blinds]),
        # Trimming would hand a big-blind ante straight back, which no record means.
        trim_antes=trim and len(set(antes)) == 1,
    )
    # PokerKit writes a newcomer's post as a negative blind. It does not change who opens.
    opener = players - blinds[::-1].index(max(blinds)) if blinds and min(blinds) < 0 else None
    in_chips = list(map(chips, stacks))
    return PhhHand(variant, scale, stakes, in_chips, texts, actions, finishing, opener, fields)


def _field(fields: Fields, name: str) -> object:
    if name not in fields:
        slip = nearest(name, [key for key in fields if key not in ("min_bet", "big_bet")])
        hint = f" Is `{printable(slip)}` a typo for it?" if slip else ""
        raise PhhError(f"The hand has no `{name}`.{hint}")
    return fields[name]


def _size(fields: Fields, name: str) -> Number:
    value = _field(fields, name)
    if not isinstance(value, int | Decimal) or not is_amount(value) or not value:
        raise PhhError(f"`{name}` must be a number above 0, not {_quoted(value)}.")
    return value


def _amounts(
    fields: Fields, name: str, players: int = 0, unknown: bool = False, signed: bool = False
) -> list[Number]:
    values = _field(fields, name)
    if not isinstance(values, list):
        raise PhhError(f"`{name}` must be a list with a number for each player, as in [5, 10].")
    if players and len(values) != players:
        raise PhhError(f"`{name}` has {len(values)} numbers, but there are {players} players.")
    least = -notation.MAX_AMOUNT if signed else 0
    for value in values:
        if not (is_amount(value, least) or (unknown and value == notation.UNKNOWN)):
            raise PhhError(f"`{name}` holds {_quoted(value)}, which is not an amount of chips.")
    return values


def _actions(fields: Fields, players: int) -> tuple[list[str], list[PhhAction]]:
    texts = _field(fields, "actions")
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise PhhError("`actions` must be a list of quoted actions, as in ['p1 f'].")
    if len(texts) > MAX_ACTIONS:
        raise PhhError(f"The hand has more than {MAX_ACTIONS:,} actions.")
    actions = []
    for index, text in enumerate(texts):
        try:
            actions.append(notation.parse_action(text, players))
        except (PhhError, CardError) as error:
            raise PhhError(f"{notation.action_place(index, text)}: {error}") from None
    return texts, actions


def _quoted(value: object) -> str:
    return f"the text '{printable(value)}'" if isinstance(value, str) else printable(str(value))
