"""A column that says whether a row has something: Parking."""

import re
from collections import Counter
from collections.abc import Collection

from msgspec.structs import replace

from dialogue_pipeline.core import NO, YES, CellError, Kind, Slot

_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "✅"), YES),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "✗", "✘", "❌"), NO),
}
_ALONE_NO_ANSWER = {"1"}, {"0"}, {"1.0"}, {"0.0"}, {"t"}, {"f"}
_X_FOR_NO = "x for no"

# These words are model-written.
_ALIASES = {
    "pets": ("dogs", "cats", "animals"),
    "parking": ("car park",),
    "wifi": ("wi-fi", "internet"),
    "bikes": ("bicycles",),
}
_ADJECTIVE = re.compile(r".*(friendly|[ai]ble|proof|less|ed|ant|ic|al|ive|ian|free|ready|open|new|in stock|vegan)")
_PERMITTED = re.compile(
    r"(?:allows? )?(pets?|dogs?|cats?|children|kids|smoking|bikes?)|allows? (.+)|(.+) (?:allowed|welcome|ok)"
)


class YesNo(Kind):
    name = "yes-no"
    precedence = 40  # a column of 0 and 1 is not one of numbers
    implicit = (YES, NO)
    binary = True
    notations = "x for yes", _X_FOR_NO

    def fits(self, label: str, cells: Counter[str]) -> bool:
        return cells.keys() <= _TRUTH.keys() and cells.keys() not in _ALONE_NO_ANSWER

    def settled(self, slot: Slot, cells: Collection[str]) -> Slot:
        """An x ticks a box, but beside a tick or a yes it is a cross."""
        crosses = [cell for cell in cells if cell.casefold() == "x"]
        others = {_TRUTH.get(cell.casefold()) for cell in cells if cell not in crosses}
        if slot.notation or not crosses or YES not in others:
            return slot
        if NO in others:
            raise CellError(crosses[0], "could be a yes or a no", *(f"notation: {way}" for way in self.notations))
        return replace(slot, notation=_X_FOR_NO)

    def tidy(self, cell: str, slot: Slot) -> str:
        return NO if slot.notation == _X_FOR_NO and cell.casefold() == "x" else _TRUTH.get(cell.casefold(), "")

    def values(self, cell: str, slot: Slot) -> list[str]:
        return [answer] if (answer := self.tidy(cell, slot)) else []

    def worded(self, slot: Slot) -> Slot:
        """It is called by the thing that it is about: "Pets allowed" is pets."""
        thing, yes, no = _phrases(slot.label)
        heading = (slot.label,) if slot.label != thing else ()
        aliases = (*heading, *_ALIASES.get(thing, ()))
        return replace(slot, label=thing, aliases=aliases, say=yes, say_no=no, synonyms={})


def _phrases(label: str) -> tuple[str, str, str]:
    """What the column is about, and how to say yes and no."""
    if permitted := _PERMITTED.fullmatch(label):
        thing = next(filter(None, permitted.groups()))
        return thing, f"allows {thing}", f"does not allow {thing}"
    thing = re.sub("^(has|have|with|is) ", "", label)
    if label.startswith("is ") or (thing == label and _ADJECTIVE.fullmatch(label)):
        return thing, f"is {thing}", f"is not {thing}"
    return thing, f"has {thing}", f"has no {thing}"


KIND = YesNo()
