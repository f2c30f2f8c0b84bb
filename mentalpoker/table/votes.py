"""Votes, and who has a say in each. The host has no powers: every change takes a vote."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from mentalpoker.table import amendments, seats, watchers
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Late, Refusal, Refused
from mentalpoker.table.events import EarlierVote, PollClosed, PollOpened, Question, Topic
from mentalpoker.table.lasting_state import Poll, Seat, Standing
from mentalpoker.table.rules import Order, check_mix, fewest_players, fits, game_of, titles
from mentalpoker.table.state import TableState
from netmesh.identity import fingerprint

MAX_OPEN_POLLS = 20  # of one kind
MAX_OPEN_CHANGES = 2  # of game, whose files go into every checkpoint
POLL_HANDS = 5
MAX_REMEMBERED = 20
_BACKED_BY_ONE = 2


class Electorate(NamedTuple):
    seats: frozenset[int]
    needed: int  # votes for

    def is_lost(self, against: list[int]) -> bool:
        return len(self.seats.difference(against)) < self.needed


def electorate(state: TableState, motion: m.Motion) -> Electorate:
    if state.is_signed_tournament and isinstance(motion, m.ChangeGame | m.ChangeRules | m.BombPot):
        # The absent post whatever a hand costs, so each must have agreed to it.
        voters = [seat for seat in state.people if _is_in_tournament(state, seat)]
        return Electorate(frozenset(seat.id for seat in voters), max(1, len(voters)))
    started = state.lasting.started
    people = [seat for seat in state.people if not seat.is_gone and (started or not seat.away)]
    if isinstance(motion, m.Adjourn) and motion.among_present and not state.rules.tournament:
        # Those who have gone home lose nothing by a close, unless a pot waits for one of them.
        is_at_stake = any(seat.away and state.set_aside_for(seat.key) for seat in people)
        people = [seat for seat in people if is_at_stake or not seat.away] or people
    voters = [seat for seat in people if _has_say(state, seat, motion)] or people
    needed = len(voters) // 2 + 1
    if isinstance(motion, m.Admission):
        # An unattended seat says yes to anyone, so it has no vote. It still counts in the number
        # needed, or two people of five could vote in the keys that make them a majority.
        voters = [seat for seat in voters if not seat.unattended] or voters
        needed = min(needed, max(1, len(voters)))
    return Electorate(frozenset(seat.id for seat in voters), needed)


def may_still_vote(state: TableState, poll: Poll, seat: Seat) -> bool:
    return seat.id not in poll.yes + poll.no and seat.id in electorate(state, poll.motion).seats


def _has_say(state: TableState, seat: Seat, motion: m.Motion) -> bool:
    if not state.version.has_wide_votes:
        return seat.stack > 0
    if state.set_aside_for(seat.key) or any(each.stack for each in state.seats_of(seat.key)):
        return True
    # Every member is a share of the majority that keeps the clock, with chips or without.
    is_about_people = isinstance(motion, m.Admission | m.Remove | m.Dismiss)
    can_rebuy = state.rules.rebuys and state.rules.tournament is None
    return not seat.away and (is_about_people or can_rebuy)


def _is_in_tournament(state: TableState, seat: Seat) -> bool:
    return any(each.stack and each.place is not None for each in state.seats_of(seat.key))


def question(state: TableState, motion: m.Motion) -> Question:
    match motion:
        case m.Start():
            return Question(Topic.START)
        case m.Admit(bot=True):
            return Question(Topic.ADMIT_BOT, motion.name, state.name_of(motion.key))
        case m.Admit():
            return Question(Topic.ADMIT, motion.name, fingerprint(motion.key))
        case m.AdmitWatcher():
            return Question(Topic.WATCH, motion.name, fingerprint(motion.key))
        case m.Dismiss():
            watcher = watchers.find(state, motion.key)
            return Question(Topic.DISMISS, watcher.name if watcher else fingerprint(motion.key))
        case m.Remove():
            return Question(Topic.BAN if motion.ban else Topic.REMOVE, state.seat(motion.seat).name)
        case m.Grant():
            return Question(Topic.GRANT, state.seat(motion.seat).name, chips=motion.chips)
        case m.ChangeGame(mix):
            return Question(Topic.CHANGE_GAME, chips=mix.unit, games=titles(mix))
        case m.ChangeRules():
            return Question(Topic.CHANGE_RULES, rules=motion)
        case m.BombPot():
            return Question(Topic.BOMB_POT)
    return Question(Topic.ADJOURN)


def propose(state: TableState, key: bytes, motion: m.Motion) -> None:
    lasting, person = state.lasting, state.person(key)
    _check(state, motion)
    poll = next((poll for poll in lasting.polls if poll.motion == motion), None)
    if poll is None:
        # One question of a kind per proposer, so that nobody can crowd out the others'.
        if not (isinstance(motion, m.Admit) and motion.bot):
            own = key, type(motion)
            for old in [p for p in lasting.polls if (p.proposer, type(p.motion)) == own]:
                lasting.polls.remove(old)
                state.tell(
                    PollClosed(old.id, question(state, old.motion), Refusal("vote/replaced"))
                )
        _make_room(state, motion)
        lasting.polls_opened += 1
        poll = Poll(lasting.polls_opened, motion, key, lasting.hands)
        lasting.polls.append(poll)
        asker = person.name if person and not person.is_gone else None
        state.tell(PollOpened(poll.id, question(state, motion), asker))
    if person and person.id in electorate(state, motion).seats:
        vote(state, person, poll.id, True)


def vote(state: TableState, seat: Seat, poll_id: int, yes: bool) -> None:
    poll = state.lasting.poll(poll_id)
    if poll is None:
        raise Late("vote-over")
    if seat.id not in electorate(state, poll.motion).seats:
        raise Refused("not-a-voter/unattended") if seat.unattended else Refused("not-a-voter")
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
        voters, asked = electorate(state, poll.motion), question(state, poll.motion)
        try:
            _check(state, poll.motion)
            if len(voters.seats.intersection(poll.yes)) >= voters.needed:
                state.tell(PollClosed(poll.id, asked, None))
                _remember(state, poll, asked)
                _carry_out(state, poll)
            elif voters.is_lost(poll.no):
                raise Refused("vote/lost")
            elif state.lasting.hands >= poll.opened_in + POLL_HANDS:
                raise Refused("vote/expired")
            else:
                continue
        except Refused as refused:
            _fail(state, poll, asked, refused)
        state.lasting.polls.remove(poll)


def note_refusal(state: TableState, key: bytes, why: Refused) -> None:
    """Keeps the answer to a request to sit or watch, since its author may not read the log."""
    if not isinstance(why, Late) and (answer := state.admissions.get(key)):
        state.admissions[key] = replace(answer, refusal=why.refusal)


def _withdraw(poll: Poll, seat: Seat) -> None:
    poll.yes = [voter for voter in poll.yes if voter != seat.id]
    poll.no = [voter for voter in poll.no if voter != seat.id]


def _make_room(state: TableState, motion: m.Motion) -> None:
    rivals = [poll for poll in state.lasting.polls if type(poll.motion) is type(motion)]
    if len(rivals) < (MAX_OPEN_CHANGES if isinstance(motion, m.ChangeGame) else MAX_OPEN_POLLS):
        return
    if not (isinstance(motion, m.Admission) and state.version.evicts_requests):
        raise Refused("polls-full")

    # Keys cost nothing, so neither requests that nobody wants, nor one voter who wants them all,
    # may keep others out.
    support: Counter[int] = Counter()
    for seat in state.people:
        backed = [poll.id for poll in rivals if seat.id in poll.yes and seat.key != poll.proposer]
        support.update(backed[-_BACKED_BY_ONE:])
    weakest = min(rivals, key=lambda poll: support[poll.id])
    _fail(state, weakest, question(state, weakest.motion), Refused("vote/displaced"))
    state.lasting.polls.remove(weakest)


def _check(state: TableState, motion: m.Motion) -> None:
    lasting = state.lasting
    seated = sum(seat.place is not None for seat in lasting.seats)
    if lasting.closing:
        raise Refused("closing")
    match motion:
        case m.Start():
            if lasting.started:
                raise Late("already-started")
            if seated < (fewest := fewest_players(lasting.mix)):
                raise Refused("too-few-players", fewest)
        case m.Admit():
            seats.check_admission(state, motion)
        case m.AdmitWatcher():
            watchers.check_admission(state, motion)
        case m.Dismiss():
            if watchers.find(state, motion.key) is None:
                raise Refused("no-such-watcher")
        case m.Remove():
            target = state.seat(motion.seat)
            if target.is_barred or (target.is_gone and not motion.ban):
                raise Refused("already-gone", target.name)
            if motion.ban and target.owner is not None:
                raise Refused("bot-ban")
        case m.Grant():
            if state.seat(motion.seat).is_gone or state.rules.tournament:
                raise Refused("no-grant")
            if state.version.refuses_early_grants and not lasting.started:
                raise Refused("early-grant")
        case m.ChangeGame(mix):
            check_mix(mix)
            games = map(game_of, mix.games)
            if mix.order is Order.ROTATION and not any(fits(g, max(2, seated)) for g in games):
                raise Refused("game-does-not-fit/named", ", ".join(titles(mix)), seated)
        case m.ChangeRules():
            amendments.check(state, motion)


def _carry_out(state: TableState, poll: Poll) -> None:
    lasting, motion = state.lasting, poll.motion
    state.carried.append(poll)
    match motion:
        case m.Start():
            lasting.started = True
        case m.Admit():
            seats.admit(state, motion)
        case m.AdmitWatcher():
            watchers.admit(state, motion)
        case m.Dismiss() if watcher := watchers.find(state, motion.key):
            watchers.send_away(state, watcher)
        case m.Remove():
            standing = Standing.BANNED if motion.ban else Standing.REMOVED
            seats.remove(state, state.seat(motion.seat), standing)
        case m.Grant():
            seats.add_chips(state, state.seat(motion.seat), motion.chips, granted=True)
        case m.ChangeGame(mix):
            lasting.mix, lasting.progress, lasting.choice = mix, [], b""
            lasting.game_index = lasting.game_hands = 0
            amendments.drop_stakes(state)
        case m.ChangeRules():
            amendments.adopt(state, motion, poll.yes)
        case m.BombPot():
            lasting.bomb_pot = True
        case m.Adjourn():
            lasting.closing = True


def _remember(state: TableState, poll: Poll, asked: Question) -> None:
    """For later arrivals. Admissions are left out, since the roster shows them."""
    if not isinstance(poll.motion, m.Start | m.Admission | m.Adjourn):
        passed = [*state.lasting.passed, EarlierVote(asked, state.names(poll.yes))]
        state.lasting.passed = passed[-MAX_REMEMBERED:]


def _fail(state: TableState, poll: Poll, asked: Question, why: Refused) -> None:
    state.tell(PollClosed(poll.id, asked, why.refusal))
    if isinstance(poll.motion, m.Admission):
        note_refusal(state, poll.proposer, why)
