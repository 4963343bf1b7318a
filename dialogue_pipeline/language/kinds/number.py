"""A column of quantities: 4, £95, "from £50", 900 g beside 1,5 kg. Its scale is the number in the column's unit."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from datetime import date
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from dialogue_pipeline.core import HIGHEST, LOWEST, Finder, Found, Scale, Slot
from dialogue_pipeline.language.everyday import extreme_words, singular
from dialogue_pipeline.language.gauges import (
    NO_UNIT,
    Gauge,
    best_unit,
    gauge,
    settled_notation,
    settled_unit,
    unit_in_heading,
)
from dialogue_pipeline.language.normalise import LETTER, with_articles, words
from dialogue_pipeline.language.numbers import COMMA, NUMERALS, POINT, write_number
from dialogue_pipeline.language.quantities import (
    FREE,
    HOURS_AND_MINUTES,
    MINUTES_AND_SECONDS,
    Quantity,
    find_quantities,
)
from dialogue_pipeline.language.units import DURATION, MONEY, is_elapsed, measured_by, prepare_to_convert

_VALUE = re.compile(r"-?\d{1,50}(?:\.\d+)?")
_LEADING_ZERO = re.compile(r"0\d+")
_LONG_CODE = re.compile(r"\d{9,}")  # as many digits as a phone number has
_LEAST_READABLE = 0.7  # the rest may say "on request"
_LEAST_READABLE_IN_A_UNIT = 0.5  # a known unit is a surer sign
_NUMBER_OF = re.compile(r"^(?:number|num|no) (?:of )?(?=\w+s$)")
_UNITLESS = re.compile(r"\b(rating|score|year)\b")
_NEXT_WORD = re.compile(r" ?([a-z]+)")
# Nouns that can stand for one another after a number. They are model-written.
_COUNTED = [
    re.compile(rf"(?:{nouns})s?")
    for nouns in (
        "people|person|adult|guest|kid|child|children|passenger|player|seat|sleep|berth|bed|bedroom|room|ticket",
        "oclock|pm",
    )
]


class Number(Scale):
    name = "number"
    precedence = 20
    notations = POINT, COMMA, HOURS_AND_MINUTES, MINUTES_AND_SECONDS
    extremes: ClassVar = {
        LOWEST: ("lowest", "least", "fewest", "smallest", "shortest"),
        HIGHEST: ("highest", "most", "largest", "biggest", "greatest", "longest", "best", "top"),
    }
    ends = ("at least", "over"), ("at most", "under")

    def fits(self, label: str, cells: Counter[str]) -> bool:
        measured = measured_by(label)
        has_codes = any(map(_LEADING_ZERO.fullmatch, cells)) or all(map(_LONG_CODE.fullmatch, cells))
        if (has_codes and measured != MONEY) or not any(char.isdigit() for cell in cells for char in cell):
            return False
        notation = HOURS_AND_MINUTES if is_elapsed(label) else ""
        slot = Slot(label, unit=best_unit(cells, label, notation)[0], notation=notation)
        readable = sum(count for cell, count in cells.items() if self.place(cell, slot) is not None)
        unit = gauge(slot.unit, label).unit
        return readable >= (_LEAST_READABLE_IN_A_UNIT if unit and unit.dimension else _LEAST_READABLE) * cells.total()

    def settled(self, slot: Slot, cells: Collection[str]) -> Slot:
        notation = slot.notation or settled_notation(cells, slot.name)
        unit = settled_unit(cells, slot.name, notation) if slot.unit == NO_UNIT else slot.unit
        return replace(slot, unit=unit, notation="" if notation == POINT else notation)  # which is the default

    def place(self, cell: str, slot: Slot) -> float | None:
        return gauge(slot.unit, slot.name).read(cell, slot.notation)

    def read(self, value: str) -> float | None:
        return float(value) if _VALUE.fullmatch(value) else None

    def write(self, number: float) -> str:
        return write_number(number)

    def worded(self, slot: Slot) -> Slot:
        """It is called by what it measures or counts: "price_usd" is price, and "Number of rooms" is rooms."""
        unit = (unit_in_heading(slot.name) or "").replace("{}", "").strip()
        label = _NUMBER_OF.sub("", unicodedata.normalize("NFKC", slot.label))
        label = label if unit in ("", label) else re.sub(rf"(?: in)? {re.escape(unit)}$", "", label)

        def is_mostly(holds: Callable[[str], object]) -> bool:
            return 2 * sum(map(bool, map(holds, slot.values))) > len(slot.values)

        if "year" in label.split() and slot.say:
            say = slot.say
        elif label == unit or is_mostly(lambda cell: label in cell or singular(label) in cell):  # "4 stars"
            say = "has {}"
        elif label.endswith("s") and not unit and not is_mostly(LETTER.search):
            say = f"has {{}} {label}"
        else:
            say = with_articles(f"has a {label} of {{}}", [label])
        free = {"0": ("free",)} if any(map(FREE.fullmatch, slot.values)) else {}
        return replace(slot, label=label, say=say, synonyms=extreme_words(label) | free)

    def range_phrase(self, slot: Slot, ends: str) -> str:
        return (slot.say or f"is {{}} in {slot.label}").replace("{}", ends)

    def finder(self, slot: Slot) -> Finder:
        column = gauge(slot.unit, slot.name)
        own_words = words(f"{slot.unit} {slot.say.partition('{}')[2]}")
        is_unitless = bool(own_words or _UNITLESS.search(slot.label))
        has_negatives = any(value.startswith("-") for value in slot.values)  # otherwise a dash is only a dash
        if column.unit:
            prepare_to_convert(column.unit)

        def find(text: str, today: date) -> Iterator[Found]:
            for quantity in find_quantities(text, COMMA if slot.notation == COMMA else ""):
                following = _NEXT_WORD.match(text, quantity.end)
                number = column.in_own_unit(quantity)
                # 500m is metres sooner than minutes.
                is_sure = (number is not None and not _is_second_choice(quantity, column)) or bool(
                    following and following[1] in own_words
                )
                if number is None and not (following and _counts_something_else(following[1], own_words)):
                    number = _in_no_known_unit(quantity, column, is_unitless)
                if number is not None:
                    value = write_number(number if has_negatives else abs(number))
                    yield Found(*quantity.digits, value, role=quantity.role, is_sure=is_sure)

        return find

    def spoken(self, value: str, random: Random) -> str:
        in_words = value.isdigit() and int(value) < len(NUMERALS) and random.random() < 0.2
        return NUMERALS[int(value)] if in_words else value

    def round_step(self, number: float, spread: float, random: Random) -> float:
        """A power of ten, or sometimes half of one. Nobody asks for 3.5 stars."""
        may_halve = spread >= 10 or number % 1
        return 10.0 ** math.floor(math.log10(spread)) / random.choice((1, 1, 2) if may_halve else (1,))


def _is_second_choice(quantity: Quantity, column: Gauge) -> bool:
    likeliest = quantity.amounts[0].unit
    return bool(column.unit and likeliest and column.unit.dimension == DURATION != likeliest.dimension)


def _in_no_known_unit(quantity: Quantity, column: Gauge, is_unitless: bool) -> float | None:
    """The number where the quantity or the column has no unit. "£100" may be a price then, but not a count of stars."""
    if (number := column.without_unit(quantity)) is not None or column.unit or is_unitless:
        return number
    fitting = (
        amount for amount in quantity.amounts if amount.unit and column.measured in (None, amount.unit.dimension)
    )
    return next((amount.number / column.size for amount in fitting), None)


def _counts_something_else(word: str, own_words: list[str]) -> bool:
    """Whether a number before that word cannot be the column's: "3 guests" are no stars, but may be beds."""
    groups = (nouns for nouns in _COUNTED if nouns.fullmatch(word))
    return bool(own_words) and any(not any(map(nouns.fullmatch, own_words)) for nouns in groups)


KIND = Number()
