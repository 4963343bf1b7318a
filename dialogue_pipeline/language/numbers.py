"""The one grammar of numbers, for cells and for messages."""

import re

NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905

_GROUP = r"[.,]\d{2,3}(?!\d)"  # of thousands, or of the Indian hundreds
_SPACED_GROUP = r"[ '\u00a0\u202f]\d{3}(?!\d)"
_FRACTION = r"[.,]\d+"
# In a message a space may as well part two numbers, so only a cell can have one inside a number.
DIGITS = rf"\d+(?:{_GROUP})*(?:{_FRACTION})?"
# A float holds no more than 15 digits exactly.
NUMBER = re.compile(rf"(?:(?<!\w)-)?\d{{1,15}}(?:{_GROUP}|{_SPACED_GROUP})*(?:{_FRACTION})?")
_WHOLE = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3}){2,})")  # every mark in it parts groups

_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,])")
_ONE_MARK = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


def read_number(text: str) -> float | None:
    """The first number in the text. "1,200.5", "1.200,5" and "1 200,5" are equal; "1,200" is twelve hundred."""
    found = NUMBER.search(text)
    if found is None:
        return None
    digits = re.sub(r"[\s']", "", found[0])
    *groups, last = re.split("[.,]", digits)
    point = "." if groups and not _WHOLE.fullmatch(digits) else ""
    return float("".join(groups) + point + last)


def write_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def ambiguous_among(cells: list[str]) -> str | None:
    """Alone, 1.200 is a fraction and 1,200 a thousand. In a column with decimal commas, that could be wrong."""
    return next(filter(_ONE_MARK.fullmatch, cells), None) if any(map(_DECIMAL_COMMA.search, cells)) else None
