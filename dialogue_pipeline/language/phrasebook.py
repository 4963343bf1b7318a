"""The phrases that name a domain's slots and values, and finding them in a sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from dialogue_pipeline.core import Domain, Ontology, Slot
from dialogue_pipeline.language.normalise import words

LABEL: Final = ""  # the value of a phrase that names the slot itself

Entry = tuple[str, str, str]  # a phrase, and the slot and the value that it stands for

_INNER_DOT = re.compile(r"(?<=\w)\.(?=\w)")


class Mention(NamedTuple):
    """Words `start` up to `end` name this value."""

    start: int
    end: int
    slot: str
    value: str


class Phrasebook:
    """Looks up phrases in time that does not depend on how many there are."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.meanings: dict[tuple[str, ...], tuple[tuple[str, str], ...]] = {}
        self._lengths: dict[str, tuple[int, ...]] = {}  # tuples take far less memory than sets, for a large table
        for phrase, slot, value in entries:
            if key := tuple(words(phrase)):
                if (slot, value) not in (known := self.meanings.get(key, ())):
                    self.meanings[key] = (*known, (slot, value))
                if len(key) not in (lengths := self._lengths.get(key[0], ())):
                    self._lengths[key[0]] = tuple(sorted((*lengths, len(key)), reverse=True))

    def find(self, sentence: Sequence[str]) -> Iterator[Mention]:
        """Mentions from left to right. Of two that overlap, the earlier and then the longer wins."""
        free = 0
        for start, word in enumerate(sentence):
            for length in self._lengths.get(word, ()):
                if start >= free and start + length <= len(sentence):
                    for slot, value in self.meanings.get(tuple(sentence[start : start + length]), ()):
                        free = start + length
                        yield Mention(start, free, slot, value)


def label_entries(slot: Slot) -> Iterator[Entry]:
    return ((phrase, slot.name, LABEL) for phrase in (slot.label, *slot.aliases))


def value_entries(slot: Slot, values: Iterable[str], ontology: Ontology) -> Iterator[Entry]:
    """Each value as it stands, as people shorten it, and by its synonyms."""
    for value in values:
        if slot.name == ontology.name_slot:
            short = value.removeprefix("the ")
        elif slot.role == "search" and not slot.scale:
            short = value if value.isalnum() else "".join(words(value))  # "wifi" for wi-fi
        else:
            short = _INNER_DOT.sub("", value)  # "cb 2" for the postcode c.b 2
        yield value, slot.name, value
        if short != value:
            yield short, slot.name, value
        for synonym in slot.synonyms.get(value, ()):
            yield synonym, slot.name, value


@lru_cache(maxsize=8)
def whole_phrasebook(domain: Domain) -> Phrasebook:
    """Every slot, and every value that a sentence could state, facts such as phone numbers among them."""
    ontology = domain.ontology

    def entries(slot: Slot) -> Iterator[Entry]:
        values = () if slot.kind.binary else dict.fromkeys((*slot.values, *domain.database.distinct(slot.name)))
        yield from value_entries(slot, (value for value in values if value not in ontology.homonyms), ontology)
        yield from label_entries(slot)

    return Phrasebook(entry for name in ontology.names for entry in entries(ontology[name]))
