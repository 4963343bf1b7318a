"""Numbers in digits, with either decimal mark."""

import re
from typing import Final

NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905

# The notations of a column of numbers.
POINT: Final = "decimal point"
COMMA: Final = "decimal comma"

_GROUP = r"[.,]\d{2,3}(?!\d)"  # of thousands, or of the Indian hundreds
DIGITS = rf"\d+(?:{_GROUP})*(?:[.,]\d+)?"  # one word of a sentence
NUMBER = r"\d+(?:[.,]\d+)*|\.\d+"  # whatever may be a number, so that none is read in part

_MOST_DIGITS = 15  # a float holds no more exactly
_WHOLE = rf"\d{{0,{_MOST_DIGITS}}}"
_WITH_POINT = re.compile(rf"(?:{_WHOLE}|[1-9]\d{{0,2}}(?:(?:,\d\d){{0,4}},\d{{3}}|(?:,\d{{3}}){{1,4}}))(?:\.\d+)?")
_WITH_COMMA = re.compile(rf"(?:{_WHOLE}|[1-9]\d{{0,2}}(?:\.\d{{3}}){{1,4}})(?:,\d+)?")


def notations_of(digits: str) -> tuple[str, ...]:
    """Those in which the digits are a number. "1,200" and "12" have both, "1,5" has one, and "1.2.3" none."""
    return (POINT,) * bool(_WITH_POINT.fullmatch(digits)) + (COMMA,) * bool(_WITH_COMMA.fullmatch(digits))


def read_number(digits: str, notation: str = "") -> float | None:
    """ "1,200.5" and "1.200,5" are equal. Only "1,200" and "1.200" need the notation, and by default have a point."""
    has_point = _WITH_POINT.fullmatch(digits)
    if (notation == COMMA or not has_point) and _WITH_COMMA.fullmatch(digits):
        return float(digits.replace(".", "").replace(",", "."))
    return float(digits.replace(",", "")) if has_point else None


def write_number(number: float) -> str:
    return f"{number:z.6f}".rstrip("0").rstrip(".")
