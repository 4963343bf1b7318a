"""Three stages as one system, and the steps between them. Chat, evaluation and simulation all take these."""

from collections.abc import Sequence
from dataclasses import dataclass

from dialogue_pipeline.assistant.update import after_system, after_user
from dialogue_pipeline.core import Act, Context, Decision, Domain, Generator, Intent, Policy, Say, Tracker, Utterance

_RESTART = Decision((Act(Say.RESTART),))


@dataclass(frozen=True)
class Pipeline:
    """A system to talk to, which needs torch only if its stages do. `PipelineSystem` also trains and stores them."""

    tracker: Tracker
    policy: Policy
    generator: Generator

    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        return listen(self.tracker, contexts, utterances, domain)

    def answer(self, contexts: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
        decided = act(self.policy, contexts, domain)
        return list(zip(decided, self.generator.generate(decided, domain), strict=True))


def listen(
    tracker: Tracker, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain
) -> list[Context]:
    """The contexts after the users have spoken."""
    readings = tracker.track(contexts, utterances, domain)
    return [after_user(context, reading, domain) for context, reading in zip(contexts, readings, strict=True)]


def act(policy: Policy, contexts: Sequence[Context], domain: Domain) -> list[Context]:
    """The contexts after the system has decided. A plain wish to restart is granted whatever the policy thinks."""
    return [
        after_system(context, _RESTART if _wants_restart(context) else decision)
        for context, decision in zip(contexts, policy.decide(contexts, domain), strict=True)
    ]


def _wants_restart(context: Context) -> bool:
    return Intent.RESTART in context.state.intents and not context.state.changed
