"""The public side of dealing: decks under locks, and who owes which key."""
