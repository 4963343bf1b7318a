"""ods, the workbooks of LibreOffice. A cell stores the text that it shows, so no number format need be applied."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from dialogue_pipeline.files.reading import read_bytes
from dialogue_pipeline.tables.formats.workbooks import Page, blaming, table_among, unpacked
from dialogue_pipeline.tables.sheets import MAX_LINES, MAX_WIDTH, Settings, Sheet, too_large

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "style", "table", "text")
)
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")


def read(path: Path, settings: Settings) -> Sheet:
    content = read_bytes(path)
    with blaming(path):
        document = ElementTree.fromstring(unpacked(content, path).read("content.xml"))
        hiding = f"{_STYLE}table-properties[@{_TABLE}display='false']"
        hidden = {style.get(f"{_STYLE}name") for style in document.iter(f"{_STYLE}style") if style.findall(hiding)}
        tables = (
            table for table in document.iter(f"{_TABLE}table") if table.get(f"{_TABLE}style-name", "") not in hidden
        )
        pages = {table.get(f"{_TABLE}name", ""): partial(_page, table, path) for table in tables}
        return table_among(pages, path, settings)


def _page(table: Element, path: Path) -> Page:
    page = Page([], set(), set(), merged := [])
    for positions, column in _repeated(table.iter(f"{_TABLE}table-column"), "columns"):
        page.hidden_columns.update(positions[:MAX_WIDTH] if _is_hidden(column) else ())
    for numbers, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
        cells: list[Any] = []
        for positions, cell in _repeated(iter(row), "columns"):
            value = "" if cell.tag == f"{_TABLE}covered-table-cell" else _value(cell)
            if value == "" and cell.get(f"{_TABLE}formula") and not cell.get(f"{_OFFICE}value-type") and not len(cell):
                problem = (
                    f"a formula in row {numbers[0] + 1} has never been calculated. Open the workbook, and save it."
                )
                return page._replace(problem=problem)
            if value != "":
                if positions.stop > MAX_WIDTH or numbers.stop > MAX_LINES:
                    raise too_large(str(path))
                cells += [""] * (positions[0] - len(cells)) + [value] * len(positions)
                down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
                if down or across:
                    merged.append((numbers[0], numbers[0] + down, positions[0], min(positions[0] + across, MAX_WIDTH)))
        if cells:  # a sheet ends in a million empty rows
            page.rows.extend([] for _ in range(numbers[0] - len(page.rows)))
            page.rows.extend(cells[:] for _ in numbers)
            page.hidden_rows.update(numbers if _is_hidden(row) else ())
    return page


def _repeated(elements: Iterator[Element], way: str) -> Iterator[tuple[range, Element]]:
    """Each element with the rows or columns that it stands for."""
    start = 0
    for element in elements:
        count = int(element.get(f"{_TABLE}number-{way}-repeated", 1))
        yield range(start, start + count), element
        start += count


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _value(cell: Element) -> Any:
    """A comment is in an element of its own, and so is left out."""
    text = " ".join(map(_text, cell.iterfind(f"{_TEXT}p")))
    if text and (day := cell.get(f"{_OFFICE}date-value")):
        return datetime.fromisoformat(day)
    if text and (parts := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", ""))):
        length = timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=float(parts[3]))
        return length if length.days else (datetime.min + length).time()
    if text and (truth := cell.get(f"{_OFFICE}boolean-value")):
        return truth == "true"
    number = cell.get(f"{_OFFICE}value")
    return float(number) if number and text == number else text


def _text(element: Element) -> str:
    """An element without text is a space, a tab or a line break."""
    return (element.text or "") + "".join((_text(child) or " ") + (child.tail or "") for child in element)
