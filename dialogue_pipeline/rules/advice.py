"""Which wishes to drop when nothing matches."""

from msgspec.structs import replace

from dialogue_pipeline.domain import Act, Context, Domain, Query, Say


def advice(context: Context, domain: Domain) -> tuple[Act, ...]:
    """After a "no match", a `relax` act for each wish to drop. A single, old wish if that is enough."""
    if not context.acts or context.acts[0].type != Say.NO_MATCH:
        return ()
    search, query = domain.database.search, domain.query(context.state)
    if search(query) or not len(domain.database):
        return ()
    slots = list(dict.fromkeys((*query.values, *query.excluded, *query.bounds, *query.included)))
    slots.sort(key=lambda slot: slot in context.state.changed)
    dropped = next(([slot] for slot in slots if search(_without(query, [slot]))), None)
    if dropped is None:
        dropped = list(slots)
        for slot in reversed(slots):
            if search(_without(query, rest := [other for other in dropped if other != slot])):
                dropped = rest
    return tuple(Act(Say.RELAX, slot) for slot in dropped if slot != domain.ontology.name_slot)


def _without(query: Query, slots: list[str]) -> Query:
    parts = {name: getattr(query, name) for name in ("values", "excluded", "bounds", "included")}
    return replace(query, **{name: {s: v for s, v in part.items() if s not in slots} for name, part in parts.items()})
