"""The verdicts on a message that the table does not take, and on a table that cannot open."""


class Refused(Exception):
    """Illegal. It changes nothing, and an honest player can cause it."""


class Late(Refused):
    """Answers a turn that has passed. Nobody needs to be told."""


class Misconduct(Exception):
    """Proves that its author cheated. No honest player can cause it."""


class TableError(Exception):
    """The table as a whole cannot be opened. The text is a clause that names the cause."""
