"""Reading a database for a known ontology."""

from pathlib import Path

from dialogue_pipeline.corpora.files import parse_json, read_bytes
from dialogue_pipeline.domain import Domain, InputError, Ontology
from dialogue_pipeline.text.normalise import words


def read_database(path: str | Path, ontology: Ontology) -> Domain:
    """The ontology with the rows of a JSON list of objects.

    A column belongs to the slot whose name or label it has, whatever its case and spacing. Others are ignored.
    """
    path = Path(path).expanduser()
    records = parse_json(read_bytes(path), list[dict[str, object]], path)
    slots = {_column_key(name): slot for slot in ontology.slots for name in (ontology.label(slot), slot)}
    rows = []
    for number, record in enumerate(records, 1):
        row: dict[str, str] = {}
        for column, cell in record.items():
            slot = slots.get(_column_key(column))
            if slot is None or cell is None:
                continue
            if isinstance(cell, list | dict):
                raise InputError(f'{path}, row {number}: "{column}" holds several values. Give it one, as text.')
            if (text := " ".join(str(cell).split())) and row.setdefault(slot, text) != text:
                raise InputError(f'{path}, row {number}: "{column}" and another column both give {slot}. Remove one.')
        if row and ontology.name_slot not in row:
            raise InputError(f'{path}, row {number}: no value in the name column "{ontology.name_slot}". Fill it in.')
        if row:
            rows.append(row)
    for slot in (ontology.name_slot, *ontology.searchable):
        if not any(slot in row for row in rows):
            raise InputError(f'{path}: no row has a "{slot}". Add that column: users search by it.')
    return Domain(ontology, rows)


def _column_key(name: str) -> str:
    return "".join(words(name))
