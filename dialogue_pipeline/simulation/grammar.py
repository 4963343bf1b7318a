"""Sentence patterns, and the slips of somebody typing."""

import re
import string
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random

import yaml

_CHOICE = re.compile(r"\(([^()]*)\)")
_FIELD = re.compile(r"\{(\w+)\}")


@cache
def patterns(split: str) -> dict[str, list[str]]:
    """The patterns of each kind. Dev and test have their own, where a kind has any."""
    kinds = yaml.load(Path(__file__).with_name("wordings.yaml").read_bytes(), yaml.BaseLoader)
    for kind, listed in kinds.items():
        parts = [list(part) for is_rule, part in groupby(listed, "--".__eq__) if not is_rule]
        kinds[kind] = dict(zip(("train", "dev", "test"), parts, strict=False)).get(split, parts[0])
    return kinds


def choose(pattern: str, random: Random) -> str:
    """The pattern with its choices made."""
    count = 1
    while count:
        pattern, count = _CHOICE.subn(lambda choice: random.choice(choice[1].split("|")), pattern)
    return pattern


def fill_in(pattern: str, field: Callable[[str], str]) -> str:
    """What goes into a field stays as it is, brackets and all."""
    return _FIELD.sub(lambda found: field(found[1]), pattern)


def slip(text: str, random: Random) -> str:
    """The text with one letter of a long word dropped, doubled, swapped or changed."""
    long_words = list(re.finditer(r"[^\W\d_]{5,}", text))
    if not long_words:
        return text
    word = random.choice(long_words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    pair = text[at : at + 2]
    wrong = random.choice((pair[1], pair[0] + pair, pair[::-1], random.choice("aeiouy") + pair[1]))
    return text[:at] + wrong + text[at + 2 :]


def nonsense(random: Random) -> str:
    """Stands for the many words that no pattern has."""
    return "".join(random.choices(string.ascii_lowercase, k=random.randint(3, 8)))
