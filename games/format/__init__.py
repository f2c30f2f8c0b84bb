"""Reading a game file. `games.loader.load_game` is the way in."""
