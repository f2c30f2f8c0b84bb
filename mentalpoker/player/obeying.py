"""Turns a console's commands into signed messages, or raises Refused with the reason."""

from games.actions import IllegalAction
from games.bots.base import BotError
from mentalpoker import commands as c
from mentalpoker.dealing.owed import own_hidden_cards
from mentalpoker.player import paying
from mentalpoker.player.peer import Peer
from mentalpoker.player.profile import MANUAL
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import requests as r
from mentalpoker.table import schedule, seating
from mentalpoker.table.errors import Refused
from mentalpoker.table.messages import AskSeat, Message, Task
from mentalpoker.table.rules import MAX_CHIPS, game_of
from mentalpoker.table.state import Duty
from mentalpoker.text import distinct_name
from netmesh.wire import WireError, decode, encode

_MOST_UNDER_WAY = 32


def obey(peer: Peer, command: c.Command) -> None:
    if len(peer.post) > _MOST_UNDER_WAY and not isinstance(command, r.Leave):
        raise Refused("The table has not yet taken your earlier requests.")
    match command:
        case c.Sit(name, place):
            _sit(peer, name or peer.habits.name, place)
        case c.Decide():
            _decide(peer, command)
        case c.AddBot():
            _add_bot(peer, command)
        case c.AcceptTerms():
            _accept_terms(peer)
        case c.Prefer():
            _prefer(peer, command)
        case c.ShowCards():
            _show_cards(peer)
        case c.DealNow():
            peer.look_until = 0
        case r.Leave():
            _leave(peer, command)
        case _ if isinstance(command, r.Request):
            _request(peer, command)
    peer.save_profile()


def own_turn(peer: Peer) -> Duty | None:
    """The decision that waits for the person at the keyboard."""
    for seat in peer.seats:
        duty = peer.state.duties.get((seat.id, Task.DECIDE))
        if duty and peer.strategy(seat) is None and paying.is_unanswered(peer, duty):
            return duty
    return None


def _decide(peer: Peer, command: c.Decide) -> None:
    duty = own_turn(peer)
    if duty is None or duty.turn != command.turn:
        raise Refused("That turn has passed." if duty else "It is not your turn.")
    sight = peer.sights[duty.seat]
    try:
        sight.play.hand.check(sight.index, command.action)
    except IllegalAction as error:
        raise Refused(str(error)) from None
    paying.act(peer, duty, command.action)


def check_room(peer: Peer, name: str, bot: bool) -> None:
    if peer.state.lobby.closing:
        raise Refused("That table has closed.")
    public = sealing_public(peer.profile.sealing_key)
    seating.check_admission(peer.state, r.Admit(peer.key, name, public, bot))


def _sit(peer: Peer, name: str, place: int | None) -> None:
    state, mix = peer.state, peer.state.lobby.mix
    _ask_for_seat(peer, name, place, bot=False)
    peer.asked_for_seat = True
    is_founder = peer.key in state.members and not state.lobby.seats
    peer.profile.accept_mix(mix, is_own=is_founder)
    peer.profile.accept_game(schedule.game_on_show(state).digest, mix.unit)


def _ask_for_seat(peer: Peer, name: str, place: int | None, bot: bool) -> None:
    if not (bot and peer.post.has(AskSeat)):  # a bot may follow its owner's request at once
        check_room(peer, name, bot)
    _send_checked(peer, AskSeat(name, sealing_public(peer.profile.sealing_key), place, bot))


def _add_bot(peer: Peer, command: c.AddBot) -> None:
    if command.strategy != MANUAL:
        try:
            peer.make_bot(command.strategy)
        except BotError as error:
            raise Refused(str(error)) from None
    taken = [seat.name for seat in peer.state.lobby.seats] + [name for name, _ in peer.profile.bots]
    name = distinct_name(command.name or "bot", taken)
    _ask_for_seat(peer, name, None, bot=True)
    peer.profile.bots.append((name, command.strategy))


def _accept_terms(peer: Peer) -> None:
    state = peer.state
    if state.upcoming is None:
        raise Refused("There is nothing to accept.")
    terms = schedule.terms_for(state, state.upcoming.plan)
    if terms != peer.terms_shown:
        raise Refused("The next hand has changed again: look once more.")
    if state.upcoming.plan.game in state.lobby.mix.games:
        peer.profile.accept_mix(state.lobby.mix)
    peer.profile.accept_game(terms.game, terms.unit)
    peer.profile.accepts_bomb_pot |= bool(terms.bomb_pot)


def _prefer(peer: Peer, wishes: c.Prefer) -> None:
    rules = peer.state.rules
    if wishes.straddle and not rules.straddle:
        raise Refused("This table's rules allow no straddle.")
    if wishes.run_twice and not rules.run_twice:
        raise Refused("This table's rules do not allow running it twice.")
    peer.profile.straddle, peer.profile.run_twice = wishes.straddle, wishes.run_twice


def _show_cards(peer: Peer) -> None:
    play, seat = peer.state.play, peer.seat
    if play is None or seat is None or not own_hidden_cards(play.cards, seat.id):
        raise Refused("You have no hidden cards to show.")
    peer.shows_hand = play.deal.number


def _leave(peer: Peer, request: r.Leave) -> None:
    if peer.leaving_since is not None:
        return
    peer.leaving_since = peer.now
    # Quitting a table that cannot commit must not fold the hand that a later resume may finish.
    can_tell = request.for_good or peer.status.can_commit
    if peer.seat and can_tell and not peer.state.lobby.closed:
        paying.leave(peer, request)
        others = [seat for seat in peer.state.lobby.seats if seat.away and not seat.is_gone]
        if others and len(peer.state.members) == 1:
            peer.tell(
                "warning", "You are the last to go: the others cannot reopen this table alone."
            )


def _request(peer: Peer, request: r.Request) -> None:
    peer.state.own_seat(peer.key)
    _send_checked(peer, request)
    lobby, motion = peer.state.lobby, None
    if isinstance(request, r.Propose):
        motion = request.motion
    elif isinstance(request, r.Vote) and request.yes:
        motion = next((poll.motion for poll in lobby.polls if poll.id == request.poll), None)
    elif isinstance(request, r.Choose) and request.game:
        peer.profile.accept_game(game_of(request.game).digest, lobby.mix.unit)
    if isinstance(motion, r.ChangeGame):
        peer.profile.accept_mix(motion.mix, is_own=isinstance(request, r.Propose))
    peer.profile.accepts_bomb_pot |= isinstance(motion, r.BombPot)


def _send_checked(peer: Peer, message: Message) -> None:
    """Typed numbers can be anything, and the wire's bounds are checked only on reading."""
    try:
        decode(encode(message), Message)
    except (WireError, OverflowError):
        raise Refused(f"That is out of range: chips go from 1 to {MAX_CHIPS}.") from None
    peer.send(message)
