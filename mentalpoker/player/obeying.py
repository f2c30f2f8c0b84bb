"""Turns a console's commands into signed messages, or raises Refused with the reason."""

from games.actions import IllegalAction
from games.bots.base import BotError
from games.format.library import is_bundled
from mentalpoker.deck.keys_owed import own_hidden_cards
from mentalpoker.player import admission, leaving, responder
from mentalpoker.player import commands as c
from mentalpoker.player.peer import Peer
from mentalpoker.player.settings import MANUAL
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Refused
from mentalpoker.table.messages import Task
from mentalpoker.table.names import distinct_name
from mentalpoker.table.rules import Mix, game_of
from mentalpoker.table.stakes import terms_for
from mentalpoker.table.state import Duty

_MOST_UNDER_WAY = 32


def obey(peer: Peer, command: c.Command) -> None:
    if len(peer.post) > _MOST_UNDER_WAY and not isinstance(command, m.Leave | c.LeaveAfterHand):
        raise Refused("The table has not yet taken your earlier requests.")
    match command:
        case c.Sit(name, place):
            admission.sit(peer, name or peer.settings.name, place)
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
        case m.Leave():
            leaving.begin(peer, command, after_hand=False)
        case c.LeaveAfterHand(for_good):
            leaving.begin(peer, m.Leave(for_good), after_hand=True)
        case _ if isinstance(command, m.Request):
            _request(peer, command)
    peer.save_profile()


def own_turn(peer: Peer) -> Duty | None:
    """The decision that waits for the person at the keyboard."""
    for seat in peer.seats:
        duty = peer.state.duties.get((seat.id, Task.DECIDE))
        if duty and peer.strategy(seat) is None and responder.is_unanswered(peer, duty):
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
    responder.act(peer, duty, command.action)


def _add_bot(peer: Peer, command: c.AddBot) -> None:
    if command.strategy != MANUAL:
        try:
            peer.make_bot(command.strategy)
        except BotError as error:
            raise Refused(str(error)) from None
    taken = [seat.name for seat in peer.state.lasting.seats] + [
        name for name, _ in peer.profile.bots
    ]
    name = distinct_name(command.name or "bot", taken)
    admission.ask_for_seat(peer, name, None, bot=True)
    peer.profile.bots.append((name, command.strategy))


def _accept_terms(peer: Peer) -> None:
    state = peer.state
    if state.upcoming is None:
        raise Refused("There is nothing to accept.")
    terms = terms_for(state, state.upcoming.plan)
    if terms != peer.terms_shown:
        raise Refused("The next hand has changed again: look once more.")
    if state.upcoming.plan.game in state.lasting.mix.games:
        peer.profile.accept_mix(state.lasting.mix, has_seen_all=state.is_signed_tournament)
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


def _request(peer: Peer, request: m.Request) -> None:
    peer.state.own_seat(peer.key)
    lasting, motion = peer.state.lasting, None
    if isinstance(request, m.Propose):
        motion = request.motion
    elif isinstance(request, m.Vote) and request.yes:
        motion = next((poll.motion for poll in lasting.polls if poll.id == request.poll), None)
    is_own = isinstance(request, m.Propose)
    if isinstance(motion, m.ChangeGame) and peer.state.is_signed_tournament:
        _check_is_known(peer, motion.mix, is_own)
        is_own = True
    peer.request(request)
    if isinstance(request, m.Choose) and request.game:
        peer.profile.accept_game(game_of(request.game).digest, lasting.mix.unit)
    if isinstance(motion, m.ChangeGame):
        peer.profile.accept_mix(motion.mix, has_seen_all=is_own)
    peer.profile.accepts_bomb_pot |= isinstance(motion, m.BombPot)


def _check_is_known(peer: Peer, mix: Mix, is_own: bool) -> None:
    """A yes binds him to post, and a title proves nothing about what a file costs."""
    seen = {digest for digest, _ in peer.profile.accepted}
    games = [game_of(source) for source in mix.games]
    if not is_own and not all(game.digest in seen or is_bundled(game.digest) for game in games):
        raise Refused("That would bind you to a player's own game, unseen, so vote no.")
