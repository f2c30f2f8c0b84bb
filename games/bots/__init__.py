"""Bots. Start with `base.Bot`; `registry` makes a bot from its name, and `arena` compares bots.

`smart` plays what `advice` recommends. That comes from the `preflop` rules, or from the
`expected_value` of each option against the `opponent_ranges`.
"""
