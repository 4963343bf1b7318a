"""Swapping the values of acts for placeholders in a sentence, and back."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from dialogue_pipeline.core import DONTCARE, NO, YES, Act, Say

UNSPOKEN = DONTCARE, YES, NO  # a sentence expresses these without saying them
PLACEHOLDER = re.compile(r"\[[^\s\[\]]+\]")


def placeholder(slot: str, occurrence: int = 1) -> str:
    name = re.sub(r"[\s\[\]]", "_", slot)
    return f"[{name}]" if occurrence == 1 else f"[{name}.{occurrence}]"


def subject(act: Act) -> str:
    """What the act's value is a value of. A count has no slot."""
    return act.slot or act.type


def is_spoken(act: Act) -> bool:
    """Whether a sentence for this act must contain its value."""
    return act.value not in (None, *UNSPOKEN) and act.type != Say.EXCEPT


def keywords(acts: Iterable[Act]) -> dict[str, str]:
    """The values that a sentence for these acts must state, by placeholder. A slot's second value is `[slot.2]`."""
    seen: Counter[str] = Counter()
    found = {}
    for slot, value in dict.fromkeys((subject(act), str(act.value)) for act in acts if is_spoken(act)):
        seen[slot] += 1
        found[placeholder(slot, seen[slot])] = value
    return found


def delexicalise(text: str, values: Mapping[str, str]) -> str:
    """Replace the values, as whole words in any case and spacing, by their placeholders.

    Longer values go first, so that one inside another stays whole. Placeholders with equal values take turns.
    """
    pending = sorted(values, key=lambda key: -len(values[key]))
    if not pending:
        return text
    spelled = [" ".join(values[key].lower().split()) for key in pending]
    uses: Counter[int] = Counter()

    def choose(match: re.Match[str]) -> str:
        assert match.lastindex is not None
        first = match.lastindex - 1
        equal = [key for key, value in zip(pending, spelled, strict=True) if value == spelled[first]]
        uses[first] += 1
        return equal[(uses[first] - 1) % len(equal)]

    return _any_of(tuple(values[key] for key in pending)).sub(choose, text)


def lexicalise(template: str, values: Mapping[str, str]) -> str:
    """Fill in the placeholders. Values come out as they are, even if they look like placeholders."""
    return PLACEHOLDER.sub(lambda match: values.get(match[0], match[0]), template)


@lru_cache(maxsize=8192)
def _any_of(values: tuple[str, ...]) -> re.Pattern[str]:
    options = "|".join("(" + r"\s+".join(map(re.escape, value.split())) + ")" for value in values)
    return re.compile(rf"(?<!\w)(?:{options})(?!\w)", re.IGNORECASE)
