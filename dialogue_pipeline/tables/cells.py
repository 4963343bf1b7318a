"""A cell's value as tidy text."""

import datetime
import re
from typing import Any

from dialogue_pipeline.language.normalise import printable

_INVISIBLE = re.compile("[\ufeff\u200b\u00ad]")


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return " ".join((cell if cell.isprintable() else printable(_INVISIBLE.sub("", cell))).split())
    if cell is None:
        return ""
    if isinstance(cell, list | tuple):
        return ", ".join(filter(None, map(cell_text, cell)))
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime | datetime.time):
        return re.sub(r" 00:00:00$|(?<=\d\d:\d\d):00$", "", str(cell))
    return str(cell)
