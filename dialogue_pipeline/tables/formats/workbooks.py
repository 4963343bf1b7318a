"""What xlsx, xls and ods share: merged cells, the choice of a sheet, and a limit on what they unpack to."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from dialogue_pipeline.core import InputError
from dialogue_pipeline.language.phrases import listed
from dialogue_pipeline.tables.sheets import Settings, Sheet, chosen, gather

MAX_UNPACKED = 500_000_000  # bytes: a million rows of a dozen columns
# Real sheets shrink to a tenth or a twentieth. Under some megabytes, the ratio does no harm.
_MAX_RATIO, _HARMLESS = 100, 10_000_000
_HEADER_LINES = 10  # a header is among a sheet's first


class Page(NamedTuple):
    """A visible sheet as its owner sees it. Rows and columns count from 0.

    Attributes:
        merged: The first and the last row, and the first and the last column, of each merged range.
        problem: Why it cannot be used, which matters only if it is the one that is chosen.
    """

    rows: list[list[Any]]
    hidden_rows: set[int]
    hidden_columns: set[int]
    merged: Sequence[tuple[int, int, int, int]]
    problem: str = ""


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, MemoryError:
        raise
    except BaseException as error:  # zip, zlib, XML and each reader have their own kinds, and Rust's is no Exception
        raise InputError(f"{path}: not a whole {path.suffix} workbook ({error}). Save it again.") from None


def unpacked(content: bytes, path: Path) -> ZipFile:
    """`ZipFile` reads no more of a part than the size that it declares."""
    archive = ZipFile(io.BytesIO(content))
    size = sum(part.file_size for part in archive.infolist())
    if size > min(MAX_UNPACKED, max(_HARMLESS, _MAX_RATIO * len(content))):
        raise InputError(
            f"{path} unpacks to {size / 1e6:,.0f} MB. A workbook may unpack to {MAX_UNPACKED / 1e6:.0f} MB, and to "
            f"{_MAX_RATIO} times its own size. Save the sheet as CSV."
        )
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} is damaged")
    return archive


def table_among(pages: Mapping[str, Callable[[], Page]], path: Path, settings: Settings) -> Sheet:
    """The sheet that the setting names, or the one that is a table. `pages` has what reads each, by its title."""
    if settings.sheet is not None:
        title, read = chosen(pages, settings.sheet, str(path), "sheet")
        return _sheet(title, read(), path)
    filled = {title: page for title, read in pages.items() if _has_rows(page := read())}
    tables = {title: page for title, page in filled.items() if not any(_explains(page, of) for of in filled.values())}
    title, page = chosen(tables or filled, None, str(path), "sheet")
    others = [f'"{other}"' for other in filled if other != title]
    remark = f'The sheet "{title}" was read, and not {listed(others)}. To choose another, set sheet.'
    return _sheet(title, page, path)._replace(remarks=(remark,) if others else ())


def _has_rows(page: Page) -> bool:
    wide = (row for row in page.rows if sum(cell != "" for cell in row) > 1)
    return bool(page.problem) or (next(wide, None) is not None and next(wide, None) is not None)


def _explains(legend: Page, table: Page) -> bool:
    """Whether the one is a key to the other: half of its lines open with a heading of that sheet."""
    if legend is table:
        return False
    openings = [next((str(cell).casefold() for cell in row if cell != ""), "") for row in legend.rows]
    openings = list(filter(None, openings))
    lines = ({str(cell).casefold() for cell in row} for row in table.rows[:_HEADER_LINES])
    return any(2 * len(line.intersection(openings)) >= max(len(openings), 3) for line in lines)


def _sheet(title: str, page: Page, path: Path) -> Sheet:
    if page.problem:
        raise InputError(f'{path}, sheet "{title}": {page.problem}')
    grouped = set()
    for top, bottom, left, right in page.merged:
        if top < len(page.rows) and left < len(page.rows[top]):
            value, rest = page.rows[top][left], page.rows[top][:left] + page.rows[top][right + 1 :]
            if right > left and all(cell == "" for cell in rest):  # a title, or the heading of a section
                continue
            grouped |= {top + 1} if right > left else set()
            for row in page.rows[top : bottom + 1]:
                row += [""] * (right + 1 - len(row))
                row[left : right + 1] = [value] * (right + 1 - left)
    return gather(str(path), enumerate(page.rows, 1))._replace(
        title=title,
        hidden_rows=frozenset(row + 1 for row in page.hidden_rows),
        hidden_columns=frozenset(page.hidden_columns),
        grouped_rows=frozenset(grouped),
    )
