"""What a tracker hears in one turn."""

from typing import Literal, Self

from msgspec import Struct

from dialogue_pipeline.domain.acts import Act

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

    @classmethod
    def typed(cls, text: str) -> Self:
        return cls((Hypothesis(text, 1.0),))
