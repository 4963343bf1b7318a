"""A column whose cells list several values: "pool, gym"."""

import re
from collections import Counter

from msgspec.structs import replace

from dialogue_pipeline.core import Kind, Slot
from dialogue_pipeline.language.normalise import LETTER, mean_length, share_with

SEPARATOR = re.compile(r"\s*[,;|]\s*")

_ENCLOSED = re.compile(r"[\[{](.*)[\]}]")  # as programs write a list: ['pool', 'gym']
_LEAST_LISTING = 0.15  # the share of cells with a separator
_MOST_DISTINCT = 0.6  # the share of items that differ: those of an address hardly ever repeat
_LEAST_MOVING = 0.1  # the share of items that change their place in a cell, as the town in an address never does
_FEW_ITEMS = 20  # so small a column has too few cells for items to repeat often
_LONGEST_ITEM = 3  # words, on average


class List(Kind):
    name = "list"
    precedence = 10
    several = True

    def fits(self, label: str, cells: Counter[str]) -> bool:
        if sum(count for cell, count in cells.items() if SEPARATOR.search(cell)) < _LEAST_LISTING * cells.total():
            return False
        placed = [(item, place) for cell in cells for place, item in enumerate(self.parts(cell))]
        items = [item for item, _ in placed]
        distinct = len(set(items))
        moves = len(set(placed)) - distinct
        is_two_levels = all(place < 2 for _, place in placed) and moves < _LEAST_MOVING * distinct  # "Boston, MA"
        if not items or is_two_levels:
            return False
        repeats = distinct <= _MOST_DISTINCT * len(items) or (moves > 0 and distinct < _FEW_ITEMS)
        return repeats and mean_length(items) <= _LONGEST_ITEM and share_with(LETTER, items) > 0.9

    def parts(self, cell: str) -> list[str]:
        if enclosed := _ENCLOSED.fullmatch(cell):
            return [part for item in SEPARATOR.split(enclosed[1]) if (part := item.strip("'\" "))]
        return list(filter(None, SEPARATOR.split(cell)))

    def values(self, cell: str, slot: Slot) -> list[str]:
        return list(dict.fromkeys(self.parts(cell.casefold())))

    def worded(self, slot: Slot) -> Slot:
        return replace(slot, say=slot.say or "has {}")


KIND = List()
