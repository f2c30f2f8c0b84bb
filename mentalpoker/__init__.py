"""Proved dealing, the table, the player and transcripts."""
