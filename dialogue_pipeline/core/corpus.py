"""Recorded dialogues with their labels."""

import hashlib
from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.core.acts import Act
from dialogue_pipeline.core.domain import Domain
from dialogue_pipeline.core.errors import InputError
from dialogue_pipeline.core.utterance import Input, Utterance
from dialogue_pipeline.core.wishes import EXTREMES, Wishes, plain_wishes

Split = Literal["train", "dev", "test"]


class Turn(Struct, frozen=True, array_like=True, gc=False):
    """What the system said, and then what the user answered.

    Attributes:
        goals: The user's accumulated goal after this turn.
        speech: The recogniser's output, in a spoken corpus.
        faulty: The logged system malfunctioned here. The turn is scored, but its reply is not learned.
        unanswered: The system had the last word, so there is nothing here for a tracker to be scored on.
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
    unanswered: bool = False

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
    finished: bool = True

    @property
    def wishes(self) -> Wishes:
        """What a row must have to complete it."""
        return plain_wishes({slot: value for slot, value in self.constraints.items() if value not in EXTREMES})


class Dialogue(Struct, frozen=True, array_like=True):
    """One conversation. `voice` tells apart logged systems that word the same acts differently."""

    id: str
    turns: tuple[Turn, ...]
    task: Task | None = None
    voice: str | None = None
    simulated: bool = False

    def renamed(self, slots: dict[str, str]) -> Dialogue:
        """A copy in which requestable slots go by other names, such as a model's own."""

        def acts(old: tuple[Act, ...]) -> tuple[Act, ...]:
            return tuple(replace(act, slot=slots[act.slot]) if act.slot in slots else act for act in old)

        def names(old: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(slots.get(slot, slot) for slot in old)

        turns = (
            replace(t, system_acts=acts(t.system_acts), user_acts=acts(t.user_acts), requests=names(t.requests))
            for t in self.turns
        )
        return replace(
            self, turns=tuple(turns), task=self.task and replace(self.task, requests=names(self.task.requests))
        )


def digest(encoded: Iterable[bytes]) -> str:
    """The hash of a split, from its dialogues as JSON. Stored results name their test data by it, so it must last.

    It is therefore taken of the acts as format 1 spells them: without an empty row and wish, and a count as a slot.
    """
    hashed = hashlib.sha256()
    for dialogue in encoded:
        hashed.update(dialogue.replace(b",null,null]", b"]").replace(b'["count",null,', b'["inform","count",'))
    return hashed.hexdigest()


class Corpus(Struct, frozen=True):
    """Dialogues by split, their domain, and a SHA-256 hash of each split's content."""

    source: str
    domain: Domain
    splits: dict[str, tuple[Dialogue, ...]]
    hashes: dict[str, str] = {}

    @classmethod
    def of(
        cls, source: str, domain: Domain, splits: dict[str, tuple[Dialogue, ...]], earlier: Corpus | None = None
    ) -> Corpus:
        """A corpus with its hashes. Those of the splits that it shares with an earlier one are not computed again."""
        hashes = {}
        for name, dialogues in splits.items():
            if earlier and name in earlier.hashes and earlier.splits[name] is dialogues:
                hashes[name] = earlier.hashes[name]
            else:
                hashes[name] = digest(map(msgspec.json.encode, dialogues))
        return cls(source, domain, splits, hashes)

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
