"""Another table for an ontology that a model or a corpus already has: --database."""

from typing import Any

from msgspec.structs import asdict, replace

from dialogue_pipeline.core import Domain, InputError, Ontology, Slot
from dialogue_pipeline.files.reading import no_garbage_collection
from dialogue_pipeline.language.gauges import NO_UNIT
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.tables.columns import Profile
from dialogue_pipeline.tables.completion import completed, with_withheld
from dialogue_pipeline.tables.description import Column, heading_key, open_table
from dialogue_pipeline.tables.domains import Loaded, settled, to_slot, with_rows
from dialogue_pipeline.tables.grids import Grid

_CELLS_COMPARED = 1000  # to tell whether the old unit still fits


def read_database(source: Any, ontology: Ontology, new_columns: bool = False) -> Domain:
    """`load_database`, with its remarks logged."""
    return load_database(source, ontology, new_columns).logged()


@no_garbage_collection()
def load_database(source: Any, ontology: Ontology, new_columns: bool = False) -> Loaded:
    """The ontology with the rows of a table. A column belongs to the slot whose name or label it has.

    What a workbook hides is left out, unless the source is a domain.yaml that asks for it.

    Args:
        new_columns: Whether a column that belongs to no slot gets one.
    """
    description, table = open_table(source)
    given = description.columns
    roles = {heading: given.get(heading, Column()).role for heading in table.columns}
    usable = [h for h, role in roles.items() if role != "ignore" and (role or h not in table.hidden_columns)]
    headings = _headings_of(ontology, usable, table)
    renewed = {name: _for_new_cells(ontology[name], given.get(h, Column()), h, table) for name, h in headings.items()}
    ontology = replace(ontology, slots=tuple(renewed.get(slot.name, slot) for slot in ontology.slots))

    rest = table.without(set(headings.values()))
    given = with_withheld(given, rest)
    further = [heading for heading in rest.columns if given.get(heading, Column()).role != "ignore"]
    free = (heading for heading in further if new_columns and heading.casefold() != ontology.name_slot)
    new = [heading for heading in free if roles[heading] or _is_new(heading, ontology)]
    loaded = with_rows(_with_columns(ontology, new, given, rest), headings | {h.casefold(): h for h in new}, table)
    if unused := ", ".join(f'"{heading}"' for heading in further if heading not in new):
        fix = "To use a column, give it a role in a domain.yaml." if new_columns else "The corpus has no slot for that."
        loaded.remarks.append(printable(f"Left out of {table.short_name}: {unused}. {fix}"))
    return loaded


def _is_new(heading: str, ontology: Ontology) -> bool:
    """Whether the column is known not to be one that the owner kept from the model."""
    return ontology.ignored is not None and heading_key(heading) not in map(heading_key, ontology.ignored)


def _with_columns(ontology: Ontology, new: list[str], given: dict[str, Column], table: Grid) -> Ontology:
    taken = (word for slot in ontology.slots for word in (slot.label, *slot.aliases))
    columns = completed(given, table, {heading: Profile(heading, table) for heading in new}, taken)
    slots = [settled(to_slot(heading, columns[heading], table), heading, table) for heading in new]
    asked = (heading.casefold() for heading in new if columns[heading].role != "keep")
    return replace(ontology, slots=(*ontology.slots, *slots), requestable=(*ontology.requestable, *asked))


def _headings_of(ontology: Ontology, usable: list[str], table: Grid) -> dict[str, str]:
    spelled = {heading_key(heading): heading for heading in usable} | {h.casefold(): h for h in usable}
    headings = {}
    for name in dict.fromkeys((*ontology.names, *(slot.name for slot in ontology.slots))):
        if ontology.named_after and name == ontology.name_slot:
            continue
        spellings = name, heading_key(name), heading_key(ontology.label(name))
        if heading := next((spelled[spelling] for spelling in spellings if spelling in spelled), None):
            headings[name] = heading
        elif name in ontology.informable or name == ontology.name_slot:
            raise InputError(f'{table.name}: no row has a "{name}". Add that column: users search by it.')
    return headings


def _for_new_cells(old: Slot, given: Column, heading: str, table: Grid) -> Slot:
    """The slot with what a domain.yaml says of it, and with the notation of these cells, if they show one.

    It keeps its unit where that reads them as well as their own, since stored conversations have numbers in it.
    """
    if old.role == "search" and given.type not in (None, old.kind.name):
        raise InputError(
            f'{table.name}: the model was trained with "{heading}" as {old.kind.name}, and not as {given.type}. '
            "Leave the type out, or train again."
        )
    said = to_slot(heading, replace(given, type=given.type or old.kind.name), table)
    stated = {key: getattr(said, key) for key, value in asdict(given).items() if value and key not in ("role", "type")}
    slot = (
        replace(old, **({"unit": NO_UNIT, "notation": ""} | stated)) if old.kind.notations else replace(old, **stated)
    )
    try:
        slot = settled(slot, heading, table)
    except InputError:
        if not old.notation:
            raise
        slot = settled(replace(slot, notation=old.notation), heading, table)
    if given.unit or slot.unit == old.unit:
        return slot
    kept, cells = replace(slot, unit=old.unit), table.columns[heading].known[:_CELLS_COMPARED]
    return max(kept, slot, key=lambda choice: sum(map(bool, map(choice.values_of, cells))))
