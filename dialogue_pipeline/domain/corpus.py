"""Recorded dialogues with their labels."""

from typing import Literal

from msgspec import Struct

from dialogue_pipeline.domain.acts import DONTCARE, Act
from dialogue_pipeline.domain.context import Query
from dialogue_pipeline.domain.errors import InputError
from dialogue_pipeline.domain.ontology import Domain
from dialogue_pipeline.domain.utterance import Input, Utterance

Split = Literal["train", "dev", "test"]


class Turn(Struct, frozen=True, array_like=True, gc=False):
    """What the system said, and then what the user answered.

    Attributes:
        goals: The user's accumulated goal after this turn.
        speech: The recogniser's output, in a spoken corpus.
        faulty: The logged system malfunctioned here. The turn is scored, but its reply is not learned.
    """

    index: int
    system_acts: tuple[Act, ...]
    system_text: str
    transcript: str
    user_acts: tuple[Act, ...]
    goals: dict[str, str]
    requests: tuple[str, ...]
    speech: Utterance | None = None
    faulty: bool = False

    @property
    def intents(self) -> frozenset[str]:
        return frozenset(act.type for act in self.user_acts)

    def heard(self, input: Input) -> Utterance:
        """All that a tracker may see of the user's turn under that input setting."""
        if input == "transcript":
            return Utterance.typed(self.transcript)
        if self.speech is None:
            raise InputError("This corpus has no speech-recogniser output. Use --input transcript.")
        return self.speech if input == "asr" else Utterance(self.speech.hypotheses, self.speech.parses)


class Task(Struct, frozen=True, array_like=True):
    """What the user was asked to find and find out, and whether they reported success."""

    constraints: dict[str, str]
    requests: tuple[str, ...]
    text: str = ""
    success: bool | None = None

    @property
    def query(self) -> Query:
        return Query({slot: value for slot, value in self.constraints.items() if value != DONTCARE})


class Dialogue(Struct, frozen=True, array_like=True):
    """One conversation. `voice` tells apart logged systems that word the same acts differently."""

    id: str
    turns: tuple[Turn, ...]
    task: Task | None = None
    voice: str | None = None


class Corpus(Struct, frozen=True):
    """Dialogues by split, their domain, and a SHA-256 hash of each split's content."""

    source: str
    domain: Domain
    splits: dict[str, tuple[Dialogue, ...]]
    hashes: dict[str, str] = {}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}={len(dialogues)}" for name, dialogues in self.splits.items())
        return f"Corpus({self.source!r}, {sizes})"

    @property
    def has_system_side(self) -> bool:
        """Whether there is a system side to learn and score: logged acts, and a database behind them."""
        return bool(self.domain.database)

    def split(self, name: str) -> tuple[Dialogue, ...]:
        if not self.splits.get(name):
            raise InputError(
                f"{self.source} has no {name} dialogues; its splits are: {', '.join(self.splits)}. "
                "Name a source that holds that split."
            )
        return self.splits[name]
