"""What a player's program does unasked: keeping the others' time, coming back, a bot's manners."""

from mentalpoker.player.peer import Peer
from mentalpoker.table import polls
from mentalpoker.table.lobby import Seat, Standing
from mentalpoker.table.messages import Back, Overdue
from mentalpoker.table.requests import (
    Adjourn,
    Admit,
    BuyChips,
    Propose,
    RemoveBot,
    StandUp,
    Start,
    Vote,
)
from mentalpoker.table.rules import fewest_players

# An unattended seat helps the evening along, and stays out of votes on chips, games and people.
_HARMLESS = (Start, Admit, Adjourn)


def keep_time(peer: Peer) -> None:
    state = peer.state
    if peer.key not in state.members:
        return
    for duty in state.duties.values():
        if duty in peer.stated or state.seat(duty.seat).key == peer.key:
            continue
        if peer.has_run_out(peer.clocks.left_to_overdue(state, duty)):
            peer.stated.add(duty)
            peer.send(Overdue(duty.seat, duty.task), duty.turn)


def come_back(peer: Peer) -> None:
    missed = any(seat.away or seat.stalled for seat in peer.seats if not seat.is_gone)
    if missed and peer.seat and not peer.state.lobby.closed and not peer.post.has(Back):
        peer.send(Back())


def mind_bots(peer: Peer) -> None:
    seat, state = peer.seat, peer.state
    if seat is None or state.lobby.closing or peer.post.has((Vote, Propose, BuyChips, StandUp)):
        return
    for bot in peer.seats[1:]:
        if _is_broke(peer, bot) and not peer.post.has(RemoveBot):
            peer.send(RemoveBot(bot.id))
    if peer.habits.strategy is not None:
        _vote(peer, seat)
        _keep_things_moving(peer, seat)


def _is_broke(peer: Peer, seat: Seat) -> bool:
    cash_game = peer.state.rules.tournament is None
    return cash_game and not seat.stack and seat.standing is Standing.PLAYING


def _vote(peer: Peer, seat: Seat) -> None:
    for poll in peer.state.lobby.polls:
        agrees = peer.habits.agreeable or isinstance(poll.motion, _HARMLESS)
        if agrees and seat.id not in poll.yes + poll.no and seat.id in polls.voters(peer.state):
            peer.send(Vote(poll.id, True))


def _keep_things_moving(peer: Peer, seat: Seat) -> None:
    state, lobby = peer.state, peer.state.lobby
    enough = sum(
        each.standing <= Standing.SITTING_OUT and bool(each.stack or state.rules.rebuys)
        for each in lobby.seats
    ) >= fewest_players(lobby.mix)
    if _is_broke(peer, seat):
        peer.send(BuyChips() if peer.habits.agreeable and state.rules.rebuys else StandUp())
    elif any(isinstance(poll.motion, Start | Adjourn) for poll in lobby.polls):
        return
    elif not lobby.started and enough and not state.rules.players and seat.id == 0:
        peer.send(Propose(Start()))
    elif lobby.started and not enough and not state.running and seat.stack:
        peer.send(Propose(Adjourn()))
