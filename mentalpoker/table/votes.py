"""Votes. There are no host powers: every change to the table is a motion that must pass."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from games.text.wording import counted, listed
from mentalpoker.table import seats as seating
from mentalpoker.table import watchers
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.lasting_state import Poll, Seat, Standing
from mentalpoker.table.messages import (
    Adjourn,
    Admission,
    Admit,
    AdmitWatcher,
    BombPot,
    ChangeGame,
    Dismiss,
    Grant,
    Motion,
    Remove,
    Start,
)
from mentalpoker.table.rules import Order, check_mix, fewest_players, fits, game_of, mix_name
from mentalpoker.table.state import TableState
from netmesh.identity import fingerprint

MAX_OPEN_POLLS = 20  # of one kind
MAX_OPEN_CHANGES = 2  # of game, whose files go into every checkpoint
POLL_HANDS = 5
MAX_REMEMBERED = 20
_BACKED_BY_ONE = 2


def question(state: TableState, motion: Motion) -> str:
    match motion:
        case Start():
            return "Start the game?"
        case Admit(bot=True):
            return f"Admit {motion.name}, {state.seats_of(motion.key)[0].name}'s bot?"
        case Admit():
            return f"Admit {motion.name} ({fingerprint(motion.key)})?"
        case AdmitWatcher():
            return f"Let {motion.name} ({fingerprint(motion.key)}) watch?"
        case Dismiss():
            watcher = watchers.find(state, motion.key)
            return f"Stop {watcher.name if watcher else fingerprint(motion.key)} from watching?"
        case Remove():
            return f"{'Ban' if motion.ban else 'Remove'} {state.seat(motion.seat).name}?"
        case Grant():
            return f"Grant {state.seat(motion.seat).name} {counted(motion.chips, 'chip')}?"
        case ChangeGame(mix):
            return f"Change{f', at stakes of {mix.unit},' if mix.unit else ''} to {mix_name(mix)}?"
        case BombPot():
            return "Make the next hand a bomb pot?"
    return "End the night after this hand?"


def propose(state: TableState, key: bytes, motion: Motion) -> None:
    lasting = state.lasting
    _check(state, motion)
    poll = next((poll for poll in lasting.polls if poll.motion == motion), None)
    if poll is None:
        # One question of a kind per proposer, so that nobody can crowd out the others'.
        if not (isinstance(motion, Admit) and motion.bot):
            lasting.polls = [
                poll
                for poll in lasting.polls
                if poll.proposer != key or type(poll.motion) is not type(motion)
            ]
        _make_room(state, motion)
        lasting.polls_opened += 1
        poll = Poll(lasting.polls_opened, motion, key, lasting.hands)
        lasting.polls.append(poll)
        seats = state.seats_of(key)
        asker = f"{seats[0].name} asks" if seats and not seats[0].is_gone else "Vote"
        _tell(state, poll, "open", f"{asker}: {question(state, motion)}")
    for seat in state.seats_of(key)[:1]:
        if seat.id in electorate(state, motion).seats:
            vote(state, seat, poll.id, True)


def vote(state: TableState, seat: Seat, poll_id: int, yes: bool) -> None:
    poll = next((poll for poll in state.lasting.polls if poll.id == poll_id), None)
    if poll is None:
        raise Late("vote-over")
    if seat.id not in electorate(state, poll.motion).seats:
        why = "The people at the table decide that." if seat.unattended else ""
        raise Refused(why or "Only players who hold chips vote on that.", "not-a-voter")
    _withdraw(poll, seat)
    (poll.yes if yes else poll.no).append(seat.id)


def set_unattended(state: TableState, seat: Seat, on: bool) -> None:
    """A program's votes are not its person's, so they go when the seat changes hands."""
    if seat.unattended == on:
        raise Late("no-change")
    seat.unattended = on
    for poll in state.lasting.polls:
        _withdraw(poll, seat)


def decide(state: TableState) -> None:
    """Closes the votes that are won, lost, stale or no longer possible."""
    for poll in list(state.lasting.polls):
        voters = electorate(state, poll.motion)
        text = question(state, poll.motion)
        try:
            _check(state, poll.motion)
            if len(voters.seats.intersection(poll.yes)) >= voters.needed:
                _tell(state, poll, "passed", f"{text} Yes.")
                _remember(state, poll, text)
                _carry_out(state, poll.motion)
            elif voters.is_lost(poll.no):
                _fail(state, poll, f"{text} No.", "The table voted not to admit you.")
            elif state.lasting.hands >= poll.opened_in + POLL_HANDS:
                _fail(state, poll, f"{text} Too few voted.", "Too few voted to admit you.")
            else:
                continue
        except Refused as refusal:
            why = "" if isinstance(refusal, Late) else f" {refusal}"
            _fail(state, poll, f"{text} Dropped.{why}", why.strip())
        state.lasting.polls.remove(poll)


def _withdraw(poll: Poll, seat: Seat) -> None:
    poll.yes = [voter for voter in poll.yes if voter != seat.id]
    poll.no = [voter for voter in poll.no if voter != seat.id]


def _make_room(state: TableState, motion: Motion) -> None:
    rivals = [poll for poll in state.lasting.polls if type(poll.motion) is type(motion)]
    if len(rivals) < (MAX_OPEN_CHANGES if isinstance(motion, ChangeGame) else MAX_OPEN_POLLS):
        return
    if not (isinstance(motion, Admission) and state.version.evicts_requests):
        raise Refused("Too many votes are open: try again after they are decided.", "polls-full")

    # Keys cost nothing, so neither requests that nobody wants, nor one voter who wants them all,
    # may hold the door shut.
    support: Counter[int] = Counter()
    for seat in state.people:
        backed = [poll.id for poll in rivals if seat.id in poll.yes and seat.key != poll.proposer]
        support.update(backed[-_BACKED_BY_ONE:])
    weakest = min(rivals, key=lambda poll: support[poll.id])
    text = f"{question(state, weakest.motion)} Dropped, to make room for another request."
    _fail(state, weakest, text, "Too many are asking to come in.", may_retry=True)
    state.lasting.polls.remove(weakest)


def _check(state: TableState, motion: Motion) -> None:
    lasting = state.lasting
    seated = sum(seat.place is not None for seat in lasting.seats)
    if lasting.closing:
        raise Refused("The table is closing.", "closing")
    match motion:
        case Start():
            if lasting.started:
                raise Late("already-started")
            if seated < (fewest := fewest_players(lasting.mix)):
                raise Refused(f"This game needs {fewest} players to start.", "too-few-players")
        case Admit():
            seating.check_admission(state, motion)
        case AdmitWatcher():
            watchers.check_admission(state, motion)
        case Dismiss():
            if watchers.find(state, motion.key) is None:
                raise Refused("That is not a watcher.", "no-such-watcher")
        case Remove():
            target = state.seat(motion.seat)
            if target.is_barred or (target.is_gone and not motion.ban):
                raise Refused(f"{target.name} has already gone.", "already-gone")
            if motion.ban and target.owner is not None:
                raise Refused("A bot can be removed, but only its owner can be banned.", "bot-ban")
        case Grant():
            if state.seat(motion.seat).is_gone or state.rules.tournament:
                raise Refused("Chips can be granted only to a player in a cash game.", "no-grant")
            if state.version.refuses_early_grants and not lasting.started:
                raise Refused("Chips can be granted only once the game has begun.", "early-grant")
        case ChangeGame(mix):
            check_mix(mix)
            games = map(game_of, mix.games)
            if mix.order is Order.ROTATION and not any(fits(g, max(2, seated)) for g in games):
                text = f"{mix_name(mix)} cannot be played by {counted(seated, 'player')}."
                raise Refused(text, "game-does-not-fit")


def _carry_out(state: TableState, motion: Motion) -> None:
    lasting = state.lasting
    match motion:
        case Start():
            lasting.started = True
        case Admit():
            seating.admit(state, motion)
        case AdmitWatcher():
            watchers.admit(state, motion)
        case Dismiss() if watcher := watchers.find(state, motion.key):
            watchers.send_away(state, watcher)
        case Remove():
            standing = Standing.BANNED if motion.ban else Standing.REMOVED
            seating.remove(state, state.seat(motion.seat), standing)
        case Grant():
            seating.add_chips(state, state.seat(motion.seat), motion.chips, "is granted")
        case ChangeGame(mix):
            lasting.mix, lasting.progress, lasting.choice = mix, [], b""
            lasting.game_index = lasting.game_hands = 0
        case BombPot():
            lasting.bomb_pot = True
        case Adjourn():
            lasting.closing = True


def _remember(state: TableState, poll: Poll, text: str) -> None:
    """For later arrivals. The roster shows them who was admitted."""
    if not isinstance(poll.motion, Start | Admission | Adjourn):
        voters = listed([state.seat(voter).name for voter in poll.yes])
        passed = [*state.lasting.passed, f"{text} Passed by {voters}."]
        state.lasting.passed = passed[-MAX_REMEMBERED:]


def _fail(state: TableState, poll: Poll, text: str, to_asker: str, may_retry: bool = False) -> None:
    _tell(state, poll, "failed", text)
    if isinstance(poll.motion, Admission) and (knock := state.knocks.get(poll.proposer)):
        state.knocks[poll.proposer] = replace(knock, refusal=to_asker, may_retry=may_retry)


def _tell(state: TableState, poll: Poll, outcome: str, text: str) -> None:
    state.tell("poll", text, poll=poll.id, outcome=outcome)


class Electorate(NamedTuple):
    seats: frozenset[int]
    needed: int  # votes for

    def is_lost(self, against: list[int]) -> bool:
        return len(self.seats.difference(against)) < self.needed


def electorate(state: TableState, motion: Motion) -> Electorate:
    if state.is_signed_tournament and isinstance(motion, ChangeGame | BombPot):
        # The absent post whatever a hand costs, so each must have agreed to it.
        seats = [seat for seat in state.people if _is_in_tournament(state, seat)]
        return Electorate(frozenset(seat.id for seat in seats), max(1, len(seats)))
    started = state.lasting.started
    people = [seat for seat in state.people if not seat.is_gone and (started or not seat.away)]
    seats = [seat for seat in people if _has_say(state, seat, motion)] or people
    needed = len(seats) // 2 + 1
    if isinstance(motion, Admission):
        # An unattended seat says yes to anyone, so it has no vote. It still counts in the number
        # needed, or two people of five could vote in the keys that make them a majority.
        seats = [seat for seat in seats if not seat.unattended] or seats
        needed = min(needed, max(1, len(seats)))
    return Electorate(frozenset(seat.id for seat in seats), needed)


def _has_say(state: TableState, seat: Seat, motion: Motion) -> bool:
    if not state.version.has_wide_votes:
        return seat.stack > 0
    if state.set_aside_for(seat.key) or any(each.stack for each in state.seats_of(seat.key)):
        return True
    # Every member is a share of the majority that keeps the clock, with chips or without.
    is_about_people = isinstance(motion, Admission | Remove | Dismiss)
    can_rebuy = state.rules.rebuys and state.rules.tournament is None
    return not seat.away and (is_about_people or can_rebuy)


def _is_in_tournament(state: TableState, seat: Seat) -> bool:
    return any(each.stack and each.place is not None for each in state.seats_of(seat.key))
