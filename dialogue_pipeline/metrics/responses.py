"""How well sentences match the logged ones, and whether they are true."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from dialogue_pipeline.domain import Domain, Say
from dialogue_pipeline.metrics.ratios import Count, Ratios
from dialogue_pipeline.rules.check import is_faithful
from dialogue_pipeline.rules.replay import Trace
from dialogue_pipeline.text.delex import PLACEHOLDER, delexicalise, keywords
from dialogue_pipeline.text.normalise import squeeze

_TOKEN = re.compile(rf"{PLACEHOLDER.pattern}|\w+(?:'\w+)*|\S")
_ORDERS = ("1-grams", "2-grams", "3-grams", "4-grams")


def says_the_same(trace: Trace) -> bool:
    return squeeze(trace.response) == squeeze(trace.turn.system_text)


class ResponseScores(Ratios):
    """Exact match with and without values, faithfulness, and corpus BLEU-4 on delexicalised text."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(["response", "response_delex", "faithful", "length", *_ORDERS], domain)

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        for trace in traces:
            ours = delexicalise(trace.response, keywords(trace.decided.acts))
            logged = delexicalise(trace.turn.system_text, keywords(trace.turn.system_acts))
            yield "response", says_the_same(trace), 1
            yield "response_delex", squeeze(ours) == squeeze(logged), 1
            yield "faithful", is_faithful(trace.response, trace.decided, self.domain), 1
            yield from _overlap(ours, logged)

    def compute(self) -> dict[str, float]:
        scores = super().compute()
        length, precision = scores.pop("length", 0.0), math.prod(scores.pop(order, 0.0) for order in _ORDERS)
        brevity = min(1.0, math.exp(1 - 1 / length)) if length else 0.0
        return scores | {"bleu": brevity * precision ** (1 / len(_ORDERS))}


class TaskScores(Ratios):
    """Whether the last row offered meets the user's task, and whether the facts that it asks for were given too."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(["match", "success"], domain)

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        task = traces[0].dialogue.task
        if task is None:
            return
        offers = [trace.decided for trace in traces if any(act.type == Say.OFFER for act in trace.decided.acts)]
        match = bool(offers) and self.domain.database.satisfies(offers[-1].entity, task.query)
        given = {
            act.slot
            for trace in traces
            for act in trace.decided.acts
            if act.type == Say.INFORM and act.value and squeeze(act.value) in squeeze(trace.response)
        }
        yield "match", match, 1
        yield "success", match and set(task.requests).difference(self.domain.ontology.informable) <= given, 1


@lru_cache(maxsize=8192)
def _overlap(ours: str, logged: str) -> list[Count]:
    """BLEU's counts. torchmetrics' own BLEU takes a tensor operation per n-gram, which is far slower."""
    candidate, reference = _TOKEN.findall(ours.casefold()), _TOKEN.findall(logged.casefold())
    counts: list[Count] = [("length", len(candidate), len(reference))]
    for size, order in enumerate(_ORDERS, 1):
        made, wanted = (
            Counter(tuple(tokens[start : start + size]) for start in range(len(tokens) - size + 1))
            for tokens in (candidate, reference)
        )
        counts.append((order, (made & wanted).total(), made.total()))
    return counts
