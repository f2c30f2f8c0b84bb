"""The `mentalpoker` program. `main.py` runs one of `commands/`, or `menu.py` if none is named.

The commands that sit at a table hand over to `run_table.py`, which opens the `console/`.
"""
