"""Which wishes to drop when nothing matches."""

from dialogue_pipeline.core import Act, Context, Domain, Say


def advice(context: Context, domain: Domain) -> tuple[Act, ...]:
    """After a "no match", a `relax` act for each wish to drop. A single, old wish if that is enough."""
    if not context.acts or context.acts[0].type != Say.NO_MATCH:
        return ()
    table, wishes = domain.database, domain.query(context.state)
    if table.count(wishes) or not len(table):
        return ()

    def is_enough(dropped: list[str]) -> bool:
        return table.count({slot: wish for slot, wish in wishes.items() if slot not in dropped}) > 0

    # The least likely to be missed come first: an old wish before a new one, and a value before a range.
    slots = [slot for slot, wish in wishes.items() if any(wish.conditions())]
    slots.sort(key=lambda slot: (slot in context.state.changed, not wishes[slot].all_of, wishes[slot].has_range))
    dropped = next(([slot] for slot in slots if is_enough([slot])), slots)
    for slot in reversed(dropped):
        if is_enough(rest := [other for other in dropped if other != slot]):
            dropped = rest
    return tuple(Act(Say.RELAX, slot) for slot in dropped if slot != domain.ontology.name_slot)
