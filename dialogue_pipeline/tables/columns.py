"""Working out what a table's columns are."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from dialogue_pipeline.core import TEXT, InputError, Kind
from dialogue_pipeline.language.everyday import singular
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.language.normalise import LETTER, mean_length, share_with
from dialogue_pipeline.tables.grids import Grid

Role = Literal["name", "search", "ask", "ignore"]

_FACT = re.compile(
    r"\b(\w*phone|tel|mobile|fax|e ?mail|address|post ?code|postal|zip|url|website|link|id|sku|isbn|code|ref|reference"
    r"|description|introduction|notes?|comments?|summary|contact|lat|latitude|lon|longitude)\b|\b(no|number)$"
)
_SHORT = dict.fromkeys(("phone", "tel", "telephone"), "phone number") | {"pricerange": "price range", "addr": "address"}
_NAMING = re.compile(r"\b(name|title)\b")
_ANY_FILE = re.compile(r"data|table|sheet|export|list|db|database|file|final|copy|new|my|our|test|clean|sample|input")
_CODE = re.compile(r"[\d@/]")

# A column of text names the rows if more than this share of its cells differ. With fewer, it sorts them into groups.
_MOSTLY_DISTINCT = 0.7
_LONGEST_NAME, _LONGEST_VALUE = 8, 3.5  # words, on average
_LEAST_FILLED = 0.3  # a wish on an emptier column would rule out most rows only for being unknown
_MOST_CODES = 0.2


def spoken(heading: str) -> str:
    """A heading as it is said: "PricePerNight (£)" is price per night."""
    plain = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|[_?:]|\(.*\)", " ", heading)
    said = " ".join(plain.casefold().split())
    return _SHORT.get(said, said) or heading.casefold()


def find_name(table: Grid) -> str:
    """The column headed as a name, or else the first whose text mostly differs from row to row."""
    stem = singular(Path(table.name).stem.casefold())
    headed = [h for h in table.columns if _NAMING.search(spoken(h)) or spoken(h) == stem]
    if headed:
        return min(headed, key=lambda heading: spoken(heading) not in ("name", "title", stem, f"{stem} name"))
    for heading, cells in table.columns.items():
        if not _FACT.search(spoken(heading)) and _reads_as_names(heading, cells):
            return heading
    raise InputError(
        f"{table.name}: no name column among {', '.join(table.columns)}. "
        'Head the column that names each row "name", or choose it with --name.'
    )


def _reads_as_names(heading: str, cells: Sequence[str]) -> bool:
    known = [cell for cell in cells if cell]
    return (
        len(set(map(str.casefold, known))) > _MOSTLY_DISTINCT * len(cells)
        and mean_length(known) <= _LONGEST_NAME
        and kind_of(heading, cells) is TEXT
        and share_with(LETTER, known) > 0.9
    )


def find_noun(table: Grid, name: str) -> str:
    """What a row is called: from a column that says the same in every row, the file's name, or the name's heading."""
    for heading, cells in table.columns.items():
        if spoken(heading) in ("type", "kind") and len(set(map(str.casefold, cells))) == 1 and len(cells) > 1:
            return cells[0].casefold()
    headed = " ".join(_NAMING.sub("", spoken(name)).split())
    said = [w for w in re.findall(r"[^\W\d_]{3,}", spoken(Path(table.name).stem)) if not _ANY_FILE.fullmatch(w)]
    return next((singular(word) for word in reversed(said) if singular(word) != word), headed or "option")


def kind_of(heading: str, cells: Sequence[str]) -> Kind:
    """The first kind that fits. A phone number or an address is text, whatever it looks like."""
    label, uses = spoken(heading), Counter(cell.casefold() for cell in cells if cell)
    possible = (kind for kind in KINDS.values() if kind.binary or not _FACT.search(label))
    return next((kind for kind in possible if kind.fits(label, uses)), TEXT)


def role_of(heading: str, cells: Sequence[str], kind: Kind) -> Role:
    """Users search by short values that tell rows apart, and ask about the rest."""
    known = [cell.casefold() for cell in cells if cell]
    distinct = set(known)
    if (len(distinct) == 1 and len(known) == len(cells) > 1) or _FACT.search(spoken(heading)):
        return "ask"
    if kind is not TEXT:
        return "search"
    is_short, is_filled = mean_length(distinct) <= _LONGEST_VALUE, len(known) >= _LEAST_FILLED * len(cells)
    repeats, is_wordy = len(distinct) <= _MOSTLY_DISTINCT * len(known), share_with(_CODE, distinct) < _MOST_CODES
    return "search" if is_short and is_filled and (repeats or is_wordy) else "ask"
