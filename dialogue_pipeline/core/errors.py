"""Mistakes that a user can fix."""


class InputError(ValueError):
    """Bad input. The message names the file or setting, the cause and the fix."""


class CellError(ValueError):
    """A cell with two meanings. Whoever knows the file turns this into an `InputError` with the row.

    Attributes:
        settings: Those of a domain.yaml of which any one would settle it.
    """

    def __init__(self, cell: str, problem: str, *settings: str) -> None:
        super().__init__(problem)
        self.cell, self.settings = cell, settings
