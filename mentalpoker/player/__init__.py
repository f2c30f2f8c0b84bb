"""One person's program at a table: their secrets, their clocks, and the messages that they send.

The table is the same for everyone, and this is the part that differs. `player.py` builds one object
from each file here and calls them in turn. Each object alone changes its own state, and they all
read the table through one `Viewpoint`. Time is passed in, and the only I/O is to the store.
"""
