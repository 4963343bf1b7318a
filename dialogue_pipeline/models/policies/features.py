"""A situation as symbols and numbers that hold no values, so that a policy works for any row and any wish."""

from bisect import bisect_left

from dialogue_pipeline.assistant.moves import Situation
from dialogue_pipeline.core import DONTCARE, UNHEARD, Intent

_MATCH_BINS = (0, 1, 2, 3, 5)  # the most matches in each
_MATCH_SYMBOLS = [f"matches {most}" for most in (*_MATCH_BINS, "many")]
_INTENTS = Intent.INFORM, Intent.REQUEST, Intent.AFFIRM, Intent.NEGATE, Intent.ALTERNATIVE, Intent.BYE
_NOTHING = [(0.0, ""), (0.0, "")]


def situation_symbols(situation: Situation) -> list[str]:
    """The system's previous acts, the user's acts, the state, and what the database says about it."""
    context, state, ontology = situation.context, situation.state, situation.domain.ontology
    symbols = sorted({f"said {act.form} {act.slot or ''}" for act in context.acts})
    symbols += [f"user {intent}" for intent in sorted(state.intents)]
    for slot in ontology.informable:
        if slot in situation.goals:
            symbols.append(f"any {slot}" if situation.goals[slot] == DONTCARE else f"wish {slot}")
        if slot in state.changed:
            symbols.append(f"new {slot}")
    symbols += [f"asked {slot}" for slot in sorted(state.asked)]
    symbols.append(_MATCH_SYMBOLS[bisect_left(_MATCH_BINS, situation.count)])
    if state.frame.focus is not None:
        symbols.append("entity fits" if state.frame.focus in situation.matches else "entity misfits")
    if situation.all_offered:
        symbols.append("all offered")
    return symbols


def confidences(situation: Situation, slots: list[str]) -> list[float]:
    """How sure the tracker is: of each slot's two best values, of the requests, and of the user's acts."""
    state, numbers = situation.state, []
    for slot in slots:
        (first, _), (second, _), *_ = situation.ranked.get(slot, []) + _NOTHING
        unheard, doubt = state.frame.beliefs.get(slot, {}).get(UNHEARD, 0.0), _doubt(first)
        numbers += [first, second, unheard, doubt, doubt**0.25]
    asked = state.request_beliefs.values()
    numbers += [max(asked, default=0.0), max(map(_doubt, asked), default=0.0)]
    numbers += [state.intent_beliefs.get(intent, 0.0) for intent in _INTENTS]
    return numbers


def _doubt(probability: float) -> float:
    return abs(4 * probability * (1 - probability))
