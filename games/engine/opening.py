"""Who acts first in a betting round."""

from games.cards import Card
from games.engine.slots import Visibility
from games.engine.state import State
from games.ranking.hands import card_height, showing_strength
from games.rules.model import Opener


def first_to_act(state: State, opener: Opener) -> int:
    """The seat from which the search for a player who can act begins."""
    if state.next_opener is not None:
        return state.next_opener
    if opener is Opener.AFTER_BLINDS:
        return _after_blinds(state)
    if opener is Opener.LEFT_OF_DEALER:
        return 0
    rule = state.game.shares[0].rule
    showing = {seat: cards for seat in state.live if (cards := _upcards(state, seat))}
    if opener is Opener.BEST_SHOWING:
        # Of equal hands, the one nearest the dealer's left.
        return max(
            showing, key=lambda s: showing_strength(rule, showing[s], state.wilds), default=0
        )

    def worth(seat: int) -> tuple[int, int]:
        # Suits settle a bring-in: clubs are worst in a high game, and spades in a low one.
        height = max(card_height(rule, card) for card in showing[seat])
        strength = showing_strength(rule, showing[seat], state.wilds)
        return strength, -height if rule.order.is_low else height

    return min(showing, key=worth, default=0)


def _after_blinds(state: State) -> int:
    if state.last_blind is not None:
        return state.last_blind + 1
    # Left of the last of the largest posts, which is the dealer if all posted alike.
    return state.players - state.owed[::-1].index(max(state.owed))


def _upcards(state: State, seat: int) -> list[Card]:
    playing = state.layout.playing(seat)
    return [s.face for s in playing if s.visibility is Visibility.ALL and s.face is not None]
