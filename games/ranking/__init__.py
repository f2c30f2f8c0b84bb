"""Ranks poker hands. Start with `best_hand`, which picks a player's best cards under a `rule`.

`strength` decides what beats what, and `names` puts a hand into words.
"""
