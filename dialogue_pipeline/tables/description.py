"""How a table is read, as a description that users can edit: domain.yaml."""

from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
import yaml
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from dialogue_pipeline.core import TEXT, InputError
from dialogue_pipeline.files.reading import parse_yaml
from dialogue_pipeline.language.everyday import text_slot
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.language.phrases import listed
from dialogue_pipeline.tables.columns import Role, find_name, find_noun, kind_of, role_of, spoken
from dialogue_pipeline.tables.grids import Grid, read_table
from dialogue_pipeline.tables.privacy import why_withheld

DOMAIN_FILE = "domain.yaml"

_HEADER = f"""\
# Edit this file, then: dialogue-pipeline train --data domain.yaml
# role: name, search, ask or ignore.  type: {listed(sorted(KINDS), "or")}.
# label and aliases: words for the column.  synonyms: other words for its values.
# say: how a reply states a value, with {{}} for it.  say_no: the same for "no".
"""


class Column(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Whatever is left out is worked out from the table."""

    role: Role | None = None
    type: str | None = None
    label: str | None = None
    aliases: list[str] | None = None
    say: str | None = None
    say_no: str | None = None
    synonyms: dict[str, list[str] | str] | None = None


class Description(Struct, forbid_unknown_fields=True):
    table: str
    version: Literal[1] = 1
    noun: str | None = None
    hidden_rows: bool | UnsetType = UNSET
    columns: dict[str, Column] = {}

    @property
    def ignored(self) -> list[str]:
        return [heading for heading, column in self.columns.items() if column.role == "ignore"]

    def to_yaml(self) -> bytes:
        text = yaml.safe_dump(msgspec.to_builtins(self), sort_keys=False, allow_unicode=True, default_flow_style=None)
        return (_HEADER + text).encode()


def _read(path: Path) -> Description:
    fix = f"Correct it. The roles are {', '.join(get_args(Role))}, and the types are {', '.join(sorted(KINDS))}."
    description = parse_yaml(path, Description, fix)
    for heading, column in description.columns.items():
        if column.type is not None and column.type not in KINDS:
            raise InputError(f'{path}, column "{heading}": "{column.type}" is not a type. {fix}')
    return description


def table_path(source: Path) -> Path:
    """The table itself, or the one that a domain.yaml describes."""
    is_yaml = source.suffix.lower() in (".yaml", ".yml")
    return source.parent / Path(_read(source).table).expanduser() if is_yaml else source


def describe(source: Any, name: str | None = None, database: Any = None) -> tuple[Description, Grid]:
    """The complete description of a table, a DataFrame or a domain.yaml, and the table.

    Args:
        name: The heading of the name column.
        database: A table to read in place of the one that the source names.
    """
    given, table, path = open_table(source, database)
    place = str(source) if given.table else "--name"
    wanted = given.columns | ({name: Column("name")} if name else {})
    columns = by_heading(wanted, table, place)
    for heading in table.columns:
        if why_withheld(heading, table) and columns.get(heading, Column()).role is None:
            columns[heading] = Column("ignore")
    used = table.without([heading for heading, column in columns.items() if column.role == "ignore"])
    names = [heading for heading, column in columns.items() if column.role == "name"] or [find_name(used)]
    if len(names) > 1:
        raise InputError(f"{place}: {' and '.join(names)} both have the role name. Give it to one column.")
    complete = {}
    for heading, cells in table.columns.items():
        column = columns.get(heading, Column())
        complete[heading] = replace(column, role="name") if heading in names else _completed(column, heading, cells)
        say, kind = complete[heading].say, KINDS[complete[heading].type or TEXT.name]
        if say is not None and ("{}" in say) == kind.binary:
            raise InputError(f'{place}, column "{heading}": say needs {{}} for the value, but not for yes-no.')
    _share_out_aliases(complete, columns)
    return replace(given, table=path, noun=given.noun or find_noun(used, names[0]), columns=complete), table


def open_table(source: Any, database: Any = None) -> tuple[Description, Grid, str]:
    """What a domain.yaml says about the table, the table, and its path if it has one. `database` takes its place."""
    given, table = _unwrapped(source, Description(""))
    if database is not None:
        given, table = _unwrapped(database, given)
    path = str(Path(table).expanduser().resolve()) if isinstance(table, str | Path) else ""
    return given, read_table(table, given.hidden_rows is True), path


def _unwrapped(source: Any, otherwise: Description) -> tuple[Description, Any]:
    """A domain.yaml's content and its table. Any other source is a table itself."""
    if isinstance(source, str | Path) and table_path(file := Path(source).expanduser()) != file:
        return _read(file), table_path(file)
    return otherwise, source


def by_heading(columns: dict[str, Column], table: Grid, place: str) -> dict[str, Column]:
    """The columns under the table's own spelling of their headings."""
    headings = {heading_key(heading): heading for heading in table.columns}
    for heading in columns:
        if heading_key(heading) not in headings:
            raise InputError(
                f'{place}: {table.name} has no column "{heading}" with values. It has {", ".join(table.columns)}.'
            )
    return {headings[heading_key(heading)]: column for heading, column in columns.items()}


def _completed(given: Column, heading: str, cells: list[str]) -> Column:
    """What the user has said about the column, and a guess at all the rest."""
    kind = KINDS[given.type] if given.type else kind_of(heading, cells)
    role = given.role or role_of(heading, cells, kind)
    if role == "ignore":
        return Column(role)
    parts = {part for cell in set(cells) if cell for part in kind.parts(cell.casefold())}
    guess = kind.worded(text_slot(given.label or spoken(heading), parts))
    if role != "search" and not kind.binary:  # a fact is given under its label, and nobody wishes for it
        guess = replace(guess, say="", synonyms={})
    synonyms: dict[str, list[str] | str] = {value: list(said) for value, said in guess.synonyms.items()}
    if given.synonyms is not None:
        synonyms = {value.casefold(): said for value, said in given.synonyms.items()}
    return Column(
        role=role,
        type=kind.name,
        label=given.label or guess.label,
        aliases=list(guess.aliases) if given.aliases is None else given.aliases,
        say=given.say or guess.say or None,
        say_no=(given.say_no or guess.say_no) if kind.binary else None,
        synonyms=synonyms or None,
    )


def _share_out_aliases(columns: dict[str, Column], given: dict[str, Column]) -> None:
    """A guessed alias must not name another column."""
    taken = {column.label for column in columns.values()}
    for heading, column in sorted(columns.items(), key=lambda item: item[1].role != "search"):
        if heading not in given or given[heading].aliases is None:
            column.aliases = [alias for alias in column.aliases or () if alias not in taken] or None
        taken.update(column.aliases or ())


def heading_key(heading: str) -> str:
    return "".join(words(heading)) or heading
