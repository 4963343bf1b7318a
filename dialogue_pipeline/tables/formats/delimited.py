"""CSV, TSV and the like, with whichever separator they have."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from bs4.dammit import UnicodeDammit

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.reading import read_bytes
from dialogue_pipeline.tables.sheets import Settings, Sheet, gather

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_QUOTED = re.compile(r' *"((?:[^"]|"")*)" *')
_LINES_SAMPLED = 200  # to find the separator
_WESTERN = "cp1252"


def read(path: Path, settings: Settings) -> Sheet:
    lines, encoding = _decoded_lines(path, settings.encoding)
    separator, width = _separator(lines[:_LINES_SAMPLED])
    is_plain = separator == "\t" and _has_one_row_a_line(lines, width)
    sheet = gather(str(path), _tabbed_rows(lines) if is_plain else _quoted_rows(lines, separator, width, path))
    if settings.encoding or encoding.startswith("utf"):
        return sheet
    remark = "It is not UTF-8, and was read as Windows-1252. If letters look wrong, set encoding, such as cp1251."
    return sheet._replace(remarks=(remark,))


def _decoded_lines(path: Path, encoding: str | None) -> tuple[list[str], str]:
    text, encoding = _decoded(path, encoding)
    if "\0" in text:
        raise InputError(f"{path}: not a text file. Save it as CSV in UTF-8, or name it .xlsx if that is what it is.")
    return _LINE.findall(text), encoding


def _decoded(path: Path, encoding: str | None) -> tuple[str, str]:
    content = read_bytes(path)
    if encoding is None:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", _WESTERN])
        return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    try:
        return content.decode(encoding), encoding
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as {encoding} ({error}). Correct the encoding setting.") from None


def _separator(sample: list[str]) -> tuple[str, int]:
    """The one that gives most lines the same number of cells, and that number."""

    def regularity(separator: str) -> tuple[int, int]:
        try:
            rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
            widths = Counter(len(row) for row in rows if len(row) > 1)
        except csv.Error:
            return 0, 0
        return max(((uses, width) for width, uses in widths.items()), default=(0, 0))

    separator = max("\t;,|", key=regularity)
    return separator, regularity(separator)[1]


def _has_one_row_a_line(lines: list[str], width: int) -> bool:
    """Most programs that write tabs quote nothing, so a quotation mark in such a file may be part of its cell."""
    widths = (line.count("\t") + 1 for line in lines if not line.isspace())
    return set(dropwhile(lambda cells: cells != width, widths)) == {width}


def _tabbed_rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    def unquoted(cell: str) -> str:
        return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell

    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\r\n").split("\t")
        yield number, list(map(unquoted, cells)) if '"' in line else cells


def _quoted_rows(lines: list[str], separator: str, width: int, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            if (end := reader.line_num) > start:
                _check_quotes(lines[start - 1 : end], separator, width)
            yield start, row
            start = end + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: {error}. Check the quotation marks from there on.") from None


def _check_quotes(lines: list[str], separator: str, width: int) -> None:
    """A cell may have any number of lines, but a stray quotation mark must not swallow the rows after it."""
    are_whole_rows = width > 2 and all(line.count(separator) + 1 == width for line in lines)
    padded = re.compile(rf'" +(?=[{separator}\r\n]|$)')
    try:
        next(
            csv.reader(
                (padded.sub('"', line) for line in lines), delimiter=separator, skipinitialspace=True, strict=True
            )
        )
    except csv.Error:
        are_whole_rows = True
    if are_whole_rows:
        raise csv.Error("a quotation mark is never closed")
