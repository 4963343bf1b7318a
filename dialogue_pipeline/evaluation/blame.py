"""Which stage went wrong first in a failing turn."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from dialogue_pipeline.assistant.replay import Trace
from dialogue_pipeline.core import State, Turn
from dialogue_pipeline.models.metrics.acts import compare_acts
from dialogue_pipeline.models.metrics.responses import says_the_same


class Failure(NamedTuple):
    """What that stage gave, and what the corpus has, after the user said `user`."""

    stage: str
    dialogue_id: str
    turn: int
    user: str
    predicted: str
    expected: str


def blame(trace: Trace, scored: Container[str] = ("acts", "response")) -> Failure | None:
    """The failure in this turn, if its last scored stage is wrong. `scored` holds the keys of the metrics."""
    turn, previous = trace.turn, trace.previous

    def failure(stage: str, user: Turn | None, predicted: str, expected: str) -> Failure:
        return Failure(stage, trace.dialogue.id, turn.index, user.transcript if user else "", predicted, expected)

    def mistracked(state: State, user: Turn | None) -> Failure | None:
        if user is None or (state.goals == user.goals and state.requests == set(user.requests)):
            return None
        return failure("tracker", user, _wishes(state.goals, state.requests), _wishes(user.goals, user.requests))

    if "response" not in scored and "acts" not in scored:
        return mistracked(trace.state, turn)
    acts_agree = "acts" not in scored or all(compare_acts(trace.decided.acts, turn.system_acts).values())
    if says_the_same(trace) if "response" in scored else acts_agree:
        return None
    if first := mistracked(trace.before.state, previous):
        return first
    if not acts_agree:
        return failure("policy", previous, *(" ".join(map(str, a)) for a in (trace.decided.acts, turn.system_acts)))
    return failure("generator", previous, trace.response, turn.system_text)


def _wishes(goals: dict[str, str], requests: Iterable[str]) -> str:
    return ", ".join([*(f"{slot}={goals[slot]}" for slot in sorted(goals)), *(f"{s}?" for s in sorted(requests))])
