"""One turn of any number of conversations. Chat and evaluation both go through these functions."""

from collections.abc import Sequence

from dialogue_pipeline.domain import Act, Context, Decision, Domain, Intent, Policy, Say, Tracker, Utterance
from dialogue_pipeline.rules.update import after_system, after_user

_RESTART = Decision((Act(Say.RESTART),))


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
