"""From a table and its description to a `Domain`."""

import logging
from typing import Any

from dialogue_pipeline.core import TEXT, CellError, Domain, InputError, Ontology, Slot
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.language.kinds.lists import SEPARATOR
from dialogue_pipeline.tables.columns import spoken
from dialogue_pipeline.tables.database import domain_of
from dialogue_pipeline.tables.description import (
    DOMAIN_FILE,
    Column,
    Description,
    by_heading,
    describe,
    heading_key,
    open_table,
)
from dialogue_pipeline.tables.grids import Grid
from dialogue_pipeline.tables.privacy import left_out

log = logging.getLogger(__name__)

MAX_SEARCHABLE = 30


def read_domain(source: Any, database: Any = None) -> Domain:
    """The domain of a table, a DataFrame or a domain.yaml. It logs what was left out."""
    description, table = describe(source, database=database)
    for line in left_out(table, description.ignored):
        log.warning(line)
    return to_domain(description, table)


def to_domain(description: Description, table: Grid) -> Domain:
    columns = {heading.casefold(): c for heading, c in description.columns.items() if c.role != "ignore"}
    searchable = [name for name, column in columns.items() if column.role == "search"]
    if not 0 < len(searchable) <= MAX_SEARCHABLE:
        raise InputError(
            f"{table.name}: {len(searchable) or 'no'} searchable columns, but it needs from 1 to {MAX_SEARCHABLE}. "
            f"A searchable column has short values that tell rows apart. Add one, or set the roles in a {DOMAIN_FILE}."
        )
    name_slot = next(name for name, column in columns.items() if column.role == "name")
    slots = tuple(_slot(name, columns[name]) for name in dict.fromkeys((*searchable, name_slot, *columns)))
    return _with_rows(Ontology(slots, tuple(columns), name_slot, description.noun or "option"), table)


def read_database(source: Any, ontology: Ontology) -> Domain:
    """The ontology with the rows of a table. A column belongs to the slot whose name or label it has.

    What a workbook hides is left out, unless the source is a domain.yaml that asks for it.
    """
    given, table, _ = open_table(source)
    roles = {heading: column.role for heading, column in by_heading(given.columns, table, str(source)).items()}
    unused = [h for h in table.columns if roles.get(h) == "ignore" or (h in table.hidden_columns and not roles.get(h))]
    for line in left_out(table, unused):
        log.warning(line)
    return _with_rows(ontology, table.without(unused))


def _slot(name: str, column: Column) -> Slot:
    kind = KINDS[column.type or TEXT.name]
    synonyms = (column.synonyms or {}).items()
    return Slot(
        name,
        role="ask" if column.role == "ask" else "search",
        kind=kind if column.role == "search" or kind.binary else TEXT,  # a fact is only given, as it stands
        label=column.label or spoken(name),
        aliases=tuple(column.aliases or ()),
        say=column.say or "",
        say_no=column.say_no or "",
        synonyms={value: tuple(SEPARATOR.split(said) if isinstance(said, str) else said) for value, said in synonyms},
    )


def _with_rows(ontology: Ontology, table: Grid) -> Domain:
    headings = {heading_key(h): h for h in table.columns} | {h.casefold(): h for h in table.columns}
    columns = {}
    for name in ontology.names:
        spellings = name, heading_key(name), heading_key(ontology.label(name))
        heading = next((headings[spelling] for spelling in spellings if spelling in headings), None)
        if heading is not None:
            columns[name] = _checked(table, heading, ontology[name], name == ontology.name_slot)
        elif name in ontology.informable or name == ontology.name_slot:
            raise InputError(f'{table.name}: no row has a "{name}". Add that column: users search by it.')
    rows = (
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell}
        for cells in zip(*columns.values(), strict=True)
    )
    return domain_of(ontology, rows)


def _checked(table: Grid, heading: str, slot: Slot, is_name: bool) -> list[str]:
    cells = table.columns[heading]

    def refuse(cell: str, problem: str) -> InputError:
        return InputError(f"{table.name}, row {table.lines[cells.index(cell)]}: {problem}")

    if is_name and "" in cells:
        raise refuse("", f'no value in the name column "{heading}". Fill it in, or choose another column with --name.')
    try:
        return slot.kind.tidy(cells)
    except CellError as error:
        raise refuse(error.cell, f'"{error.cell}" in the {slot.kind.name} column "{heading}" {error}') from None
