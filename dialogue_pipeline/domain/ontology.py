"""What can be talked about: slots, their values, and the rows behind them."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.domain.acts import DONTCARE, HIGHEST, LOWEST, NO, YES
from dialogue_pipeline.domain.context import Query, State
from dialogue_pipeline.domain.database import LIST_SEPARATOR, Database, Matches, Row
from dialogue_pipeline.domain.errors import InputError
from dialogue_pipeline.domain.numbers import read_number, unit_of, write_number


class Ontology(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """The slots of a domain and the words for them.

    Attributes:
        informable: The lower-case values that a user can wish for, per slot, without "dontcare".
        requestable: The slots that a user can ask about.
        noun: What one row is called.
        labels: What a slot is called aloud, where that differs from its name.
        aliases: Other words for a slot.
        phrases: How to say that a row has a value: "is in the {}". For a yes-or-no slot: "has parking".
        negations: For each yes-or-no slot, how to say no: "has no parking".
        synonyms: Other words for a value, per slot and value.
        homonyms: Values that are also everyday words, so that using one claims nothing.
        numeric: Slots whose cells are numbers, which a user can bound, or wish "lowest" or "highest".
        lists: Slots whose cells list several values.
        units: How the table writes a numeric slot's numbers: "£{}". A `Domain` takes these from its rows.
    """

    informable: dict[str, tuple[str, ...]]
    requestable: tuple[str, ...]
    name_slot: str = "name"
    noun: str = "entry"
    labels: dict[str, str] = {}
    aliases: dict[str, tuple[str, ...]] = {}
    phrases: dict[str, str] = {}
    negations: dict[str, str] = {}
    synonyms: dict[str, dict[str, tuple[str, ...]]] = {}
    homonyms: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    units: dict[str, str] = {}

    @cached_property
    def searchable(self) -> list[str]:
        """The informable slots that describe a row and do not name it."""
        return [slot for slot in self.informable if slot != self.name_slot]

    @cached_property
    def slots(self) -> list[str]:
        return list(dict.fromkeys((self.name_slot, *self.informable, *self.requestable)))

    def label(self, slot: str) -> str:
        return self.labels.get(slot, slot)

    def implicit_values(self, slot: str) -> tuple[str, ...]:
        """The values that a user can wish for without naming any."""
        return (DONTCARE, *((YES, NO) if slot in self.negations else (LOWEST, HIGHEST) if slot in self.numeric else ()))

    def with_values(self, further: Mapping[str, Iterable[str]]) -> "Ontology":
        """A copy whose informable slots also have these values."""
        values = {slot: dict.fromkeys((*known, *further.get(slot, ()))) for slot, known in self.informable.items()}
        return replace(self, informable={slot: tuple(v for v in of if v != DONTCARE) for slot, of in values.items()})


class Domain:
    """An ontology with its database. Every value in an informable column can be wished for."""

    def __init__(self, ontology: Ontology, rows: Iterable[Row] | Database = ()) -> None:
        if not isinstance(rows, Database):
            rows = Database(rows, ontology.name_slot, ontology.numeric, ontology.lists)
        self.database = rows
        units = {slot: unit for slot in ontology.numeric if (unit := unit_of(rows.cells(slot))) != "{}"}
        self.ontology = replace(ontology, units=units).with_values({s: rows.index(s) for s in ontology.informable})

    def knows(self, slot: str | None, value: str) -> bool:
        """Whether that can be a goal for the slot."""
        if slot in self.ontology.numeric and (number := read_number(value)) is not None:
            return value == write_number(number)
        return value in self._values.get(slot or "", ())

    @cached_property
    def _values(self) -> dict[str, set[str]]:
        return {slot: {*of, *self.ontology.implicit_values(slot)} for slot, of in self.ontology.informable.items()}

    def spelled(self, slot: str, value: str) -> str:
        """A wish as the table spells it."""
        database = self.database
        if slot in database.numeric or not (positions := database.index(slot).get(value)):
            return value
        cell = database.rows[database.keys[positions[0]]][slot]
        return next((part for part in (cell, *LIST_SEPARATOR.split(cell)) if part.casefold() == value), value)

    def query(self, state: State) -> Query:
        """The search that a state asks for. Naming a row sets aside the wishes that no row of that name meets."""
        name_slot, numeric = self.ontology.name_slot, self.ontology.numeric
        wishes, order = {}, None
        for slot, value in _sorted(state.goals).items():
            if slot in numeric and value in (LOWEST, HIGHEST):
                order = slot, value
            elif value != DONTCARE and (slot != name_slot or state.by_name):
                wishes[slot] = value
        excluded, bounds, included = _sorted(state.excluded), _sorted(state.bounds), _sorted(state.included)
        query = Query(wishes, excluded, bounds, included, order)
        if name_slot in wishes:
            named = Query({name_slot: wishes[name_slot]})
            return query if len(self.database.search(named)) > 1 and self.database.search(query) else named
        return query

    def matches(self, state: State) -> Matches:
        return self.database.search(self.query(state))

    def extended_to(self, other: "Domain", model: str, data: str, their_rows: bool = False) -> "Domain":
        """A model's domain with the informable slots and the values of a corpus, which must have no further slots.

        Args:
            model: What to call the model in the error.
            data: What to call the corpus in the error.
            their_rows: Take the corpus's database too.
        """
        ours, theirs = self.ontology, other.ontology
        if not theirs.informable.keys() <= ours.informable.keys():
            raise InputError(
                f"{model} comes from another ontology: its informable slots are {', '.join(sorted(ours.informable))}, "
                f"but {data} has {', '.join(sorted(theirs.informable))}. Use a model that was trained on this data."
            )
        shared = {slot: of for slot, of in ours.informable.items() if slot in (theirs.informable or ours.informable)}
        ontology = replace(ours, informable=shared).with_values(theirs.informable)
        domain = Domain(ontology, (other if their_rows else self).database)
        return (
            other
            if domain.ontology == theirs and domain.database is other.database
            else self
            if domain.ontology == ours and domain.database is self.database
            else domain
        )

    @cached_property
    def json(self) -> str:
        """The ontology and the rows, as stored. One string loads far faster than a million."""
        return msgspec.json.encode((self.ontology, self.database.plain_rows())).decode()

    @staticmethod
    @lru_cache(maxsize=1)  # the stages of a system share one
    def from_json(text: str) -> "Domain":
        return Domain(*msgspec.json.decode(text, type=tuple[Ontology, list[dict[str, str]]]))


def _sorted(wishes: dict) -> dict:
    """A reply must not depend on the order of a context's keys, which JSON does not keep."""
    return dict(sorted(wishes.items())) if len(wishes) > 1 else wishes
