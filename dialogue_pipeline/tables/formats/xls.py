"""xls, the workbooks of Excel 97 to 2003."""

import io
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import xlrd

from dialogue_pipeline.files.reading import read_bytes
from dialogue_pipeline.tables.formats.number_formats import shown
from dialogue_pipeline.tables.formats.workbooks import Page, blaming, table_among
from dialogue_pipeline.tables.sheets import Settings, Sheet


def read(path: Path, settings: Settings) -> Sheet:
    content = read_bytes(path)
    with blaming(path):
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
        pages = {sheet.name: partial(_page, sheet, book) for sheet in book.sheets() if not sheet.visibility}
        return table_among(pages, path, settings)


def _page(sheet: Any, book: Any) -> Page:
    return Page(
        [[_value(cell, book) for cell in row] for row in sheet.get_rows()],
        {row for row, shape in sheet.rowinfo_map.items() if shape.hidden or not shape.height},
        {column for column, shape in sheet.colinfo_map.items() if shape.hidden or not shape.width},
        [(top, below - 1, left, beyond - 1) for top, below, left, beyond in sheet.merged_cells],
    )


def _value(cell: Any, book: Any) -> Any:
    form = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
    if cell.ctype == xlrd.XL_CELL_DATE:
        if "[h" in form.casefold():
            return timedelta(days=cell.value)
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    return "" if cell.ctype == xlrd.XL_CELL_ERROR else shown(cell.value, form or "General")
