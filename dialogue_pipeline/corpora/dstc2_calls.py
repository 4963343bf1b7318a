"""One DSTC2 call: its `log.json` and `label.json`, and the `Dialogue` that they make."""

import math
import re
from collections.abc import Sequence

from msgspec import Struct

from dialogue_pipeline.core import (
    DONTCARE,
    Act,
    Dialogue,
    Hypothesis,
    InputError,
    Parse,
    Say,
    Task,
    Turn,
    Utterance,
)


class _Record(Struct, rename="kebab", gc=False):
    """Fields that are not declared are skipped without being built, which is what makes reading fast."""


class _Act(_Record):
    act: str
    slots: list[tuple[str, str | int]]


class _AsrHyp(_Record):
    asr_hyp: str
    score: float


class _SluHyp(_Record):
    slu_hyp: list[_Act]
    score: float


class _Recognition(_Record):
    asr_hyps: list[_AsrHyp] = []
    slu_hyps: list[_SluHyp] = []


class _Input(_Record):
    live: _Recognition
    batch: _Recognition | None = None


class _Output(_Record):
    transcript: str
    dialog_acts: list[_Act]


class _LogTurn(_Record):
    turn_index: int
    output: _Output
    input: _Input


class _System(_Record):
    dialog_manager: int | str | None = None


class Log(_Record):
    session_id: str
    turns: list[_LogTurn]
    system_specific: _System | None = None


class _Semantics(_Record):
    json: list[_Act]


class _LabelTurn(_Record):
    transcription: str
    goal_labels: dict[str, str]
    requested_slots: list[str]
    semantics: _Semantics


class _Goal(_Record):
    constraints: list[tuple[str, str]]
    request_slots: list[str]
    text: str = ""


class _Feedback(_Record):
    success: bool | None = None


class _Task(_Record):
    goal: _Goal
    feedback: _Feedback | None = None


class Label(_Record):
    session_id: str
    turns: list[_LabelTurn]
    task_information: _Task | None = None


def to_dialogue(log: Log, label: Label, place: str) -> Dialogue:
    if len(log.turns) != len(label.turns):
        raise InputError(
            f"{place}: log.json has {len(log.turns)} turns but label.json has {len(label.turns)}. "
            "They must describe the same turns; get both files again."
        )
    if log.session_id != label.session_id:
        raise InputError(
            f"{place}: log.json is of session {log.session_id} but label.json of {label.session_id}. "
            "Put the files of one call together."
        )
    task = None
    if given := label.task_information:
        success = given.feedback.success if given.feedback else None
        task = Task(dict(given.goal.constraints), tuple(given.goal.request_slots), given.goal.text, success)
    manager = log.system_specific.dialog_manager if log.system_specific else None
    turns = tuple(map(_turn, log.turns, label.turns, strict=True))
    return Dialogue(log.session_id, turns, task, None if manager is None else str(manager))


def _turn(logged: _LogTurn, labelled: _LabelTurn) -> Turn:
    text, live, batch = logged.output.transcript, logged.input.live, logged.input.batch
    acts = tuple(_whole_postcode(act, text) for act in _acts(logged.output.dialog_acts))
    speech = Utterance(
        _hypotheses(live.asr_hyps),
        tuple(Parse(_acts(parse.slu_hyp), round(parse.score, 6)) for parse in live.slu_hyps),
        _hypotheses(batch.asr_hyps) if batch else (),
    )
    return Turn(
        index=logged.turn_index,
        system_acts=acts,
        system_text=text,
        transcript=labelled.transcription,
        user_acts=_acts(labelled.semantics.json),
        goals=labelled.goal_labels,
        requests=tuple(labelled.requested_slots),
        speech=speech,
        faulty=_is_faulty(acts, text),
    )


def _acts(raw: Sequence[_Act]) -> tuple[Act, ...]:
    """One act per slot. A request names its slot as the value of "slot", and a count comes as a slot."""
    acts = []
    for item in raw:
        if not item.slots:
            acts.append(Act(item.act))
        for slot, value in item.slots:
            if slot == Say.COUNT:
                acts.append(Act(Say.COUNT, value=str(value)))
            else:
                acts.append(Act(item.act, str(value)) if slot == "slot" else Act(item.act, slot, str(value)))
    return tuple(acts)


def _hypotheses(raw: Sequence[_AsrHyp]) -> tuple[Hypothesis, ...]:
    """The scores are unnormalised log probabilities."""
    top = max((hypothesis.score for hypothesis in raw), default=0.0)
    weights = [math.exp(hypothesis.score - top) for hypothesis in raw]
    total = sum(weights)
    return tuple(Hypothesis(h.asr_hyp, round(weight / total, 6)) for h, weight in zip(raw, weights, strict=True))


def _whole_postcode(act: Act, text: str) -> Act:
    """Acts have postcodes cut at the comma. The sentence has the rest."""
    if act.slot != "postcode" or act.value is None:
        return act
    found = re.search(re.escape(act.value) + r", \d+ \w\.\w", text, re.IGNORECASE)
    return Act(act.type, act.slot, found[0].lower()) if found else act


def _is_faulty(acts: Sequence[Act], text: str) -> bool:
    """A blank count, a fact given as "dontcare", or an apology logged under acts that it does not express."""
    return (
        "There are  " in text
        or any(act.type == Say.INFORM and act.value == DONTCARE for act in acts)
        or (text.startswith("Sorry, I can't hear you") and any(act.type != Say.REPEAT for act in acts))
    )
