"""Wen's delexicalising, which needs no acts: every slot name and value in a sentence becomes a token of its slot."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from dialogue_pipeline.core import DONTCARE, Domain, Ontology
from dialogue_pipeline.language.cues import any_value_spans
from dialogue_pipeline.language.delex import placeholder
from dialogue_pipeline.language.normalise import LONGEST_WORD, printable, words
from dialogue_pipeline.language.phrasebook import Mention, Phrasebook, whole_phrasebook

ANY_VALUE = "[v.any]"
MAX_WORDS = 100

_PIECE = re.compile(r"\w+(?:['\u2019]\w+)*|[^\s\[\]]")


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


def all_tokens(ontology: Ontology) -> list[str]:
    return [ANY_VALUE, *(token(slot) for slot in ontology.names for token in (value_token, slot_token))]


@lru_cache(maxsize=4)
def splitter(domain: Domain) -> Callable[[str], tuple[Word, ...]]:
    """A function from a sentence to its lower-case words and marks."""
    return lru_cache(maxsize=1 << 15)(partial(_split, whole_phrasebook(domain)))


def _split(phrasebook: Phrasebook, text: str) -> tuple[Word, ...]:
    pieces = _PIECE.findall(printable(text[: LONGEST_WORD * MAX_WORDS]).casefold())[:MAX_WORDS]
    plain, piece_of = [], []
    for number, piece in enumerate(pieces):
        plain += (said := words(piece))
        piece_of += [number] * len(said)
    found: list[Word | None] = [Word(piece, piece) for piece in pieces]
    for start, end, slot, value in reversed(_mentions(phrasebook, plain)):  # of several meanings, the first stays
        first, last = piece_of[start], piece_of[end - 1]
        token = ANY_VALUE if value == DONTCARE else value_token(slot) if value else slot_token(slot)
        word = Word(token, " ".join(pieces[first : last + 1]), slot or None, value or None)
        found[first : last + 1] = [word, *[None] * (last - first)]
    return tuple(filter(None, found))


def _mentions(phrasebook: Phrasebook, sentence: list[str]) -> list[Mention]:
    """The slots and values that are named, and the cues for "any value" that overlap none of them."""
    mentions = list(phrasebook.find(sentence))
    for start, end in any_value_spans(sentence):
        if not any(m.start < end and start < m.end for m in mentions):
            mentions.append(Mention(start, end, "", DONTCARE))
    return mentions
