"""What a tracker hears in one turn."""

import math
from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct

from dialogue_pipeline.core.acts import Act
from dialogue_pipeline.core.errors import InputError

Input = Literal["transcript", "asr", "asr-live"]


class Hypothesis(Struct, frozen=True, array_like=True, gc=False):
    """One entry of an n-best list."""

    text: str
    probability: float


class Parse(Struct, frozen=True, array_like=True, gc=False):
    """One hypothesis of a spoken language understanding (SLU) component."""

    acts: tuple[Act, ...]
    probability: float


class Utterance(Struct, frozen=True, array_like=True, gc=False):
    """An n-best list, best first, and whatever else the recogniser gave. Typed text is a list of one."""

    hypotheses: tuple[Hypothesis, ...]
    parses: tuple[Parse, ...] = ()
    batch_hypotheses: tuple[Hypothesis, ...] = ()

    @property
    def best(self) -> str:
        return self.hypotheses[0].text if self.hypotheses else ""

    @classmethod
    def typed(cls, text: str) -> Self:
        return cls((Hypothesis(text, 1.0),))

    @classmethod
    def of(cls, message: str | Sequence[tuple[str, float]] | Utterance) -> Utterance:
        """From typed text, or from (text, probability) pairs. Weights that sum to more than 1 are scaled down."""
        if isinstance(message, str | Utterance):
            return cls.typed(message) if isinstance(message, str) else message
        try:
            pairs = [(text, float(weight)) for text, weight in message]
        except TypeError, ValueError:
            pairs = None
        if pairs is None or not all(isinstance(text, str) and 0 <= weight < math.inf for text, weight in pairs):
            raise InputError(
                "A message is text, or an n-best list of (text, probability) pairs. Apply exp to log probabilities."
            )
        total = max(1.0, sum(weight for _, weight in pairs))
        return cls(tuple(Hypothesis(text, weight / total) for text, weight in sorted(pairs, key=lambda p: -p[1])))
