"""The game format and the hand engine."""
