"""What the commands do not show. The pins' tests use the program's own names only here."""

from contextlib import ExitStack, contextmanager
from functools import cache
from unittest import mock

from msgspec.structs import replace

from games.cards import card_text
from mentalpoker.deck import proof_checker
from mentalpoker.sra.group import standard_group
from mentalpoker.storage.home import Home
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.messages import Pause
from mentalpoker.text.events import verdict_text
from mentalpoker.transcript.verifier import Verification
from netmesh.links.address import Address
from netmesh.links.settings import load_settings, save_settings
from netmesh.store.sqlite import SqliteStore
from tests.support.table.sim_table import SimTable


def each_proof_checked_once():
    """Every command checks a table's proofs afresh, which would be half of the tests' time."""
    checks = {
        name: cache(getattr(proof_checker, name)) for name in ("check_shuffle", "check_relock")
    }
    return mock.patch.multiple(proof_checker, **checks)


def replayed_hands(transcript):
    """Each hand as worked out from the log, and not as stored beside it."""
    tags = {}

    def note_tag(_):
        if play := verification.table.state.play:
            tags[play.deal.number] = play.tag.hex()

    verification = Verification(transcript, note_tag)
    records = [found for found in verification.findings() if isinstance(found, HandRecord)]
    return [
        {
            "hand": record.deal.number,
            "tag": tags.get(record.deal.number),
            "cards": " ".join(
                f"{slot}:{card_text(card)}"
                for slot, card in sorted({*record.face_up, *record.shown, *record.revealed})
            ),
            "stacks": stacks_after(record),
            "verdict": verdict_text(record.verdict),
        }
        for record in records
    ]


def stacks_after(record):
    return dict(zip(record.deal.names, record.replay().stacks, strict=True))


class _SimulatedSqlite(SqliteStore):
    is_dirty = is_full = False


class _Reopened(SimTable):
    """Whoever arrives next brings `belongings`: an identity and a store."""

    def add(self):
        return super().add(*self.belongings)


@contextmanager
def resumed(homes, table):
    """The simulator, with a calling bot playing from each of these homes."""
    evening = _Reopened(1, None, standard_group())
    with ExitStack() as stores:
        guests = []
        for home in homes:
            store = stores.enter_context(_SimulatedSqlite(Home(home).find(table).path))
            evening.table_id, evening.belongings = store.digest(0), (Home(home).identity(), store)
            guests.append(evening.arrive("call", home.name))
        yield evening, guests


def end_pause(guest):
    guest.do(Pause(False))


def redirect(home, table, addresses):
    """Replaces the ports of the day of recording with `addresses`, which are by player's home."""
    contacts = tuple(
        (Home(other).identity().key, (Address.parse(address),))
        for other, address in addresses.items()
    )
    with SqliteStore(Home(home).find(table).path) as store:
        save_settings(store, replace(load_settings(store), port=0, contacts=contacts))
