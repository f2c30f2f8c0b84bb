"""What a player keeps on disk. `home.py` is their folder, with one SQLite file for each table.

`log_reader.py` replays a file's log into a table, and `table_store.py` keeps enough beside the log
for that to start from the latest hand.
"""
