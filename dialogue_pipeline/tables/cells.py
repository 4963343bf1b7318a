"""A column's cells, with each distinct text held once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Self

import numpy as np


class Cells:
    """Whatever is worked out about a cell is worked out once for its text, however many rows have that.

    Attributes:
        texts: The distinct ones, in the order of their first rows. An unknown fact is "".
        codes: For each row, the position of its text.
    """

    def __init__(self, texts: list[str], codes: np.ndarray) -> None:
        self.texts, self.codes = texts, codes

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        numbered: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbered.__getitem__, cells), np.int32)
        return cls(list(numbered), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def __iter__(self) -> Iterator[str]:
        return map(self.texts.__getitem__, self.codes.tolist())

    def __contains__(self, text: object) -> bool:
        return text in self.texts

    @property
    def known(self) -> list[str]:
        """The distinct texts but for the empty one."""
        return list(filter(None, self.texts))

    def uses(self) -> Iterator[tuple[str, int]]:
        """Each text with its number of rows."""
        return zip(self.texts, np.bincount(self.codes, minlength=len(self.texts)).tolist(), strict=True)

    def equal_to(self, text: str) -> np.ndarray:
        """For each row, whether it has that text."""
        return self.codes == (self.texts.index(text) if text in self.texts else -1)

    def filled(self) -> np.ndarray:
        return ~self.equal_to("")

    def first_row(self, text: str) -> int:
        return int(self.equal_to(text).argmax())

    def at(self, rows: np.ndarray) -> Cells:
        """Those of some rows."""
        codes = self.codes[rows]
        first = np.full(len(self.texts), len(codes))
        np.minimum.at(first, codes, np.arange(len(codes)))
        kept = np.argsort(first, kind="stable")[: np.count_nonzero(first < len(codes))]
        renumbered = np.zeros(len(self.texts), np.int32)
        renumbered[kept] = np.arange(len(kept))
        return Cells(list(map(self.texts.__getitem__, kept.tolist())), renumbered[codes])

    def respelled(self, texts: Iterable[str]) -> Cells:
        """With another text for each of its own, some of which may be the same."""
        new = Cells.of(texts)
        return Cells(new.texts, new.codes[self.codes])

    def replaced(self, changes: Mapping[str, str]) -> Cells:
        return self.respelled(map(changes.get, self.texts, self.texts, strict=True)) if changes else self
