"""The log on disk. `interface.py` says what a store must do, and `sqlite.py` does it."""
