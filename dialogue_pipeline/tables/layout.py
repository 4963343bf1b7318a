"""Which lines of a sheet are its header and its rows, and which are titles, notes, sections' headings and totals."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dialogue_pipeline.language.quantities import read_cell
from dialogue_pipeline.tables.cells import Cells
from dialogue_pipeline.tables.sheets import Sheet, no_rows

_TOTAL_FIRST = re.compile(r"(?:(?:grand |sub[ -]?)?totals?|average|avg)\b|(?:sum|mean|median|count):?$")
_SURELY_A_TOTAL = re.compile(r"(?:grand |sub[ -]?)total|total (?:due|amount|cost|price)")
_LABELLED_WITHIN = 3  # columns from the left
_LONGEST_LABEL = 40  # characters
_LINES_SEARCHED = 50  # for the header
_LEAST_HEADED = 0.7  # of the columns: a title above the header fills few cells
_ROUNDING = 0.01  # how far a total may be from the sum of the cells as they are shown


class Layout(NamedTuple):
    """Positions among a sheet's lines.

    Attributes:
        left_out: The lines that are no rows, by what they are taken for.
    """

    header: list[str]
    rows: np.ndarray
    left_out: dict[str, list[int]]


def find_layout(sheet: Sheet, name: str, hidden: frozenset[int]) -> Layout:
    """`hidden` has the numbers of the lines to pass over."""
    widths = np.zeros(len(sheet.lines), np.int32)
    for column in sheet.columns:
        widths += column.filled()
    is_hidden = np.isin(sheet.lines, list(hidden)) & (widths > 0)
    rows = np.flatnonzero((widths > 0) & ~is_hidden)
    if len(rows) < (1 if sheet.header else 2):
        raise no_rows(name)
    left_out = {"hidden": np.flatnonzero(is_hidden).tolist()}
    if sheet.header:
        return Layout(sheet.header, rows, left_out)

    def leave_out(what: str, positions: list[int]) -> None:
        nonlocal rows
        left_out[what], rows = positions, rows[~np.isin(rows, positions)]

    top, end = _header_span(sheet, rows[:_LINES_SEARCHED].tolist(), widths)
    stacked = zip(*(_line(sheet, position) for position in rows[top:end].tolist()), strict=True)
    header = [" ".join(filter(None, dict.fromkeys(headings))) for headings in stacked]
    left_out["above the header"], rows = rows[:top].tolist(), rows[end:]
    leave_out("repeating the header", _repeats(sheet, header, rows))
    leave_out("of headings or notes", _lone_cells(sheet, rows, widths, sum(map(bool, header)), hidden))
    leave_out("of totals", list(_totals(sheet, rows)))
    return Layout(header, rows, left_out)


def _header_span(sheet: Sheet, opening: list[int], widths: np.ndarray) -> tuple[int, int]:
    """Its start and end among the opening lines. It has two where "Price" is merged over "Single" and "Double"."""
    filled = widths[opening]
    top = int(np.argmax(filled >= _LEAST_HEADED * np.sort(filled)[-2]))
    number = sheet.lines[opening[top]]
    if top and sheet.lines[opening[top - 1]] == number - 1 and number - 1 in sheet.grouped_rows:
        return top - 1, top + 1
    return top, top + 1 + (number in sheet.grouped_rows)


def _line(sheet: Sheet, position: int) -> list[str]:
    return [column[position] for column in sheet.columns]


def _repeats(sheet: Sheet, header: list[str], rows: np.ndarray) -> list[int]:
    heading, column = next(pair for pair in zip(header, sheet.columns, strict=True) if pair[0])
    return [row for row in rows[column.equal_to(heading)[rows]].tolist() if _line(sheet, row) == header]


def _lone_cells(sheet: Sheet, rows: np.ndarray, widths: np.ndarray, columns: int, hidden: frozenset[int]) -> list[int]:
    """Lines of one cell. Where those are common, only the ones that a blank line sets off below the table."""
    is_lone = widths[rows] == 1
    if columns > 2 and 2 * is_lone.sum() <= len(rows):
        return rows[is_lone].tolist()
    end = int(np.flatnonzero(~is_lone).max(initial=-1)) + 1
    between = range(sheet.lines[rows[end - 1]] + 1, sheet.lines[rows[end]]) if 0 < end < len(rows) else ()
    return rows[end:].tolist() if set(between) - hidden else []


def _totals(sheet: Sheet, rows: np.ndarray) -> Iterator[int]:
    """Lines that are labelled as totals and hold only numbers. A petrol station named Total has more than that.

    A line labelled just Total also lacks a cell that every row has, or else holds the sum or the mean of a column.
    """
    is_labelled = np.zeros(len(sheet.lines), bool)
    for column in sheet.columns[:_LABELLED_WITHIN]:
        labels = [code for code, text in enumerate(column.texts) if len(text) < _LONGEST_LABEL and _is_label(text)]
        is_labelled |= np.isin(column.codes, labels)
    labelled, others = rows[is_labelled[rows]].tolist(), rows[~is_labelled[rows]]
    is_full = [len(others) and column.filled()[others].all() for column in sheet.columns] if labelled else []
    for row in labelled:
        line = _line(sheet, row)
        label, *rest = filter(None, line)
        if _is_label(label) and all(map(read_cell, rest)):
            has_gap = any(full and not cell for full, cell in zip(is_full, line, strict=True))
            if (
                has_gap
                or _SURELY_A_TOTAL.match(label.casefold())
                or (row == rows[-1] and any(_sums(column, row, others) for column in sheet.columns))
            ):
                yield row


def _is_label(text: str) -> bool:
    text = text.casefold()
    return bool(_TOTAL_FIRST.match(text)) or text.endswith((" total", " total:", " subtotal"))


def _sums(column: Cells, row: int, others: np.ndarray) -> bool:
    if len(others) < 2 or (stated := read_cell(column[row])) is None:
        return False
    read = ((read_cell(text), uses) for text, uses in column.at(others).uses())
    numbers = [quantity.amounts[0].number for quantity, uses in read if quantity for _ in range(uses)]
    is_mean = len(set(numbers)) > 1 and math.isclose(
        stated.amounts[0].number * len(numbers), sum(numbers), rel_tol=_ROUNDING
    )
    return is_mean or (bool(numbers) and math.isclose(stated.amounts[0].number, sum(numbers), rel_tol=_ROUNDING))
