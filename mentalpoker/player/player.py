"""One peer at a table, as a state machine. A session runs it on trio, and the simulator without.

The caller's loop: feed `follower.next_entries` through `follower.apply` and `absorb`; pass in
commands and finished work; call `step`; run the work that it returns; sleep until `wake_at`.
"""

import math
from collections.abc import Callable
from functools import partial
from random import Random

from games.bots.base import Bot
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.notice import Notice
from mentalpoker.player import admission, autopilot, briefing, claims, leaving, obeying, responder
from mentalpoker.player import commands as c
from mentalpoker.player.clocks import LONGEST_STEP
from mentalpoker.player.event_filter import News
from mentalpoker.player.keyring import Keyring
from mentalpoker.player.leaving import FAREWELL_SECONDS
from mentalpoker.player.outbox import Log, Post
from mentalpoker.player.peer import Peer, Work
from mentalpoker.player.private_cards import SeatCards
from mentalpoker.player.settings import RunSettings, StoredSettings
from mentalpoker.player.waiting import missing_seats, stalled_text
from mentalpoker.storage.log_reader import LogReader
from mentalpoker.storage.table_store import ARCHIVE_VERSION, Closure, TableStore
from mentalpoker.table import watchers
from mentalpoker.table.errors import Refused
from mentalpoker.table.hand import TableHand
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.messages import Leave, Task
from netmesh.chain.events import LogStatus
from netmesh.store.interface import Store

_QUIET_SECONDS = 3.0  # before a newcomer believes bad news


class Player:
    def __init__(
        self,
        key: bytes,
        log: Log,
        disk: Store,
        checker: ProofChecker,
        settings: RunSettings,
        rng: Random,
        make_bot: Callable[[str], Bot],
    ) -> None:
        self.peer: Peer | None = None  # once the first entry is here
        self.is_level = False  # has caught up with the others at least once
        self.sees_table = False  # what he holds is as much as he will get for now
        self.finished = False
        self.failure = ""  # why we could not take part
        store = TableStore(disk)
        self.reader = LogReader(store, checker, key)
        profile = store.load("profile", StoredSettings)
        if profile is None:
            profile = StoredSettings(rng.randbytes(32))
            store.save("profile", profile)
        store.save("version", ARCHIVE_VERSION)
        self._log = log
        self._post = Post(log, key)
        keyring = Keyring(checker.group, disk, rng)
        self._parts = (key, settings, profile, store, keyring, self._post, rng, make_bot)
        self._play: TableHand | None = None
        self._observed = 0  # of the hand's events, by our bots
        self._news = News()
        self._reported = -1  # the last entry that the log knows us to have applied
        self._reported_at = 0.0
        self._outside_since = math.inf
        self._briefed: dict[bytes, bytes] = {}
        self._closed_at: float | None = None
        self._resumed_at: int | None = None  # the log's length when we came: earlier news is old
        self._has_looked_for_room = False
        self._wants_to_watch = False  # and has yet to ask

    @property
    def wake_at(self) -> float:
        return self.peer.wake_at if self.peer else math.inf

    @property
    def took_part(self) -> bool:
        """Whether the store holds anything of his: a seat, or a request that was not refused."""
        peer = self.peer
        if peer is None or peer.table.state.seats_of(peer.key):
            return peer is not None
        return not self.failure and peer.knock is not None

    def absorb(self, notices: list[Notice], status: LogStatus, now: float) -> None:
        """Takes in the entry that the follower has just applied."""
        reader, peer = self.reader, self._meet_table(status, now)
        if reader.fault:
            reader.keep_fault()
            return
        self._post.note_applied(peer.table.said if peer else ())
        if peer is None or reader.is_skimming:
            reader.keep(notices, (), status.index)
            return
        peer.doorstep = None
        if peer.state.lasting.asides or peer.state.run_out:
            claims.drop_taken_claims(peer)
        if peer.state.lasting.asides and peer.state.lasting.closed:
            claims.keep_late_claims(peer, peer.table.said)
        is_new_hand = peer.state.play is not self._play
        self._follow_hand(peer)
        own = tuple(peer.known().items()) if peer.state.changed_hands else ()
        reader.keep(notices, own, status.index)
        # Only on a hand that begins as we watch: after a restart, later seeds may exist.
        if is_new_hand and not reader.is_skimming and self._is_recent(peer):
            self._forget_old_keys(peer)
        if not (self._is_recent(peer) and (self.is_level or peer.seats)):
            self._news.pass_over(notices)
            return
        self._news.pass_on(peer, notices)
        for notice in notices:
            if notice.kind == "refused" and notice.data["author"] == peer.key:
                self._refuse(peer, notice.text, str(notice.data["code"]))

    def command(self, command: c.Command, status: LogStatus, now: float) -> None:
        peer = self._meet_table(status, now)
        if isinstance(command, c.Watch):
            self._wants_to_watch = command.on
        elif peer is None:
            self.finished |= isinstance(command, Leave | c.LeaveAfterHand)
        else:
            self._try(peer, self._obey, command)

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
        if fault := self.reader.fault:
            self.failure, self.finished = f"This table cannot be played at: {fault}.", True
        if peer is None or fault:
            return []
        peer.wake_at = now + LONGEST_STEP / 2
        self._report(peer)
        self._look_around(peer)
        if peer.state.rules.practice and not peer.settings.practises:
            self.failure = "That is a practice table, which nobody else can join."
        elif self.sees_table and not status.halted:
            self._take_part(peer)
        leaving.go_on(peer)
        self._see_if_finished(peer)
        work, peer.work = peer.work, []
        return work

    def take_notices(self) -> list[Notice]:
        if self.peer is None:
            return []
        notices, self.peer.notices = self.peer.notices, []
        return notices

    def _meet_table(self, status: LogStatus, now: float) -> Peer | None:
        table = self.reader.table
        if table is None:
            return None
        if self.peer is None:
            self.peer = Peer(*self._parts, table, status)
            self._post.recover(table.state.version)
            self._resumed_at = status.index
        self.peer.table, self.peer.status, self.peer.now = table, status, now
        return self.peer

    def _is_recent(self, peer: Peer) -> bool:
        """A newcomer is not told the whole evening, nor a returning player what he has seen."""
        return peer.table.chain.index > (self._resumed_at or 0)

    def _report(self, peer: Peer) -> None:
        """Tells the log who may take part, and tells those who may not what they need."""
        table, state = peer.table, peer.table.state
        if self._reported != table.chain.index:
            self._reported, self._reported_at = table.chain.index, peer.now
            wanted, readers = state.wanted_members, watchers.readers(state)
            self._log.applied(table.chain.index, wanted, table.barred(), readers)
        briefed, self._briefed = self._briefed, {}
        for key in sorted(peer.status.outsiders) if state.seats_of(peer.key) else ():
            if any(s.is_gone and not s.read_until for s in state.seats_of(key)[:1]):
                continue  # he is only a moment behind
            data = self._briefed[key] = briefing.briefing(state, key, missing_seats(peer))
            if data != briefed.get(key):
                self._log.brief(key, data)

    def _look_around(self, peer: Peer) -> None:
        state, status = peer.table.state, peer.status
        peer.doorstep = None
        if status.briefings and not (peer.is_at_table or status.caught_up or peer.departure):
            peer.doorstep = briefing.read(
                state, status.briefings, partial(admission.has_room, peer)
            )
            self._outside_since = min(self._outside_since, peer.now)
        self._follow_hand(peer)
        peer.clocks.advance(state, status, peer.now)
        duties = state.duties.values()
        peer.first_seen = {duty: peer.first_seen.get(duty, peer.now) for duty in duties}
        peer.attempts = {duty: peer.attempts[duty] for duty in duties if duty in peer.attempts}
        peer.stated.intersection_update(duties)
        self.is_level |= status.caught_up
        self.sees_table = self.is_level or peer.doorstep is not None
        stalled = "" if peer.seat else stalled_text(peer)
        if stalled and peer.is_time(self._reported_at + _QUIET_SECONDS):
            self.sees_table = True
            peer.warn_once(stalled)
        self._news.look_around(peer, self.is_level)
        if state.lasting.asides:
            claims.note_deadlines(peer)
            responder.claim_pots(peer)
            if state.lasting.closed or not status.can_commit:
                claims.keep_late_claims(peer, self._log.waiting())

    def _take_part(self, peer: Peer) -> None:
        if admission.is_turned_away(peer) and not peer.is_time(
            self._outside_since + _QUIET_SECONDS
        ):
            return  # the first to brief him may be a liar
        if not self._has_looked_for_room:
            self._has_looked_for_room = True
            self._look_for_room(peer)
            self._news.tell_earlier_votes(peer)
        if not peer.is_leaving and not self.failure:
            self._try(peer, self._get_in)
        if not self.is_level or peer.doorstep:
            return
        if not peer.is_leaving:
            autopilot.say_who_plays(peer)
            autopilot.come_back(peer)
            autopilot.mind_bots(peer)
            autopilot.watch_members(peer)
        autopilot.keep_time(peer)
        responder.pay(peer)

    def _look_for_room(self, peer: Peer) -> None:
        if peer.settings.wants_seat and not peer.seats:
            try:
                admission.check_room(peer, peer.state, peer.settings.name, bot=False)
            except Refused as refusal:
                self.failure = str(refusal)

    def _get_in(self, peer: Peer) -> None:
        admission.hear_answer(peer)
        if self._wants_to_watch and not peer.settings.sits_at_once:
            self._wants_to_watch = False
            admission.ask_to_watch(peer)
        if not peer.settings.sits_at_once or peer.is_at_table or peer.state.lasting.closed:
            return
        if admission.is_asking(peer):
            peer.asked_for_seat = True
        elif not peer.asked_for_seat:
            obeying.obey(peer, c.Sit())
        elif not peer.seats:
            raise Refused("The table voted not to admit you.")

    def _obey(self, peer: Peer, command: c.Command) -> None:
        if isinstance(command, c.CloseHere):
            self._close_here(peer)
        else:
            obeying.obey(peer, command)

    def _try(self, peer: Peer, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(peer, *arguments)
        except Refused as refusal:
            self._refuse(peer, str(refusal), refusal.code)

    def _refuse(self, peer: Peer, reason: str, code: str) -> None:
        if peer.settings.sits_at_once and not peer.is_at_table and not peer.departure:
            self.failure = reason
        else:
            peer.tell("refused", reason, **({"code": code} if code else {}))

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

    def _sit_down(self, peer: Peer, play: TableHand) -> None:
        peer.sights = {}
        for seat in peer.seats:
            if seat.id in play.cards.jobs[0].players:
                peer.sights[seat.id] = SeatCards(
                    play, seat.id, peer.keyring, peer.profile.sealing_key
                )
                if strategy := peer.strategy(seat):
                    if seat.id not in peer.bots:
                        peer.bots[seat.id] = peer.make_bot(strategy)
                    peer.bots[seat.id].start_hand(play.deal.names)
        if play.deal.options.bomb_pot and peer.profile.accepts_bomb_pot:
            peer.profile.accepts_bomb_pot = False
            peer.save_profile()

    def _forget_old_keys(self, peer: Peer) -> None:
        state = peer.table.state
        seats, play = state.seats_of(peer.key), state.play
        kept = [job for seat in seats if seat.debt for job, _, _ in seat.debt.jobs]
        kept += [card.job for aside in state.lasting.asides for card in aside.cards]
        is_over = state.lasting.closed or all(s.is_gone and not state.is_live(s) for s in seats)
        # At an open table, a hand that he left will call for his keys if he ever comes back.
        if play and (not is_over or not (play.settled or state.rules.sealed)):
            kept += [job.name for job in play.cards.jobs]
        peer.keyring.forget_all_but(kept)

    def _close_here(self, peer: Peer) -> None:
        missing = missing_seats(peer)
        if not missing and not peer.status.halted:
            raise Refused("The table can still go on: leave it, or vote to adjourn.")
        peer.store.save("closure", Closure(peer.table.chain.index, tuple(missing)))
        peer.tell("closed", "The table is closed on this machine; a joint resume can reopen it.")
        self.finished = True

    def _see_if_finished(self, peer: Peer) -> None:
        state, seats = peer.state, peer.seats
        is_put_out = seats and seats[0].standing > Standing.LEFT and not peer.is_at_table
        is_waiting = admission.is_asking(peer) or len(peer.post)
        if is_put_out and (seats[0].is_barred or (peer.settings.strategy and not is_waiting)):
            self.failure = f"You were {seats[0].standing.name.lower()} from this table."
        self.finished |= leaving.is_done(peer) or bool(self.failure)
        if state.lasting.closed and not self._awaits_a_claim(peer):
            self._closed_at = peer.now if self._closed_at is None else self._closed_at
            signed = not len(peer.post) and not any(task is Task.SIGN for _, task in state.duties)
            self.finished |= signed or peer.is_time(self._closed_at + FAREWELL_SECONDS)
        if self.finished:
            self._news.say_goodbye(peer)
            if state.lasting.closed or (seats and not peer.seat and not admission.is_asking(peer)):
                self._forget_old_keys(peer)

    def _awaits_a_claim(self, peer: Peer) -> bool:
        """Someone who resumes a closed table is there so that an absentee can reach it."""
        if self._is_recent(peer) or not peer.state.lasting.asides or not claims.open_pots(peer):
            return False
        peer.warn_once("A pot can still be claimed, so this stays open until it is, or you quit.")
        return True
