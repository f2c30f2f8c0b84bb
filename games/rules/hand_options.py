"""What a table may add to one hand of any game."""

from msgspec import Struct


class HandOptions(Struct, frozen=True, array_like=True):
    # The seat after the big blind posts twice as much, where the game has blinds.
    straddle: bool = False
    # Everyone antes this in place of the opening forced bets; the first betting round is skipped.
    bomb_pot: int = 0
    # The seats that agree to deal the rest of the board twice once no decision is left.
    run_twice: tuple[int, ...] = ()
    # Seats that post their forced bets but get no cards.
    absent: tuple[int, ...] = ()
    # Seats that come in out of turn, and so post a big blind from wherever they sit.
    coming_in: tuple[int, ...] = ()
    # Seats that missed their turn, and also pay the small blind and any one-seat ante, dead.
    making_up: tuple[int, ...] = ()
