"""Reading an xlsx workbook as its owner sees it."""

import io
import re
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from dialogue_pipeline.core import InputError
from dialogue_pipeline.tables.cells import cell_text

MAX_UNPACKED = 500_000_000  # bytes: a million rows of a dozen columns
# Real sheets shrink to a tenth or a twentieth. Under some megabytes, the ratio does no harm.
_MAX_RATIO, _HARMLESS = 100, 10_000_000
_LEAST_EXTENT = 0.5  # a height in points, or a width in characters, under which nothing can be read


class Sheet(NamedTuple):
    """Each row's number and cells, the numbers of the hidden rows, and the positions of the hidden columns from 0."""

    lines: list[tuple[int, list[str]]]
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()


def read_sheet(content: bytes, path: Path, most_rows: int, most_columns: int) -> Sheet:
    """The first visible sheet that has anything in it, with numbers as their format shows them."""
    import openpyxl  # takes a third of a second

    try:
        _check_size(content, path)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        sheet: Any
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows() if sheet.sheet_state == "visible" else (), most_rows)
            lines = [(number, _cells(row[:most_columns])) for number, row in enumerate(rows, 1)]
            if sum(sum(map(bool, cells)) > 1 for _, cells in lines) > 1:
                with sheet._get_source() as xml:
                    return Sheet(lines, *_hidden(xml, most_columns))
    except InputError:
        raise
    except Exception as error:  # zip, zlib, XML and openpyxl each have their own kinds
        raise InputError(f"{path}: not a whole .xlsx workbook ({error}). Save it again.") from None
    return Sheet([])


def _check_size(content: bytes, path: Path) -> None:
    """`ZipFile` reads no more of a part than the size that it declares."""
    size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
    if size > min(MAX_UNPACKED, max(_HARMLESS, _MAX_RATIO * len(content))):
        raise InputError(
            f"{path} unpacks to {size / 1e6:,.0f} MB. A workbook may unpack to {MAX_UNPACKED / 1e6:.0f} MB, and to "
            f"{_MAX_RATIO} times its own size. Save the sheet as CSV."
        )


def _hidden(xml: IO[bytes], most_columns: int) -> tuple[frozenset[int], frozenset[int]]:
    """The rows and columns that are hidden, filtered out, folded away or dragged shut.

    openpyxl only tells these when it holds the whole workbook in memory.
    """
    rows: set[int] = set()
    columns: set[int] = set()
    number = 0

    def start(name: str, given: dict[str, str]) -> None:
        nonlocal number
        if name.endswith(" row"):
            number = int(float(given.get("r", number + 1)))
            if _is_hidden(given, "ht"):
                rows.add(number)
        elif name.endswith(" col") and _is_hidden(given, "width"):
            columns.update(range(int(given["min"]) - 1, min(int(given["max"]), most_columns)))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    parser.ParseFile(xml)
    return frozenset(rows), frozenset(columns)


def _is_hidden(given: dict[str, str], extent: str) -> bool:
    return given.get("hidden") in ("1", "true") or float(given.get(extent, _LEAST_EXTENT)) < _LEAST_EXTENT


def _cells(row: tuple[Any, ...]) -> list[str]:
    """Without the empty ones at the end, of which a formatted sheet has hundreds."""
    cells = ["" if cell.value is None else _shown(cell) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells[:]  # a copy has no spare room


def _shown(cell: Any) -> str:
    value = cell.value
    if cell.has_style and cell.number_format == ";;;":  # the format that shows nothing
        return ""
    if type(value) not in (int, float):
        return cell_text(value)
    form = re.sub(r'\[\$(\W)-[^\]]*\]|\[[^\]]*\]|[_*].|[\\"]', lambda m: m[1] or "", cell.number_format.split(";")[0])
    if re.fullmatch(r"0[0 -]*0", form) and value == int(value):  # keeps leading zeros
        digits = iter(str(int(value)).zfill(form.count("0")))
        return re.sub("0", lambda _: next(digits), form) + "".join(digits)
    if parts := re.fullmatch(r"([$£€¥₹]?) ?[#,]*0(?:\.(0+))?( ?[$£€¥₹%]?)", form):
        number = value * 100 if "%" in form else value
        return cell_text(f"{parts[1]}{number:{',' * (',' in form)}.{len(parts[2] or '')}f}{parts[3]}")
    return cell_text(value)
