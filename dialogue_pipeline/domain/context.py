"""A conversation as plain data, and what each stage adds to it."""

from typing import Any, Literal

from msgspec import Struct

from dialogue_pipeline.domain.acts import Act
from dialogue_pipeline.domain.numbers import Bound

Beliefs = dict[str, dict[str, float]]
Values = dict[str, tuple[str, ...]]
Bounds = dict[str, Bound]

MAX_LISTED = 100  # values that a state rules out in all, and likewise values that its lists must have


class Query(Struct, frozen=True):
    """What a row must satisfy.

    Attributes:
        values: Values that it has.
        excluded: Values that it lacks.
        bounds: Inclusive (lowest, highest) bounds on its numbers.
        included: Further values that its lists have.
        order: A numeric slot, and whether its "lowest" or "highest" comes first.
    """

    values: dict[str, str] = {}
    excluded: Values = {}
    bounds: Bounds = {}
    included: Values = {}
    order: tuple[str, str] | None = None


class Reading(Struct, frozen=True):
    """A tracker's view of one user turn.

    Attributes:
        beliefs: Probabilities of each slot's plausible values. They replace that slot's earlier beliefs; other slots
            keep theirs. What is missing from a sum of 1 is the probability that the user has no wish.
        requests: Probability that each slot is asked about.
        intents: Probability of each type of user act.
        excluded: Values that this turn rules out.
        bounds: Bounds that this turn puts on numbers.
        informed: Values that this turn wishes for, new or not.
        checked: Values that the user asks whether the row has: "is it expensive?"
        memory: JSON data that the tracker gets back next turn as `Context.memory`.
    """

    beliefs: Beliefs = {}
    requests: dict[str, float] = {}
    intents: dict[str, float] = {}
    excluded: Values = {}
    bounds: Bounds = {}
    informed: Values = {}
    checked: dict[str, str] = {}
    memory: Any = None


class State(Struct, frozen=True):
    """What the user wants, after their latest turn.

    Attributes:
        goals: The accumulated wishes. "dontcare" is a value.
        requests: Slots asked about in this turn.
        intents: Types of the user's acts in this turn.
        changed: Slots whose goal, exclusions or bounds this turn changed.
        by_name: Whether the latest wish was for a row by its name.
        informed: Slots for which this turn names a wish, new or not.
        included: Values that a list must have beside its goal.
        checked: Values that this turn asks whether the row has.
    """

    goals: dict[str, str] = {}
    requests: frozenset[str] = frozenset()
    intents: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()
    by_name: bool = False
    informed: frozenset[str] = frozenset()
    excluded: Values = {}
    bounds: Bounds = {}
    included: Values = {}
    checked: dict[str, str] = {}
    beliefs: Beliefs = {}
    request_beliefs: dict[str, float] = {}
    intent_beliefs: dict[str, float] = {}

    @property
    def asked(self) -> frozenset[str]:
        """The slots whose values would answer this turn."""
        return self.requests.union(self.checked)


class Decision(Struct, frozen=True):
    """A policy's output: acts with their values, and the key of the row that they offer, if any."""

    acts: tuple[Act, ...]
    entity: str | None = None


class Context(Struct, frozen=True, forbid_unknown_fields=True):
    """All that a conversation carries from one turn to the next.

    Attributes:
        acts: The system's latest acts. Empty before the greeting.
        entity: Key of the row under discussion.
        offered: Keys of the rows offered since the wishes last changed.
        text: The system's latest sentence.
        memory: The tracker's own data.
        voice: Whose wording the generator imitates. None is the commonest in training.
    """

    state: State = State()
    acts: tuple[Act, ...] = ()
    entity: str | None = None
    offered: tuple[str, ...] = ()
    text: str = ""
    memory: Any = None
    voice: str | None = None
    ended: bool = False
    version: Literal[1] = 1
