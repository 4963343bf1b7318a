"""Reading a table as people save it: CSV, TSV, xlsx, a JSON list of rows, or a DataFrame."""

import csv
import datetime
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from bs4.dammit import UnicodeDammit

from dialogue_pipeline.corpora.files import parse_json, read_bytes
from dialogue_pipeline.domain import InputError
from dialogue_pipeline.text.normalise import printable

SUFFIXES = ".csv", ".tsv", ".txt", ".xlsx", ".json"
MAX_ROWS = 1_000_000
MAX_COLUMNS = 200

_UNKNOWN = {"", "-", "--", "\u2013", "\u2014", "?", "n/a", "#n/a", "null", "nan"}
_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE][+-]0?[0-5]")
_FOOTER = re.compile(r"(grand )?totals?:?|sum|`{3}", re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b\u00ad]")
_Lines = Iterable[tuple[int, Sequence[str]]]


class Table(NamedTuple):
    """Cells as tidy text, by column; an unknown fact is "". `lines` has each row's number in the file."""

    name: str
    columns: dict[str, list[str]]
    lines: list[int]


def read_table(source: Any) -> Table:
    """The table in a file, or in a pandas DataFrame."""
    if not isinstance(source, str | Path):
        frame = source.reset_index() if source.index.name else source
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
        return _table("the DataFrame", enumerate([list(map(_text, row)) for row in (frame.columns, *cells)]), True)
    path = Path(source).expanduser()
    content, suffix = read_bytes(path), path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: not a kind of table that can be read. Save it as {', '.join(SUFFIXES)}.")
    reader = {".xlsx": _spreadsheet, ".json": _records}.get(suffix, _delimited)
    return _table(str(path), reader(content, path), headed=suffix == ".json")


def _table(name: str, lines: _Lines, headed: bool) -> Table:
    rows = list(islice(((number, cells) for number, cells in lines if any(cells)), MAX_ROWS + 100))
    widths = [sum(map(bool, cells)) for _, cells in rows[:50]]
    if len(rows) < 2:
        raise InputError(f"{name}: no rows. It needs a header, and a row for each thing.")
    # A title above the header, or a note that a blank line sets off below the table, fills few cells.
    top = 0 if headed else next(n for n, width in enumerate(widths) if width >= 0.7 * sorted(widths)[-2])
    (_, header), rows = rows[top], rows[top + 1 :]
    tail = next((n for n in range(len(rows), 0, -1) if sum(map(bool, rows[n - 1][1])) > 1), 0)
    if not headed and 0 < tail < len(rows) and rows[tail][0] > rows[tail - 1][0] + 1:
        rows = rows[:tail]
    while not headed and rows and _FOOTER.fullmatch(next(filter(None, rows[-1][1]))):
        rows.pop()
    rows = [(number, cells) for number, cells in rows if cells != header]
    if not rows or len(rows) > MAX_ROWS or sum(map(bool, header)) > MAX_COLUMNS:
        raise InputError(f"{name}: a table needs from 1 to {MAX_ROWS:,} rows, and at most {MAX_COLUMNS} columns.")

    columns: dict[str, list[str]] = {}
    for position in range(max(len(header), max(len(cells) for _, cells in rows))):
        heading = header[position] if position < len(header) else ""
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
    return Table(name, columns, [number for number, _ in rows])


def _meant(cell: str, known: set[str]) -> str:
    """Without a spreadsheet's errors and exponents, or a full stop that other rows lack.

    A long number has lost its last digits, and is left as it is.
    """
    if cell.casefold() in _UNKNOWN or _ERROR.fullmatch(cell):
        return ""
    if _EXPONENT.fullmatch(cell):
        return _text(float(cell))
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
            yield start, list(map(_text, row))
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: {error}. Check the quotation marks from there on.") from None


def _spreadsheet(content: bytes, path: Path) -> list[tuple[int, list[str]]]:
    """The first visible sheet that has anything in it, with numbers as their format shows them."""
    import openpyxl  # takes a third of a second

    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows() if sheet.sheet_state == "visible" else (), MAX_ROWS + 100)
            lines = [(number, [_shown(cell) for cell in row[: 2 * MAX_COLUMNS]]) for number, row in enumerate(rows, 1)]
            if sum(sum(map(bool, cells)) > 1 for _, cells in lines) > 1:
                return lines
    except Exception as error:  # zip, zlib, XML and openpyxl each have their own kinds
        raise InputError(f"{path}: not a whole .xlsx workbook ({error}). Save it again.") from None
    return []


def _shown(cell: Any) -> str:
    value = cell.value
    if type(value) not in (int, float):
        return _text(value)
    form = re.sub(r'\[\$(\W)-[^\]]*\]|\[[^\]]*\]|[_*].|[\\"]', lambda m: m[1] or "", cell.number_format.split(";")[0])
    if re.fullmatch(r"0[0 -]*0", form) and value == int(value):  # keeps leading zeros
        digits = iter(str(int(value)).zfill(form.count("0")))
        return re.sub("0", lambda _: next(digits), form) + "".join(digits)
    if parts := re.fullmatch(r"([$£€¥₹]?) ?[#,]*0(?:\.(0+))?( ?[$£€¥₹%]?)", form):
        number = value * 100 if "%" in form else value
        return _text(f"{parts[1]}{number:{',' * (',' in form)}.{len(parts[2] or '')}f}{parts[3]}")
    return _text(value)


def _records(content: bytes, path: Path) -> Iterator[tuple[int, list[str]]]:
    records = parse_json(content, list[dict[str, Any]], path)
    keys = list(dict.fromkeys(key for record in records for key in record))
    yield 0, list(map(_text, keys))
    for number, record in enumerate(records, 1):
        if nested := next((key for key, cell in record.items() if isinstance(cell, dict)), None):
            raise InputError(f'{path}, row {number}: "{nested}" holds an object. Give each of its parts a column.')
        yield number, [_text(record.get(key)) for key in keys]


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return " ".join((cell if cell.isprintable() else printable(_INVISIBLE.sub("", cell))).split())
    if cell is None:
        return ""
    if isinstance(cell, list | tuple):
        return ", ".join(filter(None, map(_text, cell)))
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime | datetime.time):
        return re.sub(r" 00:00:00$|(?<=\d\d:\d\d):00$", "", str(cell))
    return str(cell)
