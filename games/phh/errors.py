"""The two ways in which a PHH file can be wrong."""


class PhhError(Exception):
    """The text is not a hand history that can be read."""


class RuleBroken(PhhError):
    """The history can be read, but the rules refuse one of its actions."""
