"""Draws a console model on a grid of cells. Start at `screen.py`."""
