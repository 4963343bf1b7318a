"""A column of days of the week: Monday, "Sat, Sun", Mon-Fri, daily."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import date

from msgspec.structs import replace

from dialogue_pipeline.core import Finder, Found, Intent, Kind, Slot
from dialogue_pipeline.language.dates import SATURDAY, WEEKDAY, WEEKDAYS, find_dates, weekday_number

CLOSED = re.compile(r"\b(off|closed|closing|holidays?|rest)\b")  # days on which a row is not to be had

_LEAST_READABLE = 0.7  # the rest may say "by arrangement"
_GROUPS = {
    re.compile(r"\bweekends?\b"): WEEKDAYS[SATURDAY:],
    re.compile(r"\b(?:weekdays?|working days?|during the week)\b"): WEEKDAYS[:SATURDAY],
}
_EVERY_DAY = re.compile(r"daily|every ?day|all week")
_SEPARATOR = re.compile(r"\s*(?:[,;|/&+]|\band\b)\s*|(?<!\bto)(?<![-\u2013])(?<!every) (?![-\u2013]|to\b)")
# A timetable that has T for Tuesday has R or Th for Thursday.
_BY_INITIAL = {
    s: day for day, of in enumerate(("mo m", "tu t", "we w", "th r", "fr f", "sa", "su")) for s in of.split()
}
_INITIAL = re.compile("|".join(sorted(_BY_INITIAL, key=len, reverse=True)))
_INITIALS = re.compile(f"(?:{_INITIAL.pattern}){{1,7}}|(?:{_INITIAL.pattern})-(?:{_INITIAL.pattern})")  # MWF, M-F
_SIDE = re.compile(r"\b(after|before) $")
_DAYS = re.compile(rf"(?:every )?({WEEKDAY})\.?(?: ?(?:[-\u2013]|to) ?({WEEKDAY})\.?)?")


class Weekday(Kind):
    name = "weekday"
    precedence = 25

    def fits(self, label: str, cells: Counter[str]) -> bool:
        """ "Daily" alone may as well go with "weekly", and M and F are days only under a heading that says so."""
        readable = sum(count for cell, count in cells.items() if self.parts(cell))
        named = (cell for cell in cells if not (_EVERY_DAY.fullmatch(cell) or _INITIALS.fullmatch(cell)))
        return readable >= _LEAST_READABLE * cells.total() and ("day" in label or any(map(self.parts, named)))

    def settled(self, slot: Slot, cells: Collection[str]) -> Slot:
        """A day that no row has can be wished for too, and then gets an honest "no match"."""
        return replace(slot, values=tuple(map(str.casefold, WEEKDAYS)))

    def parts(self, cell: str) -> list[str]:
        """The full name of each day."""
        text = cell.casefold()
        if _EVERY_DAY.fullmatch(text):
            return list(WEEKDAYS)
        pieces = [_days(piece) for piece in _SEPARATOR.split(text) if piece]
        return list(dict.fromkeys(day for days in pieces for day in days)) if all(pieces) else []

    def values(self, cell: str, slot: Slot) -> list[str]:
        return [day.casefold() for day in self.parts(cell)]

    def worded(self, slot: Slot) -> Slot:
        is_plain = "day" in slot.label and not CLOSED.search(slot.label)
        say = "is open on {}" if "open" in slot.label else "is on {}" if is_plain else f"has its {slot.label} on {{}}"
        return replace(slot, say=say, synonyms={})

    def finder(self, slot: Slot) -> Finder:
        return self._find

    def _find(self, text: str, today: date) -> Iterator[Found]:
        named = [day for day in find_dates(text, today, (today, date.max), "") if day.first == day.last]
        while named:
            start, end, ordinal, _, role, _ = named.pop(0)
            number = date.fromordinal(ordinal).weekday()
            if role == Intent.AT_LEAST and named and named[0].role == Intent.AT_MOST:
                until = named.pop(0)
                end, days = until.end, _from_to(number, date.fromordinal(until.first).weekday())
            elif side := _SIDE.search(text, 0, start):  # of the week
                start, days = side.start(), WEEKDAYS[number + 1 :] if side[1] == "after" else WEEKDAYS[:number]
            else:
                yield Found(start, end, WEEKDAYS[number].casefold())
                continue
            yield from (Found(start, end, day.casefold(), role=Intent.EITHER) for day in days)
        for group, days in _GROUPS.items():
            for match in group.finditer(text):
                yield from (Found(*match.span(), day.casefold(), role=Intent.EITHER) for day in days)


def _from_to(first: int, last: int) -> list[str]:
    return [WEEKDAYS[(first + step) % len(WEEKDAYS)] for step in range((last - first) % len(WEEKDAYS) + 1)]


def _days(piece: str) -> list[str]:
    if found := _DAYS.fullmatch(piece):
        return _from_to(weekday_number(found[1]), weekday_number(found[2] or found[1]))
    if _INITIALS.fullmatch(piece):
        numbers = [_BY_INITIAL[initial] for initial in _INITIAL.findall(piece)]
        return _from_to(numbers[0], numbers[-1]) if "-" in piece else [WEEKDAYS[number] for number in numbers]
    return next((days for group, days in _GROUPS.items() if group.fullmatch(piece)), [])


KIND = Weekday()
