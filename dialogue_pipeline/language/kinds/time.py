"""A column of times of day: 07:15, 6:30 pm. Its scale is the minutes since midnight."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import date
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from dialogue_pipeline.core import HIGHEST, LOWEST, CellError, Finder, Found, Scale, Slot
from dialogue_pipeline.language.clock import FIRST_MORNING_HOUR, HOUR, NOON, PARTS_OF_THE_DAY, find_times, read_time
from dialogue_pipeline.language.everyday import event_words
from dialogue_pipeline.language.units import is_elapsed

_LEAST_READABLE = 0.7  # the rest may say "on request"
_CLOCK = re.compile(r"t?\d\d?:\d\d|.*(?:[ap]\.? ?m\.?|noon|midday|midnight)$")
_UNMISTAKABLE = re.compile(r"\d\d:|.*[a-z]")  # 3:45 alone may as well be the length of a song
_WITHOUT_COLON = re.compile(r"\d\d?[.h]\d\d|\d{3,4}")
_UNMARKED = re.compile(r"(\d\d?)[:.]\d\d(?::\d\d)?")
_HAS_HALF = re.compile(r"[ap]\.? ?m", re.IGNORECASE)
_PM_BEFORE = {"daytime": FIRST_MORNING_HOUR, "pm": 12}  # by notation, the hour up to which such a cell is pm
_TIMED = re.compile(r"\btime\b|^(departs|arrives|leaves|opens|closes|departure|arrival)$")


class Time(Scale):
    name = "time"
    precedence = 30  # "6 pm" is also a number with a unit
    notations = "24-hour", *_PM_BEFORE
    extremes: ClassVar = {LOWEST: ("earliest", "first"), HIGHEST: ("latest", "last")}
    ends = ("at or after", "after"), ("at or before", "before")

    def fits(self, label: str, cells: Counter[str]) -> bool:
        """Without a colon, am or pm, the heading must say what happens at that time: "Departs" over 7.15 or 0715."""
        if is_elapsed(label):
            return False
        times = [cell for cell in cells if self.place(cell, Slot(label)) is not None]
        is_timed = bool(_TIMED.search(label) and event_words(label))
        if is_timed and len(times) == len(cells) and all(map(_WITHOUT_COLON.fullmatch, times)):
            return True
        readable = sum(cells[cell] for cell in times if _CLOCK.match(cell))
        return readable >= _LEAST_READABLE * cells.total() and (is_timed or any(map(_UNMISTAKABLE.match, times)))

    def settled(self, slot: Slot, cells: Collection[str]) -> Slot:
        """1:30 is at night only where other cells show a 24-hour clock. 7:30 is in doubt too beside "8 pm"."""
        unmarked = {cell: int(found[1]) for cell in cells if (found := _UNMARKED.fullmatch(cell))}
        if slot.notation or any(hour > 12 or cell.startswith("0") for cell, hour in unmarked.items()):
            return slot
        is_mixed = any(map(_HAS_HALF.search, cells))
        if doubtful := [cell for cell, hour in unmarked.items() if hour < (12 if is_mixed else FIRST_MORNING_HOUR)]:
            raise CellError(doubtful[0], "could be am or pm", *(f"notation: {way}" for way in self.notations))
        return slot

    def place(self, cell: str, slot: Slot) -> float | None:
        minutes = read_time(unicodedata.normalize("NFKC", cell).casefold())
        if (
            minutes is not None
            and HOUR <= minutes < HOUR * _PM_BEFORE.get(slot.notation, 0)
            and _UNMARKED.fullmatch(cell)
        ):
            return minutes + NOON
        return minutes

    def read(self, value: str) -> float | None:
        return read_time(value)

    def write(self, number: float) -> str:
        return "{:02d}:{:02d}".format(*divmod(round(number), HOUR))

    def worded(self, slot: Slot) -> Slot:
        forms = event_words(slot.label)
        is_verb = " " not in slot.label and slot.label.endswith("s")  # "sails"
        verb = forms[0] if forms else slot.label if is_verb else None
        say = f"{verb} at {{}}" if verb else "is at {}" if slot.label == "time" else f"has its {slot.label} at {{}}"
        label = f"{forms[1]} time" if forms else slot.label
        aliases = dict.fromkeys(alias for alias in (slot.label, *forms, "time") if alias != label)
        return replace(slot, label=label, aliases=tuple(aliases), say=say, synonyms={})

    def range_phrase(self, slot: Slot, ends: str) -> str:
        return re.sub(r"(\bat )?\{\}", ends, slot.say or f"has its {slot.label} {{}}")

    def finder(self, slot: Slot) -> Finder:
        return self._find

    def _find(self, text: str, today: date) -> Iterator[Found]:
        for start, end, first, last, role, is_sure in find_times(text):
            yield Found(start, end, self.write(first), self.write(last) if last != first else "", role, is_sure)

    def period(self, number: float) -> tuple[str, float, float] | None:
        parts = ((f"in the {part}", first, last) for part, (first, last) in PARTS_OF_THE_DAY.items())
        return next((part for part in parts if part[1] <= number <= part[2]), None)

    def spoken(self, value: str, random: Random) -> str:
        hour, minute = divmod(round(self.read(value) or 0), HOUR)
        if hour >= 24 or random.random() < 0.5:
            return random.choice((value, value.removeprefix("0")))
        return f"{hour % 12 or 12}{f':{minute:02d}' if minute else ''} {'am' if hour < 12 else 'pm'}"

    def round_step(self, number: float, spread: float, random: Random) -> float:
        return random.choice((HOUR, HOUR, HOUR / 2))


KIND = Time()
