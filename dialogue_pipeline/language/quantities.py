"""The one grammar of quantities, for cells and for messages: "£1.2k", "2 h 30 min", "half a kilo", "60-80 euros".

It reads text whose numbers are in digits. `sentences.in_digits` makes that from words.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Final, NamedTuple

from dialogue_pipeline.core import Intent
from dialogue_pipeline.language.cues import is_range
from dialogue_pipeline.language.everyday import singular
from dialogue_pipeline.language.normalise import with_plain_signs
from dialogue_pipeline.language.numbers import NUMBER, read_number
from dialogue_pipeline.language.sentences import in_digits
from dialogue_pipeline.language.units import DURATION, MONEY, SUBUNITS, UNITS, Unit, convert

# The notations of a duration such as 3:45.
HOURS_AND_MINUTES: Final = "h:mm"
MINUTES_AND_SECONDS: Final = "m:ss"

FREE = re.compile(r"free(?: of charge| entry| admission)?|no charge|gratis", re.IGNORECASE)
CLOCK_DURATION = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")

_MULTIPLIERS = {
    spelling: size
    for size, spellings in {
        12: "dozen",
        100: "hundred",
        1e3: "k thousand thousands grand",
        1e5: "lakh lakhs lac lacs",
        1e6: "m mn mil million millions",
        1e7: "crore crores cr",
        1e9: "bn billion billions",
    }.items()
    for spelling in spellings.split()
}
_CHANGE = {"p": "£", "pence": "£", "cent": "$€", "cents": "$€", "¢": "$"}  # hundredths of these currencies
_SHARES = {"half": 0.5, "a quarter of": 0.25, "quarter of": 0.25, "3 quarters of": 0.75, "": 1.0}


def _one_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_END = r"(?![^\W\d])"  # of a word, which a digit may follow: "2h30"
_CURRENCY = _one_of(spelling for spelling, units in UNITS.items() if units[0].dimension == MONEY and not spelling[4:])
_UNIT = _one_of({*UNITS, *_CHANGE} - {"in"}) + r"|in(?![ ]\w)"  # not as in "4 in the north"
_MULTIPLIER = _one_of(_MULTIPLIERS)
_HALF = re.escape(" and a half")
_PART = re.compile(
    rf"""(?P<sign>(?<![^\s(])-|\bminus[ ])?
    (?P<currency>(?<![^\W\d])(?:{_CURRENCY})\.?[ ]?)?
    (?P<amount>(?(currency)(?P<inner_sign>-)?|(?<![\w.]))(?:
        (?:(?P<share>{_one_of(filter(None, _SHARES))})[ ])?an?(?=[ ](?:{_MULTIPLIER}|{_UNIT}){_END})
        | (?:(?P<whole>\d{{1,15}})[ ])?(?P<above>\d\d?)(?:\u2044|/(?=[2348][ ]?(?:{_UNIT}){_END}))(?P<below>[1-9]\d?)
        | (?P<digits>(?>{NUMBER}))(?!(?:st|nd|rd|th)\b)(?P<exponent>e-\d\d?)?
    )(?P<half>{_HALF})?)
    (?:[ ]?(?P<multiplier>{_MULTIPLIER})\b)?
    (?P<tail>[ -]?(?!(?:{_CURRENCY})\d)(?P<unit>{_UNIT})(?:(?<!\w)|{_END}))?(?P<later_half>{_HALF})?""",
    re.IGNORECASE | re.VERBOSE,
)
_PERIOD = "night|day|week|month|year|hour|person|head"
_SCORE = r"(?: ?/ ?| out of )(?:5|10|20|100)\b"  # "110/229" is two prices
_RATE = (
    rf"{_SCORE}|(?: ?/ ?| per )(?:\d+ ?)?[^\W\d]\w*|(?: an?| each) (?:{_PERIOD})\b| ?(?:pp|pppn|pn|pcm|pw|pa|each)\b"
)
_RATES = re.compile(f"(?:{_RATE})+", re.IGNORECASE)
_AFTER_A_REST = re.compile(r"$| ?[,.?!]| (?:or|at|please|max|tops|long|tall|high)\b")  # of "1 hour 20"
_JOINT = re.compile(r",? ?(?:and )?")

_APPROXIMATELY = r"from|starting (?:at|from)|up to|about|around|approx\.?|approximately|circa|ca?\.|~|pt(?=\d)"
_QUALIFIER = re.compile(rf"(?:{_APPROXIMATELY}) ?", re.IGNORECASE)
_OWN_WORD = r"[^\W\d_]{1,12}"
_FROM_A_PLACE = rf" (?:from|to)(?: {_OWN_WORD})+"  # as a rate must be, it must be the same in the whole column
_CELL_END = re.compile(
    rf"(?P<word> ?(?:{_OWN_WORD}(?: {_OWN_WORD})??|[★*]))??\.?(?P<rate>{_RATES.pattern}|{_FROM_A_PLACE})?[+*.]?",
    re.IGNORECASE,
)
_SAID_TWICE = re.compile(r"([^()]*\d[^()]*?) ?\((\d[^()]*)\)")  # "600 ft (180 m)"
_ROUNDING = 0.1  # how far apart those two may be
_LONGEST_CELL = 100  # characters: a longer one is no single quantity
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_NO_CENTS = re.compile(r"(?<=\d)(?:[,.]-|/-)(?!\d)")
_ACCOUNTING = re.compile(r"(\W? ?)\((\W? ?[\d.,]+ ?\W?)\)")  # brackets stand for a minus


class Amount(NamedTuple):
    """`is_bare` where neither a unit nor a multiplier says how large the number is."""

    number: float
    unit: Unit | None = None
    is_bare: bool = False


class Quantity(NamedTuple):
    """Characters `start` up to `end` of a text, of which `digits` spans the number, with a unit only if more follows.

    Attributes:
        amounts: What it may mean, the likeliest first. "5 pounds" is money or a weight, and "2m" has three readings.
        spelling: Its unit as it is written, with {} for the number.
        rate: What it is counted per, in one spelling.
        role: The bound that it is, as one end of a range.
        multiplier: By how much a "k" or a "million" has scaled its number.
    """

    start: int
    end: int
    digits: tuple[int, int]
    amounts: tuple[Amount, ...]
    spelling: str = "{}"
    rate: str = ""
    role: str | None = None
    multiplier: float = 1


@lru_cache(maxsize=64)  # each column of numbers asks about the same message
def find_quantities(text: str, notation: str = "") -> tuple[Quantity, ...]:
    """Those of a message, from left to right."""
    found, position = [], 0
    while part := _PART.search(text, position):
        position = part.end()
        if quantity := _quantity(part, notation):
            rates = _RATES.match(text, quantity.end)
            found.append(
                quantity._replace(end=rates.end(), digits=(quantity.digits[0], rates.end())) if rates else quantity
            )
            position = found[-1].end
    for place, (low, high) in enumerate(pairwise(found[:])):
        if is_range(text, low.start, low.end, high.start):
            found[place : place + 2] = _range(low, high)
    return tuple(found)


def read_cell(cell: str, notation: str = "") -> Quantity | None:
    """The one quantity that the whole cell is, if it is one. A word or two after a bare number count as its unit."""
    if len(cell) > _LONGEST_CELL:
        return None
    text = _plain_cell(cell)
    if FREE.fullmatch(text):
        return Quantity(0, 0, (0, 0), (Amount(0.0, is_bare=True),))
    if clock := CLOCK_DURATION.fullmatch(text):
        return _clock_duration(clock, notation)
    if twice := _SAID_TWICE.fullmatch(text):
        first, again = read_cell(twice[1], notation), read_cell(twice[2], notation)
        return first if first and again and _is_same_in_another_unit(first, again) else None
    qualifier = _QUALIFIER.match(text)
    part = _PART.match(text := text[qualifier.end() if qualifier else 0 :])
    quantity = part and _quantity(part, notation)
    ending = quantity and _CELL_END.fullmatch(text, quantity.end)
    if not (quantity and ending):
        return None
    word, rate = ending["word"], ending["rate"] or ""
    if word and quantity.spelling != "{}":
        return None
    if word:
        own = Unit("", " ".join(map(singular, word.casefold().split())))
        quantity = quantity._replace(amounts=(Amount(quantity.amounts[0].number, own),), spelling=f"{{}}{word}")
    return quantity._replace(spelling=quantity.spelling + rate, rate=_rate(rate)) if rate else quantity


def _is_same_in_another_unit(first: Quantity, again: Quantity) -> bool:
    (number, unit, _), (other, other_unit, _) = first.amounts[0], again.amounts[0]
    converted = convert(other, other_unit, unit) if unit and other_unit else None
    return converted is not None and math.isclose(number, converted, rel_tol=_ROUNDING)


def _plain_cell(cell: str) -> str:
    """Without the ways to write a number that only a cell has. In a message a space may as well part two numbers."""
    text = in_digits(cell if cell.isascii() else unicodedata.normalize("NFKC", with_plain_signs(cell)))
    text = _NO_CENTS.sub("", _SPACED_THOUSANDS.sub("", text))
    negative = _ACCOUNTING.fullmatch(text)
    return f"-{negative[1]}{negative[2]}" if negative else text


def _rate(spelled: str) -> str:
    """What "/night", "per night" and "a night" share."""
    said = re.findall(r"\w+", spelled.casefold())
    return " ".join(UNITS[w][-1].name if w in UNITS else w for w in said if w not in ("per", "a", "an", "out", "of"))


def _clock_duration(clock: re.Match[str], notation: str) -> Quantity | None:
    first, second, third = (float(part or 0) for part in clock.groups())
    if clock[3] or notation == HOURS_AND_MINUTES:
        minutes = 60 * first + second + third / 60
    elif notation == MINUTES_AND_SECONDS:
        minutes = first + second / 60
    else:
        return None
    return Quantity(*clock.span(), clock.span(), (Amount(minutes, Unit(DURATION, "minute")),), "{} min")


def _quantity(part: re.Match[str], notation: str) -> Quantity | None:
    """A part together with those that follow it in smaller units."""
    number = _number(part, notation)
    amounts = () if number is None else tuple(_amounts(number, part))
    if not amounts:
        return None
    sign = -1 if part["sign"] or part["inner_sign"] else 1
    first, end = part, max(part.end(name) for name in ("amount", "multiplier", "later_half"))
    while longer := _with_subunit(amounts, part, notation):
        amounts, part = longer
        end = part.end("amount")
    unit = part["tail"] or ""
    if not unit and amounts[0].unit and not part["currency"]:  # "2 m", "1h30"
        unit = part.string[part.end("amount") : part.end()] if part is first else f" {amounts[0].unit.name}s"
    signed = tuple(amount._replace(number=sign * amount.number) for amount in amounts)
    spelling, multiplier = f"{part['currency'] or ''}{{}}{unit}", abs(amounts[0].number / number) if number else 1
    is_multiplied = part is first and part["multiplier"]
    span = first.start("amount"), end
    return Quantity(first.start(), part.end(), span, signed, spelling, multiplier=multiplier if is_multiplied else 1)


def _number(part: re.Match[str], notation: str) -> float | None:
    if part["above"]:
        number: float | None = int(part["whole"] or 0) + int(part["above"]) / int(part["below"])
    elif part["digits"]:
        number = read_number(part["digits"], notation)
    else:
        number = _SHARES[(part["share"] or "").casefold()]
    if number is None:
        return None
    return number * float(f"1{part['exponent'] or ''}") + 0.5 * bool(part["half"] or part["later_half"])


def _amounts(number: float, part: re.Match[str]) -> Iterator[Amount]:
    currency, multiplier, unit = ((part[name] or "").casefold() for name in ("currency", "multiplier", "unit"))
    if multiplier in UNITS and not (currency or unit):  # "2m"
        yield from (Amount(number, meant) for meant in UNITS[multiplier])
    number *= _MULTIPLIERS.get(multiplier, 1)
    if unit in _CHANGE:
        yield from (Amount(number / 100, meant) for symbol in _CHANGE[unit] for meant in UNITS[symbol])
    elif currency or unit:
        before, after = UNITS.get(currency.rstrip(". "), ()), UNITS.get(unit, ())
        yield from (Amount(number, meant) for meant in before or after if meant in (after or before))
    else:
        yield Amount(number, is_bare=not multiplier)


def _with_subunit(
    amounts: tuple[Amount, ...], part: re.Match[str], notation: str
) -> tuple[tuple[Amount, ...], re.Match[str]] | None:
    """ "2 h" together with the "30 min" that follows it, and that part."""
    text = part.string
    joint = _JOINT.match(text, part.end()) if part["unit"] or part["multiplier"] in UNITS else None
    # The rest is cut off, since a number cannot otherwise begin in the middle of a word.
    after = _PART.match(" " * joint.end() + text[joint.end() :], joint.end()) if joint else None
    if joint is None or after is None or (number := _number(after, notation)) is None:
        return None
    meanings = tuple(_amounts(number, after))
    is_attached = not joint[0] or (joint[0] == " " and _AFTER_A_REST.match(text, after.end()))
    is_bare_rest = is_attached and meanings == (Amount(number, is_bare=True),)

    def joined(large: float, unit: Unit) -> Iterator[Amount]:
        if unit.name in SUBUNITS:
            small = Unit(unit.dimension, SUBUNITS[unit.name])
            if (is_bare_rest or Amount(number, small) in meanings) and number < (one := convert(1, unit, small) or 0):
                yield Amount(large * one + number, small)
        elif unit.dimension == MONEY and is_bare_rest and len(after["amount"]) == 2:  # "two dollars fifty"
            yield Amount(large + number / 100, unit)

    whole = tuple(amount for large, unit, _ in amounts if unit for amount in joined(large, unit))
    return (whole, after) if whole else None


def _range(low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
    """Each end has the other's unit if it lacks one. "50 to 60k" shares the multiplier too, but not "900 to 1.2k"."""
    is_shared = low.multiplier == 1 and low.amounts[0].number * high.multiplier <= high.amounts[0].number
    factor = high.multiplier if is_shared else 1

    def completed(end: Quantity, other: Quantity, factor: float, role: str) -> Quantity:
        number, unit, is_bare = end.amounts[0]
        units = [amount.unit for amount in (end if unit else other).amounts]
        amounts = (Amount(number * factor, unit, is_bare and factor == 1 and not unit) for unit in units)
        return end._replace(amounts=tuple(amounts) if factor != 1 or not unit else end.amounts, role=role)

    return completed(low, high, factor, Intent.AT_LEAST), completed(high, low, 1, Intent.AT_MOST)
