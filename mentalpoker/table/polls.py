"""Votes. There are no host powers: a motion takes more than half of those who hold chips."""

from games.wording import counted
from mentalpoker.table import seating
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.lobby import Poll, Seat, Standing
from mentalpoker.table.requests import (
    Adjourn,
    Admit,
    BombPot,
    ChangeGame,
    Grant,
    Motion,
    Remove,
    Start,
)
from mentalpoker.table.rules import Order, check_mix, fewest_players, fits, game_of, mix_name
from mentalpoker.table.state import State
from netmesh.identity import fingerprint

MAX_OPEN_POLLS = 20  # of one kind
MAX_OPEN_CHANGES = 2  # of game, whose files go into every checkpoint
POLL_HANDS = 5


def voters(state: State) -> set[int]:
    started = state.lobby.started
    people = [
        seat
        for seat in state.lobby.seats
        if seat.owner is None and not seat.is_gone and (started or not seat.away)
    ]
    return {seat.id for seat in people if seat.stack} or {seat.id for seat in people}


def question(state: State, motion: Motion) -> str:
    match motion:
        case Start():
            return "Start the game?"
        case Admit(bot=True):
            return f"Admit {motion.name}, {state.seats_of(motion.key)[0].name}'s bot?"
        case Admit():
            return f"Admit {motion.name} ({fingerprint(motion.key)})?"
        case Remove():
            return f"{'Ban' if motion.ban else 'Remove'} {state.seat(motion.seat).name}?"
        case Grant():
            return f"Grant {state.seat(motion.seat).name} {counted(motion.chips, 'chip')}?"
        case ChangeGame(mix):
            return f"Change{f', at stakes of {mix.unit},' if mix.unit else ''} to {mix_name(mix)}?"
        case BombPot():
            return "Make the next hand a bomb pot?"
    return "End the night after this hand?"


def propose(state: State, key: bytes, motion: Motion) -> None:
    lobby = state.lobby
    _check(state, motion)
    poll = next((poll for poll in lobby.polls if poll.motion == motion), None)
    if poll is None:
        # One question of a kind per proposer, so that nobody can crowd out the others'.
        if not (isinstance(motion, Admit) and motion.bot):
            lobby.polls = [
                poll
                for poll in lobby.polls
                if poll.proposer != key or type(poll.motion) is not type(motion)
            ]
        rivals = [poll for poll in lobby.polls if type(poll.motion) is type(motion)]
        if len(rivals) >= (MAX_OPEN_CHANGES if isinstance(motion, ChangeGame) else MAX_OPEN_POLLS):
            raise Refused("Too many votes are open: try again after they are decided.")
        lobby.polls_opened += 1
        poll = Poll(lobby.polls_opened, motion, key, lobby.hands)
        lobby.polls.append(poll)
        seats = state.seats_of(key)
        asker = f"{seats[0].name} asks" if seats and not seats[0].is_gone else "Vote"
        _tell(state, poll, "open", f"{asker}: {question(state, motion)}")
    for seat in state.seats_of(key)[:1]:
        if seat.id in voters(state):
            vote(state, seat, poll.id, True)


def vote(state: State, seat: Seat, poll_id: int, yes: bool) -> None:
    poll = next((poll for poll in state.lobby.polls if poll.id == poll_id), None)
    if poll is None:
        raise Late("That vote is over.")
    if seat.id not in voters(state):
        raise Refused("Only players who hold chips vote.")
    poll.yes = [voter for voter in poll.yes if voter != seat.id] + [seat.id] * yes
    poll.no = [voter for voter in poll.no if voter != seat.id] + [seat.id] * (not yes)


def decide(state: State) -> None:
    """Closes the votes that are won, lost, stale or no longer possible."""
    for poll in list(state.lobby.polls):
        electorate = voters(state)
        text = question(state, poll.motion)
        try:
            _check(state, poll.motion)
            if 2 * len(electorate.intersection(poll.yes)) > len(electorate):
                _tell(state, poll, "passed", f"{text} Yes.")
                _carry_out(state, poll.motion)
            elif 2 * len(electorate.intersection(poll.no)) >= len(electorate):
                _tell(state, poll, "failed", f"{text} No.")
            elif state.lobby.hands >= poll.opened_in + POLL_HANDS:
                _tell(state, poll, "failed", f"{text} Too few voted.")
            else:
                continue
        except Refused as refusal:
            _tell(state, poll, "failed", f"{text} Dropped. {refusal}")
        state.lobby.polls.remove(poll)


def _check(state: State, motion: Motion) -> None:
    lobby = state.lobby
    seated = sum(seat.place is not None for seat in lobby.seats)
    if lobby.closing:
        raise Refused("The table is closing.")
    match motion:
        case Start():
            if lobby.started:
                raise Late("The game has begun.")
            if seated < fewest_players(lobby.mix):
                raise Refused(f"This game needs {fewest_players(lobby.mix)} players to start.")
        case Admit():
            seating.check_admission(state, motion)
        case Remove():
            target = state.seat(motion.seat)
            if target.is_barred or (target.is_gone and not motion.ban):
                raise Refused(f"{target.name} has already gone.")
            if motion.ban and target.owner is not None:
                raise Refused("A bot can be removed, but only its owner can be banned.")
        case Grant():
            if state.seat(motion.seat).is_gone or state.rules.tournament:
                raise Refused("Chips can be granted only to a player in a cash game.")
        case ChangeGame(mix):
            check_mix(mix)
            games = map(game_of, mix.games)
            if mix.order is Order.ROTATION and not any(fits(g, max(2, seated)) for g in games):
                raise Refused(f"{mix_name(mix)} cannot be played by {counted(seated, 'player')}.")


def _carry_out(state: State, motion: Motion) -> None:
    lobby = state.lobby
    match motion:
        case Start():
            lobby.started = True
        case Admit():
            seating.admit(state, motion)
        case Remove():
            standing = Standing.BANNED if motion.ban else Standing.REMOVED
            seating.remove(state, state.seat(motion.seat), standing)
        case Grant():
            seating.add_chips(state, state.seat(motion.seat), motion.chips, "is granted")
        case ChangeGame(mix):
            lobby.mix, lobby.progress, lobby.choice = mix, [], b""
            lobby.game_index = lobby.game_hands = 0
        case BombPot():
            lobby.bomb_pot = True
        case Adjourn():
            lobby.closing = True


def _tell(state: State, poll: Poll, outcome: str, text: str) -> None:
    state.tell("poll", text, poll=poll.id, outcome=outcome)
