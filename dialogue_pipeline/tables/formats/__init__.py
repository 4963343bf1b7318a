"""One reader for each format that a table comes in. Each is imported only when it is needed."""

from importlib import import_module
from pathlib import Path
from typing import Any

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.store import is_sqlite
from dialogue_pipeline.files.urls import is_url
from dialogue_pipeline.tables.sheets import Settings, Sheet

_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), "delimited:read"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx:read"),
    ".xls": "xls:read",
    ".ods": "ods:read",
    ".json": "records:read_json",
    **dict.fromkeys((".jsonl", ".ndjson"), "records:read_json_lines"),
    ".parquet": "records:read_parquet",
}
SUFFIXES = tuple(_READERS)


def read_sheet(source: Any, settings: Settings) -> Sheet:
    """From a path, a database URL or a pandas DataFrame."""
    if is_url(source):
        reader = "sql:read_url"
    elif not isinstance(source, Path):
        reader = "records:read_frame"
    elif is_sqlite(source):
        reader = "sql:read_file"
    elif source.suffix.lower() in _READERS:
        reader = _READERS[source.suffix.lower()]
    elif not source.exists():
        raise InputError(f"{source}: no such file. Check the path.")
    else:
        raise InputError(f"{source}: not a kind of table that can be read. Use SQLite, or {', '.join(SUFFIXES)}.")
    module, function = reader.split(":")
    return getattr(import_module(f"{__name__}.{module}"), function)(source, settings)
