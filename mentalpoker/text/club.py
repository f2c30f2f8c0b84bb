"""A club's standings, debts, disputes and votes, as lines for people and as rows for programs."""

import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from difflib import SequenceMatcher

from games.text.wording import counted, listed
from mentalpoker.club import records as r
from mentalpoker.club.books import Books, Debt
from mentalpoker.club.club import Club, OpenVote
from mentalpoker.club.house import rules_of
from mentalpoker.club.nights import ClubNight, Unit
from mentalpoker.table.errors import TableError
from mentalpoker.table.rules import Rules, short_id
from mentalpoker.table.winnings import Series, running_totals
from mentalpoker.text.events import shell_word
from mentalpoker.text.money import Money
from mentalpoker.text.rules import _rules_text, mix_name
from mentalpoker.text.terminal import columns, one_line
from netmesh.identity import fingerprint

Guests = Mapping[bytes, str]  # by key: those who have played with us, and are no members
_CODE_DIGITS = 6
_MOST_LINES = 30  # of disputes, and of votes


def code(digest: bytes) -> str:
    """What people type for a vote or a disputed result."""
    return digest.hex()[:_CODE_DIGITS]


def welcome_text(club: Club, seated: Container[bytes]) -> str:
    """Members who are not here outvote us just the same, so a new member is told of them."""
    roster = club.roster
    others = {roster.names[p]: key in seated for p, key in roster.key_of.items() if key != club.key}
    away = sorted(name for name, is_here in others.items() if not is_here)
    return " ".join(
        [
            f"You are now a member of {club.name}, with {listed(sorted(others))}.",
            *[f"Not at this table: {listed(away)}."] * bool(away),
            _meeting_place(roster.house),
            "Next time, just run `mentalpoker` and press Enter.",
        ]
    )


def club_lines(club: Club, guests: Guests, command: str) -> list[str]:
    """`command` is how a word such as "yes" is typed here, with {} in its place."""
    votes = sorted(club.open_votes(), key=lambda vote: -len(vote.yes))
    parts = [
        standing_lines(club),
        debt_lines(club.books) or ["Nobody owes anything."],
        _first_few(list(dispute_lines(club))[::-1])[::-1],
        _first_few([line for vote in votes for line in vote_lines(club, vote, guests, command)]),
    ]
    return [line for part in parts if part for line in ["", *part]][1:]


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return (
        lines if more <= 0 else [*lines[:_MOST_LINES], f"({counted(more, 'more line')} left out.)"]
    )


def standing_lines(club: Club) -> list[str]:
    books = club.books
    size = counted(len(club.roster.key_of), "member"), counted(len(books.nights), "night")
    won, owed = money_won(books), money_owed(books)
    rows = [("Player", "Nights", "Net", *[""] * bool(won), "Balance", *[""] * bool(won), "")]
    for each in books.standings:
        note = "you" if each.person == club.me else "" if each.is_member else "guest"
        note = "former member" if note == "guest" and each.person in club.roster.names else note
        money = [[amounts.get(each.person, "")] * bool(won) for amounts in (won, owed)]
        figures = f"{each.net:+}", *money[0], f"{each.balance:+}", *money[1]
        rows.append((each.name, str(each.nights), *figures, note))
    table = columns(rows, right=range(1, len(rows[0]) - 1))
    return [f"{club.name}: {size[0]}, {size[1]}", "", *table]


def member_lines(club: Club) -> list[str]:
    roster = club.roster
    members = sorted((roster.names[p], fingerprint(key)) for p, key in roster.key_of.items())
    return columns([("Member", "Key"), *members])


def debt_lines(books: Books) -> list[str]:
    names = books.names
    debts = sorted(books.debts, key=lambda debt: (names[debt.payer], names[debt.payee]))
    return [f"{names[d.payer]} owes {names[d.payee]} {amount(d.chips, d.unit)}." for d in debts]


def amount(chips: int, unit: Unit) -> str:
    money = money_in(unit)
    return f"{chips} ({money.text(money.cents(chips))})" if money else str(chips)


def money_in(unit: Unit) -> Money | None:
    return Money(Decimal(unit.chip_value), unit.currency) if unit.chip_value else None


def dispute_lines(club: Club) -> Iterator[str]:
    names = club.books.names
    for night in club.books.nights:
        when = f"{date(night)} (table {short_id(night.table_id)})"
        for claim in night.claims:
            who = listed([names[person] for person in claim.awaited])
            waits = f"It waits for {who} to sign." if who else "Nobody else has signed for that."
            what = f"{names.get(claim.person)} signed for {claim.chips} more"
            what = what if claim.person else f"no winner has signed for {claim.chips} chips"
            yield f"Disputed, {when}: {what}. {waits}"
        own = {c.results: c.awaited[club.me] for c in night.claims if club.me in c.open_to}
        for results, chips in own.items():
            yield (
                f"If you did {'win' if chips > 0 else 'lose'} {abs(chips)} more that night, run "
                f"`mentalpoker club {shell_word(club.name)} --accept {code(results)}`."
            )
        if night.unsettled:
            yield f"Disputed, {when}: the table never settled {night.unsettled} chips."


def night_lines(books: Books) -> list[str]:
    rows = [("Night", "Table", "Results")]
    for night in books.nights:
        ranked = sorted(night.nets.items(), key=lambda line: -line[1])
        results = ", ".join(f"{books.names[person]} {net:+}" for person, net in ranked)
        disputed = f" ({night.disputed} disputed)" * bool(night.disputed)
        rows.append((date(night), short_id(night.table_id), results + disputed))
    return columns(rows) if books.nights else ["The club has played no night yet."]


def season(books: Books) -> list[Series]:
    names = books.names
    return running_totals([{names[p]: net for p, net in n.nets.items()} for n in books.nights])


def vote_lines(club: Club, vote: OpenVote, guests: Guests, command: str) -> list[str]:
    names, person_of, number = club.roster.names, club.roster.person_of, code(vote.digest)
    backers = listed(sorted(names[person_of[key]] for key in vote.yes if key in person_of))
    lines = [f"Club vote {number}: {motion_text(club, vote.motion, guests)}"]
    tally = f"For it: {backers}. It needs {vote.needed}."
    if club.key in vote.yes | vote.no:
        return [*lines, tally]
    yes, no = (command.format(word) for word in ("yes", "no"))
    return [*lines, f"{tally} Type `{yes} {number}` or `{no} {number}`."]


def motion_text(club: Club, motion: r.Motion, guests: Guests) -> str:
    """A key is named as we know it, whatever the proposer calls it."""

    def who(key: bytes) -> str:
        name = club.books.names.get(club.roster.person_of.get(key, key))
        return name or guests.get(key) or f"a stranger ({fingerprint(key)})"

    def guest(key: bytes) -> str:
        known = f"the guest {guests[key]}" if key in guests else "someone you have not played with"
        return f"{known} ({fingerprint(key)})"

    match motion:
        case r.Admit(people):
            each = [
                guest(person.key) + f", as {person.name}," * (person.name != guests.get(person.key))
                for person in people
            ]
            return f"admit {listed(each)} to the club."
        case r.Remove(key):
            return f"remove {who(key)} from the club."
        case r.Rekey(old, new):
            return f"give {who(old)}'s place and books to {guest(new)}."
        case r.MarkPaid(paid):
            chips = amount(paid.chips, Unit(paid.chip_value, paid.currency))
            return f"record that {who(paid.payer)} has paid {who(paid.payee)} {chips}."
        case r.SetHouse(house):
            said = differences(house_lines(club.roster.house), house_lines(house))
            return f"change the house rules. {said}"


def passed_text(club: Club, motion: r.Motion) -> str:
    """For a change that is in force already."""
    names, person_of = club.roster.names, club.roster.person_of
    match motion:
        case r.Admit(people):
            new = [names[person_of[each.key]] for each in people if each.key in person_of]
            return f"{listed(new)} joined the club."
        case r.Rekey(old, _) if old in person_of:
            return f"The club has given {names[person_of[old]]} a new key."
        case r.SetHouse():
            return "The club has changed its house rules, from its next table on."
    return f"The club has voted to {motion_text(club, motion, {})}"


def differences(old: Sequence[str], new: Sequence[str]) -> str:
    """The lines of some rules that are new, and those that no new line takes the place of."""
    said: list[str] = []
    for kind, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            said += new[start:end]
            said += [f"No longer: {line}" for line in old[first + end - start : last]]
    return " ".join(said) or "A game file is replaced by another of the same title."


def house_lines(house: r.House) -> list[str]:
    try:
        return [*night_rule_lines(rules_of(house)), _meeting_place(house)]
    except TableError as error:
        return [f"These house rules cannot be used: {one_line(str(error))}."]


def _meeting_place(house: r.House) -> str:
    relays = listed([one_line(relay, 60) for relay in house.relays])
    where = "over the internet" if house.internet or relays else "on one local network"
    router = " Whoever hosts asks their router for a port." * house.internet
    return f"The members meet {where}{f', through {relays}' * bool(relays)}.{router}"


def night_rule_lines(rules: Rules) -> list[str]:
    return [f"The game is {mix_name(rules.mix)}.", *_rules_text(rules, rules.mix, False)]


def club_rows(club: Club) -> Iterator[dict[str, object]]:
    books, names = club.books, club.books.names
    for each in books.standings:
        kind = "member" if each.is_member else "guest"
        figures = {"nights": each.nights, "net": each.net, "balance": each.balance}
        yield {"kind": kind, "player": each.name, **figures}
    for debt in books.debts:
        people = {"player": names[debt.payer], "to": names[debt.payee]}
        yield {"kind": "debt", **people, "chips": debt.chips, **_worth(debt)}
    for night in books.nights:
        for claim in night.claims:
            yield {
                "kind": "dispute",
                "table": short_id(night.table_id),
                **({"player": names[claim.person]} if claim.person else {}),
                "chips": claim.chips,
                "awaited": [names[person] for person in claim.awaited],
            }
        if night.unsettled:
            yield {"kind": "dispute", "table": short_id(night.table_id), "chips": night.unsettled}


def night_rows(books: Books) -> Iterator[dict[str, object]]:
    for night in books.nights:
        nets = {books.names[person]: net for person, net in night.nets.items()}
        named = {"kind": "night", "table": short_id(night.table_id), "date": date(night)}
        yield {**named, "net": nets, "disputed": night.disputed}


def date(night: ClubNight) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(night.founded_at))


def _worth(debt: Debt) -> dict[str, str]:
    money = money_in(debt.unit)
    if money is None:
        return {}
    return {"value": money.figure(money.cents(debt.chips)), "currency": money.currency}


def money_won(books: Books) -> dict[bytes, str]:
    """By person. Empty if no night had a chip value."""
    chips: dict[Unit, Counter[bytes]] = defaultdict(Counter)
    for night in books.nights:
        chips[night.unit].update(night.nets)
    return _worded(
        (money, person, cents)
        for unit, nets in chips.items()
        if (money := money_in(unit))
        for person, cents in zip(nets, money.shares(list(nets.values())), strict=True)
    )


def money_owed(books: Books) -> dict[bytes, str]:
    """The sum of the debts as they are shown, so that the two agree to the cent."""
    return _worded(
        (money, person, sign * money.cents(debt.chips))
        for debt in books.debts
        if (money := money_in(debt.unit))
        for person, sign in ((debt.payee, 1), (debt.payer, -1))
    )


def _worded(amounts: Iterable[tuple[Money, bytes, int]]) -> dict[bytes, str]:
    """One sum for each currency."""
    currencies: dict[str, Money] = {}
    sums: dict[bytes, Counter[str]] = defaultdict(Counter)
    for money, person, cents in amounts:
        currencies.setdefault(money.currency, money)
        sums[person][money.currency] += cents
    return {
        person: " ".join(currencies[name].text(cents, signed=True) for name, cents in own.items())
        for person, own in sums.items()
    }
