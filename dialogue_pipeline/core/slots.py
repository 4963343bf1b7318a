"""A slot, and what its kind must be able to do. The kinds other than text are in `language/kinds/`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from datetime import date
from random import Random
from typing import ClassVar, Final, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import force_setattr

from dialogue_pipeline.core.wishes import ANYTHING, DONTCARE, EXTREMES, HIGHEST, LOWEST, Wish


class Found(NamedTuple):
    """Characters `start` up to `end` of a message name this value.

    Attributes:
        last: Where they name a period, such as a month, its last value.
        role: The type of the user's act, where the grammar itself settles that.
        is_sure: Whether a unit or the like shows that they are meant for this slot.
    """

    start: int
    end: int
    value: str
    last: str = ""
    role: str | None = None
    is_sure: bool = False


# Takes a message in lower case with its numbers in digits, and today's date.
Finder = Callable[[str, date], Iterator[Found]]


class Kind:
    """How a column's cells are recognised, read and worded. This base class is plain text.

    A *value* is the one lower-case spelling by which wishes and searches know what a cell says.

    Attributes:
        name: Its `type` in a domain.yaml.
        precedence: Of the kinds that fit a column, the highest is taken.
        implicit: The goals that every such slot has, whatever its cells are.
        several: Whether a cell can have several values, and a user wish for them all.
        binary: Whether a sentence expresses its values without saying them: "with parking".
        notations: The ways to write its cells that a single cell may not tell apart.
    """

    name: ClassVar[str] = "text"
    precedence: ClassVar[int] = 0
    implicit: ClassVar[tuple[str, ...]] = ()
    several: ClassVar[bool] = False
    binary: ClassVar[bool] = False
    notations: ClassVar[tuple[str, ...]] = ()

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def fits(self, label: str, cells: Counter[str]) -> bool:
        """Whether a column looks like this kind, going by its known cells in lower case."""
        return True

    def settled(self, slot: Slot, cells: Collection[str]) -> Slot:
        """The slot with what these distinct cells show, such as its unit and its notation where it has none yet.

        Raises `CellError` where they leave it open what a cell means.
        """
        return slot

    def tidy(self, cell: str, slot: Slot) -> str:
        """The cell as it is to be stored."""
        return cell

    def parts(self, cell: str) -> list[str]:
        """The pieces of a cell that each stand for one value."""
        return [cell]

    def values(self, cell: str, slot: Slot) -> list[str]:
        """A cell's values, each once. One that cannot be read has none."""
        return [cell.casefold()]

    def finder(self, slot: Slot) -> Finder | None:
        """What finds the slot's values in a message, where they are not simply named."""
        return None

    def worded(self, slot: Slot) -> Slot:
        """A new slot with the wording that suits this kind. It comes with that of a text column."""
        return slot


class Scale(Kind):
    """A kind whose values lie in order. A user can name any of them, bound them, or ask for an extreme.

    Attributes:
        extremes: Words for the lowest and the highest. Replies use the first.
        ends: Words for a closed and an open start of a range, and then for a closed and an open end.
    """

    implicit = EXTREMES
    extremes: ClassVar[dict[str, tuple[str, ...]]]
    ends: ClassVar[tuple[tuple[str, str], tuple[str, str]]]

    def place(self, cell: str, slot: Slot) -> float | None:
        """The place of a cell on the scale."""
        raise NotImplementedError

    def read(self, value: str) -> float | None:
        """The place of a value."""
        raise NotImplementedError

    def write(self, number: float) -> str:
        """The value at that place."""
        raise NotImplementedError

    def range_phrase(self, slot: Slot, ends: str) -> str:
        """What a row does or is when its value is "under £100"."""
        raise NotImplementedError

    def spoken(self, value: str, random: Random) -> str:
        """One of the ways in which a simulated user types the value."""
        raise NotImplementedError

    def round_step(self, number: float, spread: float, random: Random) -> float:
        """What a simulated user rounds a bound near this number to, where other rows lie `spread` away."""
        raise NotImplementedError

    def period(self, number: float) -> tuple[str, float, float] | None:
        """Words for a stretch of the scale that has this place in it, such as "in the morning", and its ends."""
        return None

    def values(self, cell: str, slot: Slot) -> list[str]:
        number = self.place(cell, slot)
        return [] if number is None else [self.write(number)]

    def is_value(self, text: str) -> bool:
        number = self.read(text)
        return number is not None and self.write(number) == text


TEXT: Final = Kind()


class Slot(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One column, and the words for it.

    Attributes:
        role: "search" if a user can wish for its values, and otherwise "ask".
        values: Those that a user can wish for by name. A `Domain` adds its table's.
        label: What it is called aloud. By default, its name.
        aliases: Other words for it.
        say: How to say that a row has a value: "is in the {}". For yes: "has parking".
        say_no: How to say no: "has no parking".
        synonyms: Other words for each value.
        unit: What its values are counted in, as the table writes that: "£{}".
        notation: One of its kind's `notations`, or empty where no cell needs one.
    """

    name: str
    role: Literal["search", "ask"] = "ask"
    kind: Kind = TEXT
    values: tuple[str, ...] = ()
    label: str = ""
    aliases: tuple[str, ...] = ()
    say: str = ""
    say_no: str = ""
    synonyms: dict[str, tuple[str, ...]] = {}
    unit: str = "{}"
    notation: str = ""

    def __post_init__(self) -> None:
        force_setattr(self, "label", self.label or self.name)

    @property
    def scale(self) -> Scale | None:
        return self.kind if isinstance(self.kind, Scale) else None

    @property
    def implicit_goals(self) -> tuple[str, ...]:
        """The goals that a user can have without naming a value."""
        return DONTCARE, *self.kind.implicit

    def values_of(self, cell: str) -> list[str]:
        return self.kind.values(cell, self)

    def wish_for(self, goal: str) -> Wish:
        if goal == DONTCARE:
            return ANYTHING
        if goal in EXTREMES and self.scale:
            return Wish(extreme=LOWEST if goal == LOWEST else HIGHEST)
        return Wish((goal,))
