"""A game's rules as data, and what follows from them alone. Start with `model.Game`.

Nothing here holds the state of a hand: the engine and the odds both build on these modules.
"""
