"""The error for a peer's false proof, key or sealed box."""


class ProofError(Exception):
    """A pass, key or sealed box failed a check. The message says which check."""
