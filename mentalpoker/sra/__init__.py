"""The cryptography of dealing: SRA locks on cards, and proofs that a player used them honestly.

A card is a number in a `group`, and a player locks it by raising it to a secret key. Each player
makes a `shuffle` of the deck and then a `relock`, which gives each card a key of its own. Both
come with a proof, whose `challenges` are hashes. `keys` checks published keys and unlocks cards,
and `sealing` encrypts keys for one reader. Nothing here knows about poker or tables.

Start with `shuffle`. docs/proofs.md specifies every byte.
"""
