"""The parts of a hand, one job each. `games.engine.hand.Hand` is their only user."""
