"""What a user wants of one slot. The state, searches, acts and simulated users all hold it in this form."""

from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

# The goals that are not values of a column.
DONTCARE: Final = "dontcare"
LOWEST: Final = "lowest"
HIGHEST: Final = "highest"
EXTREMES: Final = (LOWEST, HIGHEST)


class End(Struct, frozen=True, array_like=True, gc=False):
    """One end of a range. An open end leaves out the number itself: "under 100", and not "at most 100"."""

    number: float
    open: bool = False


class Wish(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True, gc=False):
    """A row meets it by meeting every part that is set. An unknown fact meets no part but `none_of`.

    Attributes:
        all_of: Values that it has. Only a list can have several.
        any_of: Values of which it has at least one.
        none_of: Values that it lacks.
        low: The start of the range that its number lies in.
        high: The end of that range.
        about: Words that its cell contains.
        extreme: Which rows come first. It rules out none.
        dont_care: The user has said that anything will do.
    """

    all_of: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()
    none_of: tuple[str, ...] = ()
    low: End | None = None
    high: End | None = None
    about: tuple[str, ...] = ()
    extreme: Literal["lowest", "highest"] | None = None
    dont_care: bool = False

    @property
    def goal(self) -> str | None:
        """The single value by which labels, beliefs and the papers' models know this wish, if there is one."""
        return self.all_of[0] if self.all_of else DONTCARE if self.dont_care else self.extreme

    @property
    def has_range(self) -> bool:
        return self.low is not None or self.high is not None

    @property
    def is_plain(self) -> bool:
        """Whether goals can express all of it."""
        return not (self.any_of or self.none_of or self.about or self.low or self.high)

    def conditions(self) -> Iterator[Wish]:
        """The smallest wishes that together rule out the same rows. A reply states each in a phrase of its own."""
        yield from (Wish(all_of=(value,)) for value in self.all_of)
        if self.any_of:
            yield Wish(any_of=self.any_of)
        yield from (Wish(none_of=(value,)) for value in self.none_of)
        if self.has_range:
            yield Wish(low=self.low, high=self.high)
        if self.about:
            yield Wish(about=self.about)

    def __str__(self) -> str:
        parts = [*self.all_of, " | ".join(self.any_of), *(f"!{value}" for value in self.none_of)]
        for sign, end in (">", self.low), ("<", self.high):
            if end is not None:
                parts.append(f"{sign}{'' if end.open else '='}{end.number:.15g}")
        parts += [*(f"~{word}" for word in self.about), self.extreme or "", DONTCARE if self.dont_care else ""]
        return " & ".join(filter(None, parts))


Wishes = dict[str, Wish]  # by slot

NO_WISH: Final = Wish()
ANYTHING: Final = Wish(dont_care=True)


def plain_wishes(goals: dict[str, str]) -> Wishes:
    """The wishes for these values, taken literally."""
    return {slot: ANYTHING if value == DONTCARE else Wish((value,)) for slot, value in goals.items()}
