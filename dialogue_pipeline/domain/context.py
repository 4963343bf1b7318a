"""A conversation as plain data, and what each stage adds to it."""

from typing import Any, Literal

from msgspec import Struct

from dialogue_pipeline.domain.acts import Act

Beliefs = dict[str, dict[str, float]]
Excluded = dict[str, tuple[str, ...]]
Bounds = dict[str, tuple[float | None, float | None]]


class Query(Struct, frozen=True):
    """What a row must satisfy: values it has, values it lacks, and inclusive (lowest, highest) bounds."""

    values: dict[str, str] = {}
    excluded: Excluded = {}
    bounds: Bounds = {}


class Reading(Struct, frozen=True):
    """A tracker's view of one user turn.

    Attributes:
        beliefs: Probabilities of each slot's plausible values. They replace that slot's earlier beliefs; other slots
            keep theirs. What is missing from a sum of 1 is the probability that the user has no wish.
        requests: Probability that each slot is asked about.
        intents: Probability of each type of user act.
        excluded: Values that this turn rules out.
        bounds: Bounds that this turn puts on numbers.
        memory: JSON data that the tracker gets back next turn as `Context.memory`.
    """

    beliefs: Beliefs = {}
    requests: dict[str, float] = {}
    intents: dict[str, float] = {}
    excluded: Excluded = {}
    bounds: Bounds = {}
    memory: Any = None


class State(Struct, frozen=True):
    """What the user wants, after their latest turn.

    Attributes:
        goals: The accumulated wishes. "dontcare" is a value.
        requests: Slots asked about in this turn.
        intents: Types of the user's acts in this turn.
        changed: Slots whose goal, exclusions or bounds this turn changed.
        by_name: Whether the latest wish was for a row by its name.
    """

    goals: dict[str, str] = {}
    requests: frozenset[str] = frozenset()
    intents: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()
    by_name: bool = False
    excluded: Excluded = {}
    bounds: Bounds = {}
    beliefs: Beliefs = {}
    request_beliefs: dict[str, float] = {}
    intent_beliefs: dict[str, float] = {}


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
        memory: The tracker's own data.
        voice: Whose wording the generator imitates. None is the commonest in training.
    """

    state: State = State()
    acts: tuple[Act, ...] = ()
    entity: str | None = None
    offered: tuple[str, ...] = ()
    memory: Any = None
    voice: str | None = None
    ended: bool = False
    version: Literal[1] = 1
