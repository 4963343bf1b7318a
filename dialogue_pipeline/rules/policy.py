"""A policy made of rules. It also stands in when a learned policy's acts fail the reply check."""

from collections.abc import Sequence

from dialogue_pipeline.domain import Act, Context, Decision, Domain, Intent, Say
from dialogue_pipeline.rules.fill import fill


class RulePolicy:
    """Asks for one wish if there is none, offers a match, and answers questions about it."""

    def decide(self, contexts: Sequence[Context], domain: Domain) -> list[Decision]:
        return [fill(self._plan(context, domain), context, domain) for context in contexts]

    def _plan(self, context: Context, domain: Domain) -> list[Act]:
        state, ontology = context.state, domain.ontology
        if not context.acts:
            return [Act(Say.WELCOME)]
        query, matches = domain.query(state), domain.matches(state)
        if not matches:
            return [Act(Say.NO_MATCH)]
        if not (state.goals or state.excluded or state.bounds or context.entity):
            return [Act(Say.REQUEST, slot) for slot in ontology.searchable[:1]] or [Act(Say.REPEAT)]
        if Intent.ALTERNATIVE in state.intents and not state.requests and set(matches) <= set(context.offered):
            return [Act(Say.NO_MATCH), Act(Say.EXCEPT)]
        told = state.requests or query.values
        facts = [Act(Say.INFORM, slot) for slot in ontology.slots if slot in told and slot != ontology.name_slot]
        return [Act(Say.OFFER, ontology.name_slot), *facts]
