"""Mistakes that a user can fix."""


class InputError(ValueError):
    """Bad input. The message names the file or setting, the cause and the fix."""


class CellError(ValueError):
    """A cell that its column's kind refuses. Whoever knows the file turns it into an `InputError` with the row."""

    def __init__(self, cell: str, problem: str) -> None:
        super().__init__(problem)
        self.cell = cell
