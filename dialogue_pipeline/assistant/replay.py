"""Running stages over recorded dialogues. Whatever a stage says, the next turn continues from the log."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.assistant.pipeline import act, listen
from dialogue_pipeline.assistant.readings import reading_of
from dialogue_pipeline.assistant.update import after_system, after_user
from dialogue_pipeline.core import (
    Act,
    Context,
    Decision,
    Dialogue,
    Domain,
    Generator,
    Input,
    Policy,
    Reading,
    Say,
    State,
    Tracker,
    Turn,
)


class Trace(Struct, frozen=True):
    """One recorded turn as the stages saw it. Where no stage ran, the fields hold what was logged.

    Attributes:
        before: The context from which the system decides.
        decided: That context with the system's decision.
        response: The system's sentence.
        state: The state after the user has answered the logged sentence.
        candidates: The best few sentences, where a beam search found them.
    """

    dialogue: Dialogue
    position: int
    before: Context
    decided: Context
    response: str
    state: State
    candidates: tuple[str, ...] = ()

    @property
    def turn(self) -> Turn:
        return self.dialogue.turns[self.position]

    @property
    def previous(self) -> Turn | None:
        return self.dialogue.turns[self.position - 1] if self.position else None


def replay(
    dialogues: Sequence[Dialogue], domain: Domain, tracker: Tracker | None = None, input: Input = "transcript"
) -> list[Trace]:
    """A trace of every turn, dialogue by dialogue, with the tracker's states or else the labelled ones."""
    traces: list[list[Trace]] = [[] for _ in dialogues]
    contexts = {number: Context(voice=dialogue.voice) for number, dialogue in enumerate(dialogues)}
    for position in range(max((len(dialogue.turns) for dialogue in dialogues), default=0)):
        contexts = {number: context for number, context in contexts.items() if position < len(dialogues[number].turns)}
        turns = [dialogues[number].turns[position] for number in contexts]
        said = [
            replace(after_system(context, _logged_decision(turn, domain)), text=turn.system_text)
            for context, turn in zip(contexts.values(), turns, strict=True)
        ]
        if tracker is None:
            heard = [
                after_user(c, _labelled_reading(turn, domain), domain) for c, turn in zip(said, turns, strict=True)
            ]
        else:
            heard = listen(tracker, said, [turn.heard(input) for turn in turns], domain)
        for number, turn, decided, after in zip(contexts, turns, said, heard, strict=True):
            before, contexts[number] = contexts[number], after
            traces[number].append(Trace(dialogues[number], position, before, decided, turn.system_text, after.state))
    return [trace for of_dialogue in traces for trace in of_dialogue]


def with_policy(traces: Sequence[Trace], policy: Policy, domain: Domain) -> list[Trace]:
    """The traces with the policy's decisions in place of the logged ones."""
    decided = act(policy, [trace.before for trace in traces], domain)
    return [replace(trace, decided=context) for trace, context in zip(traces, decided, strict=True)]


def with_generator(traces: Sequence[Trace], generator: Generator, domain: Domain) -> list[Trace]:
    """The traces with the generator's sentences in place of the logged ones."""
    responses = generator.generate([trace.decided for trace in traces], domain)
    return [replace(trace, response=response) for trace, response in zip(traces, responses, strict=True)]


def by_dialogue(traces: Iterable[Trace]) -> list[list[Trace]]:
    return [list(turns) for _, turns in groupby(traces, lambda trace: trace.dialogue.id)]


def has_reply(trace: Trace) -> bool:
    """False at the start of a dialogue in which the user spoke first."""
    return bool(trace.turn.system_text)


def learnable(traces: Iterable[Trace]) -> list[Trace]:
    """The traces whose logged reply is fit to imitate."""
    return [trace for trace in traces if not trace.turn.faulty and Act(Say.OTHER) not in trace.turn.system_acts]


def _logged_decision(turn: Turn, domain: Domain) -> Decision:
    """A log may give no more of a row than its name."""
    offer = next((act for act in turn.system_acts if act.type == Say.OFFER and act.value), None)
    return Decision(turn.system_acts, None if offer is None else offer.row or domain.key_of(str(offer.value)))


def _labelled_reading(turn: Turn, domain: Domain) -> Reading:
    beliefs = {slot: {turn.goals[slot]: 1.0} if slot in turn.goals else {} for slot in domain.ontology.informable}
    requests, intents = dict.fromkeys(turn.requests, 1.0), dict.fromkeys(sorted(turn.intents), 1.0)
    return reading_of(beliefs, requests, intents, turn.user_acts, domain)
