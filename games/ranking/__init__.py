"""What a poker hand is worth, under every order that a game can ask for."""
