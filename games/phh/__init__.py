"""Hand histories in the PHH (Poker Hand History) format.

`reader` parses a file, `replay` plays it through the engine, and `writer` exports a played hand.
"""
