"""xlsx. Calamine reads the values. What is hidden, the number formats, merged cells and formulas are in the XML."""

import io
import posixpath
from functools import partial
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineWorkbook
from xlrd import cellname, colname
from xlrd.formatting import std_format_strings

from dialogue_pipeline.files.reading import read_bytes
from dialogue_pipeline.tables.formats.number_formats import shown
from dialogue_pipeline.tables.formats.workbooks import Page, blaming, table_among, unpacked
from dialogue_pipeline.tables.sheets import MAX_LINES, MAX_WIDTH, Settings, Sheet

_LEAST_EXTENT = 0.5  # a height in points, or a width in characters, under which nothing can be read
_COLUMNS = {colname(position): position for position in range(MAX_WIDTH)}
_DIGITS = "0123456789"
_MOST_CELLS = 40_000_000  # up to the last row and column with a value, all of which Calamine holds


def read(path: Path, settings: Settings) -> Sheet:
    content = read_bytes(path)
    with blaming(path):
        archive = unpacked(content, path)
        book, formats = CalamineWorkbook.from_filelike(io.BytesIO(content)), _number_formats(archive)
        parts = _visible_sheets(archive)
        pages = {title: partial(_page, book, title, archive, part, formats) for title, part in parts.items()}
        return table_among(pages, path, settings)


def _visible_sheets(archive: ZipFile) -> dict[str, str]:
    """The part of the archive that holds each."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links if link.get("Type", "").endswith("/worksheet")}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if sheet.get("state", "visible") == "visible" and link in targets:
            parts[sheet.get("name", "")] = posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")
    return parts


def _number_formats(archive: ZipFile) -> dict[str, str]:
    """By the number of the style, for those that have one."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {str(number): code for number, code in std_format_strings.items() if number}
    codes |= {own.get("numFmtId", ""): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (codes.get(style.get("numFmtId", ""), "General") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): code for number, code in enumerate(used) if code.casefold() != "general"}


def _page(book: CalamineWorkbook, title: str, archive: ZipFile, part: str, formats: dict[str, str]) -> Page:
    with archive.open(part) as xml:
        marks = _Marks(xml, formats)
    if marks.height > MAX_LINES or marks.width > MAX_WIDTH or marks.height * marks.width > _MOST_CELLS:
        corner = f"row {marks.height:,} and column {colname(marks.width - 1)}{' or beyond' * (marks.width > MAX_WIDTH)}"
        return Page([], set(), set(), (), f"it has values as far as {corner}. Copy the table to a sheet of its own.")
    rows, problem = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False), ""
    for row, column in marks.formulas:
        is_seen = row not in marks.hidden_rows and column not in marks.hidden_columns
        if is_seen and not problem and not (row < len(rows) and column < len(rows[row]) and rows[row][column] != ""):
            problem = (
                f"the formula in {cellname(row, column)} has never been calculated. "
                "Open the workbook in a spreadsheet program, and save it."
            )
    for row, column, form in marks.formatted:
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = shown(rows[row][column], form)
    return Page(rows, marks.hidden_rows, marks.hidden_columns, marks.merged, problem)


class _Marks:
    """One pass over a sheet. Rows and columns count as hidden when filtered out, folded away or dragged shut.

    Attributes:
        formatted: The row, the column and the number format of each cell that has one.
        formulas: The row and the column of each formula that should give a number.
        height: Up to the last row with a value; `width` likewise.
    """

    def __init__(self, xml: IO[bytes], formats: dict[str, str]) -> None:
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.formatted: list[tuple[int, int, str]] = []
        self.formulas: list[tuple[int, int]] = []
        self.merged: list[tuple[int, int, int, int]] = []
        self.height = self.width = 0
        self._formats, self._row, self._column = formats, -1, -1
        self._cell: dict[str, str] = {}
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(xml)

    def _start(self, name: str, given: dict[str, str]) -> None:
        if ":" in name:
            name = name.partition(":")[2]
        if name == "c":
            place, self._cell = given.get("r"), given
            self._column = _COLUMNS.get(place.rstrip(_DIGITS), MAX_WIDTH) if place else self._column + 1
        elif name in ("v", "is"):
            self.height = self._row + 1
            if self._column >= self.width:
                self.width = self._column + 1
            if form := self._formats.get(self._cell.get("s", "")):
                self.formatted.append((self._row, self._column, form))
        elif name == "row":
            self._row, self._column = int(float(given.get("r", self._row + 2))) - 1, -1
            if _is_hidden(given, "ht"):
                self.hidden_rows.add(self._row)
        elif name == "f" and self._cell.get("t", "n") == "n":
            self.formulas.append((self._row, self._column))
        elif name == "mergeCell" and ":" in given["ref"]:
            (top, left), (bottom, right) = map(_row_and_column, given["ref"].split(":"))
            self.merged.append((top, bottom, left, min(right, MAX_WIDTH - 1)))
        elif name == "col" and _is_hidden(given, "width"):
            self.hidden_columns.update(range(int(given["min"]) - 1, min(int(given["max"]), MAX_WIDTH)))


def _row_and_column(place: str) -> tuple[int, int]:
    letters = place.rstrip(_DIGITS)
    return int(place.removeprefix(letters)) - 1, _COLUMNS.get(letters, MAX_WIDTH)


def _is_hidden(given: dict[str, str], extent: str) -> bool:
    return given.get("hidden") in ("1", "true") or float(given.get(extent, _LEAST_EXTENT)) < _LEAST_EXTENT
