"""Making the next deck while a hand is played, and dealing once everyone has signed for it."""

import hashlib
from collections.abc import Callable, Iterable
from statistics import median_low

from games.rules.capacity import cards_needed
from games.rules.hand_options import HandOptions
from mentalpoker.deck.passes import Job
from mentalpoker.table import (
    blinds,
    message_budget,
    next_hand,
    set_aside_pots,
    tournament,
    watchers,
)
from mentalpoker.table.checkpoint import Checkpoint, HandStart, Unsigned, digest_of_passes
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.events import HandStarted
from mentalpoker.table.hand import TableHand, tag_of
from mentalpoker.table.hand_record import Deal
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import Ready, Terms
from mentalpoker.table.rules import fewest_players, game_of
from mentalpoker.table.stakes import terms_for
from mentalpoker.table.state import NextHand, Plan, SignedReady, TableState
from netmesh.wire import encode

_STRADDLER = 2


def start_when_full(state: TableState) -> None:
    lasting, wanted = state.lasting, state.rules.players
    if wanted and not lasting.started:
        willing = sum(next_hand.is_willing(state, seat) for seat in lasting.seats)
        lasting.started = willing >= max(wanted, fewest_players(lasting.mix))


def prepare(state: TableState) -> None:
    """Keeps the deck in the making fit for the next hand as things now stand."""
    present, old = next_hand.roster(state), state.upcoming
    if not present and not state.running:
        state.lasting.choice = b""  # whoever comes back should not find a game that all declined
    plan = next_hand.plan_for(state, present)
    if plan is None:
        state.upcoming = None
    elif old is None or old.plan != plan:
        state.lasting.decks += 1
        state.upcoming = NextHand(plan, new_deck(state, plan))


def new_deck(state: TableState, plan: Plan) -> Job:
    game, number = game_of(plan.game), state.lasting.decks
    purpose = state.table_id, number, plan.hand, game.digest, plan.players, plan.dealt
    name = hashlib.sha256(encode(purpose)).digest()
    players = {seat: state.seat(seat).key for seat in plan.players}
    count = cards_needed(game, len(plan.dealt), plan.run_twice)
    return Job(state.checker, state.table_id, name, players, range(len(game.deck)), count)


def take_ready(state: TableState, seat: Seat, ready: Ready, signed: bytes) -> None:
    if state.running or ready.terms.hand != state.lasting.hands + 1:
        raise Late("ready-not-due")
    owed_in = seat.owed_reveal.hand if seat.owed_reveal else 0
    if pot := set_aside_pots.unopened(state, seat):
        owed_in = pot.deal.number
    if owed_in:
        raise Refused("keys-outstanding", owed_in)
    if seat.id in state.readies and seat.id not in unready(state):
        raise Late("ready-not-due")
    state.readies[seat.id] = SignedReady(ready, state.index, signed)


def unready(state: TableState) -> list[int]:
    """The seats whose signature the next deal waits for."""
    if state.upcoming is None or state.running:
        return []
    plan, readies = state.upcoming.plan, state.readies
    terms = terms_for(state, plan)
    return [s for s in plan.players if s not in readies or readies[s].ready.terms != terms]


def decline(state: TableState, seat: Seat) -> None:
    """A dealer's choice lapses if nobody else has signed for it, or it could stand for ever."""
    waiting = unready(state)
    if state.upcoming and seat.id in waiting:
        signed = {state.seat(s).key for s in state.upcoming.plan.players if s not in waiting}
        if len(signed) < 2:
            state.lasting.choice = b""


def is_due(state: TableState) -> bool:
    upcoming = state.upcoming
    if upcoming is None or state.running or state.lasting.paused_by is not None:
        return False
    if upcoming.deck.due is not None or unready(state):
        return False
    # Members can time players out, so whoever has gone must stop being one first.
    return not state.version.waits_for_removals or state.members <= state.wanted_members


def make_checkpoint(state: TableState, upcoming: NextHand, chain: bytes) -> tuple[HandStart, Deal]:
    """Moves the table on to the next hand, as far as its checkpoint."""
    plan, lasting = upcoming.plan, state.lasting
    terms, seats = terms_for(state, plan), [state.seat(seat) for seat in plan.dealt]
    for seat in plan.players if state.is_signed_tournament else ():
        tournament.enter(state, state.seat(seat))
    readies = [state.readies[seat] for seat in plan.players]
    said = [each.ready for each in readies]
    deal = Deal(
        plan.hand,
        plan.game,
        terms.stakes,
        _options(state, plan, terms),
        plan.dealt,
        state.names(plan.dealt),
        tuple(seat.stack for seat in seats),
        median(state, said, lambda ready: ready.wall_time),
    )
    next_hand.move_on(state, plan, _played(state, said))
    message_budget.forgive(state)
    watchers.stop_leavers_reading(state)
    signed = list(upcoming.passes.items())
    if state.version.binds_readies:
        signed += [(each.entry, each.signed) for each in readies]
    entries, passes = zip(*signed, strict=True)
    digest = digest_of_passes(passes)
    checkpoint = Checkpoint(state.version.number, chain, lasting, deal, plan.players, digest)
    encoded = state.version.codec.encode(checkpoint)
    return HandStart(encoded, passes, entries, Unsigned.of(lasting)), deal


def median(state: TableState, readies: Iterable[Ready], figure: Callable[[Ready], int]) -> int:
    """Of what the players state, in order of seat. A key speaks once, however many bots it runs."""
    figures: dict[object, int] = {}
    for ready in readies:
        voice = state.seat(ready.seat).key if state.version.counts_keys else ready.seat
        figures.setdefault(voice, figure(ready))
    return median_low(figures.values())


def begin(state: TableState, deal: Deal, checkpoint: bytes, deck: Job) -> None:
    """Starts the hand. Nothing that the checkpoint lacks may survive this."""
    state.upcoming, state.readies, state.duties = None, {}, {}
    state.turns, state.doubters, state.overruled = set(), set(), set()
    state.members_at_deal = state.members
    state.file_bytes.clear()
    state.play = TableHand(state.version, deal, tag_of(checkpoint), deck)
    state.tell(HandStarted(deal.number, game_of(deal.game), deal.stakes, deal.names))


def _played(state: TableState, readies: list[Ready]) -> int:
    """One person alone with the cards could hurry a tournament's blinds on the absent."""
    keys = {state.seat(ready.seat).key for ready in readies}
    if state.is_signed_tournament and len(keys) < 2 and len(tournament.contestants(state)) > 1:
        return 0
    return median(state, readies, lambda ready: ready.played)


def _options(state: TableState, plan: Plan, terms: Terms) -> HandOptions:
    rules, game = state.rules, game_of(plan.game)
    readies = {i: state.readies[s].ready for i, s in enumerate(plan.dealt) if s in plan.players}
    coming_in: list[int] = []
    making_up: list[int] = []
    if state.version.posts_missed_blinds and not terms.bomb_pot:
        dealt = [state.seat(seat) for seat in plan.dealt]
        if not rules.tournament:  # where the absent post in their turn
            blinds.note_missed(state, game, dealt, next_hand.roster(state))
        coming_in, making_up = blinds.collect(state, game, dealt)
    return HandOptions(
        straddle=rules.straddle and _STRADDLER in readies and readies[_STRADDLER].straddle,
        bomb_pot=terms.bomb_pot,
        run_twice=tuple(i for i, ready in readies.items() if rules.run_twice and ready.run_twice),
        absent=tuple(index for index in range(len(plan.dealt)) if index not in readies),
        coming_in=tuple(coming_in),
        making_up=tuple(making_up),
    )
