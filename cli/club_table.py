"""What the commands that go to a club's table have in common."""

import math
from dataclasses import replace

import click
import trio

from cli.errors import BadInput
from cli.options import NetworkOptions, SeatOptions, tidy_name
from cli.run_table import make_visit, run_table
from mentalpoker.client.club_night import attend, find_table, house_network
from mentalpoker.client.club_requests import ClubRequests
from mentalpoker.client.commands import Watch
from mentalpoker.client.open import Visit
from mentalpoker.club.club import Club
from mentalpoker.club.house import house_rules
from mentalpoker.club.records import BadRecord, House, SetHouse
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home
from mentalpoker.table.errors import Refused
from mentalpoker.table.names import name_refusal
from mentalpoker.table.rules import MAX_CLUB_NAME, Rules
from mentalpoker.text.events import shell_word

_UNATTENDED_SECONDS = 30


def club_visit(club: Club, seat: SeatOptions, network: NetworkOptions, **how: bool) -> Visit:
    if not club.is_member:
        raise BadInput(f"You are not a member of {club.name}: ask for its table's short code.")
    if seat.name is None and not Home(seat.home).name():
        seat = replace(seat, name=club.roster.names[club.me])
    visit = make_visit(seat, network, **how)
    return replace(visit, network=house_network(club.roster.house, visit.network))


def join_club(club: Club, seat: SeatOptions, network: NetworkOptions, watch: bool) -> None:
    """Waits for the table to open, for as long as a person is there to give up."""
    visit = club_visit(club, seat, network, wants_seat=not watch)
    visit.channel.send(Watch(watch))
    if seat.is_attended:
        click.echo(f"Waiting for {club.name}'s table to open. Ctrl-C gives up.", err=True)
    seconds = math.inf if seat.is_attended else _UNATTENDED_SECONDS
    found = trio.run(find_table, club, visit.network, seconds)
    if found is None:
        raise BadInput(
            f"No table of {club.name} was found. Open one with `mentalpoker host --club "
            f"{shell_word(club.name)}`, or ask for its short code."
        )
    run_table(seat, visit, attend, club, found)


def prepare_night(visit: Visit, club: Club | str, rules: Rules, keep: bool) -> Club:
    """Founds the club if it is only a name. With `keep`, proposes these rules as the house's."""
    relays = tuple(map(str, visit.network.relays))
    house, clubs = House(house_rules(rules), visit.network.internet, relays), Clubs(visit.home)
    try:
        if isinstance(club, str):
            club = _found(visit, club, house)
        elif club.is_unshared and club.roster.house != house:
            # Nobody has joined yet, and the first members are to sign what they see.
            unused = clubs.file_for(club.tag).path
            club = _found(visit, club.name, house)
            unused.unlink()
        elif keep and club.roster.would_change(SetHouse(house)):
            ClubRequests(club).propose(SetHouse(house))
    except BadRecord as error:
        raise BadInput(f"These cannot be house rules: {error}. Choose fewer games.") from None
    clubs.file_for(club.tag).sync(club)
    return club


def _found(visit: Visit, typed: str, house: House) -> Club:
    name = tidy_name(typed)
    if name_refusal(name, MAX_CLUB_NAME):
        raise Refused("bad-rules/club-name", MAX_CLUB_NAME)
    return Club.found(visit.identity, name, visit.settings.name, house)
