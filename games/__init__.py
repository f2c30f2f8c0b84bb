"""The rules of poker, with no cryptography and no network.

`format` reads a game file into a `rules.model.Game`, and `engine` plays one hand of it. The engine
deals *slots* (numbered cards), and learns a slot's *face* (rank and suit) only when it is public. A
player or bot sees a `view`, is given one of the `turns`, and answers with one of the `actions`.
"""
