"""Sources whose rows come apart from their header: JSON, JSON Lines, Parquet and DataFrames."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

lazy import pyarrow
lazy from pyarrow.parquet import ParquetFile

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.reading import parse_json, read_bytes, too_deep
from dialogue_pipeline.tables.cell_text import cell_text
from dialogue_pipeline.tables.sheets import MAX_WIDTH, Settings, Sheet, chosen, gather, too_large

Record = dict[str, Any]

_NESTED = frozenset({dict, list, tuple, set, memoryview})


def read_json(path: Path, settings: Settings) -> Sheet:
    document: Any = parse_json(read_bytes(path), list[Any] | Record, path)  # type: ignore[arg-type]
    try:
        tables = {"": document} if isinstance(document, list) else dict(_lists_of_rows(document))
    except RecursionError:
        raise too_deep(path) from None
    if not tables and isinstance(document, dict) and all(isinstance(row, dict) for row in document.values()):
        has_names = any("name" in key.casefold() for row in document.values() for key in row)
        tables = {"": [{"id" if has_names else "name": key} | row for key, row in document.items()]}
    title, rows = chosen(tables, None if "" in tables else settings.sheet, str(path), "sheet")
    return of_records(str(path), enumerate(_used_up(rows), 1))._replace(title=title)


def read_json_lines(path: Path, settings: Settings) -> Sheet:
    lines = enumerate(io.BytesIO(read_bytes(path)), 1)
    return of_records(str(path), ((n, parse_json(line, Record, path, n)) for n, line in lines if line.strip()))


def read_parquet(path: Path, settings: Settings) -> Sheet:
    try:
        file = ParquetFile(path)
        rows = chain.from_iterable(_as_written(batch).to_pylist() for batch in file.iter_batches())
        return of_records(str(path), enumerate(rows, 1))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: not a whole Parquet file ({error}). Check the path, or write it again.") from None


def read_frame(frame: Any, settings: Settings) -> Sheet:
    frame = frame.reset_index() if frame.index.name else frame
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return of_rows("the DataFrame", list(map(cell_text, frame.columns)), rows)


def of_rows(name: str, header: list[str], rows: Iterable[Iterable[Any]]) -> Sheet:
    if repeated := next((heading for heading in header if header.count(heading) > 1), None):
        raise InputError(f'{name}: two columns are headed "{repeated}". Rename one.')
    return of_records(name, enumerate((dict(zip(header, row, strict=True)) for row in rows), 1))


def of_records(name: str, records: Iterable[tuple[int, Any]]) -> Sheet:
    """Each part of an object in a cell gets a column of its own: "price single"."""
    keys: dict[str, None] = {}

    def lines() -> Iterator[tuple[int, list[Any]]]:
        for number, record in records:
            if not isinstance(record, dict):
                raise InputError(f'{name}, row {number}: not an object. Write each row as {{"name": "..."}}.')
            try:
                flat = record if _NESTED.isdisjoint(map(type, record.values())) else dict(_parts(record))
            except RecursionError:
                raise too_deep(f"{name}, row {number}") from None
            if not flat.keys() <= keys.keys():
                keys.update(dict.fromkeys(flat))
                if len(keys) > MAX_WIDTH:
                    raise too_large(name)
            yield number, list(map(flat.get, keys))

    return gather(name, lines())._replace(header=list(map(cell_text, keys)))


def _parts(record: Record, outer: str = "") -> Iterator[tuple[str, Any]]:
    for key, cell in record.items():
        if isinstance(cell, dict):
            yield from _parts(cell, f"{outer}{key} ")
        else:
            yield f"{outer}{key}", cell_text(cell) if type(cell) in _NESTED else cell


def _lists_of_rows(document: Record, outer: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _lists_of_rows(value, f"{outer}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield f"{outer}{key}", value


def _used_up(rows: list[Any]) -> Iterator[Any]:
    """Each row is let go once it has been read, so that the table is not in memory twice."""
    rows.reverse()
    while rows:
        yield rows.pop()


def _as_written(batch: Any) -> Any:
    """A 32-bit 4.7 would otherwise become 4.69999980926514."""
    for position, field in enumerate(batch.schema):
        if pyarrow.types.is_float32(field.type):
            batch = batch.set_column(position, field.name, batch[position].cast("string").cast("float64"))
    return batch
