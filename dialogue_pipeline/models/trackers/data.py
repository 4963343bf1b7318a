"""What trackers train on: single turns, or whole dialogues."""

import random
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from dialogue_pipeline.core import DONTCARE, Act, Dialogue, Hypothesis, Input, Intent, Say, Turn, Utterance
from dialogue_pipeline.core.acts import raised_slots
from dialogue_pipeline.language.normalise import normalise
from dialogue_pipeline.models.base.data import CorpusDataModule, Source

_MOST_PASSES = 6


class TurnExample(NamedTuple):
    """The system's acts, the user's normalised answer, and its labels."""

    acts: tuple[Act, ...]
    text: str
    informs: dict[str, str]
    requests: tuple[str, ...]
    intents: frozenset[str]
    misheard: tuple[tuple[str, float], ...] = ()


class TrackerDataModule(CorpusDataModule):
    """Labelled user turns.

    Args:
        batch_size: Turns per training step.
        swap: The share of training turns in which a value is swapped for a random one, in text and label alike.
            It teaches values that the corpus seldom or never has.
        misheard: With recogniser input, the share of training turns that are drawn from the n-best list.
    """

    def __init__(
        self, source: Source = "demo", batch_size: int = 50, swap: float = 0.5, misheard: float = 0.5, **kwargs: Any
    ) -> None:
        super().__init__(source, batch_size=batch_size, **kwargs)
        self.swap, self.misheard = swap, misheard

    def examples(self, dialogues: Sequence[Dialogue]) -> list[TurnExample]:
        examples = []
        for dialogue in dialogues:
            goals: dict[str, str] = {}
            for turn in dialogue.turns:
                heard = () if self.input == "transcript" else turn.heard(self.input).hypotheses
                misheard = tuple((normalise(h.text), h.probability) for h in heard)
                text = normalise(turn.transcript)
                examples.append(
                    TurnExample(turn.system_acts, text, _informs(turn, goals), turn.requests, turn.intents, misheard)
                )
                goals = turn.goals
        return examples

    def collate(self, examples: list[TurnExample]) -> list[TurnExample]:
        return [self._varied(example) for example in examples]

    def _varied(self, example: TurnExample) -> TurnExample:
        if example.misheard and random.random() < self.misheard:
            texts, weights = zip(*example.misheard, strict=True)
            return example._replace(text=random.choices(texts, weights)[0])
        for slot, value in example.informs.items():
            if value != DONTCARE and random.random() < self.swap:
                example = _swapped(example, slot, random.choice(self.corpus.domain.ontology.informable[slot]))
        return example


class HeardDialogue(NamedTuple):
    """A dialogue, and which of its inputs to hear.

    "n-best" is the live recogniser's lists without their parses. "mock" makes n-best lists from typed text, so that
    what only typed dialogues show is learned for speech too.
    """

    dialogue: Dialogue
    input: Input | Literal["n-best", "mock"]

    @property
    def utterances(self) -> list[Utterance]:
        turns = self.dialogue.turns
        if self.input == "mock":
            return [_mock_speech(turn.transcript, random.Random(turn.transcript)) for turn in turns]
        if self.input == "n-best":
            return [Utterance(turn.heard("asr-live").hypotheses) for turn in turns]
        return [turn.heard(self.input) for turn in turns]


class DialogueDataModule(CorpusDataModule):
    """Whole labelled dialogues.

    Args:
        batch_size: Dialogues per training step.
        together: Train on transcripts and on recogniser output, so that one model takes both. The batch
            recogniser's output is never used when `input` is "asr-live".
        epoch_size: A corpus with far fewer dialogues than this is gone through several times an epoch, so that one
            schedule suits any size.
    """

    def __init__(
        self, source: Source = "demo", batch_size: int = 32, together: bool = True, epoch_size: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(source, batch_size=batch_size, **kwargs)
        self.together, self.epoch_size = together, epoch_size

    def examples(self, dialogues: Sequence[Dialogue]) -> list[HeardDialogue]:
        examples, spoken = [], self.together and any(d.turns[0].speech for d in dialogues)
        for number, dialogue in enumerate(dialogues):
            if not all(turn.speech for turn in dialogue.turns):
                examples.append(HeardDialogue(dialogue, "mock" if spoken and number % 3 == 0 else "transcript"))
            elif not self.together:
                examples.append(HeardDialogue(dialogue, self.input))
            else:
                examples.append(HeardDialogue(dialogue, "transcript"))
                examples.append(HeardDialogue(dialogue, "asr-live" if self.input == "asr-live" else "asr"))
                if number % 4 == 0:
                    examples.append(HeardDialogue(dialogue, "n-best"))
        return examples

    def epoch(self, examples: Sequence[HeardDialogue]) -> Sequence[HeardDialogue]:
        return list(examples) * min(_MOST_PASSES, max(1, round(self.epoch_size / len(examples))))


def _mock_speech(text: str, random: random.Random) -> Utterance:
    said, sure = text.split(), random.uniform(0.5, 0.99)
    rivals = [" ".join(word for word in said if random.random() > 0.2) for _ in range(3)]
    heard = (Hypothesis(text, sure), *(Hypothesis(rival, (1 - sure) / len(rivals)) for rival in rivals))
    return Utterance(heard, (), heard if random.random() < 0.6 else ())


def _informs(turn: Turn, earlier_goals: dict[str, str]) -> dict[str, str]:
    """The goals that this turn set, said again or agreed to."""
    said = {(act.slot, act.value) for act in turn.user_acts if act.type == Intent.INFORM}
    if (Intent.THIS, DONTCARE) in said:
        said |= {(slot, DONTCARE) for slot in raised_slots(turn.system_acts)}
    if Intent.AFFIRM in turn.intents:
        said |= {(act.slot, act.value) for act in turn.system_acts if act.type == Say.CONFIRM}
    return {slot: v for slot, v in turn.goals.items() if (slot, v) in said or earlier_goals.get(slot) != v}


def _swapped(example: TurnExample, slot: str, new: str) -> TurnExample:
    """Leaves the example alone when the value is said in other words ("moderately priced")."""
    old = example.informs[slot]
    text, phrase = f" {example.text} ", f" {normalise(old)} "
    agreed = Intent.INFORM not in example.intents and Act(Say.CONFIRM, slot, old) in example.acts
    if phrase not in text and not agreed:
        return example
    return example._replace(
        acts=tuple(Act(act.type, slot, new) if (act.slot, act.value) == (slot, old) else act for act in example.acts),
        text=text.replace(phrase, f" {normalise(new)} ").strip(),
        informs=example.informs | {slot: new},
    )
