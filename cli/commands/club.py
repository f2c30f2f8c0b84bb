import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.errors import BadInput
from cli.options import home_option, json_option

if TYPE_CHECKING:
    from mentalpoker.club.club import Club
    from mentalpoker.storage.club_file import ClubFile

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("club")
@click.argument("words", nargs=-1, metavar="[NAME]")
@click.option("--nights", is_flag=True, help="List the nights instead.")
@click.option("--rules", is_flag=True, help="Show the house rules and the members' keys instead.")
@click.option("--paid-by", metavar="PLAYER", help="Record that they have paid you.")
@click.option("--paid-to", metavar="GUEST", help="Propose to record a payment to a guest.")
@click.option("--amount", type=click.IntRange(1, 10**15), metavar="N", help="Chips, if not all.")
@click.option("--admit", metavar="GUEST", help="Propose a guest as a member.")
@click.option("--remove", metavar="MEMBER", help="Propose to remove a member.")
@click.option("--rekey", metavar="MEMBER", help="Propose a new key for a member who lost theirs.")
@click.option("--as", "guest", metavar="GUEST", help="Whose key, if they came by another name.")
@click.option("--yes", metavar="VOTE", help="Vote for a proposal.")
@click.option("--no", metavar="VOTE", help="Vote against one.")
@click.option("--accept", metavar="CODE", help="Accept your result in a disputed night.")
@click.option("--settle", type=_FILE, metavar="FILE", help="Sign for what a transcript shows.")
@click.option("--repair", is_flag=True, help="Keep what is sound in a damaged club file.")
@click.option("--from", "other", type=_FILE, metavar="FILE", help="Add another member's copy.")
@home_option
@json_option
def command(
    words: tuple[str, ...],
    nights: bool,
    rules: bool,
    repair: bool,
    other: Path | None,
    settle: Path | None,
    amount: int | None,
    guest: str | None,
    home: Path,
    as_json: bool,
    **asked: str | None,
) -> None:
    """Show a club's standings and who owes whom.

    Whatever you record here reaches the other members at your next table.

    \b
    Example:
      mentalpoker club friday --paid-by bob
    """
    click.get_current_context().with_resource(_without_collecting())
    from mentalpoker.storage.clubs import Clubs
    from mentalpoker.storage.home import Home

    requests = {option: word for option, word in asked.items() if word is not None}
    if requests.keys() == {"paid_by", "paid_to"}:
        guest = requests.pop("paid_by")
    elif guest and "rekey" not in requests:
        raise BadInput("--as goes with --rekey.")
    if len(requests) + bool(settle) > 1:
        raise BadInput("Make one change to the club at a time.")
    if amount and not requests.keys() & {"paid_by", "paid_to"}:
        raise BadInput("--amount goes with --paid-by or --paid-to.")
    clubs = Clubs(Home(home))
    if (requests or settle or repair or other) and not words and len(clubs.files()) > 1:
        raise BadInput(f"Say which club: {', '.join(file.name for file in clubs.files())}.")
    file = clubs.find(" ".join(words) or None)
    if (repair or other) and not _repair(file, other):
        return
    club = clubs.open(file)
    if requests or settle:
        said = _settle(club, settle) if settle else _ask(club, *requests.popitem(), amount, guest)
        club.acknowledge()
        file.sync(club)
        click.echo(said, err=as_json)
        if not as_json:
            return
    _show(club, nights, rules, as_json)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A large club makes many objects, and none is garbage until the command ends."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _show(club: "Club", nights: bool, rules: bool, as_json: bool) -> None:
    import sys

    from mentalpoker.client.club_requests import ClubRequests
    from mentalpoker.text import club as text
    from mentalpoker.text.events import shell_word

    if as_json:
        rows = text.night_rows(club.books) if nights else text.club_rows(club)
        lines = list(map(json.dumps, rows))
    elif nights:
        lines = text.night_lines(club.books)
    elif rules:
        lines = [*text.house_lines(club.roster.house), "", *text.member_lines(club)]
    else:
        if sys.stdout.isatty() and len(club.books.nights) > 1:
            from cli.charts import echo_chart

            echo_chart(text.season(club.books), step="night")
        typed = f"mentalpoker club {shell_word(club.name)} --{{}}"
        lines = text.club_lines(club, ClubRequests(club).guests, typed)
    if lines:
        click.echo("\n".join(lines))


def _ask(club: "Club", option: str, word: str, chips: int | None, other: str | None) -> str:
    from mentalpoker.client.club_requests import ClubRequests

    requests = ClubRequests(club)
    return {
        "paid_by": lambda: requests.paid_by(word, chips),
        "paid_to": lambda: requests.paid_to(word, chips, other),
        "admit": lambda: requests.admit(word),
        "remove": lambda: requests.remove(word),
        "rekey": lambda: requests.rekey(word, other),
        "yes": lambda: requests.vote(word, True),
        "no": lambda: requests.vote(word, False),
        "accept": lambda: requests.accept(word),
    }[option]()


def _settle(club: "Club", transcript: Path) -> str:
    from mentalpoker.client.club_requests import ClubRequests
    from mentalpoker.club.booking import Hand, account
    from mentalpoker.table.checkpoint import signed_tally
    from mentalpoker.transcript.verifier import Verification

    hands: dict[int, Hand] = {}

    def note_hand(_: int) -> None:
        if (table := verification.table) and table.start and table.state.rules.club:
            state = table.state
            if state.lasting.hands not in hands:
                hands[state.lasting.hands] = signed_tally(state.table_id, state.rules, table.start)

    verification = Verification(transcript, note_hand)
    for _ in verification.findings():
        pass
    if verification.table is None or verification.only_hand:
        raise BadInput("That transcript holds one hand. A night is settled by the whole of it.")
    state = verification.table.state
    if state.rules.club != club.tag:
        raise BadInput(f"That table was not one of {club.name}'s nights.")
    return ClubRequests(club).settle(account(state, verification.known, list(hands.values())))


def _repair(file: "ClubFile", other: Path | None) -> bool:
    """Whether there is a club left to show."""
    from games.text.wording import counted

    club, lost = file.repair(other)
    by_code = "join the club's next table by its short code"
    if club is None:
        said = f"Too little was left to keep. To get your copy back, {by_code}."
    elif lost and not other:
        said = (
            f"Kept all but {counted(lost, 'record')}, which will come back from the other members. "
            f"If `join` no longer finds them, {by_code}."
        )
    else:
        said = f"Your copy is sound{', and has all that theirs holds' * bool(other)}."
    click.echo(said, err=True)
    return club is not None
