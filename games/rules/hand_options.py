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
    # Seats that join without waiting for the big blind, and so post one from where they sit.
    coming_in: tuple[int, ...] = ()
    # Seats that missed the blinds. They pay the small blind and any one-seat ante as dead money.
    making_up: tuple[int, ...] = ()
