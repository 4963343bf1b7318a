"""A table as its owner sees it, whatever it was saved as."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from itertools import compress
from operator import not_
from pathlib import Path
from typing import Any, NamedTuple

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.urls import is_url
from dialogue_pipeline.language.normalise import share_with
from dialogue_pipeline.tables.cell_text import cell_text
from dialogue_pipeline.tables.cells import Cells
from dialogue_pipeline.tables.formats import read_sheet
from dialogue_pipeline.tables.layout import find_layout
from dialogue_pipeline.tables.sheets import MAX_COLUMNS, MAX_ROWS, Settings, Sheet, no_rows, too_large

_UNKNOWN = re.compile(
    r"-{1,3}|[\u2013\u2014?]|#?n/a|null|nan|(?-i:NaT)|\\n|#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)", re.IGNORECASE
)
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE][+-]0?[0-5]")  # a longer number has lost its last digits
_LONGEST_MARK = len("-1.23456E+05")
_LIKE_A_CELL = re.compile(r"(?!(?:19|20)\d\d$)\W?\d[\d.,:/ -]+\S{0,6}|https?://.*")  # a year may be a heading
_OPENS_WITH_LETTER = re.compile(r"^[^\W\d]")
_SPEAKERS = {"user", "system", "assistant", "agent", "bot", "customer", "wizard", "human", "usr", "sys"}
_SAID = {"text", "utterance", "message", "content", "transcript"}


class Grid(NamedTuple):
    """Cells as tidy text, by column; an unknown fact is "".

    Attributes:
        name: Its path or URL, for messages.
        lines: Each row's number in the file.
        title: What its source calls it: the name of its sheet, its key or its table in a database.
        types: By heading, the types that the cells had in the source.
        hidden_columns: The headings of those columns that a workbook hides.
        empty_columns: The headings of those that have no value, and so are not among `columns`.
        left_out: The numbers of the lines that are no rows, by what they are taken for.
        remarks: What else a user should know about how it was read.
    """

    name: str
    columns: dict[str, Cells]
    lines: list[int]
    title: str
    types: Mapping[str, set[type]]
    hidden_columns: frozenset[str]
    empty_columns: tuple[str, ...]
    left_out: Mapping[str, list[int]]
    remarks: tuple[str, ...]

    @property
    def short_name(self) -> str:
        return self.name if is_url(self.name) else Path(self.name).name

    def without(self, headings: Container[str]) -> Grid:
        return self._replace(columns={h: cells for h, cells in self.columns.items() if h not in headings})

    def only_rows_with(self, heading: str, what: str) -> Grid:
        """Without the rows that have no value in that column, which are then listed as `what`."""
        kept = self.columns[heading].filled()
        columns = {other: cells.at(kept) for other, cells in self.columns.items()}
        left_out = {**self.left_out, what: list(compress(self.lines, ~kept))}
        return self._replace(columns=columns, lines=list(compress(self.lines, kept)), left_out=left_out)

    def place_of(self, heading: str, cell: str) -> str:
        """Where that cell first is, for a message."""
        return f"{self.name}, row {self.lines[self.columns[heading].first_row(cell)]}"


def read_table(
    source: Any, settings: Settings, with_hidden_rows: bool = False, unknown: Sequence[str] | None = None
) -> Grid:
    """The table at a path or a URL, or in a pandas DataFrame. `unknown` has its own marks for an unknown fact."""
    name = str(source) if isinstance(source, str | Path) else "the DataFrame"
    sheet = read_sheet(source, settings)
    header, rows, left_out = find_layout(sheet, name, frozenset() if with_hidden_rows else sheet.hidden_rows)
    if not len(rows):
        raise no_rows(name)
    if len(rows) > MAX_ROWS or sum(map(bool, header)) > MAX_COLUMNS:
        raise too_large(name)
    lines = list(map(sheet.lines.__getitem__, rows.tolist()))
    sheet.columns[:] = (cells.at(rows) for cells in sheet.columns)
    headed = _headed(sheet, header, name, lines)
    columns = {heading: _meant(sheet.columns[position], unknown or ()) for heading, position in headed.items()}
    grid = Grid(
        name,
        {heading: cells for heading, cells in columns.items() if any(cells.texts)},
        lines,
        sheet.title,
        {heading: sheet.types[position] for heading, position in headed.items()},
        frozenset(heading for heading, position in headed.items() if position in sheet.hidden_columns),
        tuple(h for h, cells in columns.items() if not any(cells.texts) and headed[h] not in sheet.hidden_columns),
        {what: [sheet.lines[position] for position in of] for what, of in left_out.items() if of},
        sheet.remarks,
    )
    _check_is_table(grid, has_own_header=bool(sheet.header))
    if unknown is None:
        _check_minus_one(grid)
    return grid


def _headed(sheet: Sheet, header: list[str], name: str, lines: list[int]) -> dict[str, int]:
    """Each column's position by its heading. pandas and R save the rows' numbers or names first, without one."""
    headed: dict[str, int] = {}
    visible = {heading.casefold() for position, heading in enumerate(header) if position not in sheet.hidden_columns}
    for position, (heading, cells) in enumerate(zip(header, sheet.columns, strict=True)):
        is_taken = heading.casefold() in map(str.casefold, headed)
        if position in sheet.hidden_columns and (not heading or is_taken or heading.casefold() in visible):
            continue  # nobody could ask for it by its heading
        if not heading and (not any(cells.texts) or (position == 0 and all(map(str.isdigit, cells.texts)))):
            continue
        if not heading and (position or "name" in visible or len(cells.texts) < len(cells)):
            number, cell = next((number, cell) for number, cell in zip(lines, cells, strict=True) if cell)
            raise InputError(
                f'{name}, row {number}: "{cell[:40]}" is in column {position + 1}, which has no heading. '
                "Give it one, or put quotes around a cell that contains the separator."
            )
        if is_taken:
            raise InputError(f'{name}: two columns are headed "{heading}". Rename one.')
        headed[heading or "name"] = position
    return headed


def _meant(cells: Cells, unknown: Sequence[str]) -> Cells:
    """Without the marks for an unknown fact, a spreadsheet's exponents, or a full stop that other rows lack."""
    texts = cells.texts
    short = [text for text in texts if len(text) <= _LONGEST_MARK]
    meant = dict.fromkeys((*filter(_UNKNOWN.fullmatch, short), *unknown), "")
    if "NA" in short and not all(len(text) <= 2 and text == text.upper() for text in texts):  # not Namibia
        meant["NA"] = ""
    meant |= {text: cell_text(float(text)) for text in filter(_EXPONENT.fullmatch, short)}
    is_plain = [text[-1:] != "." and unicodedata.is_normalized("NFKC", text) for text in texts]
    if any(is_plain) and not all(is_plain):
        known = set(map(str.casefold, compress(texts, is_plain)))
        for text in compress(texts, map(not_, is_plain)):
            if (plain := unicodedata.normalize("NFKC", text).removesuffix(".")).casefold() in known:
                meant[text] = plain
    return cells.replaced(meant)


def _check_minus_one(grid: Grid) -> None:
    """Some programs write -1 for an unknown fact. Where it stands among words too, it may not be a number anywhere."""
    having = [
        heading for heading, cells in grid.columns.items() if "-1" in cells and heading not in grid.hidden_columns
    ]
    for heading in having if having[1:] else ():
        if (others := set(grid.columns[heading].known) - {"-1"}) and share_with(_OPENS_WITH_LETTER, others) > 0.9:
            raise InputError(
                f'{grid.place_of(heading, "-1")}: "-1" in the column "{heading}" may stand for an unknown fact. '
                'Set "unknown: [-1]" in a domain.yaml if it is one, and otherwise "unknown: []".'
            )


def _check_is_table(grid: Grid, has_own_header: bool) -> None:
    """Raises for a table without a header, and for the turns of dialogues."""
    like_cells = [h for h, cells in grid.columns.items() if _LIKE_A_CELL.fullmatch(h) or h in cells]
    if not has_own_header and len(like_cells) >= max(2, len(grid.columns) / 2):
        raise InputError(
            f'{grid.name}: its first row has values such as "{like_cells[0]}", and not headings. '
            "Add a row above it that names each column."
        )
    if not _SAID.isdisjoint(map(str.casefold, grid.columns)):
        for heading, cells in grid.columns.items():
            if len(speakers := cells.texts) > 1 and all(speaker.casefold() in _SPEAKERS for speaker in speakers):
                raise InputError(
                    f'{grid.name}: its rows are turns of dialogues, going by "{heading}", and not things to search. '
                    "Write dialogues as a JSON Lines corpus, which docs/data.md describes."
                )
