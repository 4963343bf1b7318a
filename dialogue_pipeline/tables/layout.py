"""Which lines of a sheet are its header and its rows, and which are titles, notes, sections' headings and totals."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dialogue_pipeline.language.quantities import read_cell
from dialogue_pipeline.tables.sheets import Sheet, no_rows

_SUMMING = r"(?:grand |sub[ -]?)?totals?|sum|average|avg|mean|median|count"
_NAMES_A_TOTAL = re.compile(rf"(?:{_SUMMING})\b.*|.*\b(?:sub)?total:?", re.IGNORECASE)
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
        widths += np.fromiter(map(bool, column), bool, len(column))
    is_hidden = np.isin(sheet.lines, list(hidden)) & (widths > 0)
    rows = np.flatnonzero((widths > 0) & ~is_hidden)
    if len(rows) < 2:
        raise no_rows(name)
    left_out = {"hidden": np.flatnonzero(is_hidden).tolist()}
    if sheet.is_bare:
        return Layout(_line(sheet, 0), rows[rows > 0], left_out)

    def leave_out(what: str, positions: list[int]) -> None:
        nonlocal rows
        left_out[what], rows = positions, rows[~np.isin(rows, positions)]

    first = widths[rows[:_LINES_SEARCHED]]
    top = int(np.argmax(first >= _LEAST_HEADED * np.sort(first)[-2]))
    top -= bool(top) and sheet.lines[rows[top - 1]] in sheet.grouped_rows and _is_under(sheet, rows[top], rows[top - 1])
    left_out["above the header"], header, rows = rows[:top].tolist(), _line(sheet, rows[top]), rows[top:]
    if sheet.lines[rows[0]] in sheet.grouped_rows and len(rows) > 1:  # "Price" over "Single" and "Double"
        below = _line(sheet, rows[1])
        header, rows = (
            [" ".join(filter(None, dict.fromkeys(pair))) for pair in zip(header, below, strict=True)],
            rows[1:],
        )
    rows = rows[1:]
    leave_out("repeating the header", _repeats(sheet, header, rows))
    leave_out("of headings or notes", _lone_cells(sheet, rows, widths, sum(map(bool, header)), hidden))
    leave_out("of totals", list(_totals(sheet, rows)))
    return Layout(header, rows, left_out)


def _line(sheet: Sheet, position: int) -> list[str]:
    return [column[position] for column in sheet.columns]


def _is_under(sheet: Sheet, lower: int, upper: int) -> bool:
    return sheet.lines[lower] == sheet.lines[upper] + 1


def _repeats(sheet: Sheet, header: list[str], rows: np.ndarray) -> list[int]:
    heading, column = next(pair for pair in zip(header, sheet.columns, strict=True) if pair[0])
    return [row for row in rows.tolist() if column[row] == heading and _line(sheet, row) == header]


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

    Such a line also lacks a cell that every row has, or else holds the sum or the mean of a column.
    """
    labelled: set[int] = set()
    for column in sheet.columns[:3]:  # a total is labelled at its left
        labels = set(filter(_NAMES_A_TOTAL.fullmatch, set(column)))
        labelled.update(row for row in (rows.tolist() if labels else ()) if column[row] in labels)
    others = [row for row in rows.tolist() if row not in labelled] if labelled else []
    is_full = [bool(others) and all(map(column.__getitem__, others)) for column in sheet.columns]
    for row in sorted(labelled):
        line = _line(sheet, row)
        label, *rest = filter(None, line)
        if _NAMES_A_TOTAL.fullmatch(label) and all(map(read_cell, rest)):
            has_gap = any(full and not cell for full, cell in zip(is_full, line, strict=True))
            if has_gap or (row == rows[-1] and any(_sums(column, row, others) for column in sheet.columns)):
                yield row


def _sums(column: list[str], row: int, others: list[int]) -> bool:
    if not others[1:] or (stated := read_cell(column[row])) is None:
        return False
    numbers = [quantity.amounts[0].number for other in others if (quantity := read_cell(column[other]))]
    is_mean = len(set(numbers)) > 1 and math.isclose(
        stated.amounts[0].number * len(numbers), sum(numbers), rel_tol=_ROUNDING
    )
    return is_mean or (bool(numbers) and math.isclose(stated.amounts[0].number, sum(numbers), rel_tol=_ROUNDING))
