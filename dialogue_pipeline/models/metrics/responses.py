"""How well sentences match the logged ones, and whether they are true."""

from collections.abc import Iterator

from dialogue_pipeline.assistant.check import is_faithful
from dialogue_pipeline.assistant.replay import Trace, has_reply
from dialogue_pipeline.core import Domain, Say
from dialogue_pipeline.language.delex import delexicalise, keywords
from dialogue_pipeline.language.normalise import squeeze
from dialogue_pipeline.models.metrics.bleu import BLEU_COUNTS, overlap, pop_bleu, tokens
from dialogue_pipeline.models.metrics.ratios import Count, Ratios


def says_the_same(trace: Trace) -> bool:
    return squeeze(trace.response) == squeeze(trace.turn.system_text)


class ResponseScores(Ratios):
    """Exact match with and without values, faithfulness, and corpus BLEU-4 on delexicalised text."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(["response", "response_delex", "faithful", *BLEU_COUNTS], domain)

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        for trace in filter(has_reply, traces):
            ours = delexicalise(trace.response, keywords(trace.decided.acts))
            logged = delexicalise(trace.turn.system_text, keywords(trace.turn.system_acts))
            yield "response", says_the_same(trace), 1
            yield "response_delex", squeeze(ours) == squeeze(logged), 1
            yield "faithful", is_faithful(trace.response, trace.decided, self.domain), 1
            yield from overlap(tokens(ours), tokens(logged))

    def compute(self) -> dict[str, float]:
        scores = super().compute()
        bleu = pop_bleu(scores)
        return scores | {"bleu": bleu}


class TaskScores(Ratios):
    """Whether the last row offered meets the user's task, and whether the facts that it asks for were given too.

    Reciting facts inflates that, so `unasked` is the share of replies with a fact that the user had not asked for.
    """

    def __init__(self, domain: Domain) -> None:
        super().__init__(["match", "success", "unasked"], domain)

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        task = traces[0].dialogue.task
        if task is None:
            return
        offers = [trace.decided for trace in traces if any(act.type == Say.OFFER for act in trace.decided.acts)]
        match = task.finished and bool(offers) and offers[-1].entity in self.domain.database.search(task.wishes)
        given = {
            act.slot
            for trace in traces
            for act in trace.decided.acts
            if act.type == Say.INFORM and act.value and squeeze(act.value) in squeeze(trace.response)
        }
        asked: set[str] = set()
        for trace in filter(has_reply, traces):
            asked.update(trace.previous.requests if trace.previous else ())
            told = {act.slot for act in trace.decided.acts if act.type == Say.INFORM}
            yield "unasked", bool(told - asked - self.domain.ontology.informable.keys()), 1
        yield "match", match, 1
        yield "success", match and set(task.requests).difference(self.domain.ontology.informable) <= given, 1
