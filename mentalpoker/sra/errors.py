"""The one way in which a peer's arithmetic is refused."""


class ProofError(Exception):
    """A pass, key or sealed box failed a check, which the message names."""
