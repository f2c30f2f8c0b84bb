"""Showing, mucking, and paying the pots."""

from collections.abc import Iterator, Sequence

from games.actions import Action, Show, Verb
from games.engine.pending import Pending
from games.engine.state import HandState, RunningStep
from games.events import Acted, Awarded, Shown
from games.ranking.best_hand import Ranked, card_height
from games.rules.judging import hand_names, judge
from games.rules.pots import Pot, divide
from games.slots import Visibility
from games.turns import ShowTurn

# A seat's hands, by the run and the index of the share.
Hands = dict[tuple[int, int], Ranked | None]


class Showdown(RunningStep):
    def __init__(self, state: HandState) -> None:
        self._state = state
        self._queue = showing_order(state)
        self._runs = (1, 2) if state.piles.run else (0,)
        self._hands: dict[int, Hands] = {}
        self._showing: int | None = None
        state.gather(state.bets)
        state.piles.at_showdown = True
        state.piles.widen(None, state.piles.board, Visibility.ALL)
        if not all(state.stacks[seat] for seat in state.live):
            for seat in self._queue:
                state.piles.open_hand(seat)

    def next(self) -> Pending | None:
        state, piles = self._state, self._state.piles
        if piles.batches:
            return piles.delivery()
        while self._queue:
            seat = self._queue[0]
            if seat in state.live:
                hidden = any(slot.face is None for slot in piles.playing(seat))
                if hidden and seat != self._showing:
                    return ShowTurn(seat)
                self._rank(seat)
            del self._queue[0]
        pots = state.pots()
        for number, pot in enumerate(pots):
            for seat, amount, share, ranked in self._winners(pot):
                name, cards = (ranked.name, ranked.cards) if ranked else ("", ())
                _pay(state, Awarded(seat, amount, number, len(pots), share, name, cards))
        return None

    def act(self, seat: int, action: Action) -> None:
        if isinstance(action, Show):
            self._showing = seat
            self._state.piles.open_hand(seat)
        else:
            self._state.events.append(Acted(seat, action, Verb.MUCK))
            self._state.fold(seat)

    def _rank(self, seat: int) -> None:
        state = self._state
        held = [slot.view() for slot in state.piles.playing(seat)]
        board = [slot.view() for slot in state.piles.board]
        hands = self._hands[seat] = {
            (run, index): judge(share, held, board, state.wilds, run)
            for run in self._runs
            for index, share in enumerate(state.game.shares)
        }
        faces = tuple(card.face for card in held if card.face is not None)
        state.events.append(Shown(seat, faces, hand_names(hands.values())))

    def _winners(self, pot: Pot) -> Iterator[tuple[int, int, str, Ranked | None]]:
        """Splits a pot by run, then by board, then by share, and then among equal hands."""
        if len(pot.seats) == 1:
            yield pot.seats[0], pot.amount, "", None
            return
        for run, for_run in zip(self._runs, divide(pot.amount, len(self._runs)), strict=True):
            parts = list(self._parts(run, for_run, pot.seats))
            for index, amount in parts:
                hands = {seat: self._hands[seat][run, index] for seat in pot.seats}
                best = max(ranked.strength for ranked in hands.values() if ranked)
                seats = [seat for seat, got in hands.items() if got and got.strength == best]
                name = self._state.game.shares[index].name if len(parts) > 1 else ""
                label = ", ".join(filter(None, (f"run {run}" if run else "", name)))
                for seat, won in self._among(seats, amount):
                    yield seat, won, label, hands[seat]
            if not parts:
                for seat, won in self._among(pot.seats, for_run):
                    yield seat, won, "nobody qualifies", None

    def _parts(self, run: int, amount: int, seats: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The chips for each share for which one of these seats qualifies."""
        shares = self._state.game.shares
        boards: dict[tuple[str, ...], list[int]] = {}
        # High before low, for the odd chip.
        for index in sorted(range(len(shares)), key=lambda index: shares[index].rule.order.is_low):
            if any(self._hands[seat][run, index] for seat in seats):
                boards.setdefault(shares[index].boards, []).append(index)
        if boards:
            for indices, part in zip(boards.values(), divide(amount, len(boards)), strict=True):
                yield from zip(indices, divide(part, len(indices)), strict=True)

    def _among(self, seats: Sequence[int], amount: int) -> Iterator[tuple[int, int]]:
        """Splits chips. Odd ones start left of the dealer or, with upcards, at the highest card."""
        if amount % len(seats) and self._state.game.deals_upcards:
            seats = sorted(seats, key=self._highest_card, reverse=True)
        return zip(seats, divide(amount, len(seats)), strict=True)

    def _highest_card(self, seat: int) -> int:
        rule, playing = self._state.game.shares[0].rule, self._state.piles.playing(seat)
        return max((card_height(rule, s.face) for s in playing if s.face is not None), default=-1)


def showing_order(state: HandState) -> list[int]:
    return state.live_from(state.aggressor if state.aggressor in state.live else 0)


def award_uncontested(state: HandState) -> None:
    state.piles.call_off(None)
    state.gather(state.bets)
    _pay(state, Awarded(state.live[0], state.pot))


def _pay(state: HandState, award: Awarded) -> None:
    if award.amount:
        state.stacks[award.seat] += award.amount
        state.events.append(award)
