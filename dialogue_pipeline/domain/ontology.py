"""What can be talked about: slots, their values, and the rows behind them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.domain.acts import DONTCARE
from dialogue_pipeline.domain.context import Query, State
from dialogue_pipeline.domain.database import Database, Row
from dialogue_pipeline.domain.errors import InputError


class Ontology(Struct, frozen=True):
    """The slots of a domain and the words for them.

    Attributes:
        informable: The lower-case values that a user can wish for, per slot, without "dontcare".
        requestable: The slots that a user can ask about.
        noun: What one row is called.
        labels: What a slot is called aloud, where that differs from its name.
        phrases: How templates say that a row has a value: "is in the {}".
        synonyms: Other words for a value, per slot and value.
        homonyms: Values that are also everyday words, so that using one claims nothing.
    """

    informable: dict[str, tuple[str, ...]]
    requestable: tuple[str, ...]
    name_slot: str = "name"
    noun: str = "entry"
    labels: dict[str, str] = {}
    phrases: dict[str, str] = {}
    synonyms: dict[str, dict[str, tuple[str, ...]]] = {}
    homonyms: tuple[str, ...] = ()

    @property
    def searchable(self) -> list[str]:
        """The informable slots that describe a row and do not name it."""
        return [slot for slot in self.informable if slot != self.name_slot]

    @property
    def slots(self) -> list[str]:
        return list(dict.fromkeys((self.name_slot, *self.informable, *self.requestable)))

    def label(self, slot: str) -> str:
        return self.labels.get(slot, slot)

    def with_values(self, pairs: Iterable[tuple[str, str]]) -> "Ontology":
        """A copy whose informable slots also have these (slot, value) pairs."""
        values = {slot: dict.fromkeys(known) for slot, known in self.informable.items()}
        for slot, value in pairs:
            if slot in values and value != DONTCARE:
                values[slot][value.casefold()] = None
        return replace(self, informable={slot: tuple(known) for slot, known in values.items()})


class Domain:
    """An ontology with its database. Every value in an informable column can be wished for."""

    def __init__(self, ontology: Ontology, rows: Iterable[Row] = ()) -> None:
        self.database = Database(rows, ontology.name_slot)
        self.ontology = ontology.with_values(cell for row in self.database.rows.values() for cell in row.items())

    def knows(self, slot: str | None, value: str) -> bool:
        """Whether that is one of the slot's values."""
        return value in self._values.get(slot or "", ())

    @cached_property
    def _values(self) -> dict[str, frozenset[str]]:
        return {slot: frozenset(values) for slot, values in self.ontology.informable.items()}

    def query(self, state: State) -> Query:
        """The search that a state asks for. Naming a row sets the other wishes aside."""
        name_slot = self.ontology.name_slot
        wishes = {slot: value for slot, value in state.goals.items() if value != DONTCARE}
        name = wishes.pop(name_slot, None)
        if state.by_name and name is not None:
            return Query({name_slot: name})
        return Query(wishes, state.excluded, state.bounds)

    def matches(self, state: State) -> list[str]:
        return self.database.search(self.query(state))

    def extended_to(self, other: "Domain", model: str, data: str, their_rows: bool = False) -> "Domain":
        """A model's domain with the values of a corpus's domain, which must have no further slots.

        Args:
            model: What to call the model in the error.
            data: What to call the corpus in the error.
            their_rows: Take the corpus's database too.
        """
        ours, theirs = self.ontology, other.ontology
        for kind, trained, given in (
            ("informable", ours.informable, theirs.informable),
            ("requestable", ours.requestable, theirs.requestable),
        ):
            if not set(given) <= set(trained):
                raise InputError(
                    f"{model} comes from another ontology: its {kind} slots are {', '.join(sorted(trained))}, but "
                    f"{data} has {', '.join(sorted(given))}. Use a model that was trained on this data."
                )
        pairs = ((slot, value) for slot, values in theirs.informable.items() for value in values)
        return Domain(ours.with_values(pairs), (other if their_rows else self).database.rows.values())

    def to_plain(self) -> dict[str, Any]:
        return {"ontology": msgspec.to_builtins(self.ontology), "rows": self.database.plain_rows()}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Domain":
        return cls(msgspec.convert(plain["ontology"], Ontology), plain["rows"])
