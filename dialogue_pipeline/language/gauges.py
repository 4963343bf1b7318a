"""A column's own unit and notation: working them out from its cells, and putting any quantity in its terms."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from dialogue_pipeline.core import CellError
from dialogue_pipeline.language.numbers import COMMA, NUMBER, POINT, notations_of, read_number
from dialogue_pipeline.language.quantities import (
    CLOCK_DURATION,
    HOURS_AND_MINUTES,
    MINUTES_AND_SECONDS,
    Amount,
    Quantity,
    read_cell,
)
from dialogue_pipeline.language.units import MONEY, PER_CENT, UNITS, convert, is_unit_in_heading, measured_by

NO_UNIT = "{}"

_DIGITS = re.compile(NUMBER)
_ONE_NUMBER = re.compile(r"(\D*[^\d.]|)(\d[\d.,]*(?<=\d))(\D*)")
_ONE_MARK = re.compile(r"(?<![\d.,])(?<!\d[ '\u00a0\u202f])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")  # 1.200 or 1,200
_HUNDREDS = re.compile(r"(?<![\d.,])[1-9]\d\d(?![.,]?\d)")
_SHORTENED = re.compile(r"\d[km]\b", re.IGNORECASE)  # "1.2k" is typed with a point in any language
_AS_SHAPE = str.maketrans("23456789", "11111111")  # a number's notation depends only on its marks and its zeros
_STATED = re.compile(r"[(\[](?:in )?([^)\]]+)[)\]]|[ _]in[ _]([a-z]{3,})$")  # "(kg)", "in millions"
_HEADING_WORD = re.compile(r"[^\W_]+|[$£€¥₹%]")
_UNIT_SAMPLE = 500  # distinct cells, which is enough to show the commonest unit
_UNITS_TRIED = 8


class Gauge:
    """Puts quantities in a column's unit, which is given as the table writes it: "£{}", "{} kg", "{} million"."""

    def __init__(self, unit: str, heading: str) -> None:
        self.measured = measured_by(heading)
        one = read_cell(unit.replace("{}", "1")) or Quantity(0, 0, (0, 0), (Amount(1, is_bare=True),))
        self.size, self.unit, _ = min(one.amounts, key=self._unlikeliness)
        self._rate = one.rate
        self._line = lru_cache(maxsize=256)(self._find_line)

    def in_own_unit(self, quantity: Quantity) -> float | None:
        """The number of a quantity whose unit is this column's, or converts to it."""
        given = (amount for amount in quantity.amounts if amount.unit)
        numbers = (convert(amount.number, amount.unit, self.unit) for amount in given if amount.unit and self.unit)
        return next((number / self.size for number in numbers if number is not None), None)

    def without_unit(self, quantity: Quantity) -> float | None:
        """The number of a quantity that may have no unit. A multiplier counts: "2 million", not "2 m" of a length."""
        plain = next((amount for amount in quantity.amounts if amount.unit is None), None)
        if plain is None or (len(quantity.amounts) > 1 and self.measured not in (None, MONEY)):
            return None
        return plain.number if plain.is_bare else plain.number / self.size

    def of_cell(self, quantity: Quantity) -> float | None:
        """None for a cell that cannot be compared with the rest, such as one in another currency or per week."""
        if quantity.rate not in ("", self._rate) or (quantity.rate.isdigit() and self.measured == MONEY):
            return None
        if self.unit and self.unit.name == "mile" and quantity.spelling.replace(" ", "") == "{}m":  # or metres
            return None
        if (number := self.in_own_unit(quantity)) is not None or (number := self.without_unit(quantity)) is not None:
            return number
        number, unit, _ = quantity.amounts[0]
        return number if self.unit is None and unit and unit.dimension == MONEY else None

    def read(self, cell: str, notation: str) -> float | None:
        """A large column has many numbers and few ways to write them, so each way is put to the grammar only once."""
        parts = _ONE_NUMBER.fullmatch(cell)
        if parts is None:
            return self._read_whole(cell, notation)
        line, number = self._line(parts[1], parts[3]), read_number(parts[2], notation)
        return None if line is None or number is None else line[0] * number + line[1]

    def _read_whole(self, cell: str, notation: str = "") -> float | None:
        quantity = read_cell(cell, notation)
        return quantity and self.of_cell(quantity)

    def _find_line(self, before: str, after: str) -> tuple[float, float] | None:
        """The factor and the offset that these words around a number give it."""
        zero, one = (self._read_whole(f"{before}{number}{after}") for number in (0, 1))
        return None if zero is None or one is None else (one - zero, zero)

    def _unlikeliness(self, amount: Amount) -> bool:
        """The heading tells what "pounds" and "m" are."""
        return (amount.unit.dimension if amount.unit else MONEY) != self.measured


gauge = lru_cache(maxsize=256)(Gauge)


def as_unit(spelled: str) -> str:
    """A unit as a user or a heading gives it, with {} for the number: "£" is "£{}", and "kg" is "{} kg"."""
    if "{}" in spelled:
        return spelled
    if not spelled[-1:].isalnum() and spelled in UNITS:
        return f"{spelled}{{}}" if UNITS[spelled][0].dimension == MONEY else f"{{}}{spelled}"
    return f"{{}} {spelled}"


def unit_in_heading(heading: str) -> str | None:
    """What "Weight (kg)", "price_usd" and "Revenue (millions)" have."""
    heading = unicodedata.normalize("NFKC", heading)  # m²
    for stated in map("".join, _STATED.findall(heading)):
        one = read_cell(as_unit(stated).replace("{}", "1"))
        if one and all(not is_bare and (unit is None or unit.dimension) for _, unit, is_bare in one.amounts):
            return as_unit(stated) if stated != "min" or measured_by(heading) != MONEY else None
    said = _HEADING_WORD.findall(heading)
    endings = (" ".join(said[start:]) for start in range(len(said)) if said[start - 1 : start] != ["per"])
    opening = said[:1] if said and said[0].endswith("s") and "per" not in said else []  # "kilometers driven"
    return next((as_unit(unit) for unit in (*endings, *opening) if is_unit_in_heading(unit, heading)), None)


def best_unit(cells: Collection[str], heading: str, notation: str = "") -> tuple[str, Counter[str]]:
    """The unit in which most cells can be read, and how many of a sample spell their unit each way."""
    sample = islice(cells, 0, None, len(cells) // _UNIT_SAMPLE + 1)
    quantities = [quantity for cell in sample if (quantity := read_cell(cell, notation))]
    spellings = Counter(quantity.spelling for quantity in quantities)
    rates = Counter(quantity.rate for quantity in quantities)
    usual = (q.spelling for q in quantities if not q.rate or 2 * rates[q.rate] >= len(quantities))
    stated = [spelling for spelling, _ in Counter(usual).most_common(_UNITS_TRIED) if spelling != NO_UNIT]

    def readable(unit: str) -> int:
        return sum(gauge(unit, heading).of_cell(quantity) is not None for quantity in quantities)

    return max(stated, key=readable, default=NO_UNIT), spellings


def settled_unit(cells: Collection[str], heading: str, notation: str) -> str:
    """The heading's unit, or else the cells'. One "2 h" does not make hours of the 90 and the 120 around it."""
    if headed := unit_in_heading(heading):
        return headed
    best, spellings = best_unit(cells, heading, notation)
    unit = gauge(best, heading).unit
    if not spellings[NO_UNIT] or unit is None or unit.dimension == MONEY or unit.name in heading:
        return best
    if 2 * spellings[NO_UNIT] > spellings.total() and unit.dimension != PER_CENT:
        return NO_UNIT
    units = {gauge(spelling, heading).unit for spelling in spellings}
    has_several = unit.dimension and sum(other is not None and other.dimension == unit.dimension for other in units) > 1
    for cell in cells if has_several or unit.dimension == PER_CENT else ():
        quantity = read_cell(cell, notation)
        number = quantity.amounts[0].number if quantity and quantity.amounts[0].is_bare else 0
        if number and (has_several or abs(number) < 1):  # 0.15 may be 15%
            raise CellError(
                cell, "has no unit, and may not be in that of the others", f"unit: {best.format('').strip()}"
            )
    return best


def settled_notation(cells: Collection[str], heading: str) -> str:
    """What the whole column shows 3:45, or 1.200 and 1,200, to mean. Empty if it has no such cell."""
    clocks = (clock for cell in cells if ":" in cell and (clock := CLOCK_DURATION.fullmatch(cell)))
    if short := next((clock[0] for clock in clocks if not clock[3]), None):
        leading = gauge(unit_in_heading(heading) or NO_UNIT, heading).unit
        if notation := {"hour": HOURS_AND_MINUTES, "minute": MINUTES_AND_SECONDS}.get(leading.name if leading else ""):
            return notation
        settings = f"notation: {HOURS_AND_MINUTES}", f"notation: {MINUTES_AND_SECONDS}"
        raise CellError(short, "could be hours and minutes, or minutes and seconds", *settings)
    return _decimal_mark(cells, heading)


def _decimal_mark(cells: Collection[str], heading: str) -> str:
    doubtful = {found[1]: cell for cell in cells if (found := _ONE_MARK.search(cell))}
    if not doubtful:
        return ""
    is_money = _is_money(cells, heading)
    shapes = set("\n".join(cells).translate(_AS_SHAPE).split("\n"))
    telling = (shape for shape in shapes if not (is_money and _SHORTENED.search(shape)))
    possible = (notations_of(digits) for shape in telling for digits in _DIGITS.findall(shape))
    shown = {notations[0] for notations in possible if len(notations) == 1}
    # No price has three decimals where others are in the hundreds, as in "1.299 €" beside "899 €".
    parts_thousands = is_money and any(map(_HUNDREDS.search, cells))
    if len(shown) == 1 and not (parts_thousands and ("," if COMMA in shown else ".") in doubtful):
        return shown.pop()
    if not shown and len(doubtful) == 1 and ("," in doubtful or parts_thousands):
        return POINT if "," in doubtful else COMMA
    cell = doubtful.get(".") or doubtful[","]
    raise CellError(cell, "could be a fraction or thousands", f"notation: {POINT}", f"notation: {COMMA}")


def _is_money(cells: Collection[str], heading: str) -> bool:
    column = gauge(unit_in_heading(heading) or best_unit(cells, heading)[0], heading)
    return (column.unit.dimension if column.unit else column.measured) == MONEY
