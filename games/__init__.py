"""Poker with no secrets and no network: cards, rankings, game files and the hand engine."""
