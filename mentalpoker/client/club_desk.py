"""The club's side of an evening: its meeting, its file, and the news of both.

A large club takes long enough to upset the table's heartbeats, so all this runs in a worker thread.
"""

from collections.abc import Iterable, Sequence

from games.errors import InputError
from mentalpoker.client.club_requests import ClubRequests
from mentalpoker.club import doors
from mentalpoker.club.booking import Account, LastSeen
from mentalpoker.club.club import Club
from mentalpoker.club.house import for_any_night, rules_of
from mentalpoker.club.meeting import Meeting, Seating
from mentalpoker.club.records import BadRecord, Change, Results, Stance
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home, HomeError
from mentalpoker.table.errors import TableError
from mentalpoker.table.rules import ClubTag, Rules
from mentalpoker.table.state import TableState
from mentalpoker.text import club as text

Letters = Sequence[tuple[bytes, bytes]]
_TYPED = "club {}"
_MOST_VOTES_TOLD = 5


class ClubDesk:
    def __init__(self, home: Home, table_id: bytes, rules: Rules, tag: ClubTag) -> None:
        self.notices: list[str] = []
        self.text: tuple[str, ...] = (f"You are a guest of {tag.name}.",)
        self.members: frozenset[bytes] = frozenset()  # empty unless we are one
        self.doors: Sequence[bytes] = ()
        self.house: Rules | None = None
        self._clubs = clubs = Clubs(home)
        self._file, self._marker = clubs.file_for(tag), clubs.marker(tag.id, table_id)
        self._marker.touch(0o600)
        club, self._can_save = None, True
        try:
            club = clubs.open(self._file) if self._file.path.exists() else None
        except HomeError as error:
            self.notices.append(str(error))
            self._can_save = False
        if club and club.tag != tag:
            self.notices.append(
                f"This table only poses as {club.name}'s, so it is not in its books."
            )
            club, self._can_save = None, False
        self._meeting = Meeting(home.identity(), table_id, rules, club)
        self._size = -1
        self._changes = set(club.roster.changes) if club else None
        self._votes: set[bytes] = set()  # that we have told of, and that have had no answer
        self._liars: set[bytes] = set()
        # Nothing is accepted for this table, since we are here to sign for it.
        self._seen: dict[bytes, LastSeen | None] = {table_id: None}
        self._told_of_doubt = False
        if club and club.is_unshared:
            self.notices.append(f"This is {club.name}'s first night: whoever plays is a member.")
        elif club:
            self._compare(club, rules)

    def step(
        self,
        seating: Seating,
        letters: Letters,
        typed: Iterable[Sequence[str]],
        in_reach: frozenset[bytes],
        now: float,
    ) -> Letters:
        meeting = self._meeting
        meeting.seating = seating
        for sender, data in letters:
            meeting.receive(sender, data, now)
        self.notices += map(self._answer, typed)
        self._save()
        if (club := meeting.club) and club.records.size != self._size:
            self._clubs.accept_own_lines(club, self._seen)
        outgoing = meeting.step(in_reach, now)
        self._save()
        if (club := meeting.club) and club.records.size != self._size:
            self._size = club.records.size
            self._report(club)
        for key in meeting.liars - self._liars:
            self._liars.add(key)
            name = seating.people.get(key, "Someone")
            self.notices.append(f"{name} sent false club records, so none are taken from them.")
        if meeting.is_in_doubt and not self._told_of_doubt:
            self._told_of_doubt = True
            self.notices.append(
                "You are offered a place in the club, but not taking it: the members here disagree "
                "about it, or it has members or rules that this table does not show."
            )
        return outgoing

    def farewell(self, night: Account) -> bytes:
        return self._meeting.farewell(night.results)

    def is_level(self) -> bool:
        return self._meeting.is_level()

    def has_all_signed(self, results: Results, keys: Iterable[bytes]) -> bool:
        return self._meeting.has_all_signed(results, keys)

    def book(self, state: TableState, night: Account | None) -> None:
        club = self._meeting.club
        if club and club.is_member:
            try:
                if night:
                    self._clubs.book(club, state, night)
            except BadRecord as error:
                self.notices.append(f"Tonight is not in your copy of the club's books: {error}.")
                return
            self._save()
            if self._can_save:
                self._marker.unlink(missing_ok=True)

    def closing_lines(self, table_id: bytes) -> list[str]:
        club = self._meeting.club
        if not (club and club.is_member):
            return []
        books = club.books
        if not any(night.table_id == table_id for night in books.nights):
            return [
                "Tonight is not in the club's books, unless another of its players joins the club."
            ]
        own = books._replace(debts=[d for d in books.debts if club.me in (d.payer, d.payee)])
        debts = " ".join(text.debt_lines(own)) or "You owe nothing, and are owed nothing."
        return [f"In the books of {club.name}, with every night so far: {debts}"]

    def _answer(self, words: Sequence[str]) -> str:
        club = self._meeting.club
        if club is None:
            return "Only the club's members can do that. One of them can propose you: `club admit`."
        only_vote = next(iter(self._votes)) if len(self._votes) == 1 else None
        try:
            answer = self._requests(club).typed(words, only_vote)
        except InputError as error:
            return str(error)
        self._changes = set(club.roster.changes)  # The answer has said so.
        return answer

    def _save(self) -> None:
        """Also takes in what `mentalpoker club` has added meanwhile."""
        if self._meeting.club and self._can_save:
            try:
                self._file.sync(self._meeting.club)
            except (HomeError, OSError) as error:
                self.notices.append(f"The club's books cannot be saved: {error}")
                self._can_save = False

    def _report(self, club: Club) -> None:
        roster, guests = club.roster, self._requests(club).guests
        if self._changes is None:
            self.notices.append(text.welcome_text(club, self._meeting.seating.people))
        else:
            for digest in roster.changes:
                change = club.records.held[digest].record
                if digest not in self._changes and isinstance(change, Change):
                    self.notices.append(text.passed_text(club, change.motion))
        self._changes = set(roster.changes)
        votes = [vote for vote in club.open_votes() if not self._meeting.is_routine(vote.motion)]
        unanswered = [vote for vote in votes if club.key not in vote.yes | vote.no]
        untold = [vote for vote in unanswered if vote.digest not in self._votes]
        for vote in untold[:_MOST_VOTES_TOLD]:
            self.notices.append(" ".join(text.vote_lines(club, vote, guests, _TYPED)))
        # A vote that has closed stays here, so that a late `club yes` cannot land on another.
        told = self._votes | {vote.digest for vote in unanswered}
        held, answers = club.records.held, (Stance.YES, Stance.NO)
        self._votes = {digest for digest in told if club.key not in held[digest].signers(*answers)}
        self.text = tuple(text.club_lines(club, guests, _TYPED))
        self.members, self.doors = roster.keys if club.is_member else frozenset(), doors.kept(club)

    def _compare(self, club: Club, rules: Rules) -> None:
        try:
            self.house = rules_of(club.roster.house)
        except TableError:
            return
        if (tonight := for_any_night(rules)) != self.house:
            old, new = map(text.night_rule_lines, (self.house, tonight))
            self.notices.append(f"Tonight is not by the house rules. {text.differences(old, new)}")

    def _requests(self, club: Club) -> ClubRequests:
        return ClubRequests(club, self._meeting.seating.people)
