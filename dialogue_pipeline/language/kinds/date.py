"""A column of dates: 2027-05-10, 10/05/2027, May 10, 2027. Its scale is the day's ordinal in the calendar."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import date
from functools import lru_cache, partial
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from dialogue_pipeline.core import HIGHEST, LOWEST, CellError, Finder, Found, Scale, Slot
from dialogue_pipeline.language.dates import DAY_FIRST, MONTH_FIRST, MONTHS, Written, find_dates, read_date
from dialogue_pipeline.language.everyday import event_words

_LEAST_READABLE = 0.7  # the rest may say "on request"
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_VALUE = re.compile(r"\d{4}-\d\d-\d\d")
_SECONDS = re.compile(r"(?<=\d:\d\d):[\d.]+")
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")  # from 1954 to 2091
_SERIAL_ZERO = date(1899, 12, 30).toordinal()
_COMPACT = re.compile(r"(?:19|20)\d{6}")
_WEEK = 7
_read_date = lru_cache(maxsize=1 << 12)(read_date)


class Date(Scale):
    name = "date"
    precedence = 35
    notations = DAY_FIRST, MONTH_FIRST
    extremes: ClassVar = {
        LOWEST: ("earliest", "first", "soonest", "oldest"),
        HIGHEST: ("latest", "last", "newest", "most recent"),
    }
    ends = ("on or after", "after"), ("on or before", "before")

    def fits(self, label: str, cells: Counter[str]) -> bool:
        """Digits alone are a date only under a heading that says so."""
        tidy = partial(self.tidy, slot=Slot(label)) if "date" in label.split() else str
        readable = sum(uses for cell, uses in cells.items() if any(read_date(tidy(cell), n) for n in self.notations))
        return readable >= _LEAST_READABLE * cells.total()

    def settled(self, slot: Slot, cells: Collection[str]) -> Slot:
        """A 13th shows which of the two numbers is the day."""
        shown: dict[str, str] = {}  # a cell for each order, and under "" one that reads differently in the two
        for cell in cells:
            if (found := _DAY_AND_MONTH.search(cell)) and int(found[1]) != int(found[2]):
                one, other = int(found[1]) > len(MONTHS), int(found[2]) > len(MONTHS)
                if not (one and other):
                    shown.setdefault(DAY_FIRST if one else MONTH_FIRST if other else "", cell)
        doubtful = shown.pop("", None)
        if slot.notation or not (shown or doubtful):
            return slot
        settings = [f"notation: {notation}" for notation in self.notations]
        if len(shown) > 1:
            raise CellError(shown[MONTH_FIRST], f'has its month first, but "{shown[DAY_FIRST]}" its day', *settings)
        if not shown:
            raise CellError(doubtful or "", "could have its day or its month first, and no date shows which", *settings)
        return replace(slot, notation=next(iter(shown)))

    def tidy(self, cell: str, slot: Slot) -> str:
        """46082, which a spreadsheet writes for a date that has lost its format, and 20270301 are no use in a reply."""
        if _SERIAL.fullmatch(cell):
            return self.write(_SERIAL_ZERO + int(float(cell)))
        return f"{cell[:4]}-{cell[4:6]}-{cell[6:]}" if _COMPACT.fullmatch(cell) else cell

    def place(self, cell: str, slot: Slot) -> float | None:
        day = _read_date(_SECONDS.sub("", cell.casefold()), slot.notation)
        return day.toordinal() if day else None

    def read(self, value: str) -> float | None:
        return self.place(value, Slot("")) if _VALUE.fullmatch(value) else None

    def write(self, number: float) -> str:
        return _day(number).isoformat()

    def worded(self, slot: Slot) -> Slot:
        forms = event_words(slot.label)
        if slot.label.endswith("ed") and " " not in slot.label:  # "opened"
            say, forms = f"was {slot.label} on {{}}", ()
        else:
            say = (
                f"{forms[0]} on {{}}"
                if forms
                else "is on {}"
                if slot.label == "date"
                else f"has its {slot.label} on {{}}"
            )
        aliases = (alias for alias in (*forms, "date") if alias != slot.label)
        return replace(slot, aliases=tuple(aliases), say=say, synonyms={})

    def range_phrase(self, slot: Slot, ends: str) -> str:
        return re.sub(r"(\bon )?\{\}", ends, slot.say or f"has its {slot.label} {{}}")

    def finder(self, slot: Slot) -> Finder:
        days = [_day(number) for value in slot.values if (number := self.read(value))]

        def find(text: str, today: date) -> Iterator[Found]:
            extent = known or (today, today)
            for start, end, first, last, role, is_sure in find_dates(text, today, extent, slot.notation):
                yield Found(start, end, self.write(first), self.write(last) if last != first else "", role, is_sure)

        known = (min(days), max(days)) if days else None
        return find

    def period(self, number: float) -> tuple[str, float, float] | None:
        day = _day(number)
        first, last = Written(day.year, day.month, None).days(day.year) or (day, day)
        return f"in {MONTHS[day.month - 1].lower()} {day.year}", first.toordinal(), last.toordinal()

    def spoken(self, value: str, random: Random) -> str:
        """Always with its year, so that it means the same on any day."""
        day = date.fromisoformat(value)
        month = MONTHS[day.month - 1].lower()
        return random.choice((value, f"{day.day} {month} {day.year}", f"{month} {day.day}, {day.year}"))

    def round_step(self, number: float, spread: float, random: Random) -> float:
        return random.choice((1, _WEEK))


def _day(ordinal: float) -> date:
    return date.fromordinal(min(max(1, round(ordinal)), date.max.toordinal()))


KIND = Date()
