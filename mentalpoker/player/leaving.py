"""Going from a table without giving up more than one must.

A hand that can still be bet on is folded first, so that the others need no new deck. An all-in
hand is never folded: the program stays until it is over.
"""

from games.actions import Fold
from mentalpoker.player import responder
from mentalpoker.player.peer import Departure, Peer
from mentalpoker.player.waiting import is_stuck
from mentalpoker.table import signed_lines, watchers
from mentalpoker.table.messages import Act, Leave

FAREWELL_SECONDS = 5.0  # for the table to record that we have gone
_STUCK_SECONDS = 60.0  # that an all-in player's program stays at a table that cannot go on
_MOST_FOLDS = 3  # a fold is late if a new deck overtakes it


def begin(peer: Peer, request: Leave, after_hand: bool) -> None:
    if peer.departure is None or peer.departure.after_hand:
        peer.departure = Departure(request, after_hand, -_STUCK_SECONDS)
        if not after_hand and is_all_in(peer) and not is_stuck(peer):
            peer.tell("leaving", "You are all-in, so this program stays until the hand is over.")
        go_on(peer)


def is_all_in(peer: Peer) -> bool:
    play = peer.table.state.running
    return play is not None and any(play.is_all_in(seat.id) for seat in peer.seats)


def go_on(peer: Peer) -> None:
    departure, state = peer.departure, peer.table.state
    if departure is None or departure.told_at is not None:
        return
    seats, stuck = state.seats_of(peer.key), is_stuck(peer)
    if departure.after_hand and any(map(state.is_dealt_in, seats)):
        return
    departure.after_hand = False
    departure.moving_at = departure.moving_at if stuck else peer.now
    # A bet that is under way may be the one that puts him all-in.
    is_bound = is_all_in(peer) or peer.post.has(Act)
    if is_bound and not (stuck and peer.is_time(departure.moving_at + _STUCK_SECONDS)):
        return
    # Quitting a table that cannot go on must not fold the hand that a later resume may finish.
    tells = departure.request.for_good if stuck else True
    if tells and peer.is_at_table and not state.lasting.closed and not is_all_in(peer):
        if _fold(peer, departure) and not stuck:
            return
        if peer.seat:
            _say_so(peer, departure.request)
    elif departure.request.for_good and watchers.find(state, peer.key):
        peer.send(departure.request)
    departure.told_at = peer.now


def is_done(peer: Peer) -> bool:
    departure, state = peer.departure, peer.table.state
    if departure is None or departure.told_at is None:
        return False
    seats = state.seats_of(peer.key)
    is_out = peer.key not in state.members or len(state.members) == 1
    was_told = bool(seats) and (seats[0].away or seats[0].is_gone)
    # Before the first bet a dead hand may have more to post, and his line is worth a moment.
    will_sign = any(
        person.is_gone
        and not person.signed
        and (not state.rules.tournament or signed_lines.is_certain(state, person))
        for person in seats[:1]
    )
    is_shut_out = bool(peer.status.briefings)  # so he will see nothing commit
    if not will_sign and (is_shut_out or (not len(peer.post) and (is_out or not was_told))):
        return True
    return peer.is_time(departure.told_at + FAREWELL_SECONDS)


def _fold(peer: Peer, departure: Departure) -> bool:
    """Whether there was a hand to fold."""
    live = [sight for seat, sight in peer.sights.items() if sight.play.is_live(seat)]
    if not live or departure.folds == _MOST_FOLDS:
        return False
    departure.folds += 1
    for sight in live:
        peer.send(Act(sight.seat, sight.play.tag, Fold(), responder.fold_keys(sight)))
    return True


def _say_so(peer: Peer, request: Leave) -> None:
    state = peer.table.state
    peer.send(request)
    others = [seat for seat in state.lasting.seats if seat.away and not seat.is_gone]
    if others and len(state.members) == 1:
        peer.tell("warning", "You are the last to go: the others cannot reopen this table alone.")
