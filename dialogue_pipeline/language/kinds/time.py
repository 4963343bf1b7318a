"""A column of times of day: 07:15, 6:30 pm. Its scale is the minutes since midnight."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from dialogue_pipeline.core import HIGHEST, LOWEST, Finder, Scale, Slot
from dialogue_pipeline.language.normalise import normalise
from dialogue_pipeline.language.numbers import NUMERALS

_HOUR = 60
_DAY = 24 * _HOUR
_NAMED = {"noon": "12 00", "midday": "12 00", "midnight": "24 00"}
# As `words` spells a time, which drops the colon. A bare hour is no time: it could be a price.
_TIME = re.compile(
    rf"(?P<hour>\d\d?|{'|'.join(NUMERALS[1:])})(?:(?P<mark>[ .])(?P<minute>[0-5]\d))?(?: (?P<half>[ap]) ?m)?"
)
_LONGEST = 4  # words: "6 30 p m"
_CELL = re.compile(r"(\d\d?:\d\d)(?::00)?( ?[ap]\.?m\.?)?|(\d\d?(?:\.\d\d)? ?[ap]\.?m\.?|noon|midday|midnight)")
_UNMISTAKABLE = re.compile(r"\d\d:|.*[a-z]")  # 3:45 alone may as well be the length of a song
_LENGTH = re.compile(r"\b(duration|length|runtime|pace|(run|running|journey|travel|lap|cook|prep) time)\b")


class Time(Scale):
    name = "time"
    precedence = 30  # "6 pm" is also a number with a unit
    extremes: ClassVar = {LOWEST: ("earliest", "first"), HIGHEST: ("latest", "last")}
    ends = ("at or after", "after"), ("at or before", "before")

    def fits(self, label: str, cells: Counter[str]) -> bool:
        all_are_times = all(self.read(cell) is not None for cell in cells)
        return all_are_times and any(map(_UNMISTAKABLE.match, cells)) and not _LENGTH.search(label)

    def read(self, text: str) -> float | None:
        cell = _CELL.fullmatch(text.casefold())
        return _minutes(normalise(" ".join(filter(None, cell.groups())))) if cell else None

    def write(self, number: float) -> str:
        return "{:02d}:{:02d}".format(*divmod(round(number), _HOUR))

    def worded(self, slot: Slot) -> Slot:
        is_verb = " " not in slot.label and slot.label.endswith("s")  # "departs", "opens"
        say = f"{slot.label} at {{}}" if is_verb else f"has its {slot.label} at {{}}"
        return replace(slot, aliases=("time",), say=say, synonyms={})

    def range_phrase(self, slot: Slot, ends: str) -> str:
        return re.sub(r"(\bat )?\{\}", ends, slot.say or f"has its {slot.label} {{}}")

    def finder(self, slot: Slot) -> Finder:
        return self._find

    def _find(self, sentence: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """From left to right, the longest run of words that is a time."""
        free = 0
        for start in range(len(sentence)):
            for end in range(min(start + _LONGEST, len(sentence)), start, -1):
                if start >= free and (minutes := _minutes(" ".join(sentence[start:end]))) is not None:
                    free = end
                    yield start, end, self.write(minutes)

    def spoken(self, value: str, random: Random) -> str:
        hour, minute = divmod(round(self.read(value) or 0), _HOUR)
        if hour == 24 or random.random() < 0.5:
            return random.choice((value, value.removeprefix("0")))
        return f"{hour % 12 or 12}{f':{minute:02d}' if minute else ''} {'am' if hour < 12 else 'pm'}"

    def round_step(self, number: float, spread: float, random: Random) -> float:
        return random.choice((_HOUR, _HOUR, _HOUR / 2))


def _minutes(said: str) -> float | None:
    found = _TIME.fullmatch(_NAMED.get(said, said))
    if found is None:
        return None
    hour, minute = found["hour"], int(found["minute"] or 0)
    if found["half"]:
        hour = NUMERALS.index(hour) if hour in NUMERALS else int(hour)
        return (hour % 12 + 12 * (found["half"] == "p")) * _HOUR + minute if 1 <= hour <= 12 else None
    if found["mark"] != " " or not hour.isdigit():  # 9.50 is more often a price
        return None
    minutes = int(hour) * _HOUR + minute
    return minutes if minutes <= _DAY else None


KIND = Time()
