"""What a typed line means. Start at `parser.py`."""
