"""The clubs in a player's folder, and the tables whose nights have yet to go into their books."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mentalpoker.club import booking
from mentalpoker.club.booking import Account, LastSeen
from mentalpoker.club.club import Club
from mentalpoker.club.records import BadRecord, Stance
from mentalpoker.storage.club_file import SUFFIX, ClubFile
from mentalpoker.storage.files import HomeError
from mentalpoker.storage.home import Home, TableCopy, open_copy, reading
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.checkpoint import signed_tally
from mentalpoker.table.errors import TableError
from mentalpoker.table.names import skeleton
from mentalpoker.table.rules import ClubTag, short_id
from mentalpoker.table.state import TableState
from netmesh.store.interface import StoreError
from netmesh.store.sqlite import SqliteStore


class Clubs:
    def __init__(self, home: Home) -> None:
        self.home, self._folder = home, home.folder / "clubs"

    def files(self) -> list[ClubFile]:
        """The latest used first."""
        paths = sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
        if paths and not self.home.has_identity():
            raise HomeError(f"{self.home.folder} has no identity file: restore it from a backup.")
        return [ClubFile(path, self.home.identity()) for path in paths]

    def named(self, name: str) -> ClubFile | None:
        """By its name, however it is typed, or by its id."""
        files = self.files()
        found = [file for file in files if file.short_id == name.strip().lower()]
        found = found or [file for file in files if file.name == name]
        found = found or [file for file in files if skeleton(file.name) == skeleton(name)]
        if len(found) > 1:
            ids = " or ".join(file.short_id for file in found)
            raise HomeError(f"You have several clubs called {found[0].name}: name one as {ids}.")
        return found[0] if found else None

    def find(self, name: str | None) -> ClubFile:
        """With None, the latest used."""
        files = self.files()
        if found := files[0] if name is None and files else name and self.named(name):
            return found
        if not files:
            raise HomeError("You are in no club yet. `mentalpoker host --club NAME` founds one.")
        names = ", ".join(file.name for file in files)
        raise HomeError(f"You are in no club called {json.dumps((name or '')[:40])}, only {names}.")

    def file_for(self, tag: ClubTag) -> ClubFile:
        """Where the club is kept, or will be."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self._folder / f"{short_id(tag.id)}-{tag.name}{SUFFIX}"
        return self.held(tag) or ClubFile(path, self.home.identity())

    def held(self, tag: ClubTag) -> ClubFile | None:
        return next((file for file in self.files() if file.short_id == short_id(tag.id)), None)

    def left_open(self, club: Club, since: float) -> Path | None:
        """The club's table at which we have lately played, if we still have a seat there."""
        for table in self.home.tables(since):
            seats = [seat for seat in table.lasting.seats if not seat.is_gone]
            is_over = table.lasting.closed or table.closed_here or len(seats) < 2
            if table.rules.club == club.tag and not is_over:
                return table.path if any(seat.key == club.key for seat in seats) else None
        return None

    def open(self, file: ClubFile) -> Club:
        """With any night that this program was stopped before it could book."""
        club = file.load()
        booked = list(self._book_stopped_tables(club))
        club.acknowledge()
        file.sync(club)
        for marker in booked:
            marker.unlink(missing_ok=True)
        return club

    def marker(self, club_id: bytes, table_id: bytes) -> Path:
        """It exists from when we come to a club's table until the night is in our copy."""
        return self._folder / f"{short_id(club_id)}-{short_id(table_id)}.unbooked"

    def book(self, club: Club, state: TableState, night: Account) -> None:
        booking.book(club, night)
        if club.roster.first_night == state.table_id:
            self._carry_over(club, state)

    def accept_own_lines(self, club: Club, seen: dict[bytes, LastSeen | None]) -> None:
        """In every night that waits for us. `seen` saves reading a table twice."""
        for night in club.books.nights:
            if any(club.me in claim.awaited for claim in night.claims):
                if night.table_id not in seen:
                    copy = self._copy(night.table_id, club.key)
                    is_ours = copy and copy.table.state.rules.club == club.tag
                    seen[night.table_id] = (
                        LastSeen.at(copy.table.state, club.key) if copy and is_ours else None
                    )
                if last := seen[night.table_id]:
                    booking.accept_own_line(club, last)

    def _book_stopped_tables(self, club: Club) -> Iterator[Path]:
        for marker in self._folder.glob(f"{short_id(club.id)}-*.unbooked"):
            path = self.home.table_path(bytes.fromhex(marker.stem[-12:]))
            if not path.exists():
                yield marker
                continue
            # A table that is being played is locked, and one that is damaged may yet be restored.
            with suppress(StoreError, TableError, BadRecord), SqliteStore(path) as disk:
                store = TableStore(disk)
                state = open_copy(store).sound().table.state
                if club.is_member and (night := account_of(store, state, club.key)):
                    self.book(club, state, night)
                yield marker

    def _carry_over(self, club: Club, first: TableState) -> None:
        """Those of the nights that the first table continues which our own copies bear out."""
        for night in first.rules.nights:
            results, copy = booking.carried_over(first, night), self._copy(night.table_id, club.key)
            if copy and booking.carried_over(first, copy.night) == results:
                club.sign(results, Stance.PLAYED)
            elif copy and booking.bears_out(copy.night, night, club.key):
                club.sign(results, Stance.OWN_LINE)

    def _copy(self, table_id: bytes, key: bytes) -> TableCopy | None:
        """Of a table that we sat at."""
        path = self.home.table_path(table_id)
        with suppress(HomeError), reading(path) as store:
            copy = open_copy(store).sound()
            state = copy.table.state
            return copy if state.table_id == table_id and state.person(key) else None
        return None


def account_of(store: TableStore, state: TableState, key: bytes) -> Account | None:
    """None for someone who has played no part in this club's night."""
    if not (state.lasting.hands and state.person(key)):
        return None
    starts = filter(None, map(store.start, range(1, state.lasting.hands + 1)))
    hands = [signed_tally(state.table_id, state.rules, start) for start in starts]
    return booking.account(state, store.outside_log(()), hands, key)
