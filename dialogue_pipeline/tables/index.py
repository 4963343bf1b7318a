"""The rows that have each value of one column."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain, compress, count

import numpy as np

from dialogue_pipeline.tables.cells import Cells


class Index:
    """Each distinct cell is read once, and must give no value twice.

    Shapes: R rows, C distinct cells, V values, P pairs of a row and one of its values.

    Attributes:
        counts: How many rows have each value, in the order of their first rows.
        unread: The known cells that have no value.
    """

    def __init__(self, cells: Cells, read: Callable[[str], list[str]]) -> None:
        cell_of_row = cells.codes  # [R]
        self._ids: dict[str, int] = defaultdict(count().__next__)
        held = [read(cell) if cell else () for cell in cells.texts]
        size_of_cell = np.fromiter(map(len, held), np.intp, len(held))  # [C]
        values_of_cells = np.fromiter(map(self._ids.__getitem__, chain.from_iterable(held)), np.int32)  # end to end
        del held
        self.unread = list(filter(None, compress(cells.texts, (size_of_cell == 0).tolist())))

        size_of_row = size_of_cell[cell_of_row]
        shift = np.cumsum(size_of_cell)[cell_of_row] - np.cumsum(size_of_row)  # from a row's pairs to its cell's values
        rows = np.repeat(np.arange(len(cells), dtype=np.int32), size_of_row)  # [P]
        values_of_pairs = values_of_cells[np.arange(len(rows)) + shift[rows]]
        self._rows = rows[np.argsort(values_of_pairs, kind="stable")]  # [P] by value
        self._sizes = np.bincount(values_of_pairs, minlength=len(self._ids))  # [V]
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._height = len(cells)
        self.counts = dict(zip(self._ids, self._sizes.tolist(), strict=True))

    def having(self, value: str) -> np.ndarray:
        """[R] Whether each row has it."""
        chosen = np.zeros(self._height, bool)
        if (id := self._ids.get(value)) is not None:
            chosen[self._rows[self._starts[id] : self._starts[id] + self._sizes[id]]] = True
        return chosen

    def counts_among(self, chosen: np.ndarray) -> dict[str, int]:
        """`counts` for some of the rows, without the values that none of them has."""
        if not self.counts:
            return {}
        sizes = np.add.reduceat(chosen[self._rows], self._starts, dtype=np.intp)
        return dict(zip(compress(self.counts, sizes.tolist()), sizes[sizes > 0].tolist(), strict=True))

    def numbers(self, read: Callable[[str], float | None]) -> np.ndarray:
        """[R] Each row's place on a scale. An unknown one is NaN, which lies in no range."""
        numbers = np.full(self._height, np.nan)
        numbers[self._rows] = np.repeat(np.array(list(map(read, self.counts)), float), self._sizes)
        return numbers
