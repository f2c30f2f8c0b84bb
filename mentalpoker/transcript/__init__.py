"""A table's log as a file that anyone can check offline.

`writer.py` makes one in the format of `format.py`, and `verifier.py` feeds it to the same table
that live play uses.
"""
