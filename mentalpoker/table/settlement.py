"""The end of a hand: stacks, statistics, eliminations, and the check of the revealed keys."""

from collections.abc import Sequence

from games.actions import Raise
from games.events import Acted, Awarded, Dealt, Event, Shown
from games.rules.pots import divide
from games.text.narrate import narrate
from mentalpoker.deck.audit import audit, owed_reveal
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import next_hand
from mentalpoker.table.errors import Late
from mentalpoker.table.hand import NEW_DECK, TableHand
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import Reveal
from mentalpoker.table.rules import fewest_players
from mentalpoker.table.state import TableState

# A reveal more hands late than this is still held to its commitments, but the deck is gone.
MAX_UNAUDITED = 20
_MISS_FORGIVEN_EVERY = 10


def narrate_play(state: TableState, play: TableHand) -> None:
    number, names = play.deal.number, play.deal.names
    if NEW_DECK in play.notes and not play.new_deck_told:
        play.new_deck_told = True
        state.tell("new_deck", NEW_DECK, hand=number)
    for event in play.hand.events[play.narrated :]:
        text = narrate(event, names)
        if text and isinstance(event, Acted):
            to = {"to": event.action.to} if isinstance(event.action, Raise) else {}
            name = names[event.seat]
            state.tell(
                "action", text, hand=number, name=name, action=event.verb, amount=event.paid, **to
            )
        elif text:
            state.tell("play", text, hand=number)
    play.narrated = len(play.hand.events)


def settle(state: TableState, play: TableHand) -> None:
    lasting, deal = state.lasting, play.deal
    seats = [lasting.seats[seat] for seat in deal.seats]
    for seat, before, after in zip(seats, deal.stacks, play.hand.stacks, strict=True):
        seat.stack += after - before
    for index, seat in enumerate(seats):
        if index not in deal.options.absent:
            _count(seat, index, play.hand.events)
            seat.misses -= seat.misses > 0 and deal.number % _MISS_FORGIVEN_EVERY == 0
            if not state.rules.sealed:
                seat.debt = owed_reveal(play.cards, deal.number, play.tag, seat.id)
                play.outstanding.add(seat.id)
    play.settled = True
    state.note_change(play)
    stacks = {seat.name: seat.stack for seat in lasting.seats}
    summary = ", ".join(f"{seat.name} {seat.stack}" for seat in seats)
    state.tell(
        "hand_settled", f"After hand {deal.number}: {summary}.", hand=deal.number, stacks=stacks
    )
    if state.rules.sealed:
        _tell_verified(state, play, "every shuffle, lock and key was proved")
    elif state.checker.audits:
        state.unaudited[deal.number] = play
        state.unaudited.pop(deal.number - MAX_UNAUDITED, None)
    if state.rules.tournament:
        _eliminate(state, seats, deal.stacks)
    lasting.closing |= deal.number == state.rules.hands


def take_reveal(state: TableState, seat: Seat, reveal: Reveal) -> None:
    debt = seat.debt
    if debt is None or debt.tag != reveal.hand:
        raise Late("reveal-not-owed")
    keys = debt.check(state.checker.group, reveal.keys)
    seat.debt = None
    play = state.unaudited.get(debt.hand)
    if play is None:
        return
    play.reveals[seat.id] = keys
    play.outstanding.discard(seat.id)
    state.note_change(play)
    if not play.outstanding:
        del state.unaudited[debt.hand]
        try:
            play.revealed = audit(state.checker, play.cards, play.reveals)
        except ProofError as error:
            play.fault = f"FAILED its check: {error}"
            state.tell("hand_failed", f"Hand {debt.hand} {play.fault}.", hand=debt.hand)
        else:
            _tell_verified(state, play, "every card was in the deck once, and played as dealt")


def end_tournament(state: TableState) -> None:
    """Once too few are left to deal to, they take the places that remain, by their stacks."""
    lasting = state.lasting
    if not state.rules.tournament or not lasting.started:
        return
    left = next_hand.contesting(state)
    if lasting.closing or sum(not seat.is_gone for seat in left) < fewest_players(lasting.mix):
        ranked = sorted(left, key=lambda seat: (seat.is_gone, -seat.stack))
        for place, seat in reversed(list(enumerate(ranked, 1))):
            _finish(state, seat, place)
        if state.is_signed_tournament and lasting.hands and not lasting.closing:
            _forfeit_stacks(ranked)
        lasting.closing = True


def _forfeit_stacks(ranked: Sequence[Seat]) -> None:
    """The blinds would have taken them, so going must not be a way to cash out."""
    if stayers := [seat for seat in ranked if not seat.is_gone]:
        chips = sum(seat.stack for seat in ranked if seat.is_gone)
        for seat in ranked[len(stayers) :]:
            seat.stack = 0
        for seat, share in zip(stayers, divide(chips, len(stayers)), strict=True):
            seat.stack += share


def _eliminate(state: TableState, seats: Sequence[Seat], stacks_before: Sequence[int]) -> None:
    """Of those who go out together, whoever began the hand with more finishes higher."""
    before = dict(zip((seat.id for seat in seats), stacks_before, strict=True))
    out = sorted((seat for seat in seats if not seat.stack), key=lambda seat: before[seat.id])
    worst = len(next_hand.contesting(state)) + len(out)
    for better, seat in enumerate(out):
        _finish(state, seat, worst - better)


def _finish(state: TableState, seat: Seat, place: int) -> None:
    seat.finish = place
    text = "wins the tournament" if place == 1 else f"finishes in place {place}"
    state.tell("finish", f"{seat.name} {text}.", name=seat.name, place=place)


def _count(seat: Seat, index: int, events: Sequence[Event]) -> None:
    first_round: set[str] = set()
    has_begun = False
    for event in events:
        if isinstance(event, Dealt) and has_begun:
            break
        if isinstance(event, Acted) and event.verb in ("fold", "check", "call", "bet", "raise"):
            has_begun = True
        if isinstance(event, Acted) and event.seat == index:
            first_round.add(event.verb)
    raised = not first_round.isdisjoint(("bet", "raise", "complete"))
    own = [e for e in events if isinstance(e, Acted | Shown | Awarded) and e.seat == index]
    at_showdown = any(
        isinstance(event, Shown) or (isinstance(event, Acted) and event.verb == "muck")
        for event in own
    )
    statistics = seat.statistics
    statistics.hands += 1
    statistics.voluntarily_in += raised or "call" in first_round
    statistics.raised += raised
    statistics.showdowns += at_showdown
    statistics.showdowns_won += at_showdown and any(isinstance(event, Awarded) for event in own)


def _tell_verified(state: TableState, play: TableHand, what: str) -> None:
    number = play.deal.number
    explained = f": {what}" if number == 1 else ""
    state.tell("hand_verified", f"Hand {number} verified{explained}.", hand=number)
