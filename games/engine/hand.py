"""One hand of any game, with no I/O and no randomness.

The hand runs its game's steps until it needs something, and says what in `pending`: cards to be
delivered or returned, a pause, or a player's action. It never sees a hidden face, so the same
engine serves live play, verification, replay and simulation.
"""

from collections.abc import Mapping, Sequence

from games.actions import Action, IllegalAction
from games.cards import Card
from games.engine.betting import BettingRound
from games.engine.card_steps import Draw, Exposing, change_cards
from games.engine.dealing import start_deal
from games.engine.forced_bets import post_bomb_pot, post_forced
from games.engine.pending import Delay, Deliver, Pending, Return
from games.engine.showdown import Showdown, award_uncontested, showing_order
from games.engine.state import HandState, RunningStep
from games.events import Killed, RunTwice, Street
from games.rules import model
from games.rules.capacity import card_use, steps_ahead
from games.rules.hand_options import HandOptions
from games.rules.model import Game, Step
from games.rules.stakes import Stakes
from games.slots import Place
from games.turns import Turn, is_legal
from games.view import HandView, SeatView, Status

_NO_OPTIONS = HandOptions()
_NOT_TURNS = (Deliver, Return, Delay)


class Hand:
    """Seats count from the dealer's left, so the dealer is last.

    `stacks`, `live`, `slots` and `events` are the engine's own lists: read them, never change them.
    """

    def __init__(
        self, game: Game, stacks: Sequence[int], stakes: Stakes, options: HandOptions = _NO_OPTIONS
    ) -> None:
        _check_setup(game, stacks, stakes, options)
        self.game, self.stakes, self.options = game, stakes, options
        self._state = state = HandState(game, stacks, stakes, options)
        self.stacks = state.stacks
        self.live = state.live
        self.slots = state.piles.slots
        self.events = state.events
        self.street = ""
        self.pending: Pending | None = None
        self._running: RunningStep | None = None
        self._begun = 0  # how many steps have been started
        self._rerun_from = 0
        self.events += [Killed(seat, True) for seat in sorted(set(options.absent))]
        if options.bomb_pot:
            post_bomb_pot(state)
        if len(self.live) == 1:
            # With only one player present no cards are dealt, but absent seats still pay blinds.
            for step in game.forced_bets:
                post_forced(state, step)
        self._advance()

    @property
    def turn(self) -> Turn | None:
        """What is pending, if it is a player's turn."""
        return None if isinstance(self.pending, _NOT_TURNS) else self.pending

    @property
    def stub(self) -> int:
        """How many cards are left in the deck."""
        return self._state.piles.stub

    @property
    def is_opening(self) -> bool:
        """Whether betting has yet to start. Until then, even a seat that is out may owe a blind."""
        return self.pending is not None and self._state.opening

    @property
    def is_run_out(self) -> bool:
        """Whether someone is all-in and nobody has a choice left, so that the hands are shown."""
        piles = self._state.piles
        is_open = self.pending is not None and (piles.hands_open or piles.at_showdown)
        return is_open and not all(self.stacks[seat] for seat in self.live)

    def check(self, seat: int, action: Action) -> None:
        """Raises IllegalAction unless `act` would accept this."""
        turn = self.pending
        if turn is None:
            raise IllegalAction("The hand is over.")
        if isinstance(turn, _NOT_TURNS) or turn.seat != seat:
            raise IllegalAction("It is not your turn.")
        if not is_legal(turn, action):
            raise IllegalAction("That is not one of your choices now.")

    def act(self, seat: int, action: Action) -> None:
        self.check(seat, action)
        if self._running:
            self._running.act(seat, action)
        self._advance()

    def delivered(self, faces: Mapping[int, Card | None]) -> None:
        """Answers a Deliver. `faces` holds at least each of its slots whose audience is ALL.

        A face is None if a recorded hand does not say what the card was. Such a card is ignored,
        both in deciding who opens and at the showdown.
        """
        if not isinstance(self.pending, Deliver):
            raise ValueError("No cards are waiting to be delivered.")
        self._state.piles.delivered(faces)
        if self._state.wild_makers:
            self._state.update_wilds()
        self._advance()

    def proceed(self) -> None:
        """Answers a Return or a Delay."""
        if not isinstance(self.pending, Return | Delay) or not self._running:
            raise ValueError("The hand is not waiting for a return or a pause.")
        if isinstance(self.pending, Return):
            self._state.piles.returned(self.pending)
        self._running.proceed()
        self._advance()

    def open_with(self, seat: int) -> None:
        """Makes this seat open the next betting round, for a record that lacks some upcards."""
        self._state.next_opener = seat

    def kill(self, seat: int) -> None:
        """Takes a seat out of the hand at any moment. It gets none of its chips back.

        `pending` may change. Nothing happens if the seat is already out or the hand is over.
        """
        if self.pending is not None and seat in self.live:
            self.events.append(Killed(seat))
            self._state.fold(seat)
            if (
                isinstance(self.pending, Deliver)
                and len(self.live) > 1
                and self._state.piles.batches
            ):
                self.pending = self._state.piles.delivery()  # the rest of it, and no more cards
            else:
                self._advance()

    def cards_needed(self) -> int:
        """At most how many more slots the hand makes before its next shuffle.

        While a shuffle is pending, this counts those that follow it.
        """
        if self.pending is None:
            return 0
        state, ahead = self._state, steps_ahead(self.game)
        use = card_use(self.game, state.players)
        start = self._begun - bool(self._running and self._running.will_deal)
        needed = use.cards_from(start, len(self.live))
        if self._begun - bool(self._running) <= ahead.last_upcards:
            needed += use.extra_cards - state.extra_cards
        if state.piles.run == 1:
            needed += ahead.runouts[self._rerun_from]
        elif state.piles.run == 0 and self.options.run_twice:
            needed += max(ahead.runouts[self._begun :])
        if use.returns_unshuffled:
            return needed
        coming = len(self.pending.slots) if isinstance(self.pending, Return) else 0
        return min(needed, self.stub + coming)

    def view(self, seat: int | None, known: Mapping[int, Card]) -> HandView:
        """The hand with the public faces and those in `known`, which maps slots to faces."""
        state, over = self._state, self.pending is None
        return HandView(
            game=self.game,
            stakes=self.stakes,
            seat=seat,
            seats=tuple([self._seat_view(each, known) for each in range(state.players)]),
            board=tuple([slot.view(known.get(slot.id)) for slot in state.piles.board]),
            pots=() if over else tuple(state.pots()),
            street=self.street,
            step=self._begun if isinstance(self._running, Showdown) else self._begun - 1,
            stub=self.stub,
            wilds=state.wilds,
            turn=self.turn,
            events=tuple(self.events),
            over=over,
        )

    def _seat_view(self, seat: int, known: Mapping[int, Card]) -> SeatView:
        state, piles = self._state, self._state.piles
        if seat in self.live:
            status = Status.ACTIVE if state.stacks[seat] else Status.ALL_IN
        else:
            status = Status.ABSENT if seat in self.options.absent else Status.FOLDED
        discards = [slot for slot in piles.discarded[seat] if slot.place is Place.DISCARDED]
        return SeatView(
            state.stacks[seat],
            state.bets[seat],
            state.bets[seat] + state.paid[seat] + state.dead[seat],
            status,
            tuple([slot.view(known.get(slot.id)) for slot in piles.held[seat]]),
            tuple([slot.view(known.get(slot.id)) for slot in discards]),
        )

    def _advance(self) -> None:
        state, steps = self._state, self.game.steps
        while len(self.live) > 1:
            running = self._running
            if running:
                self.pending = running.next()
                if self.pending is not None or isinstance(running, Showdown):
                    return
                self._running = self._after_betting() if isinstance(running, BettingRound) else None
                continue
            step = steps[self._begun] if self._begun < len(steps) else None
            if state.piles.batches and (not isinstance(step, model.DealStep) or step.street):
                self.pending = state.piles.delivery()
                return
            if step:
                self._begun += 1
                self._running = self._start(step)
            elif state.piles.run == 1:
                state.piles.run, self._begun = 2, self._rerun_from
            else:
                self._running = Showdown(state)
        award_uncontested(state)
        self.pending = None

    def _start(self, step: Step) -> RunningStep | None:
        state = self._state
        if step.street:
            self.street = step.street
            self.events.append(Street(step.street))
        if isinstance(step, model.BetStep):
            skipped = state.opening and self.options.bomb_pot > 0
            state.opening = False
            if skipped:
                return self._after_betting()
            return BettingRound(state, step) if state.seats_for(step) else None
        if isinstance(step, model.DealStep):
            return start_deal(state, step)
        if isinstance(step, model.AnteStep | model.BlindsStep):
            post_forced(state, step)
        elif isinstance(step, model.ChangeStep):
            change_cards(state, step)
        elif isinstance(step, model.DiscardStep):
            return Draw(state, step)
        elif isinstance(step, model.ExposeStep):
            return Exposing(state, step)
        else:
            return Waiting(step.seconds)
        return None

    def _after_betting(self) -> RunningStep | None:
        """Shows the hands if nobody can bet or choose any more."""
        with_chips = [seat for seat in self.live if self.stacks[seat]]
        if len(with_chips) > 1 or self._state.piles.hands_open:
            return None
        ahead = steps_ahead(self.game)
        if self._begun <= ahead.last_choice:
            return None
        self._rerun_from = self._begun
        return AllIn(self._state, ahead.runouts[self._begun])


def _check_setup(game: Game, stacks: Sequence[int], stakes: Stakes, options: HandOptions) -> None:
    players = len(stacks)
    game.check_players(players)
    if min(stacks) <= 0:
        raise ValueError("Every player in a hand needs chips.")
    if options.absent and not set(options.absent) < set(range(players)):
        raise ValueError("The absent seats must be some of the hand's seats, and not all.")
    if not {*options.coming_in, *options.making_up} <= set(range(players)):
        raise ValueError("Only the hand's own seats can post.")
    if {len(stakes.seat_antes), len(stakes.seat_blinds)} - {0, players}:
        raise ValueError("Antes and blinds by seat need one amount for each seat.")
    if min((options.bomb_pot, *stakes.seat_antes, *stakes.seat_blinds)) < 0:
        raise ValueError("A forced bet cannot be negative.")


class Waiting(RunningStep):
    def __init__(self, seconds: int) -> None:
        self._pause = Delay(seconds) if seconds else None

    def next(self) -> Pending | None:
        return self._pause

    def proceed(self) -> None:
        self._pause = None


class AllIn(RunningStep):
    """No decision is left: the hands are shown before another card is dealt."""

    def __init__(self, state: HandState, runout: int) -> None:
        self._state, self._runout = state, runout
        state.piles.hands_open = True
        for seat in showing_order(state):
            state.piles.open_hand(seat)

    def next(self) -> Pending | None:
        state, piles = self._state, self._state.piles
        if piles.batches:
            return piles.delivery()
        agreed = all(seat in state.options.run_twice for seat in state.live)
        if agreed and 0 < 2 * self._runout <= piles.stub:
            piles.run = 1
            state.events.append(RunTwice())
        return None
