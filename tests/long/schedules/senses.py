"""What the opponent can see: the table, its own keys, and any key that anyone has sent."""

from games.cards import rank_of
from games.engine.pending import Deliver
from mentalpoker.table.messages import Task
from tests.long.schedules.runouts import run_out


class Eyes:
    """Reads the cards whose every lock is the opponent's, or was opened in its hearing."""

    def __init__(self, evening):
        self.keys = set()  # its own and its partners'
        self._prover = evening.checker
        self._sent = set()
        evening.on_send.append(self._overhear)

    def seats(self, state):
        return {seat.id for seat in state.lasting.seats if seat.key in self.keys}

    def can_read(self, position, seats):
        return not position.holders.isdisjoint(seats) or all(
            seat in seats or self._prover.keys[position.locks[seat]] in self._sent
            for seat in position.unopened()
        )

    def cards(self, state):
        """By slot, with None for those that the opponent cannot read."""
        play, seats = state.play, self.seats(state)
        at, deck = play.cards.at, play.hand.game.deck
        return [
            deck[self._prover.card_at(at[slot])]
            if slot in at and self.can_read(at[slot], seats)
            else None
            for slot in range(len(play.hand.slots))
        ]

    def _overhear(self, app, message):
        if isinstance(keys := getattr(message, "keys", None), tuple):
            self._sent.update(int.from_bytes(key.value) for key in keys)


class Senses:
    """The cues that tell the opponent when to act. Each is a method of the table's state."""

    def __init__(self, eyes, rng):
        self._eyes, self._rng = eyes, rng
        self._prospect = None, 0

    def in_the_lobby(self, state):
        return not state.lasting.started

    def between_hands(self, state):
        return state.lasting.started and not state.running

    def in_a_hand(self, state):
        return state.running and not self._eyes.seats(state).isdisjoint(state.play.cards.live)

    def out_of_the_hand(self, state):
        return state.running and not self.in_a_hand(state)

    def own_turn(self, state):
        return state.running and state.play.actor in self._eyes.seats(state)

    def another_owes(self, state):
        seats = self._eyes.seats(state)
        return any(seat not in seats and task is not Task.PRESENCE for seat, task in state.duties)

    def own_choice(self, state):
        return any((seat, Task.CHOOSE) in state.duties for seat in self._eyes.seats(state))

    def a_vote_is_open(self, state):
        return bool(state.lasting.polls)

    def a_new_deck(self, state):
        return state.running and (state.play.cards.job or state.play.cards.jobs[1:])

    def all_in(self, state):
        return state.running and any(not state.play.hand.stacks[i] for i in state.play.hand.live)

    def someone_is_broke(self, state):
        return any(not seat.stack for seat in state.lasting.seats)

    def last_to_leave(self, state):
        return state.lasting.started and state.members <= self._eyes.keys

    def a_blind_is_next(self, state):
        upcoming = state.upcoming
        return upcoming and not self._eyes.seats(state).isdisjoint(upcoming.plan.dealt[:2])

    def reads_early(self, state):
        return bool(self._early(state))

    def reads_a_low_card(self, state):
        return any(rank_of(card) < 6 for card in self._early(state))

    def winning(self, state):
        return state.running and self._gain(state) > 0

    def losing(self, state):
        return state.running and self._gain(state) < 0

    def _early(self, state):
        """The cards on their way that the opponent can read already."""
        pending = state.running and state.play.hand.pending
        if not isinstance(pending, Deliver):
            return []
        cards = self._eyes.cards(state)
        return [cards[slot] for slot in pending.slots if cards[slot] is not None]

    def _gain(self, state):
        """By one guess at the cards that the opponent cannot read."""
        play, cards = state.play, self._eyes.cards(state)
        if self._prospect[0] != (moment := (play.deal.number, len(play.hand.live), cards)):
            gains = run_out(play.record(), cards, self._rng)
            self._prospect = moment, sum(gains.get(seat, 0) for seat in self._eyes.seats(state))
        return self._prospect[1]


CUES = tuple(name for name in vars(Senses) if not name.startswith("_"))
