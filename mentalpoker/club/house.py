"""House rules: a table's rules, less whatever holds for one night only."""

from msgspec.structs import replace

from mentalpoker.club.records import House
from mentalpoker.table.first_entry import rules_from, write_rules
from mentalpoker.table.rules import TABLE_VERSION, Rules


def house_rules(rules: Rules) -> bytes:
    return write_rules(for_any_night(rules))


def rules_of(house: House) -> Rules:
    """Raises TableError."""
    return for_any_night(rules_from(house.rules))


def for_any_night(rules: Rules) -> Rules:
    lasting = replace(rules, founded_at=0, players=0, hands=0, practice=False)
    return replace(lasting, version=TABLE_VERSION, nights=(), club=None)
