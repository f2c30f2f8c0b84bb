"""All the English for what the table and the player say, which they emit as data.

`events.py` and `refusals.py` hold the sentences of play, and `notices.py` pairs an event's sentence
with its `--json` fields. Nothing reads these words back, so any of them can be changed here alone.
"""
