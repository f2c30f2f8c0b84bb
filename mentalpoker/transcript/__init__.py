"""Transcripts: their file format, their export and their verifier."""
