"""How a context changes when the user has spoken, and when the system has decided."""

from msgspec.structs import replace

from dialogue_pipeline.domain import Context, Decision, Domain, Intent, Reading, Say, State

THRESHOLD = 0.5


def best_value(belief: dict[str, float]) -> str | None:
    """The likeliest value, or None when "no wish" is likelier still."""
    value = max(belief, key=belief.__getitem__, default=None)
    return value if value is not None and belief[value] > 1 - sum(belief.values()) else None


def after_user(context: Context, reading: Reading, domain: Domain) -> Context:
    """The context with a tracker's reading of the user's turn folded in."""
    old = context.state
    beliefs = {slot: belief for slot, belief in (old.beliefs | reading.beliefs).items() if belief}
    for slot, values in reading.excluded.items():
        beliefs[slot] = {value: p for value, p in beliefs.get(slot, {}).items() if value not in values}
    goals = {slot: value for slot, belief in beliefs.items() if (value := best_value(belief)) is not None}

    excluded = {}
    for slot in old.excluded | reading.excluded:
        ruled_out = {*old.excluded.get(slot, ()), *reading.excluded.get(slot, ())} - {goals.get(slot)}
        if ruled_out:
            excluded[slot] = tuple(sorted(value for value in ruled_out if value is not None))
    bounds = old.bounds | reading.bounds

    changed = _differences(old.goals, goals) | _differences(old.excluded, excluded) | _differences(old.bounds, bounds)
    intents = _likely(reading.intents)
    name_slot = domain.ontology.name_slot
    still_by_name = old.by_name and not changed and Intent.ALTERNATIVE not in intents
    state = State(
        goals=goals,
        requests=_likely(reading.requests),
        intents=intents,
        changed=changed,
        by_name=name_slot in goals and (name_slot in changed or still_by_name),
        excluded=excluded,
        bounds=bounds,
        beliefs=beliefs,
        request_beliefs=reading.requests,
        intent_beliefs=reading.intents,
    )
    return replace(context, state=state, memory=reading.memory, offered=() if changed else context.offered)


def after_system(context: Context, decision: Decision) -> Context:
    """The context once the system has made that decision.

    The state is cleared when the system agrees to restart, not when the user asks. A replayed log therefore keeps
    the goal wherever the logged system did, which is how DSTC2 is labelled.
    """
    if any(act.type == Say.RESTART for act in decision.acts):
        return Context(State(intents=context.state.intents), decision.acts, voice=context.voice)
    if decision.entity is None:
        return replace(context, acts=decision.acts)
    offered = context.offered if decision.entity in context.offered else (*context.offered, decision.entity)
    return replace(context, acts=decision.acts, entity=decision.entity, offered=offered)


def _likely(probabilities: dict[str, float]) -> frozenset[str]:
    return frozenset(name for name, probability in probabilities.items() if probability > THRESHOLD)


def _differences(old: dict, new: dict) -> frozenset[str]:
    return frozenset(slot for slot in old | new if old.get(slot) != new.get(slot))
