"""Finding a domain's values in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dialogue_pipeline.text.normalise import words


class Mention(NamedTuple):
    """Words `start` up to `end` name this value."""

    start: int
    end: int
    slot: str
    value: str


class Phrasebook:
    """Looks up phrases in time that does not depend on how many there are."""

    def __init__(self, entries: Iterable[tuple[str, str, str]]) -> None:
        """Each entry is a phrase, and the slot and value that it stands for."""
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
