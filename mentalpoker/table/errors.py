"""The verdicts on a message that the table does not take, and on a table that cannot open."""


class Refused(Exception):
    """Illegal. It changes nothing, and an honest player can cause it.

    The table's own refusals have a `code`, by which docs/refusals.md lists them.
    """

    def __init__(self, text: str, code: str = "") -> None:
        super().__init__(text)
        self.code = code


class Late(Refused):
    """Answers a turn that has passed. Nobody needs to be told."""

    def __init__(self, code: str, text: str = "That came too late.") -> None:
        super().__init__(text, code)


class Misconduct(Exception):
    """Proves that its author cheated. No honest player can cause it."""


class TableError(Exception):
    """The table as a whole cannot be opened. The text is a clause that names the cause."""


class Drift(TableError):
    """The players computed another table than we did, so nothing that we show can be trusted."""
