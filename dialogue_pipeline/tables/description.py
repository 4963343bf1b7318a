"""How a table is read, as a description that users can edit: domain.yaml."""

from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
import yaml
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from dialogue_pipeline.core import InputError
from dialogue_pipeline.files.reading import parse_yaml
from dialogue_pipeline.files.urls import location
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.language.phrases import listed
from dialogue_pipeline.tables.columns import Role
from dialogue_pipeline.tables.grids import Grid, read_table
from dialogue_pipeline.tables.sheets import Settings

DOMAIN_FILE = "domain.yaml"

_HEADER = f"""\
# Edit this file, then: dialogue-pipeline train --data domain.yaml
# role: {listed(get_args(Role), "or")}.  type: {listed(sorted(KINDS), "or")}.
# label and aliases: words for the column.  synonyms: other words for its values.
# say: how a reply states a value, with {{}} for it.  say_no: the same for "no".
# unit and notation: what the cells leave open, such as kg, decimal comma or day first.
"""


class Column(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Whatever is left out is worked out from the table."""

    role: Role | None = None
    type: str | None = None
    unit: str | None = None
    notation: str | None = None
    label: str | None = None
    aliases: list[str] | None = None
    say: str | None = None
    say_no: str | None = None
    synonyms: dict[str, list[str] | str] | None = None


class Description(Struct, forbid_unknown_fields=True):
    table: str
    version: Literal[1] = 1
    sheet: str | None = None
    query: str | None = None
    encoding: str | None = None
    unknown: list[str] | str | None = None
    noun: str | None = None
    hidden_rows: bool | UnsetType = UNSET
    columns: dict[str, Column] = {}

    def to_yaml(self) -> bytes:
        given = {key: value for key, value in msgspec.to_builtins(self).items() if value is not None}
        return (_HEADER + yaml.safe_dump(given, sort_keys=False, allow_unicode=True, default_flow_style=None)).encode()


def is_description(source: object) -> bool:
    return isinstance(source, Path) and source.suffix.lower() in (".yaml", ".yml")


def table_of(source: str | Path) -> str | Path:
    """The path or the URL of a table, or of the one that a domain.yaml describes."""
    return _unwrapped(source, Description(""))[1]


def open_table(source: Any, database: Any = None, settings: Settings | None = None) -> tuple[Description, Grid]:
    """A table, and what is said about it, under the table's own spelling of the headings.

    Args:
        source: A path, a database URL, a DataFrame or a domain.yaml.
        database: Any of those, to take the place of the source's table.
        settings: They prevail over those of a domain.yaml.
    """
    given, table = _unwrapped(source, Description(""))
    if database is not None:
        given, table = _unwrapped(database, replace(given, encoding=None))
    given = replace(given, **{key: value for key, value in (settings or Settings())._asdict().items() if value})
    unknown = [given.unknown] if isinstance(given.unknown, str) else given.unknown
    grid = read_table(table, Settings(given.sheet, given.query, given.encoding), given.hidden_rows is True, unknown)
    stored = str(table.resolve()) if isinstance(table, Path) else table if isinstance(table, str) else ""
    return replace(given, table=stored, columns=by_heading(given.columns, grid, DOMAIN_FILE)), grid


def by_heading(columns: dict[str, Column], table: Grid, place: str) -> dict[str, Column]:
    """The columns under the table's own spelling of their headings."""
    headings = {heading_key(heading): heading for heading in table.columns} | {h: h for h in table.columns}
    found = {}
    for heading, column in columns.items():
        if (own := headings.get(heading) or headings.get(heading_key(heading))) is None:
            raise InputError(
                f'{place}: {table.name} has no column "{heading}" with values. It has {", ".join(table.columns)}.'
            )
        found[own] = column
    return found


def heading_key(heading: str) -> str:
    return "".join(words(heading)) or heading


def _unwrapped(source: Any, otherwise: Description) -> tuple[Description, Any]:
    """A domain.yaml's content and its table. Any other source is a table itself."""
    source = location(source) if isinstance(source, str | Path) else source
    if not is_description(source):
        return otherwise, source
    description = _read(source)
    return description, location(description.table, source.parent)


def _read(path: Path) -> Description:
    fix = f"Correct it. The roles are {', '.join(get_args(Role))}, and the types are {', '.join(sorted(KINDS))}."
    description = parse_yaml(path, Description, fix)
    for heading, column in description.columns.items():
        if column.type is not None and column.type not in KINDS:
            raise InputError(f'{path}, column "{heading}": "{column.type}" is not a type. {fix}')
    return description
