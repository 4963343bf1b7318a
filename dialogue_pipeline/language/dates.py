"""The one grammar of dates and weekdays, for cells and for messages. It reads lower-case text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import Final, NamedTuple

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

from dialogue_pipeline.core import Intent
from dialogue_pipeline.language.clock import Stretch
from dialogue_pipeline.language.cues import is_range, limit_in_time

# The notations of a date such as 3/4/2027.
DAY_FIRST: Final = "day first"
MONTH_FIRST: Final = "month first"

_NAMES = parserinfo()
WEEKDAYS = [names[-1] for names in _NAMES.WEEKDAYS]
MONTHS = [names[-1] for names in _NAMES.MONTHS]
SATURDAY = 5

WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
# In a message "sat", "sun" and "wed" are other words, unless they follow "on" or the like.
SAID_WEEKDAY = rf"(?:(?<=\bon )|(?<=next )|(?<=this )|(?!(?:sat|sun|wed)\b)){WEEKDAY}"
# The words that a simulated user must not chat with, since what they mean changes from day to day.
RELATIVE_DAY = re.compile(r"\b(?:the day after tomorrow|today|tonight|tomorrow|yesterday)\b")

_DAYS_AWAY = {"the day after tomorrow": 2, "today": 0, "tonight": 0, "tomorrow": 1, "yesterday": -1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_MONTH = "|".join(sorted((name.lower() for names in _NAMES.MONTHS for name in names), key=len, reverse=True))
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_NTH = r"(?:st|nd|rd|th)"
_WRITTEN = [
    re.compile(rf"(?<![\w/.])(?:{WEEKDAY}\.?,? )?(?:{form})(?![\d/]|[.:,]\d\d?\b|(?<![\d])[a-z]|(?<=\d)[a-su-z])")
    for form in (
        rf"(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<year>{_YEAR}|\d\d)",
        rf"(?:the )?(?P<day>\d\d?){_NTH}?(?: of |\.? |[-/])?(?P<month>{_MONTH})\b\.?(?:,? ?[-/]?(?P<year>{_YEAR})"
        r"|[-/](?P<short>\d\d)| (?P<last>\d\d)$)?",
        rf"(?P<month>{_MONTH})\.?[ -](?:the )?(?P<day>\d\d?){_NTH}?(?! ?[ap]m\b)(?:(?:,? |[-,])(?P<year>{_YEAR}))?",
        rf"(?P<month>{_MONTH})\.?,?[ -](?:of )?(?P<year>{_YEAR})",
    )
]
_TIME_OF_DAY = re.compile(r",?(?:t| | at )\d\d?(?::\d\d| ?[ap]m)[\d:.]*(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-][\d:]+))?$")
_PREPOSITION = r"\b(?:in|during|for|from|since|by|until|till|to|before|after|between|and|of) "
_MONTH_ALONE = re.compile(rf"(?:{_PREPOSITION}|\b(?!may|mar))(?P<month>{_MONTH})\b")
_YEAR_ALONE = re.compile(rf"{_PREPOSITION}(?P<year>{_YEAR})\b")
_DAYS_OF_A_MONTH = re.compile(rf"\b(\d\d?){_NTH}?(?= ?(?:-|to|and|until) ?(?:the )?\d)")  # the 10 of "10-12 May"
_UNIT = "day|week|month|year"
_RELATIVE = re.compile(
    rf"""\b(?:(?P<named>{"|".join(map(re.escape, _DAYS_AWAY))})
    |in[ ](?P<ahead>\d{{1,3}}|a)[ ](?P<ahead_in>{_UNIT})s?
    |(?P<ago>\d{{1,3}}|a)[ ](?P<ago_in>{_UNIT})s?[ ]ago
    |(?<!the[ ])(?P<step>last|this|next)[ ](?P<period>weekend|week|month|year|{WEEKDAY})
    |(?P<this_day>this[ ](?:morning|afternoon|evening))
    |(?P<coming>weekend|{SAID_WEEKDAY.replace(" ", "[ ]")}))\b""",
    re.VERBOSE,
)
_COUNTED_FROM = re.compile(rf"\b(?P<count>\d{{1,3}}|a) (?P<unit>{_UNIT})s? (?:from|on) $")  # "a week on Friday"
_YEARS_AHEAD = 15  # of a year in two digits: tables tell of the distant past far more often than of the future
_LONGEST_WAIT = 8  # years, for a 29th of February


class Written(NamedTuple):
    """A date as it is written. Without a day it is a whole month, and without a month too, a whole year."""

    year: int | None
    month: int | None
    day: int | None

    def days(self, year: int) -> tuple[date, date] | None:
        """Its first and last day in that year, if it exists there."""
        with suppress(ValueError):
            first = date(year, 1 if self.month is None else self.month, 1 if self.day is None else self.day)
            length = relativedelta(days=1) if self.day else relativedelta(months=1 if self.month else 12)
            return first, first + length - timedelta(1)
        return None


def weekday_number(name: str) -> int:
    """From 0 for Monday."""
    return _NAMES.weekday(name[:3]) or 0


def read_date(cell: str, notation: str) -> date | None:
    """The one day that the whole cell names, whatever its time of day. A month stands for its first day."""
    text = _TIME_OF_DAY.sub("", cell)
    found = next(filter(None, (form.fullmatch(text) for form in _WRITTEN)), None)
    written = found and _written(found, notation)
    days = written.days(written.year) if written and written.year else None
    return days[0] if days else None


def find_dates(text: str, today: date, extent: tuple[date, date], notation: str) -> list[Stretch]:
    """Those of a message, as ordinals. `extent` is the column's first and last day, which suggest a missing year."""
    found: list[Stretch] = []

    def add(span: tuple[int, int], days: tuple[date, date] | None, is_sure: bool = True) -> None:
        if days and not any(span[0] < other.end and other.start < span[1] for other in found):
            role = limit_in_time(text, span[0])
            found.append(Stretch(*span, days[0].toordinal(), days[1].toordinal(), role, is_sure))

    for span, written in _all_written(text, notation):
        add(span, _in_its_year(written, today, extent), is_sure=written.month is not None)
    for match in _RELATIVE.finditer(text):
        start, (first, last) = match.start(), _relative(match, today)
        if first == last and (counted := _COUNTED_FROM.search(text, 0, start)):
            start, first = counted.start(), first + _length(counted["count"], counted["unit"])
            last = first
        add((start, match.end()), (first, last))
    for match in _DAYS_OF_A_MONTH.finditer(text):
        if until := next((other for other in found if is_range(text, *match.span(), other.start)), None):
            end = date.fromordinal(until.first)
            add(match.span(), Written(None, end.month, int(match[1])).days(end.year))
    found.sort()
    for place, (low, high) in enumerate(pairwise(found[:])):
        if is_range(text, low.start, low.end, high.start):
            found[place : place + 2] = low._replace(role=Intent.AT_LEAST), high._replace(role=Intent.AT_MOST)
    return found


def _all_written(text: str, notation: str) -> Iterator[tuple[tuple[int, int], Written]]:
    """The fuller forms first. Where the day and the month cannot be in the column's order, they are in the other."""
    for match in (match for form in _WRITTEN for match in form.finditer(text)):
        written = _written(match, notation)
        if "one" in match.groupdict() and (written.month or 0) > len(MONTHS):
            written = Written(written.year, written.day, written.month)
        yield match.span(), written
    for match in _MONTH_ALONE.finditer(text):
        yield match.span("month"), Written(None, _NAMES.month(match["month"]), None)
    for match in _YEAR_ALONE.finditer(text):
        yield match.span("year"), Written(int(match["year"]), None, None)


def _written(match: re.Match[str], notation: str) -> Written:
    parts = match.groupdict()
    day, month = parts.get("day"), parts.get("month")
    if "one" in parts:
        day, month = (parts["other"], parts["one"]) if notation == MONTH_FIRST else (parts["one"], parts["other"])
    year = parts["year"] or parts.get("short") or parts.get("last")
    return Written(
        _full_year(int(year)) if year else None,
        int(month) if month and month.isdigit() else _NAMES.month(month or ""),
        int(day) if day else None,
    )


def _full_year(year: int) -> int:
    latest = date.today().year + _YEARS_AHEAD
    return year if year > 99 else latest - (latest - year) % 100


def _in_its_year(written: Written, today: date, extent: tuple[date, date]) -> tuple[date, date] | None:
    """Without a year it is the next one to come, unless that is after the column's last day."""
    if written.year:
        return written.days(written.year)
    earliest, latest = max(today, extent[0]), extent[1]
    coming = filter(None, map(written.days, range(earliest.year, earliest.year + _LONGEST_WAIT)))
    upcoming = next((days for days in coming if days[1] >= earliest), None)
    if upcoming and (upcoming[0] <= latest or today <= latest):
        return upcoming
    past = filter(None, map(written.days, range(latest.year, latest.year - _LONGEST_WAIT, -1)))
    return next((days for days in past if days[0] <= latest), None)


def _length(count: str, unit: str) -> relativedelta:
    return relativedelta(**{f"{unit}s": 1 if count == "a" else int(count)})  # type: ignore[arg-type]


def _relative(match: re.Match[str], today: date) -> tuple[date, date]:
    """ "Friday" may be today. "Next Friday" is the first one after today."""
    if match["named"] or match["this_day"]:
        day = today + timedelta(_DAYS_AWAY.get(match["named"], 0))
        return day, day
    if count := match["ahead"] or match["ago"]:
        length = _length(count, match["ahead_in"] or match["ago_in"])
        day = today + length if match["ahead"] else today - length
        return day, day
    period, step = match["period"] or match["coming"], _STEPS.get(match["step"], 0)
    monday = today - timedelta(today.weekday()) + timedelta(weeks=step)
    if period in ("week", "weekend"):
        return monday + timedelta(SATURDAY * (period == "weekend")), monday + timedelta(6)
    if period in ("month", "year"):
        then = today + relativedelta(months=step if period == "month" else 12 * step)
        return Written(None, then.month if period == "month" else None, None).days(then.year) or (then, then)
    start = today + timedelta({-1: -7, 0: 0, 1: 1}[step])
    day = start + timedelta((weekday_number(period) - start.weekday()) % 7)
    return day, day
