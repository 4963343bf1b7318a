"""How well states match the labels."""

import math
from collections.abc import Iterator, Set

from dialogue_pipeline.assistant.replay import Trace
from dialogue_pipeline.core import Dialogue, Domain, Intent, Say, State
from dialogue_pipeline.models.metrics.ratios import Count, Ratios

_BINS = [f"gap in bin {number}" for number in range(10)]


class TrackingScores(Ratios):
    """Goal and request accuracy, Wen's precision, recall and F1, and the joint goal's expected calibration error."""

    def __init__(self, domain: Domain) -> None:
        pooled = [f"{kind}_{figure}" for kind in ("inform", "request") for figure in ("precision", "recall", "f1")]
        slots = [f"goal_{slot}" for slot in domain.ontology.informable]
        super().__init__(["joint_goal", "joint_goal_official", "turn_goal", *slots, "request", *pooled, *_BINS], domain)

    def compute(self) -> dict[str, float]:
        scores = super().compute()
        gaps = [abs(scores.pop(name)) for name in _BINS if name in scores]
        return scores | {"calibration_error": sum(gaps)}

    def count(self, traces: list[Trace]) -> Iterator[Count]:
        scheduled_from = schedule_start(traces[0].dialogue, self.domain)
        for trace in traces:
            state, turn = trace.state, trace.turn
            if turn.unanswered:
                continue
            yield "joint_goal", state.goals == turn.goals, 1
            if trace.position >= scheduled_from:
                yield "joint_goal_official", state.goals == turn.goals, 1
            for slot in self.domain.ontology.informable:
                yield f"goal_{slot}", state.goals.get(slot) == turn.goals.get(slot), 1
            confidence = _confidence(state)
            own = min(int(confidence * len(_BINS)), len(_BINS) - 1)
            for number, name in enumerate(_BINS):
                yield name, ((state.goals == turn.goals) - confidence) * (number == own), 1
            labelled_before = trace.previous.goals if trace.previous else {}
            new = state.goals.items() - trace.before.state.goals.items()
            yield "turn_goal", new == turn.goals.items() - labelled_before.items(), 1
            yield "request", state.requests == set(turn.requests), 1
            # As in Wen's scorer, a wrong value for a slot that has a goal is a miss, and not a false alarm too.
            claimed = {(slot, value) for slot, value in state.goals.items() if turn.goals.get(slot, value) == value}
            yield from _pooled("inform", claimed, turn.goals.items())
            yield from _pooled("request", state.requests, set(turn.requests))


def schedule_start(dialogue: Dialogue, domain: Domain) -> int:
    """The first turn of the challenge's schedule 2: where the SLU or a confirmation mentions an informable slot."""
    for position, turn in enumerate(dialogue.turns):
        if turn.speech is None:
            continue
        raised = [act.slot for act in turn.system_acts if act.type in (Say.REQUEST, Say.CONFIRM, Say.SELECT)]
        slots = [act.slot for act in turn.system_acts if act.type in (Say.CONFIRM, Say.IMPLY)]
        for act in (act for parse in turn.speech.parses for act in parse.acts if act.value is not None):
            slots += raised if act.slot == Intent.THIS else [act.slot]
        if any(slot in domain.ontology.informable for slot in slots):
            return position
    return len(dialogue.turns)


def _confidence(state: State) -> float:
    """The probability that the beliefs give to the whole goal."""
    chosen = (belief.get(state.goals.get(slot, ""), 1 - sum(belief.values())) for slot, belief in state.beliefs.items())
    return max(0.0, math.prod(chosen))


def _pooled(kind: str, predicted: Set, labelled: Set) -> Iterator[Count]:
    right = len(predicted & labelled)
    yield f"{kind}_precision", right, len(predicted)
    yield f"{kind}_recall", right, len(labelled)
    yield f"{kind}_f1", 2 * right, len(predicted) + len(labelled)
