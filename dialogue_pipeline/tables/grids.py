"""Reading a table as people save it: CSV, TSV, xlsx, a JSON list of rows, or a DataFrame."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from bs4.dammit import UnicodeDammit

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.reading import parse_json, read_bytes, too_deep
from dialogue_pipeline.tables.cells import cell_text
from dialogue_pipeline.tables.workbooks import read_sheet

SUFFIXES = ".csv", ".tsv", ".txt", ".xlsx", ".json"
MAX_ROWS = 1_000_000
MAX_COLUMNS = 200

_UNKNOWN = {"", "-", "--", "\u2013", "\u2014", "?", "n/a", "#n/a", "null", "nan"}
_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE][+-]0?[0-5]")
_FOOTER = re.compile(r"(grand )?totals?:?|sum|`{3}", re.IGNORECASE)
_Lines = Iterable[tuple[int, Sequence[str]]]


class Grid(NamedTuple):
    """A table as its file has it: cells as tidy text, by column; an unknown fact is "".

    Attributes:
        lines: Each row's number in the file.
        hidden_columns: The headings of those columns that a workbook hides.
        hidden_rows: The numbers of the rows that were left out because a workbook hides them.
    """

    name: str
    columns: dict[str, list[str]]
    lines: list[int]
    hidden_columns: frozenset[str] = frozenset()
    hidden_rows: tuple[int, ...] = ()

    def without(self, headings: Container[str]) -> "Grid":
        return self._replace(columns={h: cells for h, cells in self.columns.items() if h not in headings})


def read_table(source: Any, hidden_rows: bool = False) -> Grid:
    """The table in a file, or in a pandas DataFrame. With `hidden_rows`, those that a workbook hides are in it too."""
    if not isinstance(source, str | Path):
        frame = source.reset_index() if source.index.name else source
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
        return _table("the DataFrame", enumerate([list(map(cell_text, row)) for row in (frame.columns, *cells)]), True)
    path = Path(source).expanduser()
    content, suffix = read_bytes(path), path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: not a kind of table that can be read. Save it as {', '.join(SUFFIXES)}.")
    if suffix == ".json":
        return _table(str(path), _records(content, path), headed=True)
    if suffix != ".xlsx":
        return _table(str(path), _delimited(content, path), headed=False)
    sheet = read_sheet(content, path, MAX_ROWS + 100, 2 * MAX_COLUMNS)
    skipped = set() if hidden_rows else {n for n, cells in sheet.lines if cells and n in sheet.hidden_rows}
    return _table(str(path), sheet.lines, False, skipped, sheet.hidden_columns)


def _table(
    name: str, lines: _Lines, headed: bool, skipped: Set[int] = frozenset(), hidden: Set[int] = frozenset()
) -> Grid:
    """`skipped` has the numbers of rows to leave out, and `hidden` the positions of hidden columns."""
    rows = list(islice(((n, cells) for n, cells in lines if any(cells) and n not in skipped), MAX_ROWS + 100))
    widths = [sum(map(bool, cells)) for _, cells in rows[:50]]
    if len(rows) < 2:
        raise InputError(f"{name}: no rows. It needs a header, and a row for each thing.")
    # A title above the header, or a note that a blank line sets off below the table, fills few cells.
    top = 0 if headed else next(n for n, width in enumerate(widths) if width >= 0.7 * sorted(widths)[-2])
    (_, header), rows = rows[top], rows[top + 1 :]
    tail = next((n for n in range(len(rows), 0, -1) if sum(map(bool, rows[n - 1][1])) > 1), 0)
    if not headed and 0 < tail < len(rows) and set(range(rows[tail - 1][0] + 1, rows[tail][0])) - skipped:
        rows = rows[:tail]
    while not headed and rows and _FOOTER.fullmatch(next(filter(None, rows[-1][1]))):
        rows.pop()
    rows = [(number, cells) for number, cells in rows if cells != header]
    if not rows or len(rows) > MAX_ROWS or sum(map(bool, header)) > MAX_COLUMNS:
        raise InputError(f"{name}: a table needs from 1 to {MAX_ROWS:,} rows, and at most {MAX_COLUMNS} columns.")
    columns, hidden_headings = _columns(name, header, rows, hidden)
    return Grid(name, columns, [number for number, _ in rows], hidden_headings, tuple(sorted(skipped)))


def _columns(
    name: str, header: Sequence[str], rows: list[tuple[int, Sequence[str]]], hidden: Set[int]
) -> tuple[dict[str, list[str]], frozenset[str]]:
    """The columns that have values, and the headings of the hidden ones among them."""
    columns: dict[str, list[str]] = {}
    taken = {heading.casefold() for position, heading in enumerate(header) if position not in hidden}
    hidden_headings: set[str] = set()
    for position in range(max(len(header), max(len(cells) for _, cells in rows))):
        heading = header[position] if position < len(header) else ""
        if position in hidden and (not heading or heading.casefold() in taken):
            continue  # nobody could ask for it by its heading
        taken.add(heading.casefold())
        column = [cells[position] if position < len(cells) else "" for _, cells in rows]
        if not heading and any(column) and not (position == 0 and all(map(str.isdigit, column))):  # a saved index
            number, cell = next((number, cell) for (number, _), cell in zip(rows, column, strict=True) if cell)
            raise InputError(
                f'{name}, row {number}: "{cell[:40]}" is in column {position + 1}, which has no heading. '
                "Give it one, or put quotes around a cell that contains the separator."
            )
        if heading.casefold() in map(str.casefold, columns):
            raise InputError(f'{name}: two columns are headed "{heading}". Rename one.')
        known = set(map(str.casefold, column))
        meant = {cell: _meant(cell, known) for cell in set(column)}
        if heading and any(column := [meant[cell] for cell in column]):
            columns[heading] = column
            hidden_headings |= {heading} if position in hidden else set()
    return columns, frozenset(hidden_headings)


def _meant(cell: str, known: set[str]) -> str:
    """Without a spreadsheet's errors and exponents, or a full stop that other rows lack.

    A long number has lost its last digits, and is left as it is.
    """
    if cell.casefold() in _UNKNOWN or _ERROR.fullmatch(cell):
        return ""
    if _EXPONENT.fullmatch(cell):
        return cell_text(float(cell))
    plain = unicodedata.normalize("NFKC", cell).removesuffix(".")
    return plain if plain.casefold() in known else cell


def _delimited(content: bytes, path: Path) -> Iterator[tuple[int, list[str]]]:
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{path}: not a text file. Save it as CSV in UTF-8, or name it .xlsx if that is what it is.")

    def rows(delimiter: str, strict: bool) -> Any:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(rows(delimiter, False), 200) if len(row) > 1)
        return max(((uses, width) for width, uses in widths.items()), default=(0, 0))

    start = 1
    try:
        reader = rows(max("\t;,|", key=regularity), False)
        for row in reader:
            if reader.line_num - start > 20 or (reader.line_num > start and text.count('"') % 2):
                raise csv.Error("a quotation mark is never closed")
            yield start, list(map(cell_text, row))
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: {error}. Check the quotation marks from there on.") from None


def _records(content: bytes, path: Path) -> Iterator[tuple[int, list[str]]]:
    records = parse_json(content, list[dict[str, Any]], path)
    keys = list(dict.fromkeys(key for record in records for key in record))
    yield 0, list(map(cell_text, keys))
    for number, record in enumerate(records, 1):
        if nested := next((key for key, cell in record.items() if isinstance(cell, dict)), None):
            raise InputError(f'{path}, row {number}: "{nested}" holds an object. Give each of its parts a column.')
        try:
            yield number, [cell_text(record.get(key)) for key in keys]
        except RecursionError:
            raise too_deep(f"{path}, row {number}") from None
