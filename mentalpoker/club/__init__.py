"""A club: a set of signed records that only grows, and what follows from it.

`records.py` has the kinds of record, and `record_set.py` holds them. The roster, each night's
result and the books are worked out from the set alone, so copies that hold the same records agree.
`club.py` is one member's copy with what they may add to it, and `reconcile.py` swaps records.
"""
