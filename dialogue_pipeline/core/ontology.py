"""What can be talked about."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.core.slots import Scale, Slot
from dialogue_pipeline.core.wishes import DONTCARE


class Ontology(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """The slots of a domain. `ontology[name]` is one of them, or a plain text slot for a name that it lacks.

    Attributes:
        requestable: The slots that a user can ask about.
        name_slot: The slot that names a row.
        noun: What one row is called.
        homonyms: Values that are also everyday words, so that using one claims nothing.
        named_after: In a table without a name column, the slots from which each row's name is made.
        ignored: The headings, in lower case, of the columns that were kept out of it. None where that is not known.
    """

    slots: tuple[Slot, ...]
    requestable: tuple[str, ...] = ()
    name_slot: str = "name"
    noun: str = "entry"
    homonyms: tuple[str, ...] = ()
    named_after: tuple[str, ...] = ()
    ignored: tuple[str, ...] | None = None

    def __getitem__(self, name: str) -> Slot:
        return self._by_name.get(name) or Slot(name)

    @cached_property
    def _by_name(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots}

    @cached_property
    def informable(self) -> dict[str, tuple[str, ...]]:
        """The slots that a user can wish for, with their values."""
        return {slot.name: slot.values for slot in self.slots if slot.role == "search"}

    @cached_property
    def searchable(self) -> list[str]:
        """The informable slots that describe a row and do not name it."""
        return [name for name in self.informable if name != self.name_slot]

    @cached_property
    def names(self) -> list[str]:
        """The slots that can be talked about, in the order in which a reply gives a row's facts."""
        return list(dict.fromkeys((self.name_slot, *self.informable, *self.requestable)))

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """The informable slots whose values lie in order, with their kinds."""
        return {slot.name: slot.scale for slot in self.slots if slot.scale and slot.role == "search"}

    def label(self, name: str) -> str:
        return self[name].label

    def with_values(self, further: Mapping[str, Iterable[str]]) -> Ontology:
        """A copy whose informable slots also have these values."""

        def extended(slot: Slot) -> Slot:
            values = dict.fromkeys((*slot.values, *further.get(slot.name, ())))
            values.pop(DONTCARE, None)
            return replace(slot, values=tuple(values))

        return replace(self, slots=tuple(extended(slot) if slot.role == "search" else slot for slot in self.slots))
