"""The console: `full_screen.py` for people, and `plain.py` for screen readers and pipes.

Both show a `model.py`, which gets each typed line's meaning from `input/`.
"""
