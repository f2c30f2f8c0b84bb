"""What a member can ask of their club, from a table or from the command line."""

import json
import time
from collections.abc import Mapping, Sequence

from games.errors import InputError
from games.text.wording import counted, listed
from mentalpoker.club import records as r
from mentalpoker.club.booking import Account
from mentalpoker.club.books import Debt
from mentalpoker.club.club import Club
from mentalpoker.club.nights import Unit
from mentalpoker.club.records import BadRecord, Stance
from mentalpoker.table.names import skeleton
from mentalpoker.text import club as text
from netmesh.identity import fingerprint

_USAGE = "Type `club` and then admit NAME, remove NAME, rekey NAME, yes, no, or paid NAME [CHIPS]."


class ClubRequests:
    """Each method returns a sentence that says what it did, or raises InputError."""

    def __init__(self, club: Club, seated: Mapping[bytes, str] | None = None) -> None:
        """`seated` are the people at the table, by key."""
        self._club, self._seated = club, seated or {}

    @property
    def guests(self) -> dict[bytes, str]:
        """Those who are not members, but are at this table or have a line in the books."""
        club, roster = self._club, self._club.roster
        played = ((p, night.names.get(p)) for night in club.books.nights for p in night.nets)
        return {
            key: name
            for key, name in (*played, *self._seated.items())
            if name and roster.person_of.get(key) not in roster.key_of
        }

    def typed(self, words: Sequence[str], only_vote: bytes | None) -> str:
        """`only_vote` is what a bare yes or no answers."""
        verb, rest = words[0].lower() if words else "", list(words[1:])
        if verb in ("yes", "no") and len(rest) <= 1:
            if not rest and only_vote is None:
                raise InputError(f"Say which vote, as in `club {verb} 3fa2c1`. `club` lists them.")
            return self.vote(rest[0] if rest else (only_vote or b"").hex(), verb == "yes")
        if verb == "paid" and rest:
            has_amount = len(rest) > 1 and rest[-1].isascii() and rest[-1].isdigit()
            chips = int(rest.pop()[:18]) if has_amount else None
            return self.paid_by(" ".join(rest), chips)
        if verb == "rekey" and rest:
            names = set(map(skeleton, self._members().values()))
            cuts = (n for n in range(len(rest), 0, -1) if skeleton("".join(rest[:n])) in names)
            cut = next(cuts, len(rest))
            return self.rekey(" ".join(rest[:cut]), " ".join(rest[cut:]) or None)
        if verb in ("admit", "remove") and rest:
            return (self.admit if verb == "admit" else self.remove)(" ".join(rest))
        raise InputError(_USAGE)

    def admit(self, name: str) -> str:
        if len(self._club.roster.key_of) >= r.MAX_MEMBERS:
            raise InputError(f"A club can have at most {r.MAX_MEMBERS} members.")
        key = self._guest(name)
        return self.propose(r.Admit((r.Person(key, self.guests[key]),)))

    def remove(self, name: str) -> str:
        if len(self._club.roster.key_of) == 1:
            raise InputError("The last member of a club cannot be removed.")
        return self.propose(r.Remove(self._member(name)))

    def rekey(self, name: str, guest: str | None) -> str:
        old, new = self._member(name), self._guest(guest or name)
        if new in self._club.roster.person_of:
            raise InputError("That key has been a member's before, so it cannot be a new one.")
        return self.propose(r.Rekey(old, new))

    def propose(self, motion: r.Motion) -> str:
        club = self._club
        said = text.motion_text(club, motion, self.guests)
        self._check_member()
        if not club.roster.changes:
            raise InputError(
                "The club has not had its first night. Whoever plays on it is a member."
            )
        try:
            digest = club.propose(motion)
        except BadRecord as error:
            raise InputError(f"The club cannot record that: {error}.") from None
        return self._outcome(digest, said, "You vote to")

    def vote(self, code: str, yes: bool) -> str:
        self._check_member()
        wanted = code.strip().lower()
        votes = [vote for vote in self._club.open_votes() if vote.digest.hex().startswith(wanted)]
        if len(votes) > 1:
            codes = " or ".join(vote.digest.hex()[:16] for vote in votes)
            raise InputError(f"Several votes start with that: say {codes}.")
        if not (votes and wanted):
            raise InputError(f"No club vote {_quoted(code)} is open.")
        (vote,) = votes
        if not yes and self._club.key in vote.yes:
            raise InputError("You have signed for that, and a signature cannot be taken back.")
        said = text.motion_text(self._club, vote.motion, self.guests)
        digest = self._club.vote(vote.digest, yes)
        return self._outcome(digest, said, "You vote to" if yes else "You vote not to")

    def paid_by(self, name: str, chips: int | None) -> str:
        self._check_member()
        club = self._club
        debts = self._debts(self._anyone(name), club.me, chips)
        payer = club.books.names[debts[0].payer]
        for debt in debts:
            club.sign(club.payment(debt, int(time.time())))
        paid = listed([text.amount(debt.chips, debt.unit) for debt in debts])
        return f"Recorded: {payer} has paid you {paid}."

    def paid_to(self, name: str, chips: int | None, by: str | None = None) -> str:
        """From us, unless `by` names another payer."""
        club, payee = self._club, self._anyone(name)
        if payee in club.roster.key_of:
            raise InputError(f"{club.books.names[payee]} is a member, and records it themselves.")
        now, debts = (
            int(time.time()),
            self._debts(self._anyone(by) if by else club.me, payee, chips),
        )
        paid = (r.MarkPaid(club.payment(debt, now)) for debt in debts)
        return " ".join([self.propose(motion) for motion in paid])

    def accept(self, code: str) -> str:
        club, wanted = self._club, code.strip().lower()
        found = {
            claim.results: (night, claim.awaited[club.me])
            for night in club.books.nights
            for claim in night.claims
            if club.me in claim.open_to and wanted and claim.results.hex().startswith(wanted)
        }
        if len(found) != 1:
            codes = " or ".join(digest.hex()[:16] for digest in found)
            several = f"Several disputes start with that: say {codes}."
            raise InputError(several if found else f"No dispute {_quoted(code)} waits for you.")
        ((digest, (night, chips)),) = found.items()
        club.sign(club.records.held[digest].record, Stance.OWN_LINE)
        more = f"{'winning' if chips > 0 else 'losing'} {text.amount(abs(chips), night.unit)} more"
        return f"You accept {more} on {text.date(night)}."

    def settle(self, night: Account) -> str:
        """Signs for the results of a verified transcript, as a witness."""
        club = self._club
        self._check_member()
        for results in night.results:
            club.sign(results)
        lines = ", ".join(f"{line.name} {line.net:+}" for line in results.tally.lines)
        when = counted(night.results[0].tally.hands, "hand")
        return f"You have signed that after {when} the night stood at: {lines or 'all even'}."

    def _debts(self, payer: bytes, payee: bytes, chips: int | None) -> list[Debt]:
        """What `chips` pays off, the oldest first. More than is owed will be owed back."""
        books, me = self._club.books, self._club.me
        owed = [debt for debt in books.debts if (debt.payer, debt.payee) == (payer, payee)]
        if payer == payee or chips == 0:
            raise InputError("A payment is of one chip or more, from one person to another.")
        if not books.nights or (chips is None and not owed):
            who = (
                "You owe {1}" if payer == me else "{0} owes you" if payee == me else "{0} owes {1}"
            )
            nothing = who.format(books.names[payer], books.names[payee])
            hint = " If money did change hands, give the amount." * bool(books.nights)
            raise InputError(f"{nothing} nothing in the club's books.{hint}")
        if chips is None:
            return owed
        parts: dict[Unit, int] = {}
        for debt in owed:
            parts[debt.unit] = min(debt.chips, chips - sum(parts.values()))
        last = owed[-1].unit if owed else books.nights[-1].unit
        parts[last] = parts.get(last, 0) + chips - sum(parts.values())
        return [Debt(payer, payee, part, unit) for unit, part in parts.items() if part]

    def _outcome(self, digest: bytes, said: str, verb: str) -> str:
        club = self._club
        if digest in club.roster.changes:
            return f"The club has voted to {said}"
        vote = next((vote for vote in club.open_votes() if vote.digest == digest), None)
        if vote is None:
            return f"{verb} {said} That vote cannot pass now."
        count = f"Vote {text.code(digest)} has {len(vote.yes)} of the {vote.needed} that it needs."
        return f"{verb} {said} {count}"

    def _check_member(self) -> None:
        if not self._club.is_member:
            raise InputError(f"You are not a member of {self._club.name}.")

    def _members(self) -> dict[bytes, str]:
        roster = self._club.roster
        return {key: roster.names[person] for person, key in roster.key_of.items()}

    def _member(self, name: str) -> bytes:
        return _named(name, self._members(), "No member is called {}.")

    def _guest(self, name: str) -> bytes:
        """By name, first among those at this table, or else by the start of their fingerprint."""
        guests, wanted = self.guests, skeleton(name)
        found = [key for key in guests if skeleton(guests[key]) == wanted]
        found = [key for key in found if key in self._seated] or found
        if not found and len(name) >= 4:
            in_books = self._club.books.names
            found = [key for key in guests if skeleton(in_books.get(key, "")) == wanted]
            found = found or [key for key in guests if fingerprint(key).startswith(name.lower())]
        if len(found) > 1:
            keys = " or ".join(map(fingerprint, found[:5]))
            raise InputError(
                f"Several guests go by that. Ask which key is theirs, and give {keys}."
            )
        if not found:
            raise InputError(f"No guest called {_quoted(name)} has played at the club's tables.")
        return found[0]

    def _anyone(self, name: str) -> bytes:
        return _named(name, self._club.books.names, "Nobody in the club's books is called {}.")


def _named(name: str, people: Mapping[bytes, str], problem: str) -> bytes:
    for key in people:
        if skeleton(people[key]) == skeleton(name):
            return key
    raise InputError(problem.format(_quoted(name)))


def _quoted(word: str) -> str:
    return json.dumps(word[:40])
