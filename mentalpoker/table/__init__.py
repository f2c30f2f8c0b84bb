"""The state that every player at a table shares, and the rules that change it.

`table.py` takes the log's committed entries, `dispatch.py` judges each message in them, and the
other files each apply one kind of rule to the `TableState`. Events come out, as data. There is no
I/O, clock or secret here, so every peer and `verify` compute the same table.
"""
