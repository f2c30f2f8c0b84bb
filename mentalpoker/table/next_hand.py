"""Who plays the next hand, and at which game."""

from collections.abc import Sequence

from games.rules.model import Game
from mentalpoker.table import blinds, stakes, tournament
from mentalpoker.table.errors import Refused
from mentalpoker.table.events import GameChosen
from mentalpoker.table.lasting_state import Seat, Standing
from mentalpoker.table.rules import Order, fewest_players, fits, game_of
from mentalpoker.table.state import Plan, TableState

MAX_CHOSEN_CARDS = 500


def roster(state: TableState) -> list[Seat]:
    """Those who can be dealt cards next hand. Nobody, if they are too few."""
    lasting = state.lasting
    last = state.running and lasting.hands == state.rules.hands
    if not lasting.started or lasting.closing or last:
        return []
    willing = [seat for seat in lasting.seats if is_willing(state, seat)]
    turns = sorted({max(seat.benched_until, lasting.hands + 1) for seat in willing})
    for hand in turns:  # benched players are dealt in early only if the game needs them
        seats = [seat for seat in willing if seat.benched_until <= hand]
        if is_playable(state, seats):
            return seats
    return []


def is_willing(state: TableState, seat: Seat) -> bool:
    here = seat.key in state.members and not seat.away and not seat.stalled
    return here and seat.standing is Standing.PLAYING and seat.stack > 0


def is_playable(state: TableState, present: Sequence[Seat]) -> bool:
    dealt = _dealt(state, present)
    # A tournament's last player collects the blinds of those who sit out, but waits for the away.
    opposed = sum(not seat.away and not seat.stalled for seat in dealt) > 1
    if state.is_signed_tournament and len(tournament.contestants(state)) > 1:
        opposed = len({seat.key for seat in dealt if seat.is_present}) > 1
    return bool(present) and opposed and len(dealt) >= fewest_players(state.lasting.mix)


def plan_for(state: TableState, present: Sequence[Seat]) -> Plan | None:
    """None while the dealer has yet to choose."""
    dealt = _dealt(state, present)
    source = _next_game(state, len(dealt))[0] if present else b""
    if not source:
        return None
    most = game_of(source).max_players
    if len(dealt) > most:
        # After a change to a smaller game, the players furthest from their turn wait a hand.
        by_turn = sorted(blinds.by_turn(state, dealt), key=lambda seat: seat not in present)
        dealt = blinds.from_dealer(state, by_turn[:most])
    players = tuple(seat.id for seat in present if seat in dealt)
    return Plan(
        state.lasting.hands + 1, source, players, _from_dealers_left(dealt), state.rules.run_twice
    )


def chooser(state: TableState) -> Seat | None:
    """The next dealer, if it is for them to name the game."""
    if state.lasting.mix.order is not Order.DEALERS_CHOICE:
        return None
    present = roster(state)
    dealt = _dealt(state, present)
    if not present or _next_game(state, len(dealt))[0]:
        return None
    return next(seat for seat in dealt if seat in present)


def players_next(state: TableState) -> int:
    return len(_dealt(state, roster(state)))


def choose(state: TableState, key: bytes, source: bytes | None) -> None:
    lasting, seat = state.lasting, chooser(state)
    if seat is None or seat.key != key:
        raise Refused("not-your-choice")
    if source and state.is_signed_tournament and source not in lasting.mix.games:
        raise Refused("game-not-entered")
    players = players_next(state)
    may_repeat = not state.is_signed_tournament or lasting.game in lasting.mix.games
    last = lasting.game if may_repeat else b""
    candidates = [source] if source else filter(None, [last, *lasting.mix.games])
    choice = next((each for each in candidates if fits(game_of(each), players)), None)
    if choice is None:
        raise Refused("game-does-not-fit", players)
    if len(game_of(choice).deck) > MAX_CHOSEN_CARDS:
        raise Refused("game-too-large", MAX_CHOSEN_CARDS)
    lasting.choice = choice
    state.tell(GameChosen(seat.name, game_of(choice).name))


def game_on_show(state: TableState) -> Game:
    """The one in play, or else the next, as far as it is known."""
    upcoming, lasting = None if state.running else state.upcoming, state.lasting
    return game_of(upcoming.plan.game if upcoming else lasting.game or lasting.mix.games[0])


def move_on(state: TableState, plan: Plan, played: int) -> None:
    """Counts a hand as dealt. `played` is the seconds since the one before it began."""
    lasting, game = state.lasting, game_of(plan.game)
    _, index, fresh = _next_game(state, len(plan.dealt))
    lasting.game_index, lasting.game_hands = index, 1 if fresh else lasting.game_hands + 1
    stakes.advance_levels(state, game, played)
    tournament.raise_level(state, played)
    lasting.hands, lasting.game, lasting.choice, lasting.bomb_pot = plan.hand, plan.game, b"", False
    places = [state.seat(seat).place or 0 for seat in plan.dealt]
    if state.version.moves_big_blind:
        lasting.order = places
    else:
        lasting.button = places[-1]


def _dealt(state: TableState, present: Sequence[Seat]) -> list[Seat]:
    """The next dealer first, then clockwise."""
    if state.rules.tournament:
        present = [
            seat
            for seat in state.lasting.seats
            if seat.stack and seat.place is not None
            if seat.entered or seat in present or not state.is_signed_tournament
        ]
    return blinds.from_dealer(state, present)


def _from_dealers_left(dealt: Sequence[Seat]) -> tuple[int, ...]:
    return tuple(seat.id for seat in [*dealt[1:], dealt[0]])


def _next_game(state: TableState, players: int) -> tuple[bytes, int, bool]:
    """Its file (empty if the dealer must choose), its index, and whether its turn begins."""
    lasting, mix = state.lasting, state.lasting.mix
    if mix.order is Order.DEALERS_CHOICE:
        lasts = 0 < lasting.game_hands < mix.hands_each
        source = lasting.choice or (lasting.game if lasts else b"")
        usable = source and fits(game_of(source), players)
        return source if usable else b"", 0, bool(lasting.choice)
    due = lasting.game_hands >= (mix.hands_each or players)
    indices = [(lasting.game_index + due + step) % len(mix.games) for step in range(len(mix.games))]
    possible = [index for index in indices if game_of(mix.games[index]).min_players <= players]
    index = next((i for i in possible if fits(game_of(mix.games[i]), players)), possible[0])
    return mix.games[index], index, due or index != lasting.game_index
