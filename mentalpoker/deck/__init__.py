"""A hand's cards under everyone's locks, as far as that is public.

`passes.py` takes each player's proved shuffle and relock. `hand_cards.py` maps the engine's slots
to the locked positions that result, and `keys_owed.py` says who must open which lock now.
"""
