"""From a table and its description to a `Domain`."""

import logging
from collections.abc import Mapping
from datetime import time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from msgspec.structs import replace

from dialogue_pipeline.core import TEXT, CellError, Domain, InputError, Ontology, Slot
from dialogue_pipeline.files.reading import no_garbage_collection
from dialogue_pipeline.language.gauges import NO_UNIT, as_unit
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.language.kinds.lists import SEPARATOR
from dialogue_pipeline.language.numbers import POINT
from dialogue_pipeline.language.phrases import listed
from dialogue_pipeline.language.quantities import HOURS_AND_MINUTES, read_cell
from dialogue_pipeline.tables.cell_text import FormattedNumber
from dialogue_pipeline.tables.cells import Cells
from dialogue_pipeline.tables.columns import PROSE, find_naming_columns, spoken
from dialogue_pipeline.tables.completion import MAX_SEARCHABLE, describe
from dialogue_pipeline.tables.database import Columns, Database
from dialogue_pipeline.tables.description import DOMAIN_FILE, Column, Description
from dialogue_pipeline.tables.grids import Grid
from dialogue_pipeline.tables.remarks import remarks_on

log = logging.getLogger(__name__)

# A source that stores these types leaves no doubt about how its cells are written.
_NOTATIONS = dict.fromkeys((float, Decimal, FormattedNumber), POINT) | dict.fromkeys(
    (time, timedelta), HOURS_AND_MINUTES
)
_MOST_NAMELESS = 0.05  # the share of rows: with more, the wrong column has been taken for the name


class Loaded(NamedTuple):
    """A domain, and a line about each thing that was left out of its table or could not be read."""

    domain: Domain
    remarks: list[str]

    def logged(self) -> Domain:
        for line in self.remarks:
            log.warning(line)
        return self.domain


def read_domain(source: Any, database: Any = None) -> Domain:
    """The domain of a table, a DataFrame or a domain.yaml. It logs what was left out."""
    return to_domain(*describe(source, database=database)).logged()


def to_domain(description: Description, table: Grid) -> Loaded:
    columns = {heading: column for heading, column in description.columns.items() if column.role != "ignore"}
    searchable = [heading for heading, column in columns.items() if column.role == "search"]
    if not 0 < len(searchable) <= MAX_SEARCHABLE:
        raise InputError(
            f"{table.name}: {len(searchable) or 'no'} searchable columns, but it needs from 1 to {MAX_SEARCHABLE}. "
            f"A searchable column has short values that tell rows apart. Add one, or set the roles in a {DOMAIN_FILE}."
        )
    names = [heading for heading, column in columns.items() if column.role == "name"]
    slots = {
        h: settled(to_slot(h, columns[h], table), h, table) for h in dict.fromkeys((*searchable, *names, *columns))
    }
    requestable = tuple(slots[heading].name for heading, column in columns.items() if column.role != "keep")
    ignored = tuple(heading.casefold() for heading in description.columns if heading not in columns)
    ontology = Ontology(tuple(slots.values()), requestable, noun=description.noun or "option", ignored=ignored)
    if names:
        ontology = replace(ontology, name_slot=slots[names[0]].name)
    else:
        made = Slot("row name" if "name" in map(str.casefold, table.columns) else "name", label="name")
        parts = find_naming_columns({slots[heading].name: slots[heading].kind for heading in searchable})
        ontology = replace(ontology, slots=(*ontology.slots, made), name_slot=made.name, named_after=tuple(parts))
    return with_rows(ontology, {slot.name: heading for heading, slot in slots.items()}, table)


def to_slot(heading: str, column: Column, table: Grid) -> Slot:
    kind = KINDS[column.type or TEXT.name]
    place = f'{DOMAIN_FILE} of {table.short_name}, column "{heading}"'
    if column.say is not None and ("{}" in column.say) == kind.binary:
        raise InputError(f"{place}: say needs {{}} for the value, but not for yes-no.")
    if column.notation and column.notation not in kind.notations:
        choices = f"Choose {listed(kind.notations, 'or')}" if kind.notations else "Leave it out, or set the type"
        raise InputError(f'{place}: "{column.notation}" is not a notation of the type {kind.name}. {choices}.')
    unit = as_unit(column.unit) if column.unit else NO_UNIT
    if column.unit and (kind is not KINDS["number"] or not read_cell(unit.replace("{}", "1"))):
        raise InputError(
            f'{place}: "{column.unit}" is not a unit of a number. Set type: number, and a unit such as kg.'
        )
    is_read = column.role == "search" or kind.binary or kind is PROSE  # any other fact is only given, as it stands
    synonyms = (column.synonyms or {}).items()
    return Slot(
        heading.casefold(),
        role="search" if column.role in ("search", "name") else "ask",
        kind=kind if is_read else TEXT,
        label=column.label or spoken(heading),
        aliases=tuple(column.aliases or ()),
        say=column.say or "",
        say_no=column.say_no or "",
        synonyms={value: tuple(SEPARATOR.split(said) if isinstance(said, str) else said) for value, said in synonyms},
        unit=unit,
        notation=column.notation or "",
    )


def settled(slot: Slot, heading: str, table: Grid) -> Slot:
    """The slot with the unit and the notation of that column, where it has none yet."""
    if slot.kind is TEXT:
        return slot
    known = (notation for kind, notation in _NOTATIONS.items() if kind in table.types[heading])
    notation = slot.notation or next((notation for notation in known if notation in slot.kind.notations), "")
    try:
        return slot.kind.settled(replace(slot, notation=notation), table.columns[heading].known)
    except CellError as error:
        settings = listed([f'"{setting}"' for setting in error.settings], "or")
        raise InputError(
            f'{table.place_of(heading, error.cell)}: "{error.cell}" in the column "{heading}" {error}. '
            f"Give the column {settings} in a {DOMAIN_FILE}."
        ) from None


@no_garbage_collection()
def with_rows(ontology: Ontology, headings: Mapping[str, str], table: Grid) -> Loaded:
    """`headings` has the heading of each slot that the table has a column for."""
    if not ontology.named_after:
        table = _named_rows(table, headings[ontology.name_slot])
    columns: Columns = {}
    for name in dict.fromkeys((*ontology.names, *headings)):
        if name == ontology.name_slot and ontology.named_after:
            columns[name] = _made_names(ontology, headings, table)
        elif name in headings:
            columns[name] = _tidied(table.columns[headings[name]], ontology[name])
    database = Database.of_columns(columns, ontology)
    unread = {heading: _unread(table.columns[heading], ontology[name], database) for name, heading in headings.items()}
    unused = [heading for heading in table.columns if heading not in headings.values()]
    return Loaded(Domain(ontology, database), remarks_on(table, unused, unread))


def _tidied(cells: Cells, slot: Slot) -> Cells:
    tidy = cells.texts if slot.kind is TEXT else [slot.kind.tidy(text, slot) for text in cells.texts]
    return cells if tidy == cells.texts else cells.respelled(tidy)


def _unread(cells: Cells, slot: Slot, database: Database) -> list[str]:
    """The cells, as the table has them, that tidying has emptied or that have no value."""
    odd = set(database.unread(slot.name)) if slot.kind is not TEXT and slot.role == "search" else set()
    odd |= {""} if slot.kind.binary else set()
    return [cell for cell in cells.known if slot.kind.tidy(cell, slot) in odd] if odd else []


def _made_names(ontology: Ontology, headings: Mapping[str, str], table: Grid) -> Cells:
    parts = zip(*(table.columns[headings[slot]] for slot in ontology.named_after), strict=True)
    return Cells.of(" ".join(filter(None, ("The", *cells, ontology.noun))) for cells in parts)


def _named_rows(table: Grid, heading: str) -> Grid:
    nameless = table.columns[heading].equal_to("").sum()
    if nameless > _MOST_NAMELESS * len(table.lines):
        raise InputError(
            f'{table.place_of(heading, "")}: no value in the name column "{heading}". '
            "Fill it in, or choose another column with --name."
        )
    return table.only_rows_with(heading, "without a name") if nameless else table
