"""Equity in any game, by playing many deals at once in NumPy."""
