"""From a table to a `Domain`, by way of a description that users can edit: domain.yaml."""

import logging
import re
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
import yaml
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from dialogue_pipeline.corpora.columns import TRUTH, Kind, Role, find_name, find_noun, kind_of, role_of, spoken
from dialogue_pipeline.corpora.english import FEATURE_ALIASES, column_words, everyday_synonyms, yes_or_no_words
from dialogue_pipeline.corpora.files import parse_yaml
from dialogue_pipeline.corpora.privacy import left_out, why_withheld
from dialogue_pipeline.corpora.tables import Table, read_table
from dialogue_pipeline.domain import Database, Domain, InputError, Ontology
from dialogue_pipeline.domain.database import LIST_SEPARATOR
from dialogue_pipeline.text.normalise import words

log = logging.getLogger(__name__)

DOMAIN_FILE = "domain.yaml"
MAX_SEARCHABLE = 30

_HEADER = """\
# Edit this file, then: dialogue-pipeline train --data domain.yaml
# role: name, search, ask or ignore.  type: text, number, yes-no or list.
# label and aliases: words for the column.  synonyms: other words for its values.
# say: how a reply states a value, with {} for it.  say_no: the same for "no".
"""


class Column(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Whatever is left out is worked out from the table."""

    role: Role | None = None
    type: Kind | None = None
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
    roles, kinds = (", ".join(get_args(choice)) for choice in (Role, Kind))
    return parse_yaml(path, Description, f"Correct it. The roles are {roles}, and the types are {kinds}.")


def table_path(source: Path) -> Path:
    """The table itself, or the one that a domain.yaml describes."""
    is_yaml = source.suffix.lower() in (".yaml", ".yml")
    return source.parent / Path(_read(source).table).expanduser() if is_yaml else source


def describe(source: Any, name: str | None = None, database: Any = None) -> tuple[Description, Table]:
    """The complete description of a table, a DataFrame or a domain.yaml, and the table.

    Args:
        name: The heading of the name column.
        database: A table to read in place of the one that the source names.
    """
    given, table, path = _open(source, database)
    place = str(source) if given.table else "--name"
    wanted = given.columns | ({name: Column("name")} if name else {})
    columns = _by_heading(wanted, table, place)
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
        say, kind = complete[heading].say, complete[heading].type
        if say is not None and ("{}" in say) == (kind == "yes-no"):
            raise InputError(f'{place}, column "{heading}": say needs {{}} for the value, but not for yes-no.')
    _share_out_aliases(complete, columns)
    return replace(given, table=path, noun=given.noun or find_noun(used, names[0]), columns=complete), table


def _open(source: Any, database: Any = None) -> tuple[Description, Table, str]:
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


def _by_heading(columns: dict[str, Column], table: Table, place: str) -> dict[str, Column]:
    """The columns under the table's own spelling of their headings."""
    headings = {_key(heading): heading for heading in table.columns}
    for heading in columns:
        if _key(heading) not in headings:
            raise InputError(
                f'{place}: {table.name} has no column "{heading}" with values. It has {", ".join(table.columns)}.'
            )
    return {headings[_key(heading)]: column for heading, column in columns.items()}


def read_domain(source: Any, database: Any = None) -> Domain:
    """The domain of a table, a DataFrame or a domain.yaml. It logs what was left out."""
    description, table = describe(source, database=database)
    for line in left_out(table, description.ignored):
        log.warning(line)
    return to_domain(description, table)


def to_domain(description: Description, table: Table) -> Domain:
    columns = {heading.casefold(): c for heading, c in description.columns.items() if c.role != "ignore"}
    searchable = [slot for slot, column in columns.items() if column.role == "search"]
    if not 0 < len(searchable) <= MAX_SEARCHABLE:
        raise InputError(
            f"{table.name}: {len(searchable) or 'no'} searchable columns, but it needs from 1 to {MAX_SEARCHABLE}. "
            f"A searchable column has short values that tell rows apart. Add one, or set the roles in a {DOMAIN_FILE}."
        )
    name_slot = next(slot for slot, column in columns.items() if column.role == "name")
    ontology = Ontology(
        informable=dict.fromkeys([*searchable, name_slot], ()),
        requestable=tuple(columns),
        name_slot=name_slot,
        noun=description.noun or "option",
        labels={slot: column.label or spoken(slot) for slot, column in columns.items()},
        aliases={slot: tuple(column.aliases) for slot, column in columns.items() if column.aliases},
        phrases={slot: column.say for slot, column in columns.items() if column.say},
        negations={slot: column.say_no or "" for slot, column in columns.items() if column.type == "yes-no"},
        synonyms={slot: _synonyms(column) for slot, column in columns.items() if column.synonyms},
        numeric=tuple(slot for slot in searchable if columns[slot].type == "number"),
        lists=tuple(slot for slot in searchable if columns[slot].type == "list"),
    )
    return _with_rows(ontology, table)


def read_database(source: Any, ontology: Ontology) -> Domain:
    """The ontology with the rows of a table. A column belongs to the slot whose name or label it has.

    What a workbook hides is left out, unless the source is a domain.yaml that asks for it.
    """
    given, table, _ = _open(source)
    roles = {heading: column.role for heading, column in _by_heading(given.columns, table, str(source)).items()}
    unused = [h for h in table.columns if roles.get(h) == "ignore" or (h in table.hidden_columns and not roles.get(h))]
    for line in left_out(table, unused):
        log.warning(line)
    return _with_rows(ontology, table.without(unused))


def _with_rows(ontology: Ontology, table: Table) -> Domain:
    headings = {_key(heading): heading for heading in table.columns} | {h.casefold(): h for h in table.columns}
    columns = {}
    for slot in ontology.slots:
        heading = headings.get(slot) or headings.get(_key(slot)) or headings.get(_key(ontology.label(slot)))
        if heading is not None:
            columns[slot] = _checked(table, heading, slot, ontology)
        elif slot in ontology.informable or slot == ontology.name_slot:
            raise InputError(f'{table.name}: no row has a "{slot}". Add that column: users search by it.')
    rows = (
        {s: cell for s, cell in zip(columns, cells, strict=True) if cell}
        for cells in zip(*columns.values(), strict=True)
    )
    return Domain(ontology, Database(rows, ontology.name_slot, ontology.numeric, ontology.lists))


def _checked(table: Table, heading: str, slot: str, ontology: Ontology) -> list[str]:
    cells = table.columns[heading]

    def refuse(cell: str, problem: str) -> InputError:
        return InputError(f"{table.name}, row {table.lines[cells.index(cell)]}: {problem}")

    if slot == ontology.name_slot and "" in cells:
        raise refuse("", f'no value in the name column "{heading}". Fill it in, or choose another column with --name.')
    if slot in ontology.negations:
        if odd := next((cell for cell in cells if cell and cell.casefold() not in TRUTH), None):
            raise refuse(odd, f'"{odd}" in the yes-or-no column "{heading}". Write yes or no, or leave it empty.')
        return [TRUTH.get(cell.casefold(), "") for cell in cells]
    if slot in ontology.numeric:
        # Alone, 1.200 is a fraction and 1,200 a thousand. Beside the other convention, that could be wrong.
        distinct = list(dict.fromkeys(cells))
        if any(re.search(r"\d,\d\d?(?![\d,])", cell) for cell in distinct) and (
            odd := next((cell for cell in distinct if re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", cell)), None)
        ):
            raise refuse(odd, f'"{odd}" in "{heading}" could be a fraction or thousands. Write it without a separator.')
    return cells


def _completed(given: Column, heading: str, cells: list[str]) -> Column:
    kind = given.type or kind_of(heading, cells)
    role, label = given.role or role_of(heading, cells, kind), given.label or spoken(heading)
    if role == "ignore":
        return Column(role)
    if kind == "yes-no":
        thing, yes, no = yes_or_no_words(label)
        usual = [label] * (label != thing) + FEATURE_ALIASES.get(thing, [])
        aliases = given.aliases if given.aliases is not None else usual
        return Column(role, kind, given.label or thing, aliases or None, given.say or yes, given.say_no or no)
    values = {
        part for cell in set(cells) if cell for part in (LIST_SEPARATOR.split(cell) if kind == "list" else [cell])
    }
    values = {value.casefold() for value in values}
    aliases, say, extremes = column_words(label, values)
    if role == "search" and not say:
        counted = label.endswith("s") and not any(char.isalpha() for value in values for char in value)
        say = {"number": f"has {{}} {label}" if counted else f"has a {label} of {{}}", "list": "has {}"}.get(kind, "")
    synonyms = {} if role != "search" else extremes if kind == "number" else everyday_synonyms(values)
    extra = {value.casefold(): said for value, said in (given.synonyms or {}).items()}
    merged: dict[str, list[str] | str] = (
        extra if given.synonyms is not None else {v: list(of) for v, of in synonyms.items()}
    )
    say = given.say or (say if role == "search" else "")
    return Column(
        role, kind, label, aliases if given.aliases is None else given.aliases, say or None, None, merged or None
    )


def _share_out_aliases(columns: dict[str, Column], given: dict[str, Column]) -> None:
    """A guessed alias must not name another column."""
    taken = {column.label for column in columns.values()}
    for heading, column in sorted(columns.items(), key=lambda item: item[1].role != "search"):
        if heading not in given or given[heading].aliases is None:
            column.aliases = [alias for alias in column.aliases or () if alias not in taken] or None
        taken.update(column.aliases or ())


def _synonyms(column: Column) -> dict[str, tuple[str, ...]]:
    listed = (column.synonyms or {}).items()
    return {value: tuple(LIST_SEPARATOR.split(said) if isinstance(said, str) else said) for value, said in listed}


def _key(heading: str) -> str:
    return "".join(words(heading)) or heading
