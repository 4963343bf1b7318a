"""Working out what a table's columns are."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from dialogue_pipeline.corpora.english import singular
from dialogue_pipeline.corpora.tables import Table
from dialogue_pipeline.domain import NO, YES, InputError
from dialogue_pipeline.domain.database import LIST_SEPARATOR

Role = Literal["name", "search", "ask", "ignore"]
Kind = Literal["text", "number", "yes-no", "list"]

TRUTH = dict.fromkeys(("yes", "y", "true", "1", "x", "✓", "✔"), YES) | dict.fromkeys(("no", "n", "false", "0", "✗"), NO)

_FACT = re.compile(
    r"\b(\w*phone|tel|mobile|fax|e ?mail|address|post ?code|postal|zip|url|website|link|id|sku|isbn|code|ref|reference"
    r"|description|introduction|notes?|comments?|summary|contact|lat|latitude|lon|longitude)\b|\b(no|number)$"
)
_MEASURE = re.compile(r"([$£€¥₹]?) ?(-?\d+(?:[., '\u00a0\u202f]\d{2,3})*(?:[.,]\d+)?) ?([^\W\d]{0,10}|[%€£$*\"])\.?")
_SHORT = dict.fromkeys(("phone", "tel", "telephone"), "phone number") | {"pricerange": "price range", "addr": "address"}
_NAMING = re.compile(r"\b(name|title)\b")
_ANY_FILE = re.compile(r"data|table|sheet|export|list|db|database|file|final|copy|new|my|our|test|clean|sample|input")


def spoken(heading: str) -> str:
    """A heading as it is said: "PricePerNight (£)" is price per night."""
    plain = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|[_?:]|\(.*\)", " ", heading)
    said = " ".join(plain.casefold().split())
    return _SHORT.get(said, said) or heading.casefold()


def find_name(table: Table) -> str:
    """The column headed as a name, or else the first whose text mostly differs from row to row."""
    stem = singular(Path(table.name).stem.casefold())
    headed = [h for h in table.columns if _NAMING.search(spoken(h)) or spoken(h) == stem]
    if headed:
        return min(headed, key=lambda heading: spoken(heading) not in ("name", "title", stem, f"{stem} name"))
    for heading, cells in table.columns.items():
        known = [cell for cell in cells if cell]
        varied = len(set(map(str.casefold, known))) > 0.7 * len(cells) and _length(known) <= 8
        if (
            varied
            and not _FACT.search(spoken(heading))
            and kind_of(heading, cells) == "text"
            and _share(known, r"[^\W\d]") > 0.9
        ):
            return heading
    raise InputError(
        f"{table.name}: no name column among {', '.join(table.columns)}. "
        'Head the column that names each row "name", or choose it with --name.'
    )


def find_noun(table: Table, name: str) -> str:
    """What a row is called: from a column that says the same in every row, the file's name, or the name's heading."""
    for heading, cells in table.columns.items():
        if spoken(heading) in ("type", "kind") and len(set(map(str.casefold, cells))) == 1 and len(cells) > 1:
            return cells[0].casefold()
    headed = " ".join(_NAMING.sub("", spoken(name)).split())
    said = [w for w in re.findall(r"[^\W\d_]{3,}", spoken(Path(table.name).stem)) if not _ANY_FILE.fullmatch(w)]
    return next((singular(word) for word in reversed(said) if singular(word) != word), headed or "option")


def kind_of(heading: str, cells: Sequence[str]) -> Kind:
    uses = Counter(cell.casefold() for cell in cells if cell)
    if uses.keys() <= TRUTH.keys() and uses.keys() != {"1"} and uses.keys() != {"0"}:
        return "yes-no"
    if _FACT.search(spoken(heading)):
        return "text"
    measures = [found for cell in uses if (found := _MEASURE.fullmatch(cell))]
    coded = any(re.match(r"0\d|\d{9}", found[2]) for found in measures)
    units = {(found[1], found[3].removesuffix("s")) for found in measures} - {("", "")}
    if sum(uses[found[0]] for found in measures) >= 0.85 * uses.total() and not coded and len(units) <= 1:
        return "number"
    parts = [part for cell in uses for part in LIST_SEPARATOR.split(cell)]
    listing = sum(count for cell, count in uses.items() if LIST_SEPARATOR.search(cell)) >= 0.15 * uses.total()
    moves = {(part, n) for cell in uses for n, part in enumerate(LIST_SEPARATOR.split(cell))}
    repeats = len(set(parts)) <= 0.6 * len(parts) or (len(set(parts)) < len(moves) and len(set(parts)) < 20)
    return "list" if listing and repeats and _length(parts) <= 3 and _share(parts, r"[^\W\d]") > 0.9 else "text"


def role_of(heading: str, cells: Sequence[str], kind: Kind) -> Role:
    """Users search by short values that tell rows apart, and ask about the rest."""
    known = [cell.casefold() for cell in cells if cell]
    distinct = set(known)
    if (len(distinct) == 1 and len(known) == len(cells) > 1) or _FACT.search(spoken(heading)):
        return "ask"
    if kind != "text":
        return "search"
    repeats = len(distinct) <= 0.7 * len(known)
    wordy = _share(list(distinct), r"[\d@/]") < 0.2
    return (
        "search" if _length(list(distinct)) <= 3.5 and len(known) >= 0.3 * len(cells) and (repeats or wordy) else "ask"
    )


def _length(cells: Sequence[str]) -> float:
    return sum(cell.count(" ") + 1 for cell in cells) / len(cells)


def _share(cells: Sequence[str], pattern: str) -> float:
    return sum(map(bool, map(re.compile(pattern).search, cells))) / len(cells)
