"""Telling a user all that was left out of their table, or could not be read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.tables.grids import Grid
from dialogue_pipeline.tables.privacy import why_withheld

_MOST_NAMED = 10  # rows or cells: enough to recognise them by
_LONGEST_CELL = 40


def remarks_on(table: Grid, unused: Iterable[str], unread: Mapping[str, Sequence[str]]) -> list[str]:
    """`unused` has the headings of the columns that are not used, and `unread` the cells that are not, by heading."""
    lines = [f"{table.short_name}: {remark}" for remark in table.remarks]
    lines += (f"Left out of {table.short_name}: {what}" for what in _left_out(table, unused))
    lines += (_not_read(table, heading, cells) for heading, cells in unread.items() if cells)
    return list(map(printable, lines))


def _left_out(table: Grid, unused: Iterable[str]) -> Iterator[str]:
    if withheld := [f'"{heading}" ({why})' for heading in unused if (why := why_withheld(heading, table))]:
        yield f"{', '.join(withheld)}. To use a column, give it a role in a domain.yaml."
    if table.empty_columns:
        yield ", ".join(f'"{heading}" (empty)' for heading in table.empty_columns) + "."
    for what, numbers in table.left_out.items():
        count, rows = f"{len(numbers):,}", "row" if len(numbers) == 1 else "rows"
        if what == "hidden":
            yield f"{count} hidden {rows} ({_some(numbers)}). To use them, set hidden_rows: true in a domain.yaml."
        else:
            yield f"{count} {rows} {what} ({_some(numbers)})."


def _not_read(table: Grid, heading: str, cells: Sequence[str]) -> str:
    column, odd = table.columns[heading], set(cells)
    rows = sum(uses for text, uses in column.uses() if text in odd)
    named = [f'"{cell[:_LONGEST_CELL]}" (row {table.lines[column.first_row(cell)]})' for cell in cells[:_MOST_NAMED]]
    count = f"{rows:,} {'cell' if rows == 1 else 'cells'}"
    return (
        f'Not read in {table.short_name}, and so unknown: {count} of "{heading}": '
        f"{', '.join(named)}{', ...' * (len(cells) > _MOST_NAMED)}."
    )


def _some(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers[:_MOST_NAMED])) + ", ..." * (len(numbers) > _MOST_NAMED)
