"""A column of sentences, such as a description. It is given when asked for, and never taken for a list of values."""

from collections import Counter

from dialogue_pipeline.core import Kind
from dialogue_pipeline.language.normalise import mean_length

_SHORTEST = 8  # words, on average


class Prose(Kind):
    name = "prose"
    precedence = 5  # a long list is still a list

    def fits(self, label: str, cells: Counter[str]) -> bool:
        return mean_length(cells) >= _SHORTEST


KIND = Prose()
