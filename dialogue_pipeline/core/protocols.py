"""The three stages of a turn, and a whole system. Each maps a batch to a list, and keeps no conversation."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from dialogue_pipeline.core.context import Context, Decision, Reading
from dialogue_pipeline.core.domain import Domain
from dialogue_pipeline.core.utterance import Utterance


@runtime_checkable
class Tracker(Protocol):
    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        """Read each utterance as the answer to its context's `acts`."""


@runtime_checkable
class Policy(Protocol):
    def decide(self, contexts: Sequence[Context], domain: Domain) -> list[Decision]:
        """Choose the next acts. Each context holds the new state and the system's previous acts."""


@runtime_checkable
class Generator(Protocol):
    def generate(self, contexts: Sequence[Context], domain: Domain) -> list[str]:
        """Put each context's `acts` into words."""


@runtime_checkable
class System(Protocol):
    """A whole assistant. Its two halves are apart so that the reply check can come between them."""

    def listen(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Context]:
        """The contexts after the users have spoken."""

    def answer(self, contexts: Sequence[Context], domain: Domain) -> list[tuple[Context, str]]:
        """Each context with the system's next acts, and their sentence. A context without acts gets the greeting."""
