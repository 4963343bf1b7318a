"""What systems that write their sentences directly have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from dialogue_pipeline.domain import Act, Context, Decision, Dialogue, Domain, Reading, Say, Utterance
from dialogue_pipeline.metrics.ratios import Ratios
from dialogue_pipeline.metrics.responses import ResponseScores, TaskScores
from dialogue_pipeline.rules.inference import SystemActs
from dialogue_pipeline.rules.replay import replay
from dialogue_pipeline.rules.step import listen
from dialogue_pipeline.rules.update import after_system
from dialogue_pipeline.stages.stage import PREDICTED, Stage, Traces


class Written(NamedTuple):
    """A sentence, the row that the system had in mind, and the beam's best few before values were filled in."""

    text: str
    entity: str | None
    candidates: tuple[str, ...] = ()


class EndToEndSystem(Stage):
    """A subclass writes `track` and `write`. The acts are read off its sentences, so that they can be checked."""

    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        raise NotImplementedError

    def write(self, contexts: Sequence[Context], domain: Domain) -> list[Written]:
        raise NotImplementedError

    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        return listen(self, contexts, utterances, domain)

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


def _decided(context: Context, written: Written, domain: Domain) -> Context:
    if not context.acts:
        return after_system(context, Decision((Act(Say.WELCOME),)))
    return after_system(context, SystemActs(domain).read(written.text, context.state.goals, written.entity))
