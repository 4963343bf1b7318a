"""Corpus BLEU-4 as counts. torchmetrics' own BLEU takes a tensor operation per n-gram, which is far slower."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from dialogue_pipeline.assistant.replay import Trace, has_reply
from dialogue_pipeline.core import Domain
from dialogue_pipeline.language.delex import PLACEHOLDER
from dialogue_pipeline.language.slot_tokens import splitter
from dialogue_pipeline.models.metrics.ratios import Count, Ratios

_TOKEN = re.compile(rf"{PLACEHOLDER.pattern}|\w+(?:'\w+)*|\S")
_ORDERS = ("1-grams", "2-grams", "3-grams", "4-grams")
BLEU_COUNTS = ("length", *_ORDERS)


def tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.casefold()))


@lru_cache(maxsize=8192)
def overlap(candidate: tuple[str, ...], reference: tuple[str, ...]) -> list[Count]:
    counts: list[Count] = [("length", len(candidate), len(reference))]
    for size, order in enumerate(_ORDERS, 1):
        made, wanted = (
            Counter(said[start : start + size] for start in range(len(said) - size + 1))
            for said in (candidate, reference)
        )
        counts.append((order, (made & wanted).total(), made.total()))
    return counts


def pop_bleu(ratios: dict[str, float], prefix: str = "") -> float:
    """BLEU from the ratios of its counts, which are taken out."""
    length, *precisions = (ratios.pop(prefix + key, 0.0) for key in BLEU_COUNTS)
    brevity = min(1.0, math.exp(1 - 1 / length)) if length else 0.0
    return brevity * math.prod(precisions) ** (1 / len(precisions))


class WenBleu(Ratios):
    """BLEU as Wen et al. (2017) count it: on text in which slot names are tokens too, with a marker at both ends."""

    def __init__(self, domain: Domain) -> None:
        super().__init__([f"{key} {count}" for key in ("bleu", "bleu_top5") for count in BLEU_COUNTS], domain)

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        for trace in filter(has_reply, traces):
            reference = ("<s>", *(word.token for word in splitter(self.domain)(trace.turn.system_text)), "</s>")
            for key, candidates in ("bleu", trace.candidates[:1]), ("bleu_top5", trace.candidates[:5]):
                for candidate in candidates:
                    for count, hits, total in overlap(("<s>", *candidate.split(), "</s>"), reference):
                        yield f"{key} {count}", hits, total

    def compute(self) -> dict[str, float]:
        ratios = super().compute()
        return {key: pop_bleu(ratios, f"{key} ") for key in ("bleu", "bleu_top5")}
