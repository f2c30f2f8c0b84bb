"""Hand histories in the PHH format, read and written through the hand engine."""
