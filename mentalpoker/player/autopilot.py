"""What a player's program does unasked: keeping the others' time, coming back, a bot's manners."""

from games.text.wording import listed
from mentalpoker.player.clocks import SILENT_SECONDS
from mentalpoker.player.peer import Peer
from mentalpoker.table import seats
from mentalpoker.table.lasting_state import Seat, Standing
from mentalpoker.table.messages import (
    Adjourn,
    Admission,
    Back,
    BuyChips,
    Overdue,
    Pause,
    Propose,
    RemoveBot,
    StandUp,
    Start,
    Unattended,
    Vote,
)
from mentalpoker.table.rules import MAX_CHIPS, fewest_players
from mentalpoker.table.votes import electorate

LONGEST_PAUSE_SECONDS = 600.0  # where no other person is there to end it
_JOINING_SECONDS = 30.0
# An unattended seat helps the evening along, and stays out of votes on chips, games and people.
_HARMLESS = Start | Admission | Adjourn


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
    is_due = missed or _has_to_enter(peer)
    if is_due and peer.seat and not peer.state.lasting.closed and not peer.post.has(Back):
        peer.send(Back())


def say_who_plays(peer: Peer) -> None:
    seat, state, unattended = peer.seat, peer.state, peer.settings.strategy is not None
    is_news = seat is not None and seat.unattended != unattended and not state.lasting.closed
    if is_news and state.version.codec.knows(Unattended) and not peer.post.has(Unattended):
        peer.send(Unattended(unattended))


def watch_members(peer: Peer) -> None:
    """A majority that keeps new players out of the log stays a majority, unseen on the roster."""
    state = peer.state
    kept_out = (state.wanted_members - state.members) & peer.status.heard
    if not (kept_out and peer.status.can_commit and peer.key in state.members):
        peer.kept_out = {}
        return
    peer.kept_out = {key: peer.kept_out.get(key, peer.now) for key in kept_out}
    if late := [k for k, since in peer.kept_out.items() if peer.is_time(since + _JOINING_SECONDS)]:
        names = listed(sorted(state.seats_of(key)[0].name for key in late))
        peer.warn_once(f"Until the table takes {names} in, they do not count in its majority.")


def mind_bots(peer: Peer) -> None:
    seat, state = peer.seat, peer.state
    if seat is None:
        return
    if peer.settings.strategy is not None and not peer.settings.agreeable:
        _end_abandoned_pause(peer)
    is_busy = peer.post.has((Vote, Propose, BuyChips, StandUp))
    if state.lasting.closing or is_busy or not peer.may_request():
        return
    for bot in peer.seats[1:]:
        if _is_broke(peer, bot) and not peer.post.has(RemoveBot):
            peer.send(RemoveBot(bot.id))
    if peer.settings.strategy is not None:
        _vote(peer, seat)
        _keep_things_moving(peer, seat)


def _has_to_enter(peer: Peer) -> bool:
    """So that he posts like everyone else, even if he sits out the first hands."""
    state = peer.state
    if not state.is_signed_tournament or not seats.may_enter(state, peer.key):
        return False
    agrees = peer.settings.strategy is not None or peer.profile.accepts_mix(state.lasting.mix)
    return agrees and any(s.place is not None and not s.entered for s in peer.seats)


def _end_abandoned_pause(peer: Peer) -> None:
    state, pauser = peer.state, peer.state.lasting.paused_by
    if pauser is None or peer.post.has(Pause):
        return
    is_here = {s.id: s.key in peer.status.heard and not s.away for s in state.people}
    others = [s for s in state.people if s.id != pauser and is_here[s.id] and not s.is_gone]
    left = LONGEST_PAUSE_SECONDS - peer.clocks.paused
    if state.version.codec.knows(Unattended) and not all(seat.unattended for seat in others):
        left += 2 * LONGEST_PAUSE_SECONDS  # it is theirs to end, but they may be his partners
    elif not is_here[pauser]:
        silence = peer.clocks.silence(state.seat(pauser).key)
        left = 0 if state.seat(pauser).away else max(state.rules.grace, SILENT_SECONDS) - silence
    if peer.is_time(peer.now + left):
        peer.send(Pause(False))


def _is_broke(peer: Peer, seat: Seat) -> bool:
    state = peer.state
    has_hopes = any(seat.id in aside.seats and not aside.shares for aside in state.lasting.asides)
    is_out = not seat.stack and seat.standing is Standing.PLAYING and not has_hopes
    return state.rules.tournament is None and is_out


def _vote(peer: Peer, seat: Seat) -> None:
    for poll in peer.state.lasting.polls:
        agrees = peer.settings.agreeable or isinstance(poll.motion, _HARMLESS)
        is_unanswered = agrees and seat.id not in poll.yes + poll.no
        if is_unanswered and seat.id in electorate(peer.state, poll.motion).seats:
            peer.send(Vote(poll.id, True))


def _keep_things_moving(peer: Peer, seat: Seat) -> None:
    state, lasting = peer.state, peer.state.lasting
    enough = sum(
        each.standing <= Standing.SITTING_OUT
        and bool(each.stack or each.may_buy or state.rules.rebuys)
        for each in lasting.seats
    ) >= fewest_players(lasting.mix)
    if seat.may_buy and not seat.wants_chips:
        peer.send(BuyChips(min(seat.may_buy, MAX_CHIPS)))
    elif _is_broke(peer, seat):
        peer.send(BuyChips() if peer.settings.agreeable and state.rules.rebuys else StandUp())
    elif any(isinstance(poll.motion, Start | Adjourn) for poll in lasting.polls):
        return
    elif not lasting.started and enough and not state.rules.players and seat.id == 0:
        peer.send(Propose(Start()))
    elif lasting.started and not enough and not state.running and seat.stack:
        peer.send(Propose(Adjourn()))
