"""A number as a workbook's format shows it: 94.5 under £#,##0 is £95."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from dialogue_pipeline.tables.cell_text import FormattedNumber

SHOWS_NOTHING = ";;;"

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?P<mark>.)'
)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*')
_PICTURE = re.compile(r"(?P<whole>[#0?,]*[#0?])?(?:\.(?P<fraction>[#0?]*))?(?P<thousands>,*)")
_DIGIT_MARKS = "#0?,."
_MOST_DIGITS = 15  # a spreadsheet keeps no more


class _Section(NamedTuple):
    """Its text, in pieces that are each either literal or digit marks, and whether the number is a percentage."""

    pieces: tuple[tuple[str, bool], ...]
    is_percentage: bool


def shown(value: Any, form: str) -> Any:
    """Dates, text, fractions and exponents are left as they are."""
    if form == SHOWS_NOTHING:
        return ""
    if type(value) not in (int, float) or not abs(value) < 10**_MOST_DIGITS:
        return value
    section = _section(form, value == 0)
    if section is None:
        return value
    number = Decimal(f"{abs(value):.{_MOST_DIGITS}g}") * (100 if section.is_percentage else 1)
    pictures = [text for text, is_digits in section.pieces if is_digits]
    if pictures[1:]:
        return _code(section, number) if set("".join(pictures)) <= {"0", "#"} and not number % 1 else value
    digits = _digits(number, pictures[0]) if pictures else ""
    if digits is None:
        return value
    text = "".join(digits if is_digits else text for text, is_digits in section.pieces)
    return FormattedNumber("-" * (value < 0) + text) if text.strip("-£$€ ") else value


@lru_cache(maxsize=256)
def _section(form: str, is_zero: bool) -> _Section | None:
    """A negative number gets a plain minus, since its own section may show that by colour alone."""
    first = _SECTION.match(form)
    sections = [first[0] if first else form]
    while (end := len(";".join(sections))) < len(form) and (later := _SECTION.match(form, end + 1)):
        sections.append(later[0])
    text = sections[2] if is_zero and len(sections) > 2 else sections[0]
    pieces: list[tuple[str, bool]] = []
    marks = ""
    for token in _TOKEN.finditer(re.sub("(?i)general", "0.##########", text)):
        marks += token["mark"] or ""
        is_digits = bool(token["mark"]) and token["mark"] in _DIGIT_MARKS
        piece = token[token.lastgroup] if token.lastgroup else ""
        if pieces and pieces[-1][1] == is_digits:
            piece = pieces.pop()[0] + piece
        pieces.append((piece, is_digits))
    is_plain = text.casefold() == "general" or re.search(r"[@/]|[eE][+-]|\[[<>=]", marks) or re.search(r"\[[<>=]", form)
    return None if is_plain else _Section(tuple(pieces), "%" in marks)


def _digits(number: Decimal, picture: str) -> str | None:
    """Halves are rounded away from zero, as spreadsheets do."""
    parts = _PICTURE.fullmatch(picture)
    if parts is None:
        return None
    whole, fraction = parts["whole"] or "", (parts["fraction"] or "")[: _MOST_DIGITS - 3]
    number = number / 1000 ** len(parts["thousands"])
    rounded = number.scaleb(len(fraction)).to_integral_value(ROUND_HALF_UP).scaleb(-len(fraction))
    before, _, after = f"{rounded:{',' * (',' in whole)}.{len(fraction)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + f".{after}" * bool(after) if number or "?" not in whole else ""


def _code(section: _Section, number: Decimal) -> str:
    """A phone number or a postcode, with its leading zeros and its spaces."""
    places = sum(len(text) for text, is_digits in section.pieces if is_digits)
    digits = str(int(number)).zfill(places)
    remaining = iter([digits[: 1 - places], *digits[1 - places :]])
    return "".join("".join(next(remaining) for _ in text) if is_digits else text for text, is_digits in section.pieces)
