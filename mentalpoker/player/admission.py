"""Asking to be let in, to sit or to watch, and what to make of the answer."""

from mentalpoker.player.peer import Peer
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import next_hand, seats, watchers
from mentalpoker.table.errors import Refused
from mentalpoker.table.messages import Admission, Admit, AdmitWatcher, AskSeat, AskToWatch
from mentalpoker.table.state import TableState
from mentalpoker.text.terminal import one_line

_RETRY_SECONDS = 5.0
_MOST_RETRIES = 10


def is_asking(peer: Peer) -> bool:
    """Whether our request to sit or watch is under way or being voted on."""
    motions = [poll.motion for poll in peer.state.lasting.polls]
    voting = any(isinstance(motion, Admission) and motion.key == peer.key for motion in motions)
    voting |= peer.doorstep is not None and peer.doorstep.is_voting
    return voting or peer.post.has((AskSeat, AskToWatch)) or peer.knock_again_at is not None


def is_turned_away(peer: Peer) -> bool:
    """Whether what he is told at the door, which he cannot check, would refuse him."""
    door = peer.doorstep
    return door is not None and (door.answer is not None or not has_room(peer, door.state))


def has_room(peer: Peer, state: TableState) -> bool:
    try:
        check_room(peer, state, peer.settings.name, bot=False)
    except Refused:
        return False
    return True


def check_room(peer: Peer, state: TableState, name: str, bot: bool) -> None:
    if state.lasting.closing:
        raise Refused("That table has closed.")
    public = sealing_public(peer.profile.sealing_key)
    seats.check_admission(state, Admit(peer.key, name, public, bot))


def ask_for_seat(peer: Peer, name: str, place: int | None, bot: bool) -> None:
    if not (bot and peer.post.has(AskSeat)):  # a bot may follow its owner's request at once
        check_room(peer, peer.state, name, bot)
    _knock(peer, AskSeat(name, sealing_public(peer.profile.sealing_key), place, bot))


def sit(peer: Peer, name: str, place: int | None) -> None:
    """Accepts the rules on show. Those of a tournament list every game that it can bring."""
    state, mix = peer.state, peer.state.lasting.mix
    ask_for_seat(peer, name, place, bot=False)
    peer.asked_for_seat = True
    is_founder = peer.key in state.members and not state.lasting.seats
    peer.profile.accept_mix(mix, has_seen_all=is_founder or state.is_signed_tournament)
    peer.profile.accept_game(next_hand.game_on_show(state).digest, mix.unit)


def ask_to_watch(peer: Peer) -> None:
    state = peer.state
    if peer.seat or watchers.find(state, peer.key) or is_asking(peer):
        return
    if not state.version.codec.knows(AskToWatch):
        raise Refused("This table was founded by an earlier release, and takes no watchers.")
    if state.lasting.closing:
        raise Refused("That table has closed.")
    watchers.check_admission(state, AdmitWatcher(peer.key, peer.settings.name))
    _knock(peer, AskToWatch(peer.settings.name))


def hear_answer(peer: Peer) -> None:
    """For one who cannot read the log. Raises Refused if the answer is no."""
    answer = peer.doorstep.answer if peer.doorstep else None
    if answer and peer.post.drop(answer.turn):
        if not answer.may_retry or peer.knocks > _MOST_RETRIES:
            raise Refused(one_line(answer.refusal))
        peer.knock_again_at = peer.now + _RETRY_SECONDS
    if peer.knock and peer.knock_again_at is not None and peer.is_time(peer.knock_again_at):
        _knock(peer, peer.knock)


def _knock(peer: Peer, message: AskSeat | AskToWatch) -> None:
    # The answer quotes the turn, which tells one request from the next.
    peer.request(message, peer.rng.randbytes(8))
    peer.knock, peer.knock_again_at, peer.knocks = message, None, peer.knocks + 1
