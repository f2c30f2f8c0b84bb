"""The parts of a hand, one job each. `games.hand.Hand` is their only user."""
