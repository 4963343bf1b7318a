"""A message as words, and as text with its numbers in digits, with the way from the one to the other."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from text_to_num import Token, find_numbers

from dialogue_pipeline.language.normalise import WORD, folded

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\s-]")
_LONG_ENOUGH = re.compile(r"[^\W\d_]{3}")  # no number has a shorter word
# On its own after one of those words, such a word multiplies it: "1.5 million", "half a million".
_MULTIPLIER = re.compile(r"(?:hundred|thousand|million|billion)s?", re.IGNORECASE)
_MULTIPLIED = re.compile(r"\d+|an?|half", re.IGNORECASE)


class Sentence:
    """Quantities are read from `text`, since `words` lack the marks that they need: 6:30, £60-£80, 3/4/2027."""

    def __init__(self, message: str, most_words: int | None = None) -> None:
        self._folded = " ".join(folded(message).split())
        self.words: list[str] = WORD.findall(self._folded)[:most_words]

    @cached_property
    def text(self) -> str:
        return _replaced(self._folded, self._numbers)

    def words_at(self, start: int, end: int) -> tuple[int, int]:
        """The start and the end of the words at these characters of `text`."""
        starts, ends = self._word_spans
        return bisect_right(ends, self._before_digits(start, 0)), bisect_left(starts, self._before_digits(end, 1))

    @cached_property
    def _numbers(self) -> list[tuple[int, int, str]]:
        return list(_number_words(self._folded))

    @cached_property
    def _word_spans(self) -> tuple[list[int], list[int]]:
        found = list(WORD.finditer(self._folded))
        return [word.start() for word in found], [word.end() for word in found]

    def _before_digits(self, position: int, is_end: int) -> int:
        """Where the start or the end of a span was while the numbers were words."""
        for start, end, digits in self._numbers:
            if position < start + is_end:
                break
            if position < start + len(digits) + is_end:
                return end if is_end else start
            position += end - start - len(digits)
        return position


def in_digits(text: str) -> str:
    """ "twenty-five past six" as "25 past 6"."""
    return _replaced(text, list(_number_words(text))) if _LONG_ENOUGH.search(text) else text


class _Word(Token):
    def __init__(self, match: re.Match[str]) -> None:
        self.match = match

    def text(self) -> str:
        return self.match[0] if self.match[0].isascii() else "?"  # Rust takes no lone surrogate


def _number_words(text: str) -> Iterator[tuple[int, int, str]]:
    """The span and the digits of each number that is in words."""
    tokens = list(_TOKEN.finditer(text))
    for number in find_numbers(list(map(_Word, tokens)), "en", 0):
        first, last = tokens[number.start], tokens[number.end - 1]
        follows_number = number.start and _MULTIPLIED.fullmatch(tokens[number.start - 1][0])
        is_unit = first[0].casefold().startswith("second") and (follows_number or first[0][6:])
        if first is not last or not (is_unit or (follows_number and _MULTIPLIER.fullmatch(first[0]))):
            yield first.start(), last.end(), number.text


def _replaced(text: str, numbers: list[tuple[int, int, str]]) -> str:
    for start, end, digits in reversed(numbers):
        text = text[:start] + digits + text[end:]
    return text
