"""One peer at a table, as a state machine. A session runs it on trio, and the simulator without.

The caller's loop: feed `follower.next_entries` through `follower.apply` and `absorb`; pass in
commands and finished work; call `step`; run the work that it returns; sleep until `wake_at`.
"""

import math
from collections.abc import Callable
from random import Random

from games.bots.base import Bot
from mentalpoker import commands as c
from mentalpoker.dealing.checker import Checker
from mentalpoker.notice import Notice
from mentalpoker.player import obeying, paying, routine
from mentalpoker.player.archive import ARCHIVE_VERSION, Archive, Closure
from mentalpoker.player.clocks import LONGEST_STEP
from mentalpoker.player.follower import Follower
from mentalpoker.player.keyring import Keyring
from mentalpoker.player.news import News
from mentalpoker.player.peer import Peer, Work
from mentalpoker.player.post import Log, Post
from mentalpoker.player.profile import Habits, Profile
from mentalpoker.player.sight import Sight
from mentalpoker.player.waiting import missing_seats
from mentalpoker.table.errors import Refused
from mentalpoker.table.lobby import Standing
from mentalpoker.table.messages import AskSeat, Task
from mentalpoker.table.play import Play
from mentalpoker.table.requests import Admit, Leave
from netmesh.log.events import LogStatus
from netmesh.store import Store

FAREWELL_SECONDS = 5.0


class Player:
    def __init__(
        self,
        key: bytes,
        log: Log,
        store: Store,
        checker: Checker,
        habits: Habits,
        rng: Random,
        make_bot: Callable[[str], Bot],
    ) -> None:
        self.peer: Peer | None = None  # once the first entry is here
        self.is_level = False  # has caught up with the others at least once
        self.finished = False
        self.failure = ""  # why we could not take part
        archive = Archive(store)
        self.follower = Follower(archive, checker, key)
        profile = archive.load("profile", Profile)
        if profile is None:
            profile = Profile(rng.randbytes(32))
            archive.save("version", ARCHIVE_VERSION)
            archive.save("profile", profile)
        self._log = log
        self._post = Post(log, key)
        keyring = Keyring(checker.group, store, rng)
        self._parts = (key, habits, profile, archive, keyring, self._post, rng, make_bot)
        self._play: Play | None = None
        self._observed = 0  # of the hand's events, by our bots
        self._news = News()
        self._reported = -1  # the last entry that the log knows us to have applied
        self._closed_at: float | None = None
        self._resumed_at: int | None = None  # the log's length when we came: earlier news is old

    @property
    def wake_at(self) -> float:
        return self.peer.wake_at if self.peer else math.inf

    def absorb(self, notices: list[Notice], status: LogStatus, now: float) -> None:
        """Takes in the entry that the follower has just applied."""
        follower, peer = self.follower, self._meet_table(status, now)
        self._post.note_applied(peer.table.said if peer else ())
        if peer is None or follower.is_skimming:
            follower.keep(notices, (), status.index)
            return
        is_new_hand = peer.state.play is not self._play
        self._follow_hand(peer)
        own = tuple(peer.known().items()) if peer.state.changed_hands else ()
        follower.keep(notices, own, status.index)
        if is_new_hand and not follower.is_skimming:
            self._forget_old_keys(peer)
        if not self._is_news(peer):
            self._news.pass_over(notices)
            return
        self._news.pass_on(peer, notices)
        for notice in notices:
            if notice.kind == "refused" and notice.data["author"] == peer.key:
                self._refuse(peer, notice.text)

    def command(self, command: c.Command, status: LogStatus, now: float) -> None:
        peer = self._meet_table(status, now)
        if peer is None:
            self.finished |= isinstance(command, Leave)
            return
        try:
            if isinstance(command, c.CloseHere):
                self._close_here(peer)
            else:
                obeying.obey(peer, command)
        except Refused as refusal:
            self._refuse(peer, str(refusal))

    def finish(self, work: Work, result: object) -> None:
        """Sends a proof or a bot's decision, unless the table has moved on meanwhile."""
        if peer := self.peer:
            duty = work.duty
            peer.working.discard(duty)
            if peer.state.duties.get((duty.seat, duty.task)) is duty:
                work.finish(result)

    def step(self, status: LogStatus, now: float) -> list[Work]:
        """Call it when the table is level with the log."""
        peer = self._meet_table(status, now)
        if peer is None:
            return []
        table, state = peer.table, peer.state
        if self._reported != table.chain.index:
            self._reported = table.chain.index
            self._log.applied(table.chain.index, table.wanted_members(), table.barred())
        self._follow_hand(peer)
        peer.wake_at = now + LONGEST_STEP / 2
        peer.clocks.advance(state, status, now)
        duties = state.duties.values()
        peer.first_seen = {duty: peer.first_seen.get(duty, now) for duty in duties}
        peer.attempts = {duty: peer.attempts[duty] for duty in duties if duty in peer.attempts}
        peer.stated.intersection_update(duties)
        if status.caught_up and not self.is_level:
            self.is_level = True
            self._look_for_room(peer)
        self._news.look_around(peer, self.is_level)
        if state.rules.practice and not peer.habits.practises:
            self.failure = "That is a practice table, which nobody else can join."
        elif self.is_level and not status.halted:
            self._take_part(peer)
        self._see_if_finished(peer)
        work, peer.work = peer.work, []
        return work

    def take_notices(self) -> list[Notice]:
        if self.peer is None:
            return []
        notices, self.peer.notices = self.peer.notices, []
        return notices

    def _meet_table(self, status: LogStatus, now: float) -> Peer | None:
        table = self.follower.table
        if table is None:
            return None
        if self.peer is None:
            self.peer = Peer(*self._parts, table, status)
            self._resumed_at = status.index
        self.peer.table, self.peer.status, self.peer.now = table, status, now
        return self.peer

    def _is_news(self, peer: Peer) -> bool:
        """A newcomer is not told the whole evening, nor a returning player what he has seen."""
        is_recent = peer.table.chain.index > (self._resumed_at or 0)
        return is_recent and (self.is_level or bool(peer.seats))

    def _take_part(self, peer: Peer) -> None:
        if peer.leaving_since is None:
            if peer.habits.sits_at_once and not peer.seat and not peer.state.lobby.closed:
                self._get_a_seat(peer)
            routine.come_back(peer)
            routine.mind_bots(peer)
            routine.keep_time(peer)
        paying.pay(peer)

    def _look_for_room(self, peer: Peer) -> None:
        if peer.habits.wants_seat and not peer.seats:
            try:
                obeying.check_room(peer, peer.habits.name, bot=False)
            except Refused as refusal:
                self.failure = str(refusal)

    def _get_a_seat(self, peer: Peer) -> None:
        if is_asking(peer):
            peer.asked_for_seat = True
        elif not peer.asked_for_seat:
            self.command(c.Sit(), peer.status, peer.now)
        elif not peer.seats:
            self.failure = self.failure or "The table voted not to admit you."

    def _refuse(self, peer: Peer, reason: str) -> None:
        if peer.habits.sits_at_once and not peer.seat:
            self.failure = reason
        else:
            peer.tell("refused", reason)

    def _follow_hand(self, peer: Peer) -> None:
        play = peer.state.play
        if play is not self._play and play:
            self._play, self._observed = play, 0
            self._sit_down(peer, play)
        if play and self._observed < len(play.hand.events):
            events, self._observed = play.hand.events[self._observed :], len(play.hand.events)
            for seat, sight in peer.sights.items():
                bot = peer.bots.get(seat)
                if bot and type(bot).observe is not Bot.observe:
                    view = play.hand.view(sight.index, sight.known())
                    for event in events:
                        bot.observe(event, view)

    def _sit_down(self, peer: Peer, play: Play) -> None:
        peer.sights = {}
        for seat in peer.seats:
            if seat.id in play.cards.jobs[0].players:
                peer.sights[seat.id] = Sight(play, seat.id, peer.keyring, peer.profile.sealing_key)
                if strategy := peer.strategy(seat):
                    if seat.id not in peer.bots:
                        peer.bots[seat.id] = peer.make_bot(strategy)
                    peer.bots[seat.id].start_hand(play.deal.names)
        if play.deal.options.bomb_pot and peer.profile.accepts_bomb_pot:
            peer.profile.accepts_bomb_pot = False
            peer.save_profile()

    def _forget_old_keys(self, peer: Peer) -> None:
        """Only on a hand that begins as we watch: after a restart, later seeds may exist."""
        play, index = peer.state.play, peer.table.chain.index
        if play and index > (self._resumed_at or 0):
            owed = [job for seat in peer.seats if seat.debt for job, _, _ in seat.debt.jobs]
            peer.keyring.forget_all_but([play.cards.jobs[0].name, *owed])

    def _close_here(self, peer: Peer) -> None:
        missing = missing_seats(peer)
        if not missing and not peer.status.halted:
            raise Refused("The table can still go on: leave it, or vote to adjourn.")
        peer.archive.save("closure", Closure(peer.table.chain.index, tuple(missing)))
        peer.tell("closed", "The table is closed on this machine; a joint resume can reopen it.")
        self.finished = True

    def _see_if_finished(self, peer: Peer) -> None:
        state, seats = peer.state, peer.seats
        is_put_out = seats and seats[0].standing > Standing.LEFT and not state.is_live(seats[0])
        if is_put_out and (seats[0].is_barred or (peer.habits.strategy and not is_asking(peer))):
            self.failure = f"You were {seats[0].standing.name.lower()} from this table."
        if peer.leaving_since is not None:
            is_out = peer.key not in state.members or len(state.members) == 1
            was_told = seats and (seats[0].away or seats[0].is_gone)
            done = not len(peer.post) and (is_out or not was_told)
            self.finished |= done or peer.is_time(peer.leaving_since + FAREWELL_SECONDS)
        if state.lobby.closed:
            self._closed_at = peer.now if self._closed_at is None else self._closed_at
            signed = not len(peer.post) and not any(task is Task.SIGN for _, task in state.duties)
            self.finished |= signed or peer.is_time(self._closed_at + FAREWELL_SECONDS)
        self.finished |= bool(self.failure)
        if self.finished:
            self._news.say_goodbye(peer)


def is_asking(peer: Peer) -> bool:
    """Whether our request for a seat is under way or being voted on."""
    motions = [poll.motion for poll in peer.state.lobby.polls]
    voting = any(isinstance(motion, Admit) and motion.key == peer.key for motion in motions)
    return voting or peer.post.has(AskSeat)
