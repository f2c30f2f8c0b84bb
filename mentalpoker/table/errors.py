"""The two verdicts on a message that the table does not take."""


class Refused(Exception):
    """Illegal or late. It changes nothing, and an honest player can cause it."""


class Misconduct(Exception):
    """Proves that its author cheated. No honest player can cause it."""
