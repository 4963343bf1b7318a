"""The rows that have each value of one column."""

from array import array
from collections import defaultdict
from collections.abc import Callable
from itertools import compress, count

import numpy as np


class Index:
    """Each distinct cell is read once.

    Shapes: R rows, C distinct cells, V values, P pairs of a row and one of its values.

    Attributes:
        counts: How many rows have each value, in the order of their first rows.
        unread: The known cells that have no value.
    """

    def __init__(self, cells: list[str], read: Callable[[str], list[str]]) -> None:
        numbered: dict[str, int] = defaultdict(count().__next__)
        cell_of_row = np.fromiter(map(numbered.__getitem__, cells), np.intp, len(cells))  # [R]
        self._ids: dict[str, int] = defaultdict(count().__next__)
        held, sizes = array("i"), array("i")  # the cells' values end to end, and [C] how many each has
        for cell in numbered:
            values = dict.fromkeys(read(cell) if cell else ())
            held.extend(map(self._ids.__getitem__, values))
            sizes.append(len(values))
        size_of_cell = np.array(sizes, np.intp)
        self.unread = list(filter(None, compress(numbered, (size_of_cell == 0).tolist())))

        size_of_row = size_of_cell[cell_of_row]
        shift = np.cumsum(size_of_cell)[cell_of_row] - np.cumsum(size_of_row)  # from a row's pairs to its cell's values
        rows = np.repeat(np.arange(len(cells), dtype=np.int32), size_of_row)  # [P]
        values_of_pairs = np.array(held, np.int32)[np.arange(len(rows)) + shift[rows]]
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
