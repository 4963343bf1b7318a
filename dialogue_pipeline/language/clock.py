"""The one grammar of times of day, for cells and for messages. A time is the minutes since midnight."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from dialogue_pipeline.core import Intent
from dialogue_pipeline.language.cues import is_range, limit_in_time

HOUR = 60
NOON, _MIDNIGHT = 12 * HOUR, 24 * HOUR
_LATEST = 30 * HOUR  # a timetable counts on past midnight, to 24:43 or 26:10
FIRST_MORNING_HOUR = 7  # "after 6" is said of the evening, and "after 7" more often of the morning

PARTS_OF_THE_DAY = {
    "morning": (0, NOON - 1),
    "afternoon": (NOON, 18 * HOUR - 1),
    "evening": (17 * HOUR, _MIDNIGHT - 1),
    "night": (18 * HOUR, _MIDNIGHT - 1),
}
_NAMED = {"noon": NOON, "midday": NOON, "midnight": _MIDNIGHT}
_OFFSETS = {"half": 30, "quarter": 15}

_TIME = re.compile(
    r"""(?<![\w.:/$£€])(?:(?:12[ ])?(?P<named>noon|midday|midnight)|
    (?:(?:a[ ])?(?P<offset>half|quarter|\d\d?(?=[ ]past)|(?<=at[ ])\d\d?)[ ](?P<direction>past|to)[ ])?
    (?P<hour>\d\d?)(?:(?P<mark>[:.h]|[ ]|(?=\d\d\b))(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d+)?)?)?(?![\d:/]|[.,]\d)
    (?P<oclock>[ ]?oclock)?
    (?:[ ]?(?P<half>[ap])\.?[ ]?m\b\.?|[ ](?:in[ ]the|this|at)[ ](?P<part>morning|afternoon|evening|night))?
    )(?!\w)""",
    re.VERBOSE,
)
_PART = re.compile(r"(?<!good )\b(?:(?:the )?(morning|afternoon|evening)s?|(?:at |to)(night))\b")
_BEFORE_AN_HOUR = re.compile(r"\b(?:after|before|by|until|till) $")
_AFTER_AN_HOUR = re.compile(r"$| ?[,.?!]| (?:and|or|on|please|to|from|today|tonight|tomorrow)\b")
_AROUND_CELL = re.compile(
    r"^t(?=\d\d:)|(?<=\d\d) ?(?:h|hrs?)$"  # T01:10, 0110 hrs
    r"| (?:gmt|utc|bst|ces?t|[ecmp][sd]?t)$"  # a time zone
    r"| ?\(?\+\d(?: days?)?\)?$|(?<=:\d\d) \d\d? [a-z]{3}$"  # a later day: 01:10 +1, 01:10 22 Mar
)


class Stretch(NamedTuple):
    """Characters `start` up to `end` name the times or the days from `first` to `last`, which are often the same.

    Attributes:
        role: The bound that the words around it make it.
        is_sure: False where those characters could as well be another number.
    """

    start: int
    end: int
    first: int
    last: int
    role: str | None = None
    is_sure: bool = True


def read_time(cell: str) -> int | None:
    """The one time that the whole cell is, in lower case. Its column is known to hold times, so 7.15 and 0715 are."""
    found = _TIME.fullmatch(_AROUND_CELL.sub("", cell))
    is_whole = found and (_is_unmistakable(found) or found["mark"] in (".", "h", ""))
    return _minutes(found) if found and is_whole else None


def find_times(text: str) -> Iterator[Stretch]:
    """Those of a message. A bare hour counts in a range, where it ends a clause such as "after 6", or at a part of
    the day, which then tells only whether it is am or pm: "this evening at 8".
    """
    found, parts = list(_TIME.finditer(text)), list(_PART.finditer(text))
    times = {match: _stretch(match, _minutes(match)) for match in found if _is_time(match, bool(parts))}
    for first, last in pairwise(found):
        if (until := times.get(last)) and until.is_sure and is_range(text, first.start(), first.end(), last.start()):
            times[first], times[last] = _range(first, last, until)
    for part in parts:
        if any(match.start() <= part.start() < match.end() for match in times):  # "6 in the evening"
            continue
        if not parts[1:] and (hours := _in_part(times, part)):
            times |= hours
        else:
            yield Stretch(*part.span(), *PARTS_OF_THE_DAY[part[1] or part[2]])
    yield from filter(None, times.values())


def _in_part(times: Mapping[re.Match[str], Stretch | None], part: re.Match[str]) -> dict[re.Match[str], Stretch]:
    """The times that lack am or pm, moved into that part of the day. Nothing unless they all fit there."""
    start, end = PARTS_OF_THE_DAY[part[1] or part[2]]
    moved = {}
    for match, time in times.items():
        if time and not _has_half(match):
            minutes = time.first % NOON + NOON * (start >= NOON)
            moved[match] = time._replace(first=minutes, last=minutes, is_sure=True)
    return moved if all(start <= time.first <= end for time in moved.values()) else {}


def _range(first: re.Match[str], last: re.Match[str], until: Stretch) -> tuple[Stretch | None, Stretch]:
    """The start of "6 to 8 pm" is pm too, and "10pm to 2am" ends on the next day."""
    minutes = _minutes(first)
    if minutes is not None and not _has_half(first) and minutes + NOON <= until.first and _has_half(last):
        minutes += NOON
    end = until.first + _MIDNIGHT * (minutes is not None and until.first < min(minutes, _LATEST - _MIDNIGHT))
    return _stretch(first, minutes, Intent.AT_LEAST), until._replace(first=end, last=end, role=Intent.AT_MOST)


def _stretch(match: re.Match[str], minutes: int | None, role: str | None = None) -> Stretch | None:
    if minutes is None:
        return None
    is_sure = bool(role) or _is_unmistakable(match)
    if not (role or match["mark"] or _has_half(match)) and HOUR <= minutes < FIRST_MORNING_HOUR * HOUR:
        minutes += NOON
    return Stretch(*match.span(), minutes, minutes, role or limit_in_time(match.string, match.start()), is_sure)


def _has_half(match: re.Match[str]) -> bool:
    return bool(match["half"] or match["part"] or match["named"])


def _is_unmistakable(match: re.Match[str]) -> bool:
    return bool(_has_half(match) or match["mark"] == ":" or match["offset"] or match["oclock"])


def _is_time(match: re.Match[str], has_part_of_day: bool) -> bool:
    """A recogniser writes "20 45". 9.50 is more often a price."""
    if _is_unmistakable(match) or match["mark"] == " ":
        return True
    text = match.string
    is_at = has_part_of_day and text[: match.start()].split()[-1:] == ["at"]
    return bool((is_at or _BEFORE_AN_HOUR.search(text, 0, match.start())) and _AFTER_AN_HOUR.match(text, match.end()))


def _minutes(match: re.Match[str]) -> int | None:
    if match["named"]:
        return _NAMED[match["named"]]
    hour = int(match["hour"])
    if match["half"] or match["part"]:
        is_late = match["half"] == "p" or match["part"] not in (None, "morning")
        if hour > (23 if is_late and match["minute"] else 12):
            return None
        hour = hour % 12 + 12 * is_late
    minutes = hour * HOUR + int(match["minute"] or 0)
    if offset := match["offset"]:
        minutes += (_OFFSETS.get(offset) or int(offset)) * (1 if match["direction"] == "past" else -1)
    return minutes if 0 <= minutes < _LATEST else None
