"""Working out what a table's columns are. All guessing about roles, names and kinds starts here."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from functools import cached_property
from pathlib import PurePath
from typing import Literal

import numpy as np

from dialogue_pipeline.core import TEXT, Kind
from dialogue_pipeline.files.urls import is_url
from dialogue_pipeline.language.everyday import singular
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.language.kinds.weekday import CLOSED
from dialogue_pipeline.language.normalise import LETTER, mean_length, share_with
from dialogue_pipeline.language.units import DURATION, measured_by
from dialogue_pipeline.tables.grids import Grid

Role = Literal["name", "search", "ask", "keep", "ignore"]

PROSE = KINDS["prose"]

# These words are model-written.
_FACT = re.compile(
    r"\b(\w*phone|tel|mobile|fax|e ?mail|address|post ?code|postal|zip|zipcode|url|website|link|id|sku|isbn\d*|code|ref"
    r"|reference|description|introduction|notes?|comments?|summary|contact|created|updated|modified)\b|\b(no|number)$"
)
_ID = re.compile(r"\b(id|uuid|guid|pk)$|^id\b|^unnamed \d+$|index level")
_WORD_IN_ID = re.compile(r"(paid|bid|aid|grid|liquid|solid|acid)$")
_ROW_NUMBER = re.compile(r"#|no|nr|(s|sr|sl|serial|row) ?(no|number)|row|index|idx|rank")
_COORDINATE = re.compile(r"\b(lat|latitude|lon|lng|longitude|coordinates|geometry)\b|^long$")
_DEGREES = re.compile(r"^-?\d{1,3}\.\d{4,}$")
_COORDINATES = re.compile(r"(point ?)?\W?-?\d{1,3}\.\d{3,}[ ,;]+-?\d{1,3}\.\d{3,}\W?")
_SHORT = dict.fromkeys(("phone", "tel", "telephone"), "phone number") | {"pricerange": "price range", "addr": "address"}
_NAMING = re.compile(r"\b(name|title)\b")
_THINGS = {"model", "product", "item", "dish", "event", "course", "session", "job", "position"}
_OTHER_PARTY = re.compile(
    r"\b(owner|host|contact|manager|agent|author|artist|director|speaker|teacher|instructor|company|employer|brand"
    r"|make|seller|vendor|supplier|publisher|category|type|group|city|country|state|area|file|image|user|first|last)\b"
)
_ANY_FILE = re.compile(
    r"data|dataset|table|sheet|export|list|db|database|file|final|copy|new|my|our|test|clean|cleaned|sample|input|the"
    r"|all|raw|row|result|record|entry|value|feature|timetable|schedule|catalog|catalogue|inventory|menu|detail|frame"
)
_LABELLING = re.compile(r"\b(name|title|id|no|number|code|ref)\b")
_NO_VALUE = {"na", "n.a.", "none", "unknown", "tba", "tbc", "tbd", "poa", "on request", "not available"}
_CODE = re.compile(r"[\d@/]")
_SLUG = re.compile(r"^\S*[_\d]\S*$")  # a name for programs, where there may be a title for people too
_LINK = re.compile(r"^(https?://|www\.)")

# A column of text names the rows if more than this share of its cells differ. With fewer, it sorts them into groups.
_MOSTLY_DISTINCT = 0.7
_LONGEST_NAME, _LONGEST_VALUE = 8, 3.5  # words, on average
_LEAST_FILLED = 0.3  # a wish on an emptier column would rule out most rows only for being unknown
_MOST_CODES = 0.2
_SAMPLE = 400  # cells, by which a larger column is judged
_SHORTEST_COUNTING = 8  # rows: fewer may count 1, 2, 3 by chance
_LONGEST_CODE = 12  # characters: TR7075 can name a train, but a UUID cannot
_NAMED_AFTER = 2  # columns


def spoken(heading: str) -> str:
    """A heading as it is said: "PricePerNight (£)" is price per night, and "trainID" is train id."""
    camel = r"(?<=[a-z]{2})(?=[A-Z][a-z]{2}|ID\b)|(?<=[a-z]{3})(?=[A-Z][a-z])"
    said = " ".join(re.sub(rf"{camel}|[_?:]|\.(?!\d)|\(.*\)|\[.*\]", " ", heading).casefold().split())
    return _SHORT.get(said, said) or heading.casefold()


class Profile:
    """What the guesses about one column go by."""

    def __init__(self, heading: str, table: Grid) -> None:
        self.label, self.cells, self._types = spoken(heading), table.columns[heading], table.types[heading]
        self._filled = np.flatnonzero(self.cells.filled())
        self.known = len(self._filled)

    @cached_property
    def sample(self) -> Counter[str]:
        """Its known cells in lower case, or an even sample of them."""
        is_large = len(self.cells.texts) > _SAMPLE
        sample: Counter[str] = Counter()
        for text, uses in self.cells.at(self._filled[:: self.known // _SAMPLE + 1 if is_large else 1]).uses():
            sample[text.casefold()] += uses
        return sample

    @property
    def distinct(self) -> int:
        return len(self.cells.texts if len(self.cells.texts) > _SAMPLE else self.sample)

    @cached_property
    def kind(self) -> Kind:
        """The first that fits. A phone number or an address is text, whatever it looks like."""
        if timedelta in self._types:
            return KINDS["number"]
        stated = Counter({cell: count for cell, count in self.sample.items() if cell not in _NO_VALUE}) or self.sample
        is_fact = self.is_fact or self._is_coordinates
        possible = (kind for kind in KINDS.values() if kind.binary or kind is PROSE or not is_fact)
        return next((kind for kind in possible if kind.fits(self.label, stated)), TEXT)

    def role(self, kind: Kind) -> Role:
        """Users search by short values that tell rows apart, and ask about the rest, but for a program's own keys."""
        if not kind.binary and (self._is_id or self._is_coordinates or self._counts_rows):
            return "keep"
        if (self.distinct == 1 and self.known == len(self.cells) > 1) or self.is_fact or kind is PROSE:
            return "ask"
        if kind is not TEXT:
            return "ask" if kind is KINDS["weekday"] and CLOSED.search(self.label) else "search"
        is_short = mean_length(self.sample) <= _LONGEST_VALUE and not share_with(_LINK, self.sample)
        repeats, is_wordy = self.distinct <= _MOSTLY_DISTINCT * self.known, share_with(_CODE, self.sample) < _MOST_CODES
        is_filled = self.known >= _LEAST_FILLED * len(self.cells)
        return "search" if is_short and is_filled and (repeats or is_wordy) else "ask"

    @property
    def is_fact(self) -> bool:
        """By its heading. "Phone weight" is about a phone, and is no phone number."""
        measured = measured_by(self.label.rpartition(" ")[2])
        return bool(_FACT.search(self.label)) and measured in (None, DURATION)

    @property
    def reads_as_names(self) -> bool:
        return (
            self.distinct > _MOSTLY_DISTINCT * len(self.cells)
            and mean_length(self.sample) <= _LONGEST_NAME
            and self.kind is TEXT
            and share_with(LETTER, self.sample) > 0.9
            and not share_with(_LINK, self.sample)
        )

    @property
    def _is_id(self) -> bool:
        """FMID is one, but not a column of amounts PAID."""
        is_code = all(map(str.isdigit, self.sample)) and self.distinct == len(self.cells) >= _SHORTEST_COUNTING
        return bool(_ID.search(self.label)) or (
            self.label.endswith("id") and is_code and not _WORD_IN_ID.search(self.label)
        )

    @property
    def _is_coordinates(self) -> bool:
        if self.label in ("x", "y"):
            return share_with(_DEGREES, self.sample) > 0.5
        return bool(_COORDINATE.search(self.label)) or all(map(_COORDINATES.fullmatch, self.sample))

    @property
    def _counts_rows(self) -> bool:
        if not all(map(str.isdigit, self.sample)) or measured_by(self.label):
            return False
        if _ROW_NUMBER.fullmatch(self.label):
            return self.distinct > _MOSTLY_DISTINCT * len(self.cells)
        start, cells = int(self.cells[0] != "0"), self.cells
        return len(cells) >= _SHORTEST_COUNTING and all(cell == str(n) for n, cell in enumerate(cells, start))


def find_name(table: Grid, profiles: Mapping[str, Profile]) -> str | None:
    """The heading of the column that names the rows, by the first sign that any column shows."""
    nouns = list(_nouns_in_title(table).items())
    own = {noun for noun, is_plural in nouns if is_plural or len(nouns) == 1}

    def is_about_row(profile: Profile, labelling: re.Pattern[str]) -> bool:
        return " ".join(labelling.sub("", profile.label).split()) in {"", *own}

    signs = (
        lambda column: is_about_row(column, _NAMING) and share_with(_SLUG, column.sample) < _MOST_CODES,
        lambda column: is_about_row(column, _NAMING),  # "Name", or "Hotel" and "Hotel name" in hotels.csv
        lambda column: _NAMING.search(column.label) and not _OTHER_PARTY.search(column.label),
        lambda column: column.label in _THINGS and column.kind in (TEXT, PROSE),
        lambda column: column.reads_as_names and not (column.is_fact or _is_a_place(column)),
        lambda column: _NAMING.search(column.label) and column.reads_as_names,
        lambda column: column.label in ("address", "street address") and column.known == len(column.cells),
        lambda column: is_about_row(column, _LABELLING) and not _LABELLING.fullmatch(column.label),  # "trainID"
        lambda column: re.search(r"\w (id|no|number|code)$", column.label) and _is_sayable_code(column),
    )
    return next((heading for sign in signs for heading, column in profiles.items() if sign(column)), None)


def _is_sayable_code(column: Profile) -> bool:
    return column.reads_as_names and max(map(len, column.sample)) <= _LONGEST_CODE


def _is_a_place(column: Profile) -> bool:
    """Each row of a short timetable may have a destination of its own."""
    return column.label in ("from", "to", "origin", "destination", "departure", "arrival")


def find_naming_columns(kinds: Mapping[str, Kind]) -> list[str]:
    """Of the searchable columns, those that stand in for a name: "The 07:15 train", "The Corvane Slate laptop"."""
    times = [heading for heading, kind in kinds.items() if kind is KINDS["time"]]
    return times[:1] or [heading for heading, kind in kinds.items() if kind is TEXT][:_NAMED_AFTER] or [*kinds][:1]


def find_noun(table: Grid, profiles: Mapping[str, Profile], name: str | None) -> str:
    """What a row is called: from a column that says the same in every row, the table's title, or the name's heading."""
    for column in profiles.values():
        if column.label in ("type", "kind") and column.distinct == 1 and column.known == len(column.cells) > 1:
            return column.cells[0].casefold()
    nouns, labels = _nouns_in_title(table), {word for column in profiles.values() for word in column.label.split()}
    headed = singular(" ".join(_LABELLING.sub("", spoken(name or "")).split()))
    plurals = (noun for noun, is_plural in reversed(nouns.items()) if is_plural and not measured_by(noun))
    others = [noun for noun in nouns if noun not in labels]  # "hotel_db" and "laptop_price" have one
    return next(plurals, None) or (headed != "address" and headed) or (others[0] if len(others) == 1 else "option")


def _nouns_in_title(table: Grid) -> dict[str, bool]:
    """The telling words of the file's name and then of the table's own, in the singular, and which were plurals."""
    stem = "" if is_url(table.name) else PurePath(table.name).stem
    said = re.findall(r"[^\W\d_]{3,}", f"{spoken(stem)} {spoken(table.title)}")
    return {singular(word): singular(word) != word for word in said if not _matches_any_file(word)}


def _matches_any_file(word: str) -> bool:
    return bool(_ANY_FILE.fullmatch(word) or _ANY_FILE.fullmatch(singular(word)))
