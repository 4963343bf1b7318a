"""A domain as plain data, in checkpoints, corpora and collections."""

from functools import lru_cache
from typing import Any, Final, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.core import TEXT, Domain, Kind, Ontology, Slot, Table
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.tables.database import domain_of

FORMAT: Final = 2

Plain = dict[str, Any]
Rows = list[dict[str, str]]


class _Domain(Struct):
    version: Literal[2]
    ontology: Plain
    rows: Rows


@lru_cache(maxsize=1)
def domain_json(domain: Domain) -> str:
    """The ontology and the rows. One string loads far faster than a million."""
    ontology, rows = plain_ontology(domain.ontology, domain.database), domain.database.plain_rows()
    return msgspec.json.encode(_Domain(FORMAT, ontology, rows)).decode()


@lru_cache(maxsize=1)  # the stages of a system share one
def read_domain_json(text: str) -> Domain:
    stored = msgspec.json.decode(text, type=_Domain | tuple[Plain, Rows])
    if isinstance(stored, _Domain):
        return domain_of(read_ontology(stored.ontology, stored.version), stored.rows)
    ontology, rows = stored
    # Format 1's trackers never learned to tell the verb in "I fancy Thai" from this guessed synonym.
    for synonyms in ontology.get("synonyms", {}).values():
        synonyms.update({value: [word for word in words if word != "fancy"] for value, words in synonyms.items()})
    return domain_of(read_ontology(ontology, 1), rows)


def plain_ontology(ontology: Ontology, table: Table | None = None) -> Plain:
    """A slot's values are left out where the table that is stored with it has them all."""

    def without_repeats(slot: Slot) -> Slot:
        is_repeated = table and slot.values and slot.values == tuple(table.distinct(slot.name))
        return replace(slot, values=()) if is_repeated else slot

    ontology = replace(ontology, slots=tuple(map(without_repeats, ontology.slots)))
    return msgspec.to_builtins(ontology, enc_hook=lambda kind: kind.name)


def read_ontology(plain: Plain, version: int = FORMAT) -> Ontology:
    """Raises `msgspec.ValidationError` for what is not an ontology in that version of the format."""
    if version == 1:
        return msgspec.convert(plain, _Ontology1).upgraded()
    return msgspec.convert(plain, Ontology, dec_hook=_kind_named)


def _kind_named(_: type, name: Any) -> Kind:
    if name not in KINDS:
        raise ValueError(f"{name!r} is not one of the kinds {', '.join(sorted(KINDS))}")
    return KINDS[name]


class _Ontology1(Struct, forbid_unknown_fields=True):
    """Format 1 has a mapping for each attribute of a slot. A slot with a phrase for "no" is a yes-or-no one."""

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

    def upgraded(self) -> Ontology:
        names = dict.fromkeys((*self.informable, *self.requestable, self.name_slot))
        return Ontology(tuple(map(self._slot, names)), self.requestable, self.name_slot, self.noun, self.homonyms)

    def _slot(self, name: str) -> Slot:
        members = {"yes-no": self.negations, "number": self.numeric, "list": self.lists}
        return Slot(
            name,
            role="search" if name in self.informable else "ask",
            kind=next((KINDS[kind] for kind, slots in members.items() if name in slots), TEXT),
            values=self.informable.get(name, ()),
            label=self.labels.get(name, name),
            aliases=self.aliases.get(name, ()),
            say=self.phrases.get(name, ""),
            say_no=self.negations.get(name, ""),
            synonyms=self.synonyms.get(name, {}),
            unit=self.units.get(name, "{}"),
        )
