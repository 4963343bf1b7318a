"""Giving values to the acts that a policy chose: from the database row first, and from the state second."""

from collections.abc import Iterable

from dialogue_pipeline.domain import UNHEARD, Act, Context, Decision, Domain, Intent, Query, Say, State
from dialogue_pipeline.domain.numbers import write_bound


def wants_another(state: State) -> bool:
    """ "How about thai?" asks for an alternative too, but the change of wish already sees to that."""
    return Intent.ALTERNATIVE in state.intents and not state.changed


def choose_entity(context: Context, domain: Domain) -> str | None:
    """The row to talk about: the current one until the user wants another, and then one not offered yet."""
    state, query = context.state, domain.query(context.state)
    current = context.entity if context.entity in domain.database.rows else None
    matches = domain.database.search(query)
    if query.order and state.changed:
        return next(iter(matches), current)
    if current and not wants_another(state) and (current in matches or (state.asked and not state.changed)):
        return current
    for key in matches:
        if key != current and key not in context.offered:
            return key
    return current if current in matches else next(iter(matches), current)


def ranked(belief: dict[str, float]) -> list[tuple[float, str]]:
    """The values of a belief with their probabilities, likeliest first."""
    return sorted([(p, value) for value, p in belief.items() if value != UNHEARD], reverse=True)


def fill(plan: Iterable[Act], context: Context, domain: Domain) -> Decision:
    """Turn acts without values into a decision. Acts for which there is no value are dropped."""
    plan = list(dict.fromkeys(plan))
    types = {act.type for act in plan}
    entity = choose_entity(context, domain) if Say.OFFER in types else None
    if Say.NO_MATCH in types and entity is None:
        return Decision(_no_match(plan, context, domain))
    return Decision(tuple([filled for act in plan for filled in _with_values(act, entity, context, domain)]), entity)


def _no_match(plan: list[Act], context: Context, domain: Domain) -> tuple[Act, ...]:
    """Names only the wishes in the plan if those alone have no match, and otherwise the whole query."""
    database, query = domain.database, domain.query(context.state)
    chosen = {act.slot for act in plan if act.type == Say.NO_MATCH}
    part = Query({slot: value for slot, value in query.values.items() if slot in chosen})
    query = query if database.search(part) else part
    values = [*query.values.items(), *((slot, value) for slot, of in query.included.items() for value in of)]
    acts = [Act(Say.NO_MATCH, slot, domain.spelled(slot, value)) for slot, value in values] or [Act(Say.NO_MATCH)]
    acts += [Act(Say.WITHOUT, slot, domain.spelled(slot, v)) for slot, of in query.excluded.items() for v in of]
    acts += [Act(Say.WITHIN, slot, write_bound(bound)) for slot, bound in query.bounds.items()]
    if any(act.type == Say.EXCEPT for act in plan):
        matches, name_slot = database.search(query), database.name_slot
        seen = dict.fromkeys(key for key in (*context.offered, context.entity) if key and key in matches)
        acts += [Act(Say.EXCEPT, name_slot, database.rows[key][name_slot]) for key in seen]
    return tuple(acts)


def _with_values(act: Act, entity: str | None, context: Context, domain: Domain) -> list[Act]:
    slot, state = act.slot, context.state
    if act.type in Say.DENIALS or act.type == Say.RELAX:
        return []
    if slot is None or act.type == Say.REQUEST:
        return [act]
    if slot == Say.COUNT and slot not in domain.ontology.slots:
        return [Act(act.type, slot, str(len(domain.matches(state))))]
    if act.type in (Say.OFFER, Say.INFORM, Say.UNKNOWN):
        if entity is None:
            return []
        value = domain.database.rows[entity].get(slot)
        return [
            Act(Say.UNKNOWN, slot) if value is None else Act(act.type.replace(Say.UNKNOWN, Say.INFORM), slot, value)
        ]
    likeliest = ranked(state.beliefs.get(slot, {}))[: 1 + (act.type == Say.SELECT)]
    kind = Say.CONFIRM if act.type == Say.SELECT and len(likeliest) < 2 else act.type
    return [Act(kind, slot, domain.spelled(slot, value)) for _, value in likeliest]
