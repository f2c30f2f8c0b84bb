"""English about games: the rules (`explain`), one event (`narrate`), a whole hand (`history`).

`choices` has the words for a player's actions, and `wording` the small helpers.
"""
