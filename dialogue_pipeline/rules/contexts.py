"""Taking back a context that has been in a caller's hands."""

from heapq import nlargest
from operator import itemgetter
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from dialogue_pipeline.domain import UNHEARD, Act, Context, Domain, InputError, Say
from dialogue_pipeline.domain.context import MAX_LISTED

T = TypeVar("T")

# The longest reply states each of 200 columns, or has an act for each listed value and three for each of 30 slots.
_MAX_ACTS = 300
_MAX_ACT_TEXT = 20_000  # characters of what trackers read of the acts
_MAX_DEPTH = 32  # of a tracker's memory
_NESTING = dict, list, tuple
# A conversation can have more of these, but the rest make no difference to the next turn.
_KEPT_EXCEPTIONS, _KEPT_BELIEFS = 20, 200


def read_context(plain: Any, domain: Domain) -> Context:
    """The context in that JSON data, without whatever the domain does not know.

    A table may have changed since the context was written. And since replies repeat wishes, a forged value must not
    get into one.
    """
    try:
        context = _bounded(msgspec.convert(plain, Context), domain)
        msgspec.json.encode(context)  # it will be given out again
    except (msgspec.ValidationError, TypeError, ValueError) as error:
        raise InputError(f"The context is malformed ({error}). Pass it on exactly as it was given out.") from None
    state, ontology, rows = context.state, domain.ontology, domain.database.rows

    def known(slot: str | None, value: str) -> bool:
        return slot in ontology.informable and domain.knows(slot, value)

    def likely(probabilities: dict[str, float]) -> dict[str, float]:
        return {key: p for key, p in probabilities.items() if 0 <= p <= 1}

    beliefs = {
        s: {v: p for v, p in likely(belief).items() if known(s, v or "") or (v == UNHEARD and s in ontology.informable)}
        for s, belief in state.beliefs.items()
    }
    excluded = {slot: tuple(v for v in values if known(slot, v)) for slot, values in state.excluded.items()}
    state = replace(
        state,
        goals={slot: value for slot, value in state.goals.items() if known(slot, value)},
        beliefs={slot: belief for slot, belief in beliefs.items() if belief},
        excluded={slot: values for slot, values in excluded.items() if values},
        included={slot: tuple(v for v in values if known(slot, v)) for slot, values in state.included.items()},
        bounds={slot: bound for slot, bound in state.bounds.items() if slot in ontology.numeric},
        request_beliefs=likely(state.request_beliefs),
        intent_beliefs=likely(state.intent_beliefs),
    )
    acts = tuple(act for act in context.acts if act.slot in (None, Say.COUNT, *ontology.slots))
    return replace(
        context,
        state=state,
        acts=acts or (Act(Say.WELCOME),),
        entity=context.entity if context.entity in rows else None,
        offered=tuple(key for key in dict.fromkeys(context.offered) if key in rows),
    )


def _bounded(context: Context, domain: Domain) -> Context:
    """Raises for more than a conversation can produce, since the work of a turn grows with it."""
    state = context.state
    exceptions = [act for act in context.acts if act.type == Say.EXCEPT][:_KEPT_EXCEPTIONS]
    acts = tuple(act for act in context.acts if act.type != Say.EXCEPT or act in exceptions)
    read = (act.type + (act.value or "") * (act.slot in domain.ontology.informable) for act in acts)
    for what, size, limit in (
        ("values ruled out", sum(map(len, state.excluded.values())), MAX_LISTED),
        ("values included", sum(map(len, state.included.values())), MAX_LISTED),
        ("acts", len(acts), _MAX_ACTS + _KEPT_EXCEPTIONS),
        ("characters in its acts", sum(map(len, read)), _MAX_ACT_TEXT),
        ("levels in its memory", _depth(context.memory), _MAX_DEPTH),
    ):
        if size > limit:
            raise ValueError(f"it has over {limit:,} {what}")
    beliefs = {
        slot: belief if len(belief) <= _KEPT_BELIEFS else dict(nlargest(_KEPT_BELIEFS, belief.items(), itemgetter(1)))
        for slot, belief in state.beliefs.items()
    }
    return replace(context, acts=acts, state=replace(state, beliefs=beliefs))


def _depth(data: Any) -> int:
    """How deeply lists and objects are nested, counted to just past the limit."""
    level, depth = [data], 0
    while depth <= _MAX_DEPTH and (nested := [item for item in level if type(item) in _NESTING]):
        level = [part for item in nested for part in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def read_memory(context: Context, kind: type[T], default: T) -> T:
    """A tracker's memory, or the default if it is not of the kind that the tracker writes."""
    try:
        return msgspec.convert(context.memory, kind)
    except msgspec.ValidationError:
        return default
