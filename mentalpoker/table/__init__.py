"""The table: a state machine over committed log entries, with no I/O and no secrets."""
