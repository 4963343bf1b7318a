"""A tracker's mistakes without the tracker, so that reinforcement can run on acts."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from dialogue_pipeline.assistant.readings import focused, reading_of
from dialogue_pipeline.assistant.replay import replay
from dialogue_pipeline.assistant.update import THRESHOLD
from dialogue_pipeline.core import (
    DONTCARE,
    NO_WISH,
    UNHEARD,
    Act,
    Context,
    Dialogue,
    Domain,
    Input,
    Intent,
    Reading,
    State,
    Tracker,
)
from dialogue_pipeline.core.acts import raised_slots

_FAINT = 0.02  # a lesser probability is too small for a policy to act on


class _Heard(NamedTuple):
    """How one act came through: its type's probability, its own, and what else its slot got."""

    intent: float
    own: float
    rivals: list[tuple[str, float]]


class _FalseAlarms(NamedTuple):
    """What a tracker heard in one turn that nobody said."""

    informs: list[tuple[Act, float]]
    requests: dict[str, float]
    intents: dict[str, float]


_CLEAN = _Heard(1.0, 1.0, [])


class Channel:
    """Replays how a tracker read the same kind of act in recorded dialogues, which it must not have trained on."""

    def __init__(self, tracker: Tracker, dialogues: Sequence[Dialogue], domain: Domain, input: Input) -> None:
        self._domain = domain
        self._heard: dict[tuple, list[_Heard]] = defaultdict(list)
        self._false_alarms: list[_FalseAlarms] = []
        traces = replay(dialogues, domain)
        contexts = [replace(trace.decided, state=State()) for trace in traces]
        readings = tracker.track(contexts, [trace.turn.heard(input) for trace in traces], domain)
        for trace, reading in zip(traces, readings, strict=True):
            self._note(trace.turn.user_acts, raised_slots(trace.turn.system_acts), reading)

    def read(self, context: Context, acts: Sequence[Act], random: Random) -> Reading:
        unsaid = random.choice(self._false_alarms)
        informs, requests, intents = list(unsaid.informs), dict(unsaid.requests), dict(unsaid.intents)
        clear = []
        for act in acts:
            heard = random.choice(self._heard.get(_kind(act)) or [_CLEAN])
            intents[act.type] = heard.intent
            if act.type == Intent.INFORM:
                informs.append((act, heard.own))
                informs += [(Act(Intent.INFORM, act.slot, value), p) for value, p in heard.rivals]
            elif act.type == Intent.REQUEST and act.slot:
                requests[act.slot] = heard.own
            if act.value is not None and heard.own > THRESHOLD:
                clear.append(act)
        beliefs = focused(context, informs, intents.get(Intent.AFFIRM, 0.0), intents.get(Intent.NEGATE, 0.0))
        return reading_of(beliefs, requests, intents, clear, self._domain)

    def _note(self, acts: Sequence[Act], raised: list[str], reading: Reading) -> None:
        acts = [Act(act.type, raised[0], act.value) if act.slot == Intent.THIS and raised else act for act in acts]
        for act in acts:
            own = intent = reading.intents.get(act.type, 0.0)
            rivals = []
            if act.type == Intent.INFORM:
                belief = reading.beliefs.get(act.slot or "", {})
                own = belief.get(act.value or "", 0.0)
                rivals = [(value, p) for value, p in belief.items() if value != act.value and p > _FAINT]
                if self._domain.ontology[act.slot or ""].kind.several:
                    wish = reading.wishes.get(act.slot or "", NO_WISH)
                    own, rivals = float(act.value in (wish.goal, *wish.all_of)), []
            elif act.type == Intent.REQUEST:
                own = reading.requests.get(act.slot or "", 0.0)
            self._heard[_kind(act)].append(_Heard(intent, own, rivals))
        types, slots = {act.type for act in acts}, {act.slot for act in acts} | set(raised)
        informs = [
            (Act(Intent.INFORM, slot, value), p)
            for slot, belief in reading.beliefs.items()
            for value, p in belief.items()
            if slot not in slots and p > _FAINT and value != UNHEARD
        ]
        requests = {slot: p for slot, p in reading.requests.items() if slot not in slots and p > _FAINT}
        intents = {intent: p for intent, p in reading.intents.items() if intent not in types and p > _FAINT}
        self._false_alarms.append(_FalseAlarms(informs, requests, intents))


def _kind(act: Act) -> tuple:
    return act.type, act.slot, act.value == DONTCARE
