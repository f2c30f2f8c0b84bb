"""The end of a hand: new stacks, and the check of the keys that the players then reveal."""

from mentalpoker.deck.audit import audit, owed_reveal
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import tally, tournament
from mentalpoker.table.errors import Late
from mentalpoker.table.events import HandFailed, HandSettled, HandVerified, NewDeck, Played
from mentalpoker.table.hand import TableHand
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import Reveal
from mentalpoker.table.state import TableState
from mentalpoker.table.statistics import count_hand

# A reveal more hands late than this is still held to its commitments, but the deck is gone.
MAX_UNAUDITED = 20
_MISS_FORGIVEN_EVERY = 10


def tell_play(state: TableState, play: TableHand) -> None:
    """Passes on the engine's events since the last call."""
    deal = play.deal
    if any(job.cards for job in play.cards.jobs[1:]) and NewDeck(deal.number) not in play.notes:
        state.tell(NewDeck(deal.number))
    for event in play.hand.events[play.events_told :]:
        state.tell(Played(deal.number, deal.names, event))
    play.events_told = len(play.hand.events)


def settle(state: TableState, play: TableHand) -> None:
    lasting, deal = state.lasting, play.deal
    seats = [lasting.seats[seat] for seat in deal.seats]
    for seat, before, after in zip(seats, deal.stacks, play.hand.stacks, strict=True):
        seat.stack += after - before
    for index, seat in enumerate(seats):
        if index not in deal.options.absent:
            count_hand(seat.statistics, index, play.hand.events)
            seat.misses -= seat.misses > 0 and deal.number % _MISS_FORGIVEN_EVERY == 0
            if not state.rules.sealed:
                seat.owed_reveal = owed_reveal(play.cards, deal.number, play.tag, seat.id)
                play.outstanding.add(seat.id)
    play.settled = True
    if state.rules.club:
        tally.write(state, seats)
    state.note_change(play)
    stacks = {seat.name: seat.stack for seat in lasting.seats}
    state.tell(HandSettled(deal.number, stacks, deal.names))
    if state.rules.sealed:
        state.tell(HandVerified(deal.number, sealed=True))
    elif state.checker.audits:
        state.unaudited[deal.number] = play
        state.unaudited.pop(deal.number - MAX_UNAUDITED, None)
    if state.rules.tournament:
        tournament.eliminate(state, seats, deal.stacks)
    lasting.closing |= deal.number == state.rules.hands


def take_reveal(state: TableState, seat: Seat, reveal: Reveal) -> None:
    owed = seat.owed_reveal
    if owed is None or owed.tag != reveal.hand:
        raise Late("reveal-not-owed")
    keys = owed.check(state.checker.group, reveal.keys)
    seat.owed_reveal = None
    play = state.unaudited.get(owed.hand)
    if play is None:
        return
    play.reveals[seat.id] = keys
    play.outstanding.discard(seat.id)
    state.note_change(play)
    if not play.outstanding:
        del state.unaudited[owed.hand]
        try:
            play.revealed = audit(play.cards, play.reveals)
        except ProofError as error:
            play.fault = str(error)
            state.tell(HandFailed(owed.hand, play.fault))
        else:
            state.tell(HandVerified(owed.hand, sealed=False))
