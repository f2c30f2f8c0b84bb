"""Making the next deck while a hand is played, and dealing once everyone has signed for it."""

import hashlib
from collections.abc import Iterable
from statistics import median_low

from msgspec import Struct

from games.capacity import cards_needed
from games.options import HandOptions
from games.stakes import stakes_text
from mentalpoker.dealing.job import Job
from mentalpoker.table import schedule
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.lobby import Lobby, Seat
from mentalpoker.table.messages import HAND_TAG_BYTES, Ready
from mentalpoker.table.play import Play
from mentalpoker.table.record import Deal
from mentalpoker.table.rules import TABLE_VERSION, fewest_players, game_of
from mentalpoker.table.state import Plan, State, Upcoming
from netmesh.wire import encode

_STRADDLER = 2


class Checkpoint(Struct, frozen=True, array_like=True):
    """The table as a hand begins. With that hand's passes, it replaces all earlier entries."""

    version: int
    chain: bytes
    lobby: Lobby
    deal: Deal
    players: tuple[int, ...]
    passes: bytes  # their digest


def tag_of(checkpoint: bytes) -> bytes:
    return hashlib.sha256(checkpoint).digest()[:HAND_TAG_BYTES]


def digest_of_passes(passes: Iterable[bytes]) -> bytes:
    return hashlib.sha256(encode(tuple(passes))).digest()


def start_when_full(state: State) -> None:
    lobby, wanted = state.lobby, state.rules.players
    if wanted and not lobby.started:
        willing = sum(schedule.is_willing(state, seat) for seat in lobby.seats)
        lobby.started = willing >= max(wanted, fewest_players(lobby.mix))


def prepare(state: State) -> None:
    """Keeps the deck in the making fit for the next hand as things now stand."""
    present, old = schedule.roster(state), state.upcoming
    if not present and not state.running:
        state.lobby.choice = b""  # whoever comes back should not find a game that all declined
    plan = schedule.plan_for(state, present)
    if plan is None:
        state.upcoming = None
    elif old is None or old.plan != plan:
        state.lobby.decks += 1
        state.upcoming = Upcoming(plan, new_deck(state, plan))


def new_deck(state: State, plan: Plan) -> Job:
    game = game_of(plan.game)
    purpose = (state.table_id, state.lobby.decks, plan.hand, game.digest, plan.players, plan.dealt)
    name = hashlib.sha256(encode(purpose)).digest()
    players = {seat: state.seat(seat).key for seat in plan.players}
    count = cards_needed(game, len(plan.dealt), state.rules.run_twice)
    return Job(state.checker, state.table_id, name, players, range(len(game.deck)), count)


def take_ready(state: State, seat: Seat, ready: Ready) -> None:
    if state.running or ready.terms.hand != state.lobby.hands + 1:
        raise Late("That hand is not the next.")
    if seat.debt:
        raise Refused(f"Your keys for hand {seat.debt.hand} are outstanding.")
    if seat.id in state.readies and seat.id not in unready(state):
        raise Late("A signature for the next hand cannot be taken back.")
    state.readies[seat.id] = ready


def unready(state: State) -> list[int]:
    """The seats whose signature the next deal waits for."""
    if state.upcoming is None or state.running:
        return []
    plan, readies = state.upcoming.plan, state.readies
    terms = schedule.terms_for(state, plan)
    return [seat for seat in plan.players if seat not in readies or readies[seat].terms != terms]


def is_due(state: State) -> bool:
    upcoming = state.upcoming
    if upcoming is None or state.running or state.lobby.paused_by is not None:
        return False
    return upcoming.deck.due is None and not unready(state)


def cut(state: State, upcoming: Upcoming, chain: bytes) -> Checkpoint:
    """Moves the table on to the next hand, as far as its checkpoint."""
    plan, rules = upcoming.plan, state.rules
    terms = schedule.terms_for(state, plan)
    readies = {
        index: state.readies[seat] for index, seat in enumerate(plan.dealt) if seat in plan.players
    }
    options = HandOptions(
        straddle=rules.straddle and _STRADDLER in readies and readies[_STRADDLER].straddle,
        bomb_pot=terms.bomb_pot,
        run_twice=tuple(i for i, ready in readies.items() if rules.run_twice and ready.run_twice),
        absent=tuple(index for index in range(len(plan.dealt)) if index not in readies),
    )
    seats = [state.seat(seat) for seat in plan.dealt]
    deal = Deal(
        plan.hand,
        plan.game,
        terms.stakes,
        options,
        plan.dealt,
        tuple(seat.name for seat in seats),
        tuple(seat.stack for seat in seats),
        median_low(ready.wall_time for ready in readies.values()),
    )
    schedule.move_on(state, plan, median_low(ready.played for ready in readies.values()))
    passes = digest_of_passes(upcoming.passes.values())
    return Checkpoint(TABLE_VERSION, chain, state.lobby, deal, plan.players, passes)


def begin(state: State, deal: Deal, tag: bytes, deck: Job) -> None:
    """Starts the hand. Nothing that the checkpoint lacks may survive this."""
    state.upcoming, state.readies, state.duties = None, {}, {}
    state.file_bytes.clear()
    state.play = Play(state.checker, state.table_id, deal, tag, deck)
    game = game_of(deal.game)
    stakes = stakes_text(game, deal.stakes)
    state.tell(
        "hand_started",
        f"Hand {deal.number}: {game.name}, {stakes}. {deal.names[-1]} deals.",
        hand=deal.number,
        game=game.name,
        players=list(deal.names),
    )
