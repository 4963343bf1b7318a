"""A cell's value as tidy text."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from dialogue_pipeline.language.normalise import printable

_INVISIBLE = re.compile("[\ufeff\u200b\u00ad]")


class FormattedNumber(str):
    """A number as a workbook's format shows it. It has a decimal point, whatever the owner's language."""


def are_tidy(cells: Iterable[str]) -> bool:
    """Whether `cell_text` is sure to change none of them. Most are so, and this tells far sooner."""
    joined = f"|{'|'.join(cells)}|"
    return joined.isprintable() and "  " not in joined and "| " not in joined and " |" not in joined


def cell_text(cell: Any) -> str:
    """Dates are in ISO's order, which is never in doubt. Binary data has no text."""
    if isinstance(cell, str):
        return " ".join((cell if cell.isprintable() else printable(_INVISIBLE.sub("", cell))).split())
    if cell is None or isinstance(cell, bytes | memoryview):
        return ""
    if isinstance(cell, list | tuple):
        return ", ".join(filter(None, map(cell_text, cell)))
    if isinstance(cell, dict):
        return " ".join(filter(None, map(cell_text, cell.values())))
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(round(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02d}:{seconds:02d}".removesuffix(":00")
    if isinstance(cell, datetime.datetime | datetime.time):
        return re.sub(r" 00:00:00$|(?<=\d\d:\d\d):00$", "", str(cell.replace(microsecond=0, tzinfo=None)))
    return cell_text(str(cell))
