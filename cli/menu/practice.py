"""Setting up a game against bots."""

from contextlib import suppress

from cli.menu.games import choose_game
from cli.menu.pages import Menu
from cli.questions import GoBack, ask_number
from mentalpoker.client.game_choice import find_mix
from mentalpoker.table.rules import fewest_players, most_seats

_USUAL_BOTS = 3


def practise(menu: Menu) -> None:
    game = ""
    while True:
        game = choose_game(menu, game)
        mix = find_mix(game, menu.home / "games")
        with suppress(GoBack):
            span = fewest_players(mix) - 1, most_seats(mix) - 1
            bots = ask_number("How many bots?", *span, _USUAL_BOTS, erase=True)
            menu.play("practice", f"--game={game}", f"--bots={bots}")
