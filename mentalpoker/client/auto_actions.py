"""Turns that are answered without asking: actions chosen in advance, auto-check and auto-muck."""

from dataclasses import dataclass

from games.actions import Action, Call, Check, Fold, Muck, Show
from games.events import Dealt, Street
from games.turns import BetTurn, ShowTurn, is_legal
from games.view import Status
from mentalpoker.client.view import TableView


@dataclass(frozen=True)
class AdvanceAction:
    action: Action  # Fold means check if that is free, or else fold
    round: tuple[int, int]
    label: str  # the front end's words for it

    def has_lapsed(self, view: TableView) -> bool:
        return self.round != round_of(view) or not view.in_hand

    def is_outbid(self, view: TableView) -> bool:
        amount = self.action.amount if isinstance(self.action, Call) else 0
        return not isinstance(self.action, Fold) and amount != view.price


def round_of(view: TableView) -> tuple[int, int]:
    """Changes whenever cards are dealt."""
    if view.hand is None:
        return 0, 0
    return view.hand.number, sum(isinstance(e, Dealt | Street) for e in view.hand.view.events)


def may_act_in_advance(view: TableView) -> bool:
    can_bet = view.my_holding is not None and view.my_holding.status is Status.ACTIVE
    return can_bet and isinstance(view.hand_turn, BetTurn) and not (view.turn or view.has_answered)


def auto_action(
    view: TableView, advance: AdvanceAction | None, auto_check: bool, auto_muck: bool
) -> Action | None:
    """None if the player must be asked, as for any call that would be all-in."""
    turn = view.my_turn
    if isinstance(turn, ShowTurn) and auto_muck:
        return Muck() if view.hand and view.hand.view.beaten() else Show()
    if not isinstance(turn, BetTurn):
        return None
    if is_legal(turn, Check()) and (advance or auto_check):
        return Check()
    if advance is None or (isinstance(advance.action, Call) and turn.to_call >= turn.stack):
        return None
    return advance.action if is_legal(turn, advance.action) else None
