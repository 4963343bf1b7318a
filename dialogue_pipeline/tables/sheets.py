"""What the reader of any format gives: every line as tidy text, by column, before its header is found."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np

from dialogue_pipeline.core import InputError
from dialogue_pipeline.language.phrases import listed
from dialogue_pipeline.tables.cell_text import are_tidy, cell_text
from dialogue_pipeline.tables.cells import Cells

MAX_ROWS = 1_000_000
MAX_COLUMNS = 200
# A title, blank lines and empty columns come on top of the limits.
MAX_LINES, MAX_WIDTH = 2 * MAX_ROWS + 100, 2 * MAX_COLUMNS
_ROWS_AT_ONCE = 1000  # few enough to stay in the processor's cache
_MOST_NAMED = 20


class Settings(NamedTuple):
    """Which table of a source is meant, and how to read it. They are those of a domain.yaml."""

    sheet: str | None = None
    query: str | None = None
    encoding: str | None = None


class Sheet(NamedTuple):
    """The lines of a file, or the header and the rows of a source that has those apart.

    Attributes:
        lines: Each line's number.
        types: For each column, the types that its cells had in the source.
        title: What the source calls this table, if it has several.
        header: That of a source which has it apart. Each line is then a row, with no titles, notes or totals.
        hidden_rows: The numbers of those that a workbook hides.
        hidden_columns: The positions of those that it hides, from 0.
        grouped_rows: The numbers of the lines in which a merged cell spans columns, as a heading over others does.
        remarks: What a user should know about how it was read.
    """

    columns: list[Cells]
    lines: list[int]
    types: list[set[type]]
    title: str = ""
    header: list[str] | None = None
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    grouped_rows: frozenset[int] = frozenset()
    remarks: tuple[str, ...] = ()


class _Column:
    """A column while it is read: the number of each distinct cell, and each line's number."""

    def __init__(self) -> None:
        self.numbered: dict[Any, int] = defaultdict(count().__next__)
        self.codes = array("i")

    def extend(self, cells: Iterable[Any], start: int) -> None:
        """It is empty in the lines before `start` that were too short to reach it."""
        if gap := start - len(self.codes):
            self.codes.extend([self.numbered[""]] * gap)
        self.codes.fromlist(list(map(self.numbered.__getitem__, cells)))

    def finished(self, height: int) -> tuple[Cells, set[type]]:
        self.extend((), height)
        cells, types = Cells(list(self.numbered), np.array(self.codes, np.int32)), set(map(type, self.numbered))
        self.numbered.clear()
        is_tidy = types == {str} and are_tidy(cells.texts)
        return cells if is_tidy else cells.respelled(map(cell_text, cells.texts)), types


def gather(name: str, lines: Iterable[tuple[int, Sequence[Any]]]) -> Sheet:
    """A sheet from each line's number and its cells, which may be of any hashable type."""
    columns: dict[int, _Column] = defaultdict(_Column)
    numbers: list[int] = []
    remaining = iter(lines)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        rows = [cells if len(cells) <= MAX_WIDTH else _narrowed(name, cells) for _, cells in batch]
        for position, cells in enumerate(zip_longest(*rows, fillvalue="")):
            columns[position].extend(cells, len(numbers))
        numbers += [number for number, _ in batch]
        if len(numbers) > MAX_LINES:
            raise too_large(name)
    finished = [column.finished(len(numbers)) for column in columns.values()]
    return Sheet([cells for cells, _ in finished], numbers, [types for _, types in finished])


def _narrowed(name: str, cells: Sequence[Any]) -> Sequence[Any]:
    if any(cells[MAX_WIDTH:]):
        raise too_large(name)
    return cells[:MAX_WIDTH]


def too_large(name: str) -> InputError:
    return InputError(f"{name}: a table may have up to {MAX_ROWS:,} rows and {MAX_COLUMNS} columns. Leave some out.")


def chosen[T](tables: Mapping[str, T], wanted: str | None, name: str, setting: str) -> tuple[str, T]:
    """The table that the setting names, or else the only one, and its title."""
    titles = [title for title in tables if wanted is None or title.strip().casefold() == wanted.strip().casefold()]
    if len(titles) == 1:
        return titles[0], tables[titles[0]]
    if not tables:
        raise no_rows(name)
    choices = listed([f'"{title}"' for title in islice(tables, _MOST_NAMED)] + ["more"] * (len(tables) > _MOST_NAMED))
    problem = f"it has several tables: {choices}" if wanted is None else f'it has no "{wanted}", but {choices}'
    raise InputError(f"{name}: {problem}. Choose one with {setting}: in a domain.yaml, or with train --{setting}.")


def no_rows(name: str) -> InputError:
    return InputError(f"{name}: no rows. It needs a header, and a row for each thing.")
