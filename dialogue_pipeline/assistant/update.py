"""How a context changes when the user has spoken, and when the system has decided."""

from msgspec.structs import replace

from dialogue_pipeline.core import (
    UNHEARD,
    Context,
    Decision,
    Domain,
    Frame,
    Intent,
    Ontology,
    Reading,
    Say,
    Slot,
    State,
)
from dialogue_pipeline.core.context import Beliefs
from dialogue_pipeline.core.wishes import ANYTHING, DONTCARE, EXTREMES, NO_WISH, Wish, Wishes

THRESHOLD = 0.5  # an act that is likelier than not counts as made
# The work of a turn grows with its context, so what a long conversation piles up has limits.
MAX_LISTED = 100  # values in all, for each of the parts of a wish that list them
LISTING_PARTS = {"all_of": "included", "any_of": "to choose from", "none_of": "ruled out", "about": "to look for"}
_MAX_OUTDATED = 50  # rows shown for earlier wishes


def after_user(context: Context, reading: Reading, domain: Domain) -> Context:
    """The context with a tracker's reading of the user's turn folded in."""
    old, ontology, intents = context.state.frame, domain.ontology, _likely(reading.intents)
    adds = Intent.ALSO in intents
    wishes, beliefs = _wishes(old, reading.wishes, _beliefs(old, reading, ontology, adds), ontology, adds)
    if Intent.AFFIRM in intents and wishes == old.wishes:  # a plain yes to "Shall I drop the price?"
        for slot in (act.slot for act in context.acts if act.type == Say.RELAX and act.slot):
            wishes[slot], beliefs[slot] = ANYTHING, {DONTCARE: 1.0}
    changed = set() if wishes == old.wishes else {slot for slot, _ in wishes.items() ^ old.wishes.items()}
    by_name = _is_by_name(old, wishes, changed, reading, ontology.name_slot)
    awaited = [act for act in context.acts if act.type == Say.WHICH]
    if awaited and changed and ontology.name_slot not in changed and old.by_name:  # the answer to "which one?"
        by_name = domain.database.count({slot: wish for slot, wish in wishes.items() if not wish.dont_care}) > 0
    postponed = {act.slot for act in awaited if act.slot and act.value is None and by_name and changed}
    if by_name and not old.by_name:  # coming back to a name is a change, though that wish was never lost
        changed.add(ontology.name_slot)

    shown = old.shown[-_MAX_OUTDATED:] if changed else old.shown
    state = State(
        Frame(wishes, beliefs, by_name, shown, len(shown) if changed else old.outdated, old.focus),
        requests=_likely(reading.requests) | postponed,
        intents=intents,
        changed=frozenset(changed),
        informed=frozenset(reading.wishes),
        checked=reading.checked,
        request_beliefs=reading.requests,
        intent_beliefs=reading.intents,
    )
    return replace(context, state=state, memory=reading.memory)


def after_system(context: Context, decision: Decision) -> Context:
    """The context once the system has made that decision. Each act that gives a fact then names its row.

    The state is cleared when the system agrees to restart, not when the user asks. A replayed log therefore keeps
    the goal wherever the logged system did, which is how DSTC2 is labelled.
    """
    acts, frame = decision.acts, context.state.frame
    if acts and acts[0].type == Say.RESTART:
        return Context(State(intents=context.state.intents), acts, voice=context.voice)
    offers = [act.row for act in acts if act.type == Say.OFFER and act.row]
    if decision.entity is not None:
        offers.insert(0, decision.entity)
    focus = offers[0] if offers else frame.focus
    acts = tuple([replace(act, row=focus) if act.row is None and act.type in Say.FACTS else act for act in acts])
    if not offers:
        return replace(context, acts=acts)
    shown = (*frame.shown[: frame.outdated], *dict.fromkeys((*frame.offered, *offers)))
    frame = replace(frame, shown=shown, focus=focus)
    return replace(context, state=replace(context.state, frame=frame), acts=acts)


# Beliefs


def best_value(belief: dict[str, float], incumbent: str | None = None) -> str | None:
    """The likeliest value, or None when "no wish" is likelier still. A value wins a tie, as in the challenge.

    The incumbent wins a tie with other values. Otherwise a goal could change with the order of a context's keys.
    """
    best, highest = None, 0.0
    for value, probability in belief.items():
        if (probability > highest or (probability == highest > 0 and value == incumbent)) and value != UNHEARD:
            best, highest = value, probability
    return best if highest >= 1 - sum(belief.values()) else None


def _beliefs(old: Frame, reading: Reading, ontology: Ontology, adds: bool) -> Beliefs:
    """The tracker's beliefs, without the goals that this turn's wishes contradict."""
    beliefs = old.beliefs | reading.beliefs
    for slot, said in reading.wishes.items():
        if said.goal and slot not in reading.beliefs and slot in ontology.informable:
            beliefs[slot] = {said.goal: 1.0}
        if not said.is_plain:
            possible = beliefs.get(slot, {}).items()
            beliefs[slot] = {goal: p for goal, p in possible if _can_stand(goal, said, ontology[slot], adds)}
    outranked = _outranked(old.wishes, beliefs, ontology) if ontology.scales else ()
    return {slot: belief for slot, belief in beliefs.items() if belief and slot not in outranked}


def _can_stand(goal: str, said: Wish, slot: Slot, adds: bool) -> bool:
    """Whether a goal can stand beside a wish that is more than a goal."""
    if goal in (DONTCARE, UNHEARD) or goal in said.none_of:
        return False
    if slot.wish_for(goal).extreme:
        return True
    if slot.kind.several and (adds or goal in said.all_of):
        return True
    return not (said.has_range or said.any_of)


def _outranked(old: Wishes, beliefs: Beliefs, ontology: Ontology) -> list[str]:
    """Rows are ranked by one column, so "the lightest" takes the place of an earlier "the cheapest"."""
    extremes = {slot: goal for slot in ontology.scales if (goal := best_value(beliefs.get(slot, {}))) in EXTREMES}
    newest_first = sorted(extremes, key=lambda slot: extremes[slot] == old.get(slot, NO_WISH).extreme)
    return newest_first[1:]


# Wishes


def _wishes(old: Frame, said: Wishes, beliefs: Beliefs, ontology: Ontology, adds: bool) -> tuple[Wishes, Beliefs]:
    """The wishes after a turn, and the beliefs with any goal that was not the tracker's choice, so that it lasts."""
    wishes, has_grown = dict(old.wishes), False
    for slot in old.beliefs | beliefs | said:
        if slot not in said and beliefs.get(slot) == old.beliefs.get(slot):
            continue
        wish = wishes.get(slot, NO_WISH)
        goal = best_value(beliefs.get(slot, {}), None if slot in said else wish.goal)
        if slot in said or goal != wish.goal:
            wishes[slot] = wish = _updated(wish, said.get(slot, NO_WISH), goal, ontology[slot], adds)
            has_grown = has_grown or len(wish.all_of) > 1 or not wish.is_plain
            if goal is None and wish.all_of:
                beliefs = beliefs | {slot: {wish.all_of[0]: 1.0}}
    wishes = _within_limits(wishes, said) if has_grown else wishes
    return {slot: wish for slot, wish in wishes.items() if wish != NO_WISH}, beliefs


def _updated(old: Wish, said: Wish, goal: str | None, slot: Slot, adds: bool) -> Wish:
    """One slot's wish after a turn. What the turn says prevails, and what it does not contradict lasts.

    Args:
        goal: The likeliest goal now, which this turn need not have named.
        adds: Whether the turn adds to a list ("a gym as well"), and does not start it afresh.
    """
    chosen = NO_WISH if goal is None else slot.wish_for(goal)
    if chosen.dont_care or (said.is_plain and old.is_plain and not slot.kind.several):
        return chosen
    all_of = _listed(old, said, goal, adds) if slot.kind.several else chosen.all_of
    # Naming one value settles a range or a choice, except where a list can have that value besides.
    is_settled = bool(chosen.all_of) and not (slot.kind.several and (adds or goal in old.all_of))
    any_of = said.any_of or (() if is_settled or said.has_range else old.any_of)
    any_of = tuple(value for value in any_of if value not in said.none_of)
    none_of = {*old.none_of, *said.none_of}.difference(all_of, any_of)
    if slot.scale:  # "not the cheapest" only takes back that ranking
        none_of.difference_update(EXTREMES)
    about = tuple(dict.fromkeys(old.about + said.about)) if adds else said.about or old.about
    wish = Wish(all_of, any_of, tuple(sorted(none_of)), about=about, extreme=chosen.extreme)
    if is_settled or any_of:
        return wish
    return narrowed(replace(wish, low=old.low, high=old.high), said)


def _listed(old: Wish, said: Wish, goal: str | None, adds: bool) -> tuple[str, ...]:
    """The values that a list must have, with the goal first."""
    if adds or goal in old.all_of:
        kept = old.all_of
    elif goal is None and not said.any_of:
        kept = old.all_of[1:]  # only the earlier goal has been withdrawn
    else:
        kept = ()
    others = {*kept, *said.all_of}.difference(said.none_of, [goal])
    return (*filter(None, [goal]), *sorted(others))


def narrowed(wish: Wish, new: Wish) -> Wish:
    """The wish with the ends of a new range. It keeps an end that the new one lacks, unless nothing would be left."""
    low, high = new.low or wish.low, new.high or wish.high
    if low and high and new.has_range and low.number >= high.number:
        low, high = new.low, new.high
    return replace(wish, low=low, high=high)


def listed_values(wishes: Wishes, part: str) -> list[tuple[str, str]]:
    """The slots and values that count towards the limit on one of `LISTING_PARTS`. A goal does not."""
    return [(slot, value) for slot, wish in wishes.items() for value in getattr(wish, part) if value != wish.goal]


def _within_limits(wishes: Wishes, said: Wishes) -> Wishes:
    """Beyond a limit, earlier values make way for this turn's."""
    for part in LISTING_PARTS:
        if len(listed := listed_values(wishes, part)) > MAX_LISTED:
            new = set(listed_values(said, part))
            surplus = set(sorted(listed, key=lambda pair: pair not in new)[MAX_LISTED:])
            for slot, wish in wishes.items():
                kept = tuple(value for value in getattr(wish, part) if (slot, value) not in surplus)
                wishes = wishes | {slot: replace(wish, **{part: kept})}
    return wishes


def _is_by_name(old: Frame, wishes: Wishes, changed: set[str], reading: Reading, name_slot: str) -> bool:
    """A name stands for the whole search from when it is said until the user wishes for something else."""
    names = wishes.get(name_slot, NO_WISH).all_of
    if not names:
        return False
    if name_slot in changed or names[0] in reading.wishes.get(name_slot, NO_WISH).all_of:
        return True
    wants_another = reading.intents.get(Intent.ALTERNATIVE, 0.0) > THRESHOLD
    return old.by_name and not (changed or wants_another or any(wish.goal for wish in reading.wishes.values()))


def _likely(probabilities: dict[str, float]) -> frozenset[str]:
    return frozenset([name for name, probability in probabilities.items() if probability > THRESHOLD])
