"""A column of numbers, bare or all in one unit: 4, £95, 1,5 kg."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from dialogue_pipeline.core import HIGHEST, LOWEST, CellError, Finder, Scale, Slot
from dialogue_pipeline.language.everyday import extreme_words
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.language.numbers import NUMBER, NUMERALS, ambiguous_among, read_number, write_number

_MEASURE = re.compile(rf"(?P<symbol>[$£€¥₹]?) ?(?P<number>{NUMBER.pattern}) ?(?P<unit>[^\W\d]{{0,10}}|[%€£$*\"])\.?")
_CODE = re.compile(r"0\d|\d{9}")  # a leading zero, or as many digits as a phone number has
_LEAST_READABLE = 0.85  # the rest may say "on request"
_UNIT_SAMPLE = 200  # cells, which is enough to show the commonest unit
# Nouns that can stand for one another after a number. They are model-written.
_COUNTED = [
    re.compile(rf"(?:{nouns})s?")
    for nouns in (
        "people|person|adult|guest|kid|child|children|passenger|player|seat|sleep|berth|bed|bedroom|room|ticket",
        "night|day|week|month|year|yr|hour|hr|h|minute|min|oclock|pm",
    )
]


class Number(Scale):
    name = "number"
    precedence = 20
    extremes: ClassVar = {
        LOWEST: ("lowest", "least", "fewest", "smallest", "shortest"),
        HIGHEST: ("highest", "most", "largest", "biggest", "greatest", "longest", "best", "top"),
    }
    ends = ("at least", "over"), ("at most", "under")

    def fits(self, label: str, cells: Counter[str]) -> bool:
        measures = [found for cell in cells if (found := _MEASURE.fullmatch(cell))]
        readable = sum(cells[found[0]] for found in measures)
        units = {(found["symbol"], found["unit"].removesuffix("s")) for found in measures} - {("", "")}
        has_codes = any(_CODE.match(found["number"]) for found in measures)
        return readable >= _LEAST_READABLE * cells.total() and len(units) <= 1 and not has_codes

    def tidy(self, cells: list[str]) -> list[str]:
        if odd := ambiguous_among(list(dict.fromkeys(cells))):
            raise CellError(odd, "could be a fraction or thousands. Write it without a separator.")
        return cells

    def read(self, text: str) -> float | None:
        return read_number(text)

    def write(self, number: float) -> str:
        return write_number(number)

    def unit(self, cells: Iterable[str]) -> str:
        wrappings = (NUMBER.subn("{}", cell) for cell in islice(cells, _UNIT_SAMPLE))
        uses = Counter(wrapping for wrapping, numbers in wrappings if numbers == 1)
        return uses.most_common(1)[0][0] if uses else "{}"

    def worded(self, slot: Slot) -> Slot:
        is_count = slot.label.endswith("s") and not any(char.isalpha() for cell in slot.values for char in cell)
        say = f"has {{}} {slot.label}" if is_count else f"has a {slot.label} of {{}}"
        return replace(slot, say=slot.say or say, synonyms=extreme_words(slot.label))

    def range_phrase(self, slot: Slot, ends: str) -> str:
        return (slot.say or f"is {{}} in {slot.label}").replace("{}", ends)

    def finder(self, slot: Slot) -> Finder:
        units = words(f"{slot.unit} {slot.say.partition('{}')[2]}")
        has_negatives = any(value.startswith("-") for value in slot.values)  # otherwise a dash is only a dash

        def find(sentence: Sequence[str]) -> Iterator[tuple[int, int, str]]:
            for position, word in enumerate(sentence):
                number = NUMERALS.index(word) if word in NUMERALS else read_number(word)
                if number is None or _counts_something_else("".join(sentence[position + 1 : position + 2]), units):
                    continue
                if number and position and sentence[position - 1] == "minus":
                    number = -number
                yield position, position + 1, write_number(number if has_negatives else abs(number))

        return find

    def spoken(self, value: str, random: Random) -> str:
        in_words = value.isdigit() and int(value) < len(NUMERALS) and random.random() < 0.2
        return NUMERALS[int(value)] if in_words else value

    def round_step(self, number: float, spread: float, random: Random) -> float:
        """A power of ten, or sometimes half of one. Nobody asks for 3.5 stars."""
        may_halve = spread >= 10 or number % 1
        return 10.0 ** math.floor(math.log10(spread)) / random.choice((1, 1, 2) if may_halve else (1,))


def _counts_something_else(word: str, units: Sequence[str]) -> bool:
    """Whether a number before that word cannot be in these units: "3 nights" are no stars, but may be days."""
    groups = (nouns for nouns in _COUNTED if nouns.fullmatch(word) and word != "min")  # "100 min" may be a minimum
    return bool(units) and any(not any(map(nouns.fullmatch, units)) for nouns in groups)


KIND = Number()
