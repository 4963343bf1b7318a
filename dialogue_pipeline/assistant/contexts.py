"""Taking back a context that has been in a caller's hands."""

import math
from collections.abc import Iterable, Mapping
from heapq import nlargest
from operator import itemgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from dialogue_pipeline.assistant.format1 import upgraded_context
from dialogue_pipeline.assistant.update import LISTING_PARTS, MAX_LISTED, listed_values
from dialogue_pipeline.core import NO_WISH, UNHEARD, Act, Context, Domain, End, Frame, InputError, Say, Wish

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
        context = _bounded(_decoded(plain, domain), domain)
        msgspec.json.encode(context)  # it will be given out again
    except (msgspec.ValidationError, TypeError, ValueError) as error:
        raise InputError(f"The context is malformed ({error}). Pass it on exactly as it was given out.") from None
    state = replace(
        context.state,
        frame=_known_frame(context.state.frame, domain),
        request_beliefs=_probabilities(context.state.request_beliefs),
        intent_beliefs=_probabilities(context.state.intent_beliefs),
    )
    acts = tuple(act for act in context.acts if act.slot is None or act.slot in domain.ontology.names)
    return replace(context, state=state, acts=acts or (Act(Say.WELCOME),))


def _decoded(plain: Any, domain: Domain) -> Context:
    if isinstance(plain, Mapping) and plain.get("version", 1) == 1:
        return upgraded_context(plain, domain)
    return msgspec.convert(plain, Context)


def _known_frame(frame: Frame, domain: Domain) -> Frame:
    def known_rows(keys: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(domain.database.get, keys))

    wishes, beliefs = {}, {}
    for slot in frame.wishes:
        if slot in domain.ontology.informable and (wish := _known_wish(slot, frame.wishes[slot], domain)) != NO_WISH:
            wishes[slot] = wish
    for slot in frame.beliefs:
        if slot in domain.ontology.informable and (belief := _known_belief(slot, frame.beliefs[slot], domain)):
            beliefs[slot] = belief
    outdated, offered = known_rows(frame.shown[: frame.outdated]), known_rows(dict.fromkeys(frame.offered))
    focus = frame.focus if domain.database.get(frame.focus) else None
    return Frame(wishes, beliefs, frame.by_name, outdated + offered, len(outdated), focus)


def _known_wish(slot: str, wish: Wish, domain: Domain) -> Wish:
    def known(values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(value for value in dict.fromkeys(values) if domain.knows(slot, value))

    def on_scale(end: End | None) -> End | None:
        return end if end and slot in domain.ontology.scales and math.isfinite(end.number) else None

    return replace(
        wish,
        all_of=known(wish.all_of),
        any_of=known(wish.any_of),
        none_of=known(wish.none_of),
        low=on_scale(wish.low),
        high=on_scale(wish.high),
        about=tuple(
            word for word in wish.about if word.isalnum() and domain.database.count({slot: Wish(about=(word,))})
        ),
        extreme=wish.extreme if slot in domain.ontology.scales else None,
    )


def _known_belief(slot: str, belief: dict[str, float], domain: Domain) -> dict[str, float]:
    if len(belief) > _KEPT_BELIEFS:
        belief = dict(nlargest(_KEPT_BELIEFS, belief.items(), itemgetter(1)))
    return {goal: p for goal, p in _probabilities(belief).items() if goal == UNHEARD or domain.knows(slot, goal)}


def _probabilities(numbers: dict[str, float]) -> dict[str, float]:
    return {key: p for key, p in numbers.items() if 0 <= p <= 1}


def _bounded(context: Context, domain: Domain) -> Context:
    """Raises for more than a conversation can produce, since the work of a turn grows with it."""
    wishes = context.state.wishes
    exceptions = [act for act in context.acts if act.type == Say.EXCEPT][:_KEPT_EXCEPTIONS]
    acts = tuple(act for act in context.acts if act.type != Say.EXCEPT or act in exceptions)
    read = (act.type + (act.value or "") * (act.slot in domain.ontology.informable) for act in acts)
    for what, size, limit in (
        *((f"values {how}", len(listed_values(wishes, part)), MAX_LISTED) for part, how in LISTING_PARTS.items()),
        ("acts", len(acts), _MAX_ACTS + _KEPT_EXCEPTIONS),
        ("characters in its acts", sum(map(len, read)), _MAX_ACT_TEXT),
        ("levels in its memory", _depth(context.memory), _MAX_DEPTH),
    ):
        if size > limit:
            raise ValueError(f"it has over {limit:,} {what}")
    return replace(context, acts=acts)


def _depth(data: Any) -> int:
    """How deeply lists and objects are nested, counted to just past the limit."""
    level, depth = [data], 0
    while depth <= _MAX_DEPTH and (nested := [item for item in level if type(item) in _NESTING]):
        level = [part for item in nested for part in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def read_memory[T](context: Context, kind: type[T], default: T) -> T:
    """A tracker's memory, or the default if it is not of the kind that the tracker writes."""
    try:
        return msgspec.convert(context.memory, kind)
    except msgspec.ValidationError:
        return default
