"""A context as symbols that hold no values, so that a policy works for any row and any wish."""

from dialogue_pipeline.domain import DONTCARE, Context, Domain

_MATCH_BINS = (0, 1, 2, 3, 5)


def context_symbols(context: Context, domain: Domain) -> list[str]:
    """The system's previous acts, the user's acts, the state, and what the database says about it."""
    state, ontology = context.state, domain.ontology
    symbols = sorted({f"said {act.type} {act.slot or ''}" for act in context.acts})
    symbols += [f"user {intent}" for intent in sorted(state.intents)]
    for slot in ontology.informable:
        if slot in state.goals:
            symbols.append(f"any {slot}" if state.goals[slot] == DONTCARE else f"wish {slot}")
        if slot in state.changed:
            symbols.append(f"new {slot}")
    symbols += [f"asked {slot}" for slot in ontology.requestable if slot in state.requests]

    matches = domain.matches(state)
    symbols.append(f"matches {next((limit for limit in _MATCH_BINS if len(matches) <= limit), 'many')}")
    if context.entity is not None:
        symbols.append("entity fits" if context.entity in matches else "entity misfits")
    if matches and len(matches) <= len(context.offered) and set(matches) <= set(context.offered):
        symbols.append("all offered")
    return symbols
