"""Units, as cells, headings and messages spell them. The spellings are model-written, and Pint does the converting."""

import re
from collections import defaultdict
from functools import cache
from typing import Final, NamedTuple

lazy import pint

from dialogue_pipeline.language.normalise import words

MONEY: Final = "money"
DURATION: Final = "duration"
PER_CENT: Final = "per cent"


class Unit(NamedTuple):
    """`name` is Pint's, or a currency's code. A word that a table counts in, such as "stars", has no dimension."""

    dimension: str
    name: str


# A spelling may also take an s. Where two units share one, the earlier is the default.
_SPELLINGS = {
    MONEY: {
        "GBP": "£, gbp, pound, quid",
        "USD": "$, us$, usd, dollar, buck",
        "EUR": "€, eur, euro",
        "JPY": "¥, jpy, yen",
        "INR": "₹, inr, rs, rupee",
        "CHF": "chf, franc",
        "CAD": "cad, c$, ca$, $, dollar",
        "AUD": "aud, a$, au$, $, dollar",
        "CNY": "cny, rmb, yuan, ¥",
        "BRL": "brl, r$",
        "PLN": "pln, zł",
        "SAR": "sar, riyal",
        "AED": "aed, dirham",
        "KRW": "₩, krw",
        "RUB": "₽, rouble, ruble",
        "TRY": "₺, lira",
        "PHP": "₱, peso",
        "IDR": "idr, rp",
        "MYR": "myr, ringgit",
        "THB": "฿, thb, baht",
        "NGN": "₦, ngn, naira",
        "ILS": "₪, shekel",
        "VND": "₫, vnd",
        **{code: f"{code.lower()}, $, dollar" for code in ("NZD", "SGD", "HKD")},
        **{code: f"{code.lower()}, kr, krona, kronor, krone, kroner" for code in ("SEK", "NOK", "DKK")},
        **{code: code.lower() for code in ("CZK", "HUF", "MXN", "ZAR", "PKR", "EGP", "KES", "TWD", "UAH")},
    },
    "length": {
        "kilometer": "km, kilometre, kilometer",
        "meter": "m, metre, meter",
        "centimeter": "cm, centimetre, centimeter",
        "millimeter": "mm, millimetre, millimeter",
        "mile": "mi, mile",
        "yard": "yd, yard",
        "foot": "ft, foot, feet, ', \u2019",
        "inch": "in, inch, inches, \", \u201d, ''",
    },
    "area": {
        "meter**2": "m2, sqm, sq m, square metre, square meter",
        "foot**2": "ft2, sqft, sq ft, sq. ft, square foot, square feet",
        "kilometer**2": "km2, sq km, square kilometre, square kilometer",
        "acre": "acre",
        "hectare": "ha, hectare",
    },
    "volume": {"liter": "l, litre, liter", "centiliter": "cl", "milliliter": "ml, cc", "fluid_ounce": "fl oz"},
    "mass": {
        "tonne": "tonne",
        "kilogram": "kg, kilo, kilogram",
        "gram": "g, gm, gram",
        "milligram": "mg",
        "pound": "lb, pound",
        "ounce": "oz, ounce",
    },
    DURATION: {
        "year": "yr, year",
        "month": "month",
        "week": "wk, week",
        "day": "day, night",
        "hour": "h, hr, hour",
        "minute": "min, minute, m",
        "second": "s, sec, second",
        "millisecond": "ms, millisecond",
    },
    "data size": {
        "terabyte": "tb, terabyte",
        "gigabyte": "gb, gig, gigabyte",
        "megabyte": "mb, megabyte",
        "kilobyte": "kb, kilobyte",
        "gibibyte": "gib",
        "mebibyte": "mib",
    },
    "speed": {"kph": "km/h, kmh, kph", "mph": "mph"},
    "frequency": {"gigahertz": "ghz", "megahertz": "mhz", "hertz": "hz"},
    "power": {"kilowatt": "kw, kilowatt", "watt": "w, watt", "horsepower": "hp, bhp, horsepower"},
    "temperature": {"degC": "°c, ° c, c, celsius, degrees c", "degF": "°f, ° f, f, fahrenheit, degrees f"},
    PER_CENT: {"percent": "%, percent, per cent"},
}
# The unit that may follow another in one quantity, as in "2 h 30 min" or "5 ft 10".
SUBUNITS = {
    "year": "month",
    "day": "hour",
    "hour": "minute",
    "minute": "second",
    "meter": "centimeter",
    "foot": "inch",
    "pound": "ounce",
    "kilogram": "gram",
}
# What a heading says that its numbers measure.
_MEASURED = {
    MONEY: "prices?|costs?|fares?|fees?|rent|salary|pay|wages?|budget|revenue|msrp|mrp|deposit|balance|charge",
    DURATION: "duration|runtime|time|minutes|hours|pace",
    "mass": "weight|mass",
    "length": "distance|height|width|depth|length|mileage|elevation|diameter",
    "temperature": "temperature|temp",
}
_ELAPSED = re.compile(
    r"\b(duration|length|runtime|pace|(run|running|journey|travel|flight|lap|cook|cooking|prep|total|wait) time)\b"
)
# In a heading these are words, unless it measures what they do: "check in", "price min", "release year".
_ALSO_WORDS = re.compile(r".|in|min|year|month|week|day|night|hour|second|foot|yard|gig|ha|mi")


def _by_spelling() -> dict[str, tuple[Unit, ...]]:
    units: dict[str, tuple[Unit, ...]] = defaultdict(tuple)
    for dimension, spellings in _SPELLINGS.items():
        for name, spelled in spellings.items():
            for spelling in spelled.split(", "):
                plural = [f"{spelling}s"] if spelling[1:] and spelling[-1].isalpha() and spelling != "in" else []
                for form in spelling, *plural:
                    units[form] += (Unit(dimension, name),)
    return dict(units)


UNITS = _by_spelling()


def measured_by(heading: str) -> str | None:
    """The dimension that a heading's words suggest."""
    said = " ".join(words(heading))
    return next((dimension for dimension, cue in _MEASURED.items() if re.search(rf"\b(?:{cue})\b", said)), None)


def is_elapsed(label: str) -> bool:
    """Whether 2:30 under that heading is a length of time, and not a time of day."""
    return bool(_ELAPSED.search(label))


def is_unit_in_heading(word: str, heading: str) -> bool:
    """Whether those words of the heading, though in no brackets, are the unit of its numbers: "price_usd", "Inches"."""
    dimensions, measured = {unit.dimension for unit in UNITS.get(word, ())}, measured_by(heading)
    return measured in dimensions if measured else bool(dimensions) and not _ALSO_WORDS.fullmatch(word)


def convert(number: float, given: Unit, wanted: Unit) -> float | None:
    """None where the units measure different things, as two currencies do."""
    if given == wanted:
        return number
    if given.dimension != wanted.dimension or given.dimension in (MONEY, ""):
        return None
    factor, offset = _conversion(given.name, wanted.name)
    return number * factor + offset


def prepare_to_convert(unit: Unit) -> None:
    """Pint takes half a second to load, which should not fall in the middle of a conversation."""
    if unit.dimension not in (MONEY, PER_CENT, ""):
        _registry()


@cache
def _conversion(given: str, wanted: str) -> tuple[float, float]:
    zero, one = (_registry().Quantity(number, given).to(wanted).magnitude for number in (0, 1))
    return one - zero, zero


@cache
def _registry() -> pint.UnitRegistry:
    return pint.UnitRegistry()
