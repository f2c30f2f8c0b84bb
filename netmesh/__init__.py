"""A signed, ordered, durable log that peers share, and the network under it. It knows no poker.

Start at `node.py`, which runs a `replica/` (agreeing on the log) over `links/` (reaching peers).
`store/` keeps the log on disk, and `chain/` says what a valid log is.
"""
