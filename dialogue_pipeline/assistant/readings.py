"""From the acts that a tracker heard, or that a corpus labels, to a `Reading`."""

from collections.abc import Iterable

from msgspec.structs import replace

from dialogue_pipeline.assistant.update import narrowed
from dialogue_pipeline.core import Act, Context, Domain, Intent, Ontology, Reading, Say, Slot
from dialogue_pipeline.core.context import Beliefs
from dialogue_pipeline.core.wishes import DONTCARE, NO_WISH, End, Wish, Wishes

_LEAST_BELIEF = 1e-3  # so that a long conversation does not carry every value that was ever misheard


def reading_of(
    beliefs: Beliefs, requests: dict[str, float], intents: dict[str, float], acts: Iterable[Act], domain: Domain
) -> Reading:
    """A reading with the wishes and the checks of the user's acts."""
    wishes: Wishes = {}
    checked = {}
    for act in acts:
        if act.slot is None or act.value is None or (act.value == DONTCARE and act.type != Intent.INFORM):
            continue
        if act.type == Intent.CONFIRM:
            checked[act.slot] = act.value
        elif wish := _with_act(wishes.get(act.slot, NO_WISH), act.type, act.value, domain.ontology[act.slot]):
            wishes[act.slot] = wish
    return Reading(beliefs, requests, intents, wishes, checked)


def _with_act(wish: Wish, type: str, value: str, slot: Slot) -> Wish | None:
    """The wish with one more act about its slot, or None for an act that wishes nothing."""
    if type == Intent.DENY:
        return replace(wish, none_of=(*wish.none_of, value))
    if type == Intent.EITHER:
        return replace(wish, any_of=(*wish.any_of, value))
    if type == Intent.INFORM:
        named = slot.wish_for(value)
        if wish is NO_WISH:
            return named
        return replace(wish, all_of=wish.all_of + named.all_of, extreme=named.extreme, dont_care=named.dont_care)
    if type in Intent.BOUNDS and slot.scale and (number := slot.scale.read(value)) is not None:
        end = End(number, open=type in (Intent.UNDER, Intent.OVER))
        return narrowed(wish, Wish(low=end) if type in (Intent.OVER, Intent.AT_LEAST) else Wish(high=end))
    return None


def acts_of(wishes: Wishes, ontology: Ontology) -> list[Act]:
    """The acts by which a user states the wishes, as corpora label them. None can say `any_of` or `about`."""
    acts = []
    for slot, wish in wishes.items():
        acts += [Act(Intent.INFORM, slot, goal) for goal in wish.all_of or filter(None, [wish.goal])]
        acts += [Act(Intent.DENY, slot, value) for value in wish.none_of]
        for end, types in (wish.low, (Intent.AT_LEAST, Intent.OVER)), (wish.high, (Intent.AT_MOST, Intent.UNDER)):
            if end is not None:
                acts.append(Act(types[end.open], slot, ontology.scales[slot].write(end.number)))
    return acts


def focused(context: Context, informs: Iterable[tuple[Act, float]], affirm: float, negate: float) -> Beliefs:
    """The challenge's "focus" rule: a value takes its probability in this turn from all earlier ones alike.

    A yes counts for what the system asked to confirm, and a no against it.
    """
    heard: Beliefs = {}
    confirmed = [act for act in context.acts if act.type == Say.CONFIRM]
    for act, p in (*informs, *((act, affirm) for act in confirmed)):
        of_slot, value = heard.setdefault(act.slot or "", {}), (act.value or "").casefold()
        of_slot[value] = of_slot.get(value, 0.0) + p
    questioned = {act.slot: (act.value or "").casefold() for act in confirmed}
    beliefs = {}
    for slot, new in heard.items():
        total = sum(new.values())
        belief = {value: p / max(total, 1.0) for value, p in new.items()}
        for value, p in context.state.beliefs.get(slot, {}).items():
            not_denied = 1 - negate if questioned.get(slot) == value else 1
            belief[value] = belief.get(value, 0.0) + p * max(0.0, 1 - total) * not_denied
        beliefs[slot] = {value: p for value, p in belief.items() if p > _LEAST_BELIEF}
    return beliefs
