"""Showing how a table was read, so that a user can tell whether to trust it."""

from itertools import islice

from dialogue_pipeline.cli.tables import print_table
from dialogue_pipeline.core import HIGHEST, LOWEST, Act, Domain, Say, Slot, Wish
from dialogue_pipeline.language.gauges import NO_UNIT
from dialogue_pipeline.language.normalise import presentable, printable
from dialogue_pipeline.language.phrases import listed
from dialogue_pipeline.language.replies import render
from dialogue_pipeline.tables.cells import Cells
from dialogue_pipeline.tables.description import Description
from dialogue_pipeline.tables.domains import to_domain
from dialogue_pipeline.tables.grids import Grid
from dialogue_pipeline.tables.privacy import why_withheld

_ROLES = {"name": "the name", "search": "search by it", "ask": "ask about it", "keep": "kept, never said"}
_EXAMPLES = 3
_LONGEST_CELL, _LONGEST_SENTENCE = 24, 90  # characters


def show_table(description: Description, table: Grid) -> bytes:
    """Prints the summary, and returns the description as a domain.yaml. Raises for a table that cannot be used."""
    domain, remarks = to_domain(description, table)
    ontology = domain.ontology
    print(printable(f'{table.short_name}: {len(domain.database):,} rows, each called "{ontology.noun}".'))
    if ontology.named_after:
        print(printable(f"No column names them, so they go by {listed(ontology.named_after)}. --name chooses one."))
    rows = []
    for heading, column in description.columns.items():
        withheld, slot, cells = why_withheld(heading, table), ontology[heading.casefold()], table.columns[heading]
        if column.role == "ignore":
            rows.append([heading, f"left out: {withheld}" if withheld else "ignored"])
            continue
        role = _ROLES[str(column.role)] + (f" ({withheld}, but asked for)" if withheld else "")
        kind = (column.type or "text") + f" ({slot.notation})" * bool(slot.notation)
        unit = "" if slot.unit == NO_UNIT else " ".join(slot.unit.replace("{}", " ").split())
        known = cells.filled().sum()
        sentence = "" if column.role == "keep" else _sentence(slot, cells, domain)
        rows.append([heading, role, kind, unit, f"{known:,}", _examples(slot, cells, domain), sentence])
    print_table(["column", "role", "type", "unit", "filled", "values", "for example"], rows)
    for line in remarks:
        print(line)
    return description.to_yaml()


def _examples(slot: Slot, cells: Cells, domain: Domain) -> str:
    """A column on a scale shows its ends, where a misread cell is likeliest to be."""
    table = domain.database
    if slot.scale and table.distinct(slot.name):
        firsts = (next(iter(table.search({slot.name: Wish(extreme=end)}))) for end in (LOWEST, HIGHEST))
        return " to ".join(table.get(key)[slot.name][:_LONGEST_CELL] for key in firsts)
    return " | ".join(cell[:_LONGEST_CELL] for cell in cells.known[:_EXAMPLES])


def _sentence(slot: Slot, cells: Cells, domain: Domain) -> str:
    """What a reply says about the first row that has this fact."""
    table, name_slot = domain.database, domain.ontology.name_slot
    empty = max(0, int(cells.filled().argmax()) - (len(cells) - len(table)))  # some rows may have been left out
    key = next((key for key in islice(table.search({}), empty, None) if slot.name in table.get(key)), None)
    if key is None:
        return ""
    row = table.get(key)
    acts = [
        Act(Say.OFFER, name_slot, row[name_slot], key),
        Act(Say.INFORM, slot.name, row[slot.name], key),
    ]
    sentence = presentable(render(acts, domain.ontology))
    return sentence if len(sentence) <= _LONGEST_SENTENCE else f"{sentence[:_LONGEST_SENTENCE]}..."
