"""Counts how each player plays. Version 1 signs these counts, so their meaning cannot change."""

from collections.abc import Sequence

from games.actions import Verb
from games.events import Acted, Awarded, Dealt, Event, Shown
from mentalpoker.table.lasting_state import Statistics

_BETTING = (Verb.FOLD, Verb.CHECK, Verb.CALL, Verb.BET, Verb.RAISE)


def count_hand(statistics: Statistics, index: int, events: Sequence[Event]) -> None:
    """`index` is the player's seat number in the engine."""
    first_round: set[Verb] = set()
    has_begun = False
    for event in events:
        if isinstance(event, Dealt) and has_begun:
            break
        if isinstance(event, Acted) and event.verb in _BETTING:
            has_begun = True
        if isinstance(event, Acted) and event.seat == index:
            first_round.add(event.verb)
    raised = not first_round.isdisjoint((Verb.BET, Verb.RAISE, Verb.COMPLETE))
    own = [e for e in events if isinstance(e, Acted | Shown | Awarded) and e.seat == index]
    at_showdown = any(
        isinstance(event, Shown) or (isinstance(event, Acted) and event.verb is Verb.MUCK)
        for event in own
    )
    statistics.hands += 1
    statistics.voluntarily_in += raised or Verb.CALL in first_round
    statistics.raised += raised
    statistics.showdowns += at_showdown
    statistics.showdowns_won += at_showdown and any(isinstance(event, Awarded) for event in own)
