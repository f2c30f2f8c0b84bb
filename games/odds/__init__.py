"""Works out equity in any game, by playing many deals (*trials*) at once in NumPy.

Start with `equity.odds_of`. It takes a `known_hand`, lets `runout` deal the rest with one of the
`dealers`, ranks the results with `ranker`, and splits the pot.
"""
