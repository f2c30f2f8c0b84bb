"""Finding a table whose address is unknown (docs/finding.md).

A node's `beacon` puts a notice on the `boards` (`mdns`, and a `local_board` for this machine) and
waits at its relays (`relay_desk`). A `search` follows the notices and calls at the relays. Three
kinds of secret lead to a table: its own (`reunion`), a door's (`doors`, `seeking`), and the number
of its short code (`code_search`).
"""
