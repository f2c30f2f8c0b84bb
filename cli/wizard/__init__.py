"""The questions that write a game."""
