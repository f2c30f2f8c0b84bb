"""Small questions about a view, asked by several parts of the console."""

from collections.abc import Iterable, Sequence

from games.cards import Card, card_text
from games.events import Dealt, Street
from games.rules.model import ChangeStep, DealStep, ExposeStep, Game
from games.rules.stakes import Stakes, first_levels
from games.slots import Audience, CardView
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, Turn
from games.view import HandView, Status
from games.view import SeatView as HandSeat
from mentalpoker.client.view import Phase, PollView, SeatView, TableView, Task


def my_seat(view: TableView) -> SeatView | None:
    return next((seat for seat in view.seats if seat.id == view.me), None)


def my_index(view: TableView) -> int | None:
    """My place in the hand's own order, if I was dealt in."""
    hand = view.hand
    return hand.seats.index(view.me) if hand and view.me in hand.seats else None


def my_holding(view: TableView) -> HandSeat | None:
    index = my_index(view)
    return None if view.hand is None or index is None else view.hand.view.seats[index]


def in_order(hand: HandView, cards: Sequence[CardView]) -> Sequence[CardView]:
    """High to low, as players hold them, unless the game turns some of a player's cards up."""
    if len(cards) < 3 or any(card.face is None for card in cards) or _has_upcards(hand.game):
        return cards
    return sorted(cards, key=lambda card: -(card.face or 0))


def _has_upcards(game: Game) -> bool:
    return any(
        isinstance(step, ChangeStep | ExposeStep)
        or (isinstance(step, DealStep) and step.deals_upcards)
        for step in game.steps
    )


def must_choose(view: TableView) -> bool:
    """The next dealer may pick his game during a hand, but nobody waits for him until it ends."""
    return view.choosing and view.phase is not Phase.HAND


def is_practice(view: TableView) -> bool:
    return view.rules is not None and view.rules.practice


def awaits(view: TableView, seat: SeatView, task: Task) -> bool:
    wait = view.wait
    return wait is not None and wait.reason == task and seat.name in wait.names


def my_turn(view: TableView) -> Turn | None:
    return view.hand.view.turn if view.hand and view.turn is not None else None


def in_hand(view: TableView) -> bool:
    holding = my_holding(view)
    return bool(view.hand and not view.hand.over and holding and holding.live)


def answer_under_way(view: TableView) -> bool:
    """Whether I have answered a turn that the table still shows as open."""
    turn = view.hand.view.turn if view.hand else None
    return turn is not None and view.turn is None and turn.seat == my_index(view)


def may_act_in_advance(view: TableView) -> bool:
    holding, turn = my_holding(view), view.hand.view.turn if view.hand else None
    if holding is None or holding.status is not Status.ACTIVE:
        return False
    return isinstance(turn, BetTurn) and turn.seat != my_index(view)


def stack(view: TableView) -> int:
    holding = my_holding(view)
    return holding.stack if holding else 0


def price(view: TableView) -> int:
    """What a call would cost me as the bets stand."""
    holding = my_holding(view)
    if view.hand is None or holding is None:
        return 0
    turn = view.hand.view.turn
    bets = (seat.bet for seat in view.hand.view.seats)
    level = turn.level if isinstance(turn, BetTurn) else max(bets)
    return max(0, min(level - holding.bet, holding.stack))


def round_of(view: TableView) -> tuple[int, int]:
    """Changes whenever cards are dealt."""
    if view.hand is None:
        return 0, 0
    events = view.hand.view.events
    return view.hand.number, sum(isinstance(event, Dealt | Street) for event in events)


def pickable(view: TableView) -> dict[int, Card | None]:
    """The slots that this turn picks from, in their order on the screen."""
    turn, holding = my_turn(view), my_holding(view)
    if view.hand is None or holding is None or not isinstance(turn, DiscardTurn | ExposeTurn):
        return {}
    cards = in_order(view.hand.view, holding.cards)
    return {card.slot: card.face for card in cards if card.slot in turn.slots}


def pick_names(view: TableView) -> list[str]:
    return ["??" if face is None else card_text(face) for face in pickable(view).values()]


def numbered_picks(view: TableView) -> str:
    numbered = (f"{number}={name}" for number, name in enumerate(pick_names(view), 1))
    return f"Pick by number: {', '.join(numbered)}"


def may_show(view: TableView) -> bool:
    holding, shown = my_holding(view), view.hand.shown if view.hand else {}
    cards = holding.cards if holding else ()
    return any(card.audience is Audience.OWNER and card.slot not in shown for card in cards)


def has_time_bank(view: TableView) -> bool:
    me = my_seat(view)
    return bool(me and me.time_bank and view.wait and view.wait.deadline is not None)


def seated(view: TableView) -> list[SeatView]:
    """Those with a place, clockwise."""
    placed = (seat for seat in view.seats if seat.place is not None)
    return sorted(placed, key=lambda seat: seat.place or 0)


def free_places(view: TableView) -> list[int]:
    taken = {seat.place for seat in view.seats}
    return [place for place in range(view.places) if place not in taken]


def booked_net(view: TableView) -> int:
    """My line of the ledger, with my bots'."""
    return sum(seat.stack - seat.bought for seat in view.seats if seat.mine)


def warning_lines(view: TableView) -> list[str]:
    return [f"Warning: {warning}" for warning in view.warnings]


def open_poll(view: TableView) -> PollView | None:
    return next((poll for poll in view.polls if poll.asks_me), None)


def last_finished(view: TableView) -> int:
    if view.hand is None:
        return view.hands_played
    return view.hand.number - (view.phase is Phase.HAND and not view.hand.over)


def first_stakes(view: TableView, game: Game) -> Stakes:
    return first_levels(game, view.mix.unit if view.mix else None).stakes


def choice_names(turn: Turn) -> list[str]:
    """The commands that answer this turn."""
    match turn:
        case BetTurn():
            stay = ["fold", "call" if turn.to_call else "check"]
            return (["bring in"] if turn.bring_in else stay) + [turn.verb] * turn.can_raise
        case DiscardTurn():
            return ["discard"] if turn.least else ["stand pat", "discard"]
        case ExposeTurn():
            return ["turn up"]
        case OfferTurn():
            return ["pay", "decline"]
    return ["show", "muck"]


def faces_of(cards: Iterable[CardView]) -> str:
    return " ".join("??" if card.face is None else card_text(card.face) for card in cards)


def holding_text(view: TableView) -> str:
    names = view.hand.view.hand_names() if view.hand else ()
    singular = ("straight", "flush", "full house", "royal flush")
    named = (f"a {name}" if name.startswith(singular) else name for name in names)
    return f"You have {'; '.join(named)}" if names else ""


def summary(view: TableView) -> str:
    """What a player needs to know before he acts, in a few sentences."""
    holding = my_holding(view)
    if view.hand is None or holding is None:
        return ""
    hand = view.hand.view
    parts = [f"Your cards: {faces_of(in_order(hand, holding.cards))}"] if holding.cards else []
    for name, cards in hand.boards.items():
        if cards:
            parts.append(f"{f'Board {name}'.strip()}: {faces_of(cards)}")
    parts += [holding_text(view), f"Pot {hand.pot}, your stack {holding.stack}"]
    return ". ".join(filter(None, parts)) + "."
