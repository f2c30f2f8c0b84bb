"""Plays one hand of any game. Start with `hand.Hand`, which runs the game's steps in order.

Each kind of step has a module, and they all share one `state.HandState`. `dealer` supplies the
cards where there is no table, as in the arena and in tests.
"""
