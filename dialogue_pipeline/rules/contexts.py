"""Taking back a context that has been in a caller's hands."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from dialogue_pipeline.domain import UNHEARD, Act, Context, Domain, InputError, Say

T = TypeVar("T")


def read_context(plain: Any, domain: Domain) -> Context:
    """The context in that JSON data, without whatever the domain does not know.

    A table may have changed since the context was written. And since replies repeat wishes, a forged value must not
    get into one.
    """
    try:
        context = msgspec.convert(plain, Context)
    except msgspec.ValidationError as error:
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
        offered=tuple(key for key in context.offered if key in rows),
    )


def read_memory(context: Context, kind: type[T], default: T) -> T:
    """A tracker's memory, or the default if it is not of the kind that the tracker writes."""
    try:
        return msgspec.convert(context.memory, kind)
    except msgspec.ValidationError:
        return default
