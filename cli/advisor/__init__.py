"""`mentalpoker advise`: follows a game that is played with real cards, and gives advice.

Start with `dialogue`, which reads lines. `parser` turns words into actions, and `session` plays
them in the engine.
"""
