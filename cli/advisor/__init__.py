"""The advisor for a game played with real cards."""
