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
        self.meanings: dict[tuple[str, ...], dict[tuple[str, str], None]] = {}
        lengths: dict[str, set[int]] = {}
        for phrase, slot, value in entries:
            if key := tuple(words(phrase)):
                self.meanings.setdefault(key, {})[slot, value] = None
                lengths.setdefault(key[0], set()).add(len(key))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def find(self, sentence: Sequence[str]) -> Iterator[Mention]:
        """Mentions from left to right. Of two that overlap, the earlier and then the longer wins."""
        free = 0
        for start, word in enumerate(sentence):
            for length in self._lengths.get(word, ()):
                if start >= free and start + length <= len(sentence):
                    for slot, value in self.meanings.get(tuple(sentence[start : start + length]), ()):
                        free = start + length
                        yield Mention(start, free, slot, value)
