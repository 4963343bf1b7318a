"""Giving values to the acts that a policy chose: from the database row first, and from the state second."""

from collections.abc import Iterable

from dialogue_pipeline.domain import Act, Context, Decision, Domain, Intent, Say


def choose_entity(context: Context, domain: Domain) -> str | None:
    """The row to talk about: the current one until the user wants another, and then one not offered yet."""
    state = context.state
    current = context.entity if context.entity in domain.database.rows else None
    matches = domain.matches(state)
    wants_another = Intent.ALTERNATIVE in state.intents and not state.requests
    if current and not wants_another and (current in matches or (state.requests and not state.changed)):
        return current
    fresh = (key for key in matches if key not in context.offered and key != current)
    return next(fresh, current if current in matches or not matches else matches[0])


def fill(plan: Iterable[Act], context: Context, domain: Domain) -> Decision:
    """Turn acts without values into a decision. Acts for which there is no value are dropped."""
    plan = list(dict.fromkeys(plan))
    types = {act.type for act in plan}
    entity = choose_entity(context, domain) if Say.OFFER in types else None
    if Say.NO_MATCH in types and entity is None:
        return Decision(_no_match(context, domain, others=Say.EXCEPT in types))
    acts = tuple(filled for act in plan for filled in _with_values(act, entity, context, domain))
    return Decision(acts, entity)


def _no_match(context: Context, domain: Domain, others: bool) -> tuple[Act, ...]:
    """Always names the whole query: a part of it may well have matches."""
    wishes = [Act(Say.NO_MATCH, slot, value) for slot, value in domain.query(context.state).values.items()]
    name_slot, rows = domain.ontology.name_slot, domain.database.rows
    seen = [key for key in domain.matches(context.state) if key in context.offered] if others else []
    return (*(wishes or [Act(Say.NO_MATCH)]), *(Act(Say.EXCEPT, name_slot, rows[key][name_slot]) for key in seen))


def _with_values(act: Act, entity: str | None, context: Context, domain: Domain) -> list[Act]:
    slot, state = act.slot, context.state
    if act.type in (Say.NO_MATCH, Say.EXCEPT):
        return []
    if slot is None or act.type == Say.REQUEST:
        return [act]
    if slot == Say.COUNT and slot not in domain.ontology.slots:
        return [Act(act.type, slot, str(len(domain.matches(state))))]
    if act.type in (Say.OFFER, Say.INFORM):
        if entity is None:
            return []
        value = domain.database.rows[entity].get(slot)
        return [Act(Say.UNKNOWN, slot) if value is None else Act(act.type, slot, value)]
    belief = state.beliefs.get(slot, {})
    likeliest = sorted(belief, key=lambda value: -belief[value])
    if act.type == Say.SELECT:
        kind = Say.SELECT if len(likeliest) > 1 else Say.CONFIRM
        return [Act(kind, slot, value) for value in likeliest[:2]]
    return [Act(act.type, slot, value) for value in likeliest[:1]]
