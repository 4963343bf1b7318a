"""An ontology together with its table."""

from collections.abc import Collection
from datetime import date
from functools import cached_property

from msgspec.structs import replace

from dialogue_pipeline.core.context import State
from dialogue_pipeline.core.errors import InputError
from dialogue_pipeline.core.ontology import Ontology
from dialogue_pipeline.core.table import Table
from dialogue_pipeline.core.wishes import NO_WISH, Wish, Wishes

# People name a bound a little below a column's lowest number, and further above its highest.
_SLACK_BELOW, _SLACK_ABOVE = 1.2, 1.5


class Domain:
    """Every value in an informable column can be wished for, and so can any others that the ontology has.

    Args:
        today: The date by which "tomorrow" is read. By default, the calendar's at each turn.
    """

    def __init__(self, ontology: Ontology, database: Table, today: date | None = None) -> None:
        self.database, self._today = database, today
        self.ontology = ontology.with_values({slot: database.distinct(slot) for slot in ontology.informable})

    @property
    def today(self) -> date:
        return self._today or date.today()

    # Values

    def knows(self, slot: str | None, value: str) -> bool:
        """Whether that can be a goal for the slot."""
        if value in self._goals.get(slot or "", ()):
            return True
        scale = self.ontology.scales.get(slot or "")
        return scale is not None and scale.is_value(value)

    @cached_property
    def _goals(self) -> dict[str, set[str]]:
        return {slot: {*of, *self.ontology[slot].implicit_goals} for slot, of in self.ontology.informable.items()}

    def is_in_range(self, slot: str, value: str) -> bool:
        """Whether a quantity is of about the size of those in the slot's column."""
        number, numbers = self.ontology.scales[slot].read(value), self._extents[slot]
        if number is None or not numbers:
            return False
        return numbers[0] <= _SLACK_BELOW * number and numbers[-1] >= number / _SLACK_ABOVE

    @cached_property
    def _extents(self) -> dict[str, list[float]]:
        """The lowest and the highest number of each column on a scale; none if it is empty."""
        extents = {}
        for slot, scale in self.ontology.scales.items():
            numbers = sorted(scale.read(value) or 0.0 for value in self.database.distinct(slot))
            extents[slot] = numbers[:1] + numbers[-1:]
        return extents

    def spelled(self, slot: str, value: str) -> str:
        """A value as the table spells it. A quantity stays bare."""
        if slot in self.ontology.scales:
            return value
        is_in_table = value in self.database.distinct(slot)
        cell = self.database.get(self._first_with(slot, value))[slot] if is_in_table else value
        return next((part for part in self.ontology[slot].kind.parts(cell) if part.casefold() == value), value)

    def key_of(self, name: str) -> str:
        """The key of the first row with that name. A name that the table lacks gets a key that finds no row."""
        key = name.casefold()
        return key if self.database.get(key) else self._first_with(self.ontology.name_slot, key) or key

    def _first_with(self, slot: str, value: str) -> str | None:
        return next(iter(self.database.search({slot: Wish((value,))})), None)

    # Searching

    def query(self, state: State) -> Wishes:
        """The wishes to search by. Naming a row sets aside the others, unless they tell rows of that name apart.

        They are sorted, since a reply must not depend on the order of a context's keys, which JSON does not keep.
        """
        wishes = {slot: wish for slot, wish in sorted(state.frame.wishes.items()) if not wish.dont_care}
        name_slot = self.ontology.name_slot
        about_name = wishes.get(name_slot, NO_WISH)
        if not about_name.all_of:
            return wishes
        if not state.frame.by_name:  # the user has moved on from that row
            wishes[name_slot] = replace(about_name, all_of=())
            return {slot: wish for slot, wish in wishes.items() if wish != NO_WISH}
        named = {name_slot: Wish(about_name.all_of)}
        return wishes if self.database.count(named) > 1 and self.database.count(wishes) else named

    def matches(self, state: State) -> Collection[str]:
        return self.database.search(self.query(state))

    # Using a model on other data

    def narrowed_to(self, slots: Collection[str]) -> Domain:
        """The same rows, as they are to a model that knows only these slots."""
        kept = tuple(slot for slot in self.ontology.slots if slot.name in slots)
        requestable = tuple(slot for slot in self.ontology.requestable if slot in slots)
        return Domain(replace(self.ontology, slots=kept, requestable=requestable), self.database, self._today)

    def extended_to(self, other: Domain, model: str, data: str, their_rows: bool = False) -> Domain:
        """A model's domain with the informable slots and the values of a corpus, which must have no further slots.

        Args:
            model: What to call the model in the error.
            data: What to call the corpus in the error.
            their_rows: Take the corpus's table too.
        """
        ours, theirs = self.ontology.informable, other.ontology.informable
        if not theirs.keys() <= ours.keys():
            raise InputError(
                f"{model} comes from another ontology: its informable slots are {', '.join(sorted(ours))}, "
                f"but {data} has {', '.join(sorted(theirs))}. Use a model that was trained on this data."
            )
        unlabelled = ours.keys() - theirs.keys() if theirs else set()  # DSTC2's test archive alone lists no slots
        slots = (
            replace(slot, role="ask", values=()) if slot.name in unlabelled else slot for slot in self.ontology.slots
        )
        ontology = replace(self.ontology, slots=tuple(slots)).with_values(theirs)
        extended = Domain(ontology, other.database if their_rows else self.database)
        for existing in other, self:  # indexes and encodings are cached by domain, and can then be used again
            if existing.database is extended.database and existing.ontology == extended.ontology:
                return existing
        return extended
