"""Reading a game file. `games.format.loader.load_game` is the way in."""
