"""The tracker output format of the Dialog State Tracking Challenge (Henderson, Thomson and Williams 2014)."""

import gzip
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from dialogue_pipeline.assistant.replay import Trace, by_dialogue, replay
from dialogue_pipeline.assistant.update import after_user
from dialogue_pipeline.core import Context, Dialogue, Domain, InputError, Intent, Reading, State, plain_wishes
from dialogue_pipeline.files.reading import parse_json, read_bytes
from dialogue_pipeline.models.base.roles import TrackerStage
from dialogue_pipeline.models.base.scoring import PREDICTED, Traces

_Probability = Annotated[float, Meta(ge=-1e-3, le=1 + 1e-3)]
_DSTC2_SESSION = "voip-"


class _Joint(Struct):
    slots: dict[str, str]
    score: _Probability


class _Turn(Struct, rename="kebab", omit_defaults=True):
    goal_labels: dict[str, dict[str, _Probability]]
    requested_slots: dict[str, _Probability] | None = None
    method_label: dict[str, float] = {}
    goal_labels_joint: list[_Joint] | None = None


class _Session(Struct, rename="kebab"):
    session_id: str
    turns: list[_Turn]


class TrackerOutput(Struct, rename="kebab"):
    sessions: list[_Session]
    dataset: str = ""
    wall_time: float = 0.0


def tracker_output(
    traces: Sequence[Trace], domain: Domain, source: str, split: str, own_names: Mapping[str, str], seconds: float
) -> TrackerOutput:
    """The beliefs in the corpus's terms. `own_names` has the tracker's name for each slot that can be requested."""
    sessions = [_Session(turns[0].dialogue.id, list(_turns(turns, domain, own_names))) for turns in by_dialogue(traces)]
    # The challenge's scripts find the calls by this name, wherever they were read from.
    name = "dstc2" if sessions[0].session_id.startswith(_DSTC2_SESSION) else Path(source).name
    return TrackerOutput(sessions, f"{name}_{split}", seconds)


def _turns(traces: list[Trace], domain: Domain, own_names: Mapping[str, str]) -> Iterator[_Turn]:
    """A turn's acts move probability to the search method that they show. The rest stays where it was."""
    method = {"none": 1.0}
    for trace in traces:
        state = trace.state
        informing = "byname" if domain.ontology.name_slot in state.changed else "byconstraints"
        shown, rest = {}, 1.0
        for name, intent in (
            ("finished", Intent.BYE),
            ("byalternatives", Intent.ALTERNATIVE),
            (informing, Intent.INFORM),
        ):
            shown[name] = rest * min(state.intent_beliefs.get(intent, 0.0), 1.0)
            rest -= shown[name]
        method = {name: shown.get(name, 0.0) + rest * method.get(name, 0.0) for name in method | shown}
        goals = {slot: _short(_among_listed(slot, belief, domain)) for slot, belief in state.beliefs.items()}
        requests = {name: state.request_beliefs.get(own, 0.0) for name, own in own_names.items()}
        yield _Turn({slot: belief for slot, belief in goals.items() if belief}, _short(requests), _short(method))


def _among_listed(slot: str, belief: dict[str, float], domain: Domain) -> dict[str, float]:
    """The belief, given that the user has one of the corpus's values or no wish.

    The format has no place for a value that was not caught. Left out, its share would count for "no wish", and the
    challenge's scorer would choose another goal than the tracker did.
    """
    listed = {value: p for value, p in belief.items() if domain.knows(slot, value)}
    total = sum(listed.values()) + max(0.0, 1 - sum(belief.values()))
    return {value: p / total for value, p in listed.items() if p}


def _short(probabilities: dict[str, float]) -> dict[str, float]:
    """Rounded down, so that no sum passes 1. Votes from an n-best list can add up to just over 1."""
    return {key: int(min(p, 1.0) * 1e6) / 1e6 for key, p in probabilities.items() if p >= 1e-6}


class RecordedTracker(TrackerStage):
    """Anybody's tracker, as the output file that it wrote, so that `Trainer.test` can score it."""

    def __init__(self, path: str | Path, domain: Domain) -> None:
        super().__init__()
        self.origin, self.domain, self.assets = str(path), domain, {}
        content = read_bytes(Path(path))
        try:
            content = gzip.decompress(content) if str(path).endswith(".gz") else content
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path}: not a whole gzip file ({error}). Get it again.") from None
        self.sessions = {
            session.session_id: session.turns for session in parse_json(content, TrackerOutput, path).sessions
        }

    def settings(self) -> dict[str, Any]:
        return {"path": self.origin}

    def trace(self, dialogues: Sequence[Dialogue], domain: Domain) -> Traces:
        for dialogue in dialogues:
            if len(self.sessions.get(dialogue.id, ())) != len(dialogue.turns):
                raise InputError(
                    f"{self.origin} has {len(self.sessions.get(dialogue.id, ()))} turns for session {dialogue.id}, "
                    f"but the corpus has {len(dialogue.turns)}. Name the --data and --split that it was made from."
                )
        traces: list[Trace] = []
        for trace in replay(dialogues, domain):
            before = replace(trace.before, state=traces[-1].state) if trace.position else trace.before
            state = _state(self.sessions[trace.dialogue.id][trace.position], domain)
            traces.append(replace(trace, before=before, state=state))
        return {PREDICTED: traces}


def _state(turn: _Turn, domain: Domain) -> State:
    """Its goal is the one that the challenge's scorer would choose, to which no value is special."""
    state = after_user(Context(), Reading(turn.goal_labels, turn.requested_slots or {}), domain).state
    if turn.goal_labels_joint is not None:
        goals = _top([(joint.slots, joint.score) for joint in turn.goal_labels_joint]) or {}
    else:
        tops = {slot: _top(list(belief.items())) for slot, belief in turn.goal_labels.items()}
        goals = {slot: value for slot, value in tops.items() if value is not None}
    return replace(state, frame=replace(state.frame, wishes=plain_wishes(goals)))


def _top[T](hypotheses: Sequence[tuple[T, float]]) -> T | None:
    """What the scores lack of 1 goes to None. The earliest wins a tie."""
    return max([*hypotheses, (None, 1 - sum(score for _, score in hypotheses))], key=lambda pair: pair[1])[0]
