"""A club's standings, and below them whatever this member can do about them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from cli.menu import stored
from cli.menu.pages import BACK, Item, Menu, Page
from cli.menu.repair import open_club
from cli.menu.saving import save
from cli.questions import GoBack, ask_number
from games.text.wording import counted, listed
from mentalpoker.client.club_requests import ClubRequests
from mentalpoker.club.books import Debt
from mentalpoker.club.club import Club, OpenVote
from mentalpoker.storage.club_file import ClubFile
from mentalpoker.text import club as text
from netmesh.identity import fingerprint

_FOR_GOOD = "This signs it, and a signature cannot be taken back."
_BY_VOTE = "It takes most of the members, who are asked at your next table."
_DIGITS = 16  # of a vote's digest, since an opponent could match the few that are shown


def standings(menu: Menu) -> None:
    files = stored.club_names(stored.clubs(menu.home).files())
    items = [Item(name, "", _ClubPage(menu, file).offer) for file, name in files]
    if len(items) == 1:
        items[0].action()
    else:
        menu.browse(partial(Page, "Which club?", [*items, BACK]))


class _ClubPage:
    def __init__(self, menu: Menu, file: ClubFile) -> None:
        self._menu, self._file = menu, file

    def offer(self) -> None:
        open_club(self._menu, self._file)
        self._run()
        self._menu.browse(self._page)

    def _page(self) -> Page:
        menu, club = self._menu, open_club(self._menu, self._file)
        show, name = partial(menu.show, "club", self._file.short_id), self._file.short_id
        title = f"{club.name} {time.strftime('%Y-%m-%d')} standings"
        page = partial(save, menu, title, ".html", "--format=html", f"--club={name}")
        items = [
            *(self._duties(club) if club.is_member else ()),
            Item("Standings and chart", "on a screen of their own", show),
            Item("Save a web page", "the season, to send to the group", page),
            Item("House rules", "to change them, host a night", partial(show, "--rules")),
        ]
        if club.is_member:
            remark = "admit or remove one, or replace a lost key"
            items.append(Item("Members", remark, partial(menu.browse, self._members_page)))
        return Page(club.name, [*items, BACK])

    def _duties(self, club: Club) -> Iterator[Item]:
        debts, members = club.books.debts, club.roster.key_of
        if owed := [debt for debt in debts if debt.payee == club.me]:
            remark = f"mark a payment from {_names(club, [debt.payer for debt in owed])}"
            yield Item("I have been paid", remark, partial(self._payment, club, owed))
        if owing := [debt for debt in debts if debt.payer == club.me and debt.payee not in members]:
            remark = f"ask to record a payment to {_names(club, [debt.payee for debt in owing])}"
            yield Item("I have paid a guest", remark, partial(self._payment, club, owing))
        if votes := [vote for vote in club.open_votes() if club.key not in vote.yes | vote.no]:
            remark = f"{counted(len(votes), 'vote')} for you to answer"
            yield Item("Vote", remark, partial(self._vote, club, votes))
        for night in club.books.nights:
            own = {c.results: c.awaited[club.me] for c in night.claims if club.me in c.awaited}
            for digest, chips in own.items():
                loss = f"lost {text.amount(chips, night.unit)} more on {text.date(night)}"
                accept = partial(self._accept, loss, digest)
                yield Item("Settle a dispute", f"accept that you {loss}", accept)

    def _payment(self, club: Club, debts: Sequence[Debt]) -> None:
        is_received, by_name = debts[0].payee == club.me, dict[str, list[Debt]]()
        for debt in debts:
            name = club.books.names[debt.payer if is_received else debt.payee]
            by_name.setdefault(name, []).append(debt)
        owed = {n: listed([text.amount(d.chips, d.unit) for d in by_name[n]]) for n in by_name}
        verb = "owes you" if is_received else "is owed"
        options = [(name, name, f"{verb} {amount}") for name, amount in sorted(owed.items())]
        while True:
            name = self._menu.pick("Who has paid you?" if is_received else "Whom?", options)
            with suppress(GoBack):
                sizes = [("", "Nothing yet", ""), ("all", "All of it", owed[name])]
                sizes.append(("part", "Part of it", ""))
                question = f"How much has {name} {'paid you' if is_received else 'been paid'}?"
                arguments = [f"--paid-{'by' if is_received else 'to'}={name}"]
                if not (size := self._menu.pick(question, sizes, note=_FOR_GOOD)):
                    return
                if size == "part":
                    most = sum(debt.chips for debt in by_name[name])
                    chips = ask_number(f"How many of the {most} chips?", 1, most, most, erase=True)
                    arguments.append(f"--amount={chips}")
                if self._run(*arguments):
                    self._run()  # The debts on the screen are out of date.
                return

    def _vote(self, club: Club, votes: Sequence[OpenVote]) -> None:
        guests = ClubRequests(club).guests
        answers = [("", "Not now", ""), ("yes", "Yes", ""), ("no", "No", "")]
        for vote in votes:
            question = f"It has {len(vote.yes)} of the {vote.needed} votes that it needs. Yours?"
            backers = _names(club, [club.roster.person_of[key] for key in sorted(vote.yes)])
            note = f"Backed by {backers}: {text.motion_text(club, vote.motion, guests)}"
            if answer := self._menu.pick(question, answers, note=note):
                self._run(f"--{answer}={vote.digest.hex()[:_DIGITS]}")

    def _accept(self, loss: str, digest: bytes) -> None:
        if self._menu.confirm(
            "Is that right?", "Yes", f"Others signed that you {loss}. {_FOR_GOOD}"
        ):
            self._run(f"--accept={digest.hex()[:_DIGITS]}")

    def _members_page(self) -> Page:
        club = open_club(self._menu, self._file)
        guests = {name: key for key, name in ClubRequests(club).guests.items()}
        members = {club.roster.names[person]: key for person, key in club.roster.key_of.items()}
        items = [
            Item("Admit a guest", "who has played with you", partial(self._admit, guests)),
            Item(
                "Remove a member", "their debts stay in the books", partial(self._remove, members)
            ),
            Item(
                "Replace a lost key", "as on a new computer", partial(self._rekey, members, guests)
            ),
        ]
        return Page(f"Members: {listed(sorted(members))}", [*items, BACK])

    def _admit(self, guests: dict[str, bytes]) -> None:
        name = self._guest("Which guest?", guests, "A newcomer first plays a night as a guest")
        self._propose(f"Propose to admit {name}?", f"--admit={name}")

    def _remove(self, members: dict[str, bytes]) -> None:
        name = self._person("Which member?", members)
        self._propose(f"Propose to remove {name}?", f"--remove={name}")

    def _rekey(self, members: dict[str, bytes], guests: dict[str, bytes]) -> None:
        name = self._person("Who has lost their key?", members)
        first_step = f"{name} first plays a night as a guest, on the new computer"
        guest = self._guest(
            f"Which guest is {name}? Ask for their fingerprint.", guests, first_step
        )
        question = f"Propose to give {name}'s place and books to the guest {guest}?"
        self._propose(question, f"--rekey={name}", f"--as={guest}")

    def _guest(self, question: str, guests: dict[str, bytes], first_step: str) -> str:
        if not guests:
            self._menu.trouble = f"There is no guest yet. {first_step}, by the table's short code."
            raise GoBack
        return self._person(question, guests)

    def _person(self, question: str, keys: dict[str, bytes]) -> str:
        options = [(name, name, fingerprint(key)) for name, key in sorted(keys.items())]
        return self._menu.pick(question, options)

    def _propose(self, question: str, *arguments: str) -> None:
        if self._menu.confirm("Propose it?", "Yes", f"{question} {_BY_VOTE}"):
            self._run(*arguments)

    def _run(self, *arguments: str) -> bool:
        return self._menu.run("club", self._file.short_id, *arguments)


def _names(club: Club, people: Sequence[bytes]) -> str:
    return listed(sorted({club.books.names[person] for person in people}))
