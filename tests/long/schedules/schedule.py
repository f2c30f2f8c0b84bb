"""Plays the evening of one seed before the referees, and says how it ended."""

import traceback
from pathlib import Path

from mentalpoker.player.waiting import missing_seats
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.hand_record import HandRecord, Outcome
from mentalpoker.table.lasting_state import Standing
from netmesh.chain.election_rule import is_majority
from netmesh.replica.frames import Submission
from tests.long.schedules import rivals
from tests.long.schedules.accounts import Accounts
from tests.long.schedules.casting import FAULTS_S, IDEAL, LISTED, Cast
from tests.long.schedules.manners import Manners
from tests.long.schedules.rights import Rights
from tests.long.schedules.standins import Prover, standing_in
from tests.long.schedules.verdict import Verdict
from tests.support.log.checks import check_log, is_halted, split_pairs
from tests.support.sra.small import small_group
from tests.support.table import readings
from tests.support.table.referee import Referee

STORM_S = 50
RECOVERY_S = 200
LONGEST_PAUSE_S = 1900


def _admitted(state):
    seats = [seat for seat in state.lasting.seats if not seat.is_gone or state.is_dealt_in(seat)]
    return {seat.key for seat in seats} | readings.watchers(state)


def _is_shut_out(guest):
    """Someone who was voted off is sent no later hands, though their program may stay on."""
    seats = guest.state.seats_of(guest.peer.key)
    return bool(seats) and seats[0].standing > Standing.LEFT and not guest.state.is_live(seats[0])


class Schedule:
    """A storm of a few hands, and then a calm in which every honest player must finish another."""

    def __init__(self, seed, tier=None):
        self.cast = cast = Cast(seed, Prover(small_group()), tier)
        self.evening = evening = cast.evening
        self.verdict = verdict = Verdict()
        self.ending = "failed"
        self.story = []  # what honest players were told, and when
        self._referee = Referee(evening)
        self._accounts = Accounts(evening, cast.eyes, verdict)
        self._rights = Rights(evening, cast.eyes, verdict, self._accounts)
        self._manners = Manners(evening, cast.eyes, verdict)
        self._seen = -1, None  # the last entry judged: its index and hash
        self._state = None
        self._admitted = {}  # by key: the last entry at which it had a right to watch
        self._deals = {}  # by hand: the entry that began it, and whether it had a new deck
        self._tags = {}  # the entry that began each one's hand
        if cast.tier == IDEAL:
            evening.on_table.append(self._see_table)
        else:
            evening.on_entry.append(self._see_peer)
            evening.on_frame.append(self._see_frame)

    def play(self):
        try:
            with standing_in(self.evening.checker):
                self.cast.arrive()
                self.ending = self._play()
        except AssertionError as failure:
            kind, _, detail = str(failure).partition(": ")
            self.verdict.fail(kind or traceback.format_exc(limit=-1), detail)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__} in {Path(place.filename).name}, {place.name}"
            self.verdict.fail(kind, traceback.format_exc(limit=-8))
        return self

    def _see_table(self, table, events):
        self.story += [(self.evening.now, event) for event in events]
        self._referee.see(table.state)
        self._judge(table)

    def _see_peer(self, app):
        """Follows one history, through whichever honest peer first has each entry."""
        table, (index, head) = app.player.reader.table, self._seen
        is_next = table.chain.index > index and app.peer.store.digest(index) == head
        if app.peer.is_honest and is_next:
            told = [event for _, event in self.story[-40:]]
            news = [event for event in app.player.events._untaken if event not in told]
            self.story += [(self.evening.now, event) for event in news]
            self._judge(table)

    def _judge(self, table):
        self._seen, self._state = (table.chain.index, table.chain.head), table.state
        self._accounts.see(table.state)
        self._rights.see(table.state)
        self._manners.see(table)
        self._admitted |= dict.fromkeys(_admitted(table.state), table.chain.index)
        if play := table.state.running:
            began, _ = self._deals.get(play.deal.number, (table.chain.index, 0))
            self._deals[play.deal.number] = began, len(play.cards.jobs) > 1
            self._tags[play.tag] = began

    def _finished_hands(self):
        state = self._state
        return state.lasting.hands - bool(state.running) if state else 0

    def _honest(self):
        """Those who are still there."""
        guests = [self.evening.guests[peer.key] for peer in self.evening.honest if peer.is_running]
        return [guest for guest in guests if guest.player.has_table and guest not in self.cast.gone]

    def _have_claimed(self):
        """Whether the honest who are there have opened their keys to every pot."""
        state, keys = self._state, {guest.peer.key for guest in self._honest()}
        awaited = (
            [seat for aside in state.lasting.pots_aside for seat in aside.awaited] if state else []
        )
        return all(state.seat(seat).key not in keys for seat in awaited)

    def _is_over(self):
        if self.cast.tier == IDEAL:
            return self.evening.refusal or (self._state and self._state.lasting.closed)
        honest = self._honest()
        return all(
            guest.peer.status().halted or guest.state.lasting.closed for guest in honest
        ) and (bool(honest) or (self._state and self._state.lasting.closed))

    def _play(self):
        cast, evening = self.cast, self.evening

        def has_stormed():
            is_enough = self._finished_hands() >= cast.hands or cast.tier == LISTED
            return self._is_over() or (is_enough and cast.is_calm)

        def has_played_on():
            states = [guest.state for guest in self._honest() if not _is_shut_out(guest)]
            return states and all(s.lasting.hands - bool(s.running) > dealt for s in states)

        evening.run(FAULTS_S + 0.001 if cast.tier == LISTED else 0.1)
        evening.run(STORM_S, has_stormed, every=0.1)
        if cast.opponent and cast.rng.random() < 0.5:
            cast.opponent.is_active = False
        dealt = self._finished_hands()
        evening.run(RECOVERY_S, lambda: has_played_on() or self._is_over(), every=0.1)
        if self._state and self._state.running:  # it may only just have been dealt
            evening.run(RECOVERY_S, lambda: has_played_on() or self._is_over(), every=0.1)
        if self._state and self._state.lasting.paused_by is not None:
            evening.run(LONGEST_PAUSE_S, lambda: has_played_on() or self._is_over(), every=1)
        if self._state and self._state.lasting.closed:
            evening.run(1)  # for the signatures
        evening.run(15, self._have_claimed)
        played_on = has_played_on()
        self._manners.close(self._honest())
        if self._check_refusals():
            return "refused as crooked"
        ending = self._end_ideal() if cast.tier == IDEAL else self._end_real()
        self._check_ledgers(is_stopped=not played_on)
        if ending or (self._state and self._state.lasting.closed):
            return ending or "closed"
        return "played on" if played_on else self._excuse()

    def _end_ideal(self):
        evening, rng = self.evening, self.cast.rng
        if rng.random() < 0.1 and self._state:
            _, verification = rivals.findings_of(evening.scribe.store(), evening.checker)
            assert verification.table.state.lasting == self._state.lasting, "verify disagrees"
        # A history with a second deck has the most messages that could mean something else.
        began = [index for index, has_new_deck in self._deals.values() if has_new_deck]
        if self._deals and rng.random() < (0.7 if began else 0.1):
            began = began or [index for index, _ in self._deals.values()]
            fork = rng.choice(began) + rng.choice([0, 0, 1, 2, 5])
            victim = rng.choice(evening.honest).key
            self.verdict.counts["rival histories"] += 1
            if said := rivals.frame(evening, evening.scribe.entries, fork, victim, rng):
                self.verdict.fail("a rival history frames an honest player", said[-1])
        return

    def _end_real(self):
        evening, cast = self.evening, self.cast
        check_log(evening)
        self._check_transcripts()
        if not is_halted(evening):
            assert not split_pairs(evening) or cast.is_partitioned, "a split with no partition"
            return "split with evidence" if split_pairs(evening) else None
        assert len(evening.honest) < len(evening.peers), "halted with no liar"
        members = self._state.members
        if not cast.is_partitioned and 2 * len(members & cast.eyes.keys) < len(members):
            self.verdict.fail("a minority halts the table with no partition")
        return "halted with evidence"

    def _check_transcripts(self):
        """Peers with the same last entry write the same bytes, so each history is verified once."""
        by_head = {guest.peer.store.entries[-1].digest: guest for guest in self._honest()}
        for guest in list(by_head.values())[:2]:
            store = TableStore(guest.peer.store)
            findings, verification = rivals.findings_of(store, self.evening.checker)
            assert verification.table.state.lasting == guest.state.lasting, "verify disagrees"
            played = {}
            for record in findings:
                if (
                    isinstance(record, HandRecord)
                    and record.verdict.outcome is not Outcome.UNFINISHED
                ):
                    # A hand that was set aside is given again once it is run out.
                    begun = played.get(record.deal.number, ())
                    assert record.moves[: len(begun)] == begun, "a run-out rewrites its hand"
                    played[record.deal.number] = record.moves
            for number, moves in played.items():
                assert store.record(number).moves == moves, "a stored hand is not the one played"

    def _see_frame(self, peer, sender, frame):
        """No honest peer sends any part of a hand to a key that has had no right to see it."""
        is_admitted = self._admitted.get(peer.key) == self._seen[0]
        if is_admitted or sender in self.cast.eyes.keys or not self._deals:
            return
        entries = getattr(frame, "entries", ())
        signed = [each for entry in entries for each in getattr(entry.payload, "messages", ())]
        for each in [frame.message] if isinstance(frame, Submission) else signed:
            tag = getattr(readings.message_in(self._state, each.body), "hand", None)
            if self._admitted.get(peer.key, -1) < self._tags.get(tag, -1):
                who = f"{self.evening.guests[peer.key].name} at {self.evening.now:.2f} s"
                self.verdict.fail("a key that is not admitted learns a hand", who)

    def _players(self):
        """Those of the honest, with the programs that have ended last."""
        people = [getattr(self.evening.guests[p.key], "person", None) for p in self.evening.honest]
        ended = [person.last_run for person in people if person and person.last_run]
        return [guest.player for guest in self._honest()] + ended

    def _check_refusals(self):
        """Says whether honest programs have refused the table, as they should a crooked one."""
        failures = [player.failure for player in self._players() if player.failure]
        if any(each.reason in ("vote/displaced", "polls-full") for each in failures):
            self.verdict.fail("the opponent keeps an honest newcomer out")
        reasons = [each.details[0] for each in failures if each.reason == "bad-table"]
        reasons += filter(None, [getattr(self.evening, "refusal", None)])
        members = self._state.members if self._state else ()
        if reasons and 2 * len(self.cast.eyes.keys.intersection(members)) < len(members):
            self.verdict.fail("a minority makes honest programs give up the table", reasons[0])
        return bool(reasons)

    def _check_ledgers(self, is_stopped):
        present = {guest.peer.key for guest in self._honest()}
        players = [player for player in self._players() if player.has_table]
        for player in [p for p in players if p.here.table.chain.head == self._seen[1]][:2]:
            shown = readings.ledger_of(player, missing_seats(player.here, player.clocks))
            self._accounts.close(player.here.table.state, shown, is_stopped, present)

    def _excuse(self):
        """The only reasons for which a healed table may stand still."""
        honest = self._honest()
        keys = {guest.peer.key for guest in honest}
        if self.cast.tier == IDEAL:
            chains = [self.evening.table.chain]
        else:
            replicas = [guest.peer.replica._state for guest in honest]
            chains = [state.chain for state in replicas]
            chains += [
                node.chain for state in replicas for node in state.uncommitted.nodes.values()
            ]
        if not honest or not all(is_majority(keys, chain.members) for chain in chains):
            return "waiting without an honest majority"
        state = honest[0].state
        keen = {
            g.peer.key
            for g in honest
            if g.settings.strategy
            or (state.lasting.mix in g.person.mixes and not g.person.minds_the_rules())
        }
        able = [s for s in state.lasting.seats if s.key in keen and s.stack and not s.is_gone]
        if state.rules.tournament and state.lasting.hands:  # some may have missed its start
            able = [seat for seat in able if seat.place is not None]
        needed = 2 if state.lasting.started else state.rules.players
        if state.running or len(able) >= needed:
            is_paused = state.lasting.paused_by is not None
            self.verdict.fail("a pause never ends" if is_paused else "play did not resume")
        return "waiting for players"
