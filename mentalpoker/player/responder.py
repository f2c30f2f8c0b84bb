"""Sends what the table is waiting for from our seats: moves, keys, proofs and signatures.

It goes by the committed log alone, so no key leaves before the table has asked for it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from games.actions import Action, IllegalAction, Show
from games.engine.hand import Hand
from games.engine.pending import Deliver
from games.format.library import bundled_game, bundled_names
from games.slots import Place
from games.turns import default_action
from mentalpoker.deck.keys_owed import own_hidden_cards
from mentalpoker.deck.passes import Job
from mentalpoker.player import time_bank
from mentalpoker.player.bots import Bots
from mentalpoker.player.clocks import Clocks
from mentalpoker.player.consent import Consent
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import OutOfTime, Warned, WarningKind
from mentalpoker.player.keyring import LostKey
from mentalpoker.player.leaving import Departure
from mentalpoker.player.outbox import Kinds, TableOutbox
from mentalpoker.player.private_cards import PrivateCards
from mentalpoker.player.settings import Settings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.sra.relock import Relock
from mentalpoker.sra.shuffle import Shuffle
from mentalpoker.table import messages as m
from mentalpoker.table import next_hand, set_aside_pots, signed_lines
from mentalpoker.table.errors import Refused
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import Task
from mentalpoker.table.rules import fits, game_of
from mentalpoker.table.state import Duty

# No honest duty takes this many messages. The limit keeps a fault of ours from flooding the log.
_MOST_ATTEMPTS = 20
_RUN_OUT_SECONDS = 1.2  # for people to take in each card of an all-in
_DEALING_SECONDS = 0.25
_LOOK_AFTER_FOLDS = 0.5  # as a share of the look at a showdown
_ANSWERS: dict[Task, Kinds] = {
    Task.DECIDE: m.Act,
    Task.KEYS: m.Open | m.Seal | m.Answer,
    Task.HAND_PASS: m.Pass,
    Task.DECK_PASS: m.Pass,
    Task.CHOOSE: m.Choose,
    Task.READY: m.Ready,
}


@dataclass(frozen=True, eq=False)
class Work:
    """Slow work that touches nothing shared. The caller runs it, and hands back its result."""

    duty: Duty
    run: Callable[[], Any]
    finish: Callable[[Any], None]


@dataclass
class Responder:
    here: Viewpoint
    settings: Settings
    consent: Consent
    cards: PrivateCards
    bots: Bots
    departure: Departure
    outbox: TableOutbox
    clocks: Clocks
    events: EventFilter
    rng: Random
    _new_work: list[Work] = field(default_factory=list)
    _working: set[Duty] = field(default_factory=set)
    _attempts: WeakKeyDictionary[Duty, int] = field(default_factory=WeakKeyDictionary)
    _hand_to_show = 0
    _look_until = 0.0  # at the last result

    def own_turn(self) -> Duty | None:
        """The decision that waits for the person at the keyboard."""
        for seat in self.here.seats:
            duty = self.here.state.duties.get((seat.id, Task.DECIDE))
            if duty and self.settings.strategy(seat) is None and self._is_unanswered(duty):
                return duty
        return None

    def decide(self, turn: bytes, action: Action) -> None:
        duty = self.own_turn()
        if duty is None or duty.turn != turn:
            raise Refused("not-your-turn/passed") if duty else Refused("not-your-turn")
        own = self.cards.by_seat[duty.seat]
        try:
            own.play.hand.check(own.index, action)
        except IllegalAction as error:
            raise Refused("illegal-action", str(error)) from None
        self._act(duty, action)

    def show_after_hand(self) -> None:
        play, seat = self.here.state.play, self.here.seat
        if play is None or seat is None or not own_hidden_cards(play.cards, seat.id):
            raise Refused("nothing-to-show")
        self._hand_to_show = play.deal.number

    def look_at_result(self) -> None:
        """Puts off signing for the next hand, so that the person can see how this one ended."""
        play = self.here.state.play
        share = 1 if play and (len(play.hand.live) > 1 or play.shown) else _LOOK_AFTER_FOLDS
        self._look_until = self.clocks.now + share * self.settings.run.result_seconds

    def stop_looking(self) -> None:
        self._look_until = 0

    def step(self) -> list[Work]:
        state = self.here.state
        for seat in self.here.seats:
            try:
                self._reveal(seat)
                self._show(seat)
                for task in _ANSWERS:
                    duty = state.duties.get((seat.id, task))
                    if duty and not self._is_moot(task) and self._is_unanswered(duty):
                        self._respond(seat, duty)
            except LostKey:
                self.events.warn_once(Warned(WarningKind.LOST_KEYS))
        if person := self.here.person:
            line = signed_lines.signature(state, person)
            if line and not self.outbox.has(type(line) | m.AskSeat):
                self.outbox.send(line)
        work, self._new_work = self._new_work, []
        return work

    def finish(self, work: Work, result: object) -> None:
        """Sends a proof or a bot's decision, unless the table has moved on meanwhile."""
        duty = work.duty
        self._working.discard(duty)
        if self.here.state.duties.get((duty.seat, duty.task)) is duty:
            work.finish(result)

    def _is_unanswered(self, duty: Duty) -> bool:
        if duty in self._working or self._attempts.get(duty, 0) >= _MOST_ATTEMPTS:
            return False
        if duty.task is Task.CHOOSE:
            return not self.outbox.has(m.Choose)
        return not self.outbox.has(_ANSWERS[duty.task], duty.seat, duty.turn)

    def _is_moot(self, task: Task) -> bool:
        """A leaver signs for no more hands, but shuffles on until they go, to hold nobody up."""
        if task is Task.DECK_PASS:
            return self.departure.is_now
        return self.departure.request is not None and task in (Task.CHOOSE, Task.READY)

    def _respond(self, seat: Seat, duty: Duty) -> None:
        state = self.here.state
        if duty.task is Task.DECIDE:
            self._take_turn(duty)
        elif duty.task is Task.KEYS:
            self._send_keys(duty)
        elif duty.task is Task.HAND_PASS and state.play and state.play.cards.job:
            self._prove(duty, state.play.cards.job)
        elif duty.task is Task.DECK_PASS and state.upcoming:
            # The hand's first cards come before the next deck, on a machine that does both.
            play = state.running
            is_dealing = play is not None and play.actor is None and state.upcoming.deck.step == 0
            if not is_dealing or self.clocks.has_waited(duty, _DEALING_SECONDS):
                self._prove(duty, state.upcoming.deck)
        elif duty.task is Task.READY:
            self._get_ready(seat, duty)
        elif duty.task is Task.CHOOSE:
            self._choose(seat, duty)

    def _answer(self, duty: Duty, message: m.Message) -> None:
        self._attempts[duty] = self._attempts.get(duty, 0) + 1
        self.outbox.send(message, duty.turn)

    def _start(self, work: Work) -> None:
        self._working.add(work.duty)
        self._new_work.append(work)

    def _take_turn(self, duty: Duty) -> None:
        own, bot = self.cards.by_seat[duty.seat], self.bots.by_seat.get(duty.seat)
        turn = own.play.hand.turn
        if turn is None:
            return
        if self.departure.is_now:
            # We stay only for an all-in. With none, we are about to fold or to go without a word.
            if self.here.is_all_in and not self.outbox.has(m.Act, duty.seat):
                self._act(duty, default_action(turn))
        elif bot is None:
            if not self.clocks.is_out_of_time(duty) or self.outbox.has(m.UseTimeBank):
                return
            if time_bank.is_due(self.here.state, duty.seat) and self.outbox.may_request():
                self.outbox.send(m.UseTimeBank())
            else:
                self._act(duty, default_action(turn), timed_out=True)
        elif self.clocks.has_waited(duty, self.settings.run.think_seconds):
            if bot.is_instant:
                self._act(duty, bot.decide(own.view()))
            else:
                self._start(Work(duty, partial(bot.decide, own.view()), partial(self._act, duty)))

    def _act(self, duty: Duty, action: Action, timed_out: bool = False) -> None:
        own = self.cards.by_seat[duty.seat]
        keys = own.fold_keys() if own.play.is_fold(action) else ()
        if isinstance(action, Show):  # its keys save each player at a showdown a round of the log
            keys = own.show_keys()
        self._answer(duty, m.Act(duty.seat, own.play.tag, action, keys, timed_out))

    def _send_keys(self, duty: Duty) -> None:
        own, run = self.cards.by_seat[duty.seat], self.settings.run
        pause: float = own.play.pause if run.honours_waits else 0
        if run.result_seconds and _is_run_out(own.play.hand):
            pause = max(pause, _RUN_OUT_SECONDS)
        if self.clocks.has_waited(duty, pause):
            self._answer(duty, own.keys_owed(self.here.state))

    def _prove(self, duty: Duty, job: Job) -> None:
        task = job.task()

        def send(proof: Shuffle | Relock) -> None:
            job.checker.vouch_for(task.context, proof)
            if isinstance(proof, Shuffle):
                self._answer(duty, m.Shuffled(duty.seat, job.name, proof))
            else:
                self._answer(duty, m.Relocked(duty.seat, job.name, proof))

        self._start(Work(duty, self.cards.keyring.prover(duty.seat, task), send))

    def _get_ready(self, seat: Seat, duty: Duty) -> None:
        state, settings, outbox, terms = self.here.state, self.settings, self.outbox, duty.detail
        owes_keys = (seat.owed_reveal and not outbox.has(m.Reveal, seat.id)) or (
            set_aside_pots.unopened(state, seat) and not outbox.has(m.Claim, seat.id)
        )
        if not isinstance(terms, m.Terms) or owes_keys:
            return
        is_person = seat.owner is None and settings.strategy(seat) is None
        # A person pays for their bots' losses, so the bots wait for that person's consent too.
        if settings.run.strategy is None and not self.consent.covers(terms):
            decline = m.SitOut(declines=True) if is_person else m.RemoveBot(seat.id)
            if self.clocks.is_out_of_time(duty) and not outbox.has(type(decline), turn=duty.turn):
                self._answer(duty, decline)
                if is_person:
                    self.events.tell(OutOfTime(choosing=False))
        elif self.clocks.is_time(self._look_until):
            played = min(round(self.clocks.played), 86_400) if state.lasting.hands else 0
            stored, wall_time = settings.stored, int(settings.run.wall_clock())
            wishes = (stored.straddle and is_person, stored.run_twice or not is_person)
            self._answer(duty, m.Ready(seat.id, terms, played, wall_time, *wishes))

    def _choose(self, seat: Seat, duty: Duty) -> None:
        state = self.here.state
        if self.settings.strategy(seat) is not None:
            players = next_hand.players_next(state)
            offered = map(bundled_game, bundled_names())
            if state.is_signed_tournament:
                offered = map(game_of, state.lasting.mix.games)
            sources = [game.source for game in offered if fits(game, players)]
            self._answer(duty, m.Choose(self.rng.choice(sources) if sources else None))
        elif self.clocks.is_out_of_time(duty):
            self._answer(duty, m.Choose(None))
            self.events.tell(OutOfTime(choosing=True))

    def _reveal(self, seat: Seat) -> None:
        owed = seat.owed_reveal
        if owed and not seat.is_barred and not self.outbox.has(m.Reveal, seat.id):
            keys = self.cards.keyring.release(seat.id, owed.key_names(), owed.check)
            self.outbox.send(m.Reveal(seat.id, owed.tag, keys))

    def _show(self, seat: Seat) -> None:
        own = self.cards.by_seat.get(seat.id) if seat.owner is None else None
        if own and own.play.over and own.play.deal.number == self._hand_to_show:
            self._hand_to_show = 0
            hidden = own_hidden_cards(own.play.cards, seat.id).values()
            if keys := own.keys((position, seat.id) for position in hidden):
                self.outbox.send(m.ShowAfterHand(seat.id, own.play.tag, keys))


def _is_run_out(hand: Hand) -> bool:
    """Whether the hands lie open and only cards are left to come."""
    held = [slot for slot in hand.slots if slot.owner in hand.live and slot.place is Place.HELD]
    coming = hand.pending.slots if isinstance(hand.pending, Deliver) else ()
    dealt = [slot for slot in held if slot.id not in coming]
    with_chips = sum(bool(hand.stacks[seat]) for seat in hand.live)
    return with_chips < 2 and bool(dealt) and all(slot.face is not None for slot in dealt)
