"""Poker with no trusted dealer, on top of `games` and `netmesh`.

Each folder uses only those after it: client, text, transcript, player, storage, table, deck, sra.
"""
