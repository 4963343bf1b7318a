"""What systems that write their sentences directly have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from msgspec.structs import replace

from dialogue_pipeline.assistant.acts_from_text import system_acts
from dialogue_pipeline.assistant.pipeline import listen
from dialogue_pipeline.assistant.replay import replay
from dialogue_pipeline.assistant.update import after_system
from dialogue_pipeline.core import Act, Context, Decision, Dialogue, Domain, Reading, Say, Utterance
from dialogue_pipeline.models.base.scoring import PREDICTED, Traces
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.models.metrics.ratios import Ratios
from dialogue_pipeline.models.metrics.responses import ResponseScores, TaskScores


class Response(NamedTuple):
    """A sentence, the row that the system had in mind, and the beam's best few before values were filled in."""

    text: str
    entity: str | None
    candidates: tuple[str, ...] = ()


class EndToEndSystem(Stage):
    """A subclass writes `track` and `write`. The acts are read off its sentences, so that they can be checked."""

    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        raise NotImplementedError

    def write(self, contexts: Sequence[Context], domain: Domain) -> list[Response]:
        raise NotImplementedError

    @torch.inference_mode()
    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        return listen(self, contexts, utterances, domain)

    @torch.inference_mode()
    def answer(self, contexts: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
        written = self.write(contexts, domain)
        return [(_decided(context, said, domain), said.text) for context, said in zip(contexts, written, strict=True)]

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        """While fitting, the loss alone is validated: decoding takes longer than an epoch."""
        if self.trainer.state.fn == "fit":
            return {}
        traces = replay(dialogues, domain, self, self.data.input)
        written = self.write([trace.before for trace in traces], domain)
        return {
            PREDICTED: [
                replace(
                    trace, decided=_decided(trace.before, said, domain), response=said.text, candidates=said.candidates
                )
                for trace, said in zip(traces, written, strict=True)
            ]
        }

    def metrics(self, domain: Domain) -> list[Ratios]:
        return [ResponseScores(domain), TaskScores(domain)]


def _decided(context: Context, written: Response, domain: Domain) -> Context:
    if not context.acts:
        return after_system(context, Decision((Act(Say.WELCOME),)))
    return after_system(context, system_acts(written.text, context.state.goals, written.entity, domain))
