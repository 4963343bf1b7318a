"""Wen's delexicalising, which needs no acts: every slot name and value in a sentence becomes a token of its slot."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from dialogue_pipeline.domain import DONTCARE, Domain, Ontology
from dialogue_pipeline.text.delex import placeholder
from dialogue_pipeline.text.mentions import Phrasebook
from dialogue_pipeline.text.normalise import printable, words

ANY_VALUE = "[v.any]"
MAX_WORDS = 100

_PIECE = re.compile(r"\w+(?:['\u2019]\w+)*|[^\s\[\]]")
_INDIFFERENCE = (
    "any|anywhere|no specific|no preference|not have a preference|dont have a preference|dont really care|do not care"
    "|dont care|does not matter|doesnt matter"
)


class Word(NamedTuple):
    """A token, the words that it replaced, and the slot and value that they name. A slot's own name has no value."""

    token: str
    text: str
    slot: str | None = None
    value: str | None = None


def value_token(slot: str) -> str:
    return placeholder(f"v.{slot}")


def slot_token(slot: str) -> str:
    return placeholder(f"s.{slot}")


def generic_tokens(ontology: Ontology) -> list[str]:
    return [ANY_VALUE, *(token(slot) for slot in ontology.slots for token in (value_token, slot_token))]


@lru_cache(maxsize=4)
def generic_words(domain: Domain) -> Callable[[str], tuple[Word, ...]]:
    """A function from a sentence to its lower-case words and marks."""
    phrasebook = Phrasebook(_entries(domain))

    @lru_cache(maxsize=1 << 15)
    def split(text: str) -> tuple[Word, ...]:
        pieces = _PIECE.findall(printable(text[: 20 * MAX_WORDS]).casefold())[:MAX_WORDS]
        owners, plain = [], []
        for number, piece in enumerate(pieces):
            plain += (said := words(piece))
            owners += [number] * len(said)
        found: list[Word | None] = [Word(piece, piece) for piece in pieces]
        for start, end, slot, value in reversed(list(phrasebook.find(plain))):
            first, last = owners[start], owners[end - 1]
            token = ANY_VALUE if value == DONTCARE else value_token(slot) if value else slot_token(slot)
            word = Word(token, " ".join(pieces[first : last + 1]), slot or None, value or None)
            found[first : last + 1] = [word, *[None] * (last - first)]
        return tuple(filter(None, found))

    return split


def _entries(domain: Domain) -> Iterator[tuple[str, str, str]]:
    ontology = domain.ontology
    yield from ((phrase, "", DONTCARE) for phrase in _INDIFFERENCE.split("|"))
    for slot in ontology.slots:
        known = dict.fromkeys((*ontology.informable.get(slot, ()), *domain.database.index(slot)))
        for value in (value for value in known if value not in ontology.homonyms and slot not in ontology.negations):
            short = (
                [value.removeprefix("the ")] if slot == ontology.name_slot else [re.sub(r"(?<=\w)\.(?=\w)", "", value)]
            )
            for phrase in (value, *short, *ontology.synonyms.get(slot, {}).get(value, ())):
                yield phrase, slot, value
        yield from ((phrase, slot, "") for phrase in (ontology.label(slot), *ontology.aliases.get(slot, ())))
