"""What a valid log is: all that a verifier needs, with no clock, disk or network (docs/log.md).

`entries.py` defines the records. Start at `chain.py`, which checks them one entry at a time.
"""
