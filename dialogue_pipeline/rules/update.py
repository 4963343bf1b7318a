"""How a context changes when the user has spoken, and when the system has decided."""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from dialogue_pipeline.domain import (
    DONTCARE,
    HIGHEST,
    LOWEST,
    UNHEARD,
    Act,
    Context,
    Decision,
    Domain,
    Intent,
    Reading,
    Say,
    State,
)
from dialogue_pipeline.domain.context import MAX_LISTED, Beliefs, Bounds, Values
from dialogue_pipeline.domain.numbers import Bound, just, read_number

THRESHOLD = 0.5


def best_value(belief: dict[str, float]) -> str | None:
    """The likeliest value, or None when "no wish" is likelier still. A value wins a tie, as in the challenge."""
    best, highest = None, 0.0
    for value, probability in belief.items():
        if probability > highest and value != UNHEARD:
            best, highest = value, probability
    return best if highest >= 1 - sum(belief.values()) else None


def focused(context: Context, informs: Iterable[tuple[Act, float]], affirm: float, negate: float) -> Beliefs:
    """The challenge's "focus" rule: a value takes its probability in this turn from all earlier ones alike.

    A yes counts for what the system asked to confirm, and a no against it.
    """
    heard: Beliefs = {}
    confirmed = [act for act in context.acts if act.type == Say.CONFIRM]
    for act, p in (*informs, *((act, affirm) for act in confirmed)):
        of_slot, value = heard.setdefault(act.slot or "", {}), (act.value or "").casefold()
        of_slot[value] = of_slot.get(value, 0.0) + p
    denied = {act.slot: (act.value or "").casefold() for act in confirmed}
    beliefs = {}
    for slot, new in heard.items():
        total = sum(new.values())
        belief = {value: p / max(total, 1.0) for value, p in new.items()}
        for value, p in context.state.beliefs.get(slot, {}).items():
            belief[value] = belief.get(value, 0.0) + p * max(0.0, 1 - total) * (
                1 - negate * (denied.get(slot) == value)
            )
        beliefs[slot] = {value: p for value, p in belief.items() if p > 1e-3}
    return beliefs


def reading_of(
    beliefs: Beliefs, requests: dict[str, float], intents: dict[str, float], acts: Iterable[Act], domain: Domain
) -> Reading:
    """A reading with what the user's acts rule out, check, bound and combine."""
    excluded: Values = {}
    informed: Values = {}
    bounds: Bounds = {}
    checked = {}
    for act in acts:
        slot, value = act.slot, act.value
        if slot is None or value is None or (value == DONTCARE and act.type != Intent.INFORM):
            continue
        if act.type == Intent.DENY:
            excluded[slot] = (*excluded.get(slot, ()), value)
        elif act.type == Intent.CONFIRM:
            checked[slot] = value
        elif act.type == Intent.INFORM:
            informed[slot] = (*informed.get(slot, ()), value)
        elif act.type in Intent.BOUNDS and slot in domain.ontology.numeric and (n := read_number(value)) is not None:
            ends = (None, just(n, -math.inf)), (None, n), (just(n, math.inf), None), (n, None)
            bounds[slot] = _narrowed(bounds.get(slot), ends[Intent.BOUNDS.index(act.type)])
    return Reading(beliefs, requests, intents, excluded, bounds, informed, checked)


def after_user(context: Context, reading: Reading, domain: Domain) -> Context:
    """The context with a tracker's reading of the user's turn folded in."""
    old, intents = context.state, _likely(reading.intents)
    beliefs = {slot: belief for slot, belief in (old.beliefs | reading.beliefs).items() if belief}
    for slot, values in reading.excluded.items():
        beliefs[slot] = {v: p for v, p in beliefs.get(slot, {}).items() if v not in (*values, DONTCARE, UNHEARD)}
    for slot in reading.bounds:
        beliefs[slot] = {value: p for value, p in beliefs.get(slot, {}).items() if value in (LOWEST, HIGHEST)}
    beliefs = _one_extreme(beliefs, old.goals, domain.ontology.numeric)
    goals = _goals(beliefs)
    if Intent.AFFIRM in intents and not _differences(old.goals, goals):
        beliefs |= {act.slot: {DONTCARE: 1.0} for act in context.acts if act.type == Say.RELAX and act.slot}
        goals = _goals(beliefs)
    changed = _differences(old.goals, goals)

    excluded, bounds, included = old.excluded, old.bounds, old.included
    if excluded or bounds or included or reading.excluded or reading.bounds or domain.ontology.lists:
        excluded, bounds = _excluded(old, reading, goals, domain.ontology.numeric), _bounds(old, reading, goals)
        included = _included(old, reading, goals, domain.ontology.lists, Intent.ALSO in intents)
        excluded, included = _within_limit(excluded, reading.excluded), _within_limit(included, reading.informed)
        for before, after in (old.excluded, excluded), (old.bounds, bounds), (old.included, included):
            changed |= _differences(before, after)

    name_slot = domain.ontology.name_slot
    still_by_name = old.by_name and not (changed or reading.informed or Intent.ALTERNATIVE in intents)
    named_again = goals.get(name_slot) in reading.informed.get(name_slot, ())
    state = State(
        goals=goals,
        requests=_likely(reading.requests),
        intents=intents,
        changed=changed | {name_slot} if named_again and not old.by_name else changed,
        by_name=goals.get(name_slot, DONTCARE) != DONTCARE and (name_slot in changed or named_again or still_by_name),
        informed=frozenset((*reading.informed, *reading.excluded, *reading.bounds)),
        excluded=excluded,
        bounds=bounds,
        included=included,
        checked=reading.checked,
        beliefs=beliefs,
        request_beliefs=reading.requests,
        intent_beliefs=reading.intents,
    )
    return replace(context, state=state, memory=reading.memory, offered=() if state.changed else context.offered)


def after_system(context: Context, decision: Decision) -> Context:
    """The context once the system has made that decision.

    The state is cleared when the system agrees to restart, not when the user asks. A replayed log therefore keeps
    the goal wherever the logged system did, which is how DSTC2 is labelled.
    """
    if decision.acts and decision.acts[0].type == Say.RESTART:
        return Context(State(intents=context.state.intents), decision.acts, voice=context.voice)
    if decision.entity is None:
        return replace(context, acts=decision.acts)
    offered = context.offered if decision.entity in context.offered else (*context.offered, decision.entity)
    return replace(context, acts=decision.acts, entity=decision.entity, offered=offered)


def _goals(beliefs: Beliefs) -> dict[str, str]:
    return {slot: value for slot, belief in beliefs.items() if (value := best_value(belief)) is not None}


def _one_extreme(beliefs: Beliefs, earlier: dict[str, str], numeric: Iterable[str]) -> Beliefs:
    """Rows are ranked by one column, so "the lightest" takes the place of an earlier "the cheapest"."""
    ends = {slot: end for slot in numeric if (end := best_value(beliefs.get(slot, {}))) in (LOWEST, HIGHEST)}
    outranked = sorted(ends, key=lambda slot: ends[slot] == earlier.get(slot))[1:]
    return {slot: belief for slot, belief in beliefs.items() if slot not in outranked} if outranked else beliefs


def _excluded(old: State, reading: Reading, goals: dict[str, str], numeric: Sequence[str]) -> Values:
    """A value stays ruled out until the user wishes for it, or stops caring about its slot.

    "Not the cheapest" only takes back that ranking.
    """
    excluded = {}
    for slot in old.excluded | reading.excluded:
        ruled_out = {*old.excluded.get(slot, ()), *reading.excluded.get(slot, ())} - {goals.get(slot, "")}
        ruled_out -= {LOWEST, HIGHEST} if slot in numeric else set()
        if ruled_out and goals.get(slot) != DONTCARE:
            excluded[slot] = tuple(sorted(ruled_out))
    return excluded


def _bounds(old: State, reading: Reading, goals: dict[str, str]) -> Bounds:
    """Bounds last until the user names one number, or stops caring."""
    bounds = old.bounds | {slot: _narrowed(old.bounds.get(slot), new) for slot, new in reading.bounds.items()}
    return {slot: bound for slot, bound in bounds.items() if goals.get(slot, LOWEST) in (LOWEST, HIGHEST)}


def _included(old: State, reading: Reading, goals: dict[str, str], lists: Iterable[str], also: bool) -> Values:
    """The values that a list must have beside the goal: those named with it, and with "also" the earlier ones."""
    included = {}
    for slot in lists:
        values = set(reading.informed.get(slot, ()))
        if also or goals.get(slot) in (old.goals.get(slot), *old.included.get(slot, ())):
            values |= {*old.included.get(slot, ()), old.goals.get(slot, DONTCARE)}
        values -= {DONTCARE, goals.get(slot), *reading.excluded.get(slot, ())}
        if values and goals.get(slot) != DONTCARE:
            included[slot] = tuple(sorted(values))
    return included


def _within_limit(listed: Values, new: Values) -> Values:
    """Beyond the limit, earlier values make way for this turn's."""
    pairs = [(slot, value) for slot, values in listed.items() for value in values]
    if len(pairs) <= MAX_LISTED:
        return listed
    kept = sorted(pairs, key=lambda pair: pair[1] not in new.get(pair[0], ()))[:MAX_LISTED]
    return {slot: values for slot in listed if (values := tuple(sorted(v for s, v in kept if s == slot)))}


def _narrowed(old: Bound | None, new: Bound) -> Bound:
    """The new bound, with the old one's other end unless that would leave no number."""
    lowest, highest = (fresh if fresh is not None else end for fresh, end in zip(new, old or new, strict=True))
    return new if lowest is not None and highest is not None and lowest >= highest else (lowest, highest)


def _likely(probabilities: dict[str, float]) -> frozenset[str]:
    return frozenset([name for name, probability in probabilities.items() if probability > THRESHOLD])


def _differences(old: dict, new: dict) -> frozenset[str]:
    return frozenset(() if old == new else [slot for slot in old | new if old.get(slot) != new.get(slot)])
