"""Giving values to the acts that a policy chose: from the database row first, and from the state second."""

from collections.abc import Iterable

from msgspec.structs import replace

from dialogue_pipeline.core import UNHEARD, Act, Context, Decision, Domain, Intent, Say, State, Wish, Wishes


def wants_another(state: State) -> bool:
    """ "How about thai?" asks for an alternative too, but the change of wish already sees to that."""
    return Intent.ALTERNATIVE in state.intents and not state.changed


def choose_entity(context: Context, domain: Domain, query: Wishes) -> str | None:
    """The row to talk about: the current one until the user wants another, and then one not offered yet."""
    state, focus = context.state, context.entity
    current = focus if domain.database.get(focus) else None
    matches = domain.database.search(query)
    if state.changed and any(wish.extreme for wish in query.values()):
        return next(iter(matches), current)
    if current and not wants_another(state) and (current in matches or (state.asked and not state.changed)):
        return current
    offered = state.frame.offered
    for key in matches:
        if key != current and key not in offered:
            return key
    return current if current in matches else next(iter(matches), current)


def ranked(belief: dict[str, float]) -> list[tuple[float, str]]:
    """The values of a belief with their probabilities, likeliest first."""
    return sorted([(p, value) for value, p in belief.items() if value != UNHEARD], reverse=True)


def fill(plan: Iterable[Act], context: Context, domain: Domain, query: Wishes) -> Decision:
    """Turn acts without values into a decision. Acts for which there is no value are dropped. `query` is the search."""
    plan = list(dict.fromkeys(plan))
    types = {act.type for act in plan}
    entity = choose_entity(context, domain, query) if Say.OFFER in types else None
    if Say.NO_MATCH in types and entity is None:
        return Decision(_no_match(plan, context, domain, query))
    return Decision(tuple([filled for act in plan for filled in _with_values(act, entity, context, domain)]), entity)


def _no_match(plan: list[Act], context: Context, domain: Domain, wishes: Wishes) -> tuple[Act, ...]:
    """Names only the goals in the plan if those alone have no match, and otherwise every wish."""
    table, name_slot = domain.database, domain.ontology.name_slot
    chosen = {act.slot for act in plan if act.type == Say.NO_MATCH}
    planned = {slot: Wish(wish.all_of[:1]) for slot, wish in wishes.items() if slot in chosen and wish.all_of}
    if not table.count(planned):
        wishes = planned
    conditions = [(slot, condition) for slot, wish in wishes.items() for condition in wish.conditions()]
    conditions.sort(key=lambda pair: (not pair[1].all_of, pair[1].has_range))  # values first, and ranges last
    acts = [_denial(slot, condition, domain) for slot, condition in conditions] or [Act(Say.NO_MATCH)]
    if any(act.type == Say.EXCEPT for act in plan):
        matches = table.search(wishes)
        seen = dict.fromkeys(key for key in (*context.state.frame.offered, context.entity) if key in matches)
        acts += [Act(Say.EXCEPT, name_slot, table.get(key)[name_slot], key) for key in seen]
    return tuple(acts)


def _denial(slot: str, condition: Wish, domain: Domain) -> Act:
    """One condition of a "no match", as the table spells its values. A plain value is given as DSTC2 does."""

    def spelled(values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(domain.spelled(slot, value) for value in values)

    if condition.all_of:
        return Act(Say.NO_MATCH, slot, spelled(condition.all_of)[0])
    condition = replace(condition, any_of=spelled(condition.any_of), none_of=spelled(condition.none_of))
    return Act(Say.NO_MATCH, slot, wish=condition)


def _with_values(act: Act, entity: str | None, context: Context, domain: Domain) -> list[Act]:
    slot, state = act.slot, context.state
    if act.type in Say.DENIALS or act.type == Say.RELAX:
        return []
    if act.type == Say.COUNT:
        return [Act(Say.COUNT, value=str(len(domain.matches(state))))]
    if slot is None or act.type == Say.REQUEST:
        return [act]
    if act.type in Say.FACTS:
        if entity is None:
            return []
        cell = domain.database.get(entity).get(slot)
        known = Say.OFFER if act.type == Say.OFFER else Say.INFORM
        return [Act(Say.UNKNOWN if cell is None else known, slot, cell, entity)]
    likeliest = ranked(state.beliefs.get(slot, {}))[: 1 + (act.type == Say.SELECT)]
    kind = Say.CONFIRM if act.type == Say.SELECT and len(likeliest) < 2 else act.type
    return [Act(kind, slot, domain.spelled(slot, value)) for _, value in likeliest]
