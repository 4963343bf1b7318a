"""A conversation as plain data, and what each stage adds to it."""

import math
from typing import Any, Literal

from msgspec import Struct

from dialogue_pipeline.core.acts import Act, Intent
from dialogue_pipeline.core.wishes import End, Wishes

Beliefs = dict[str, dict[str, float]]  # by slot, the probability of each goal


class Reading(Struct, frozen=True):
    """A tracker's view of one user turn.

    Attributes:
        beliefs: Probabilities of each slot's plausible goals. They replace that slot's earlier beliefs; other slots
            keep theirs. What is missing from a sum of 1 is the probability that the user has no wish.
        requests: Probability that each slot is asked about.
        intents: Probability of each type of user act.
        wishes: What this turn asks of each slot, new or not. Where the slot has beliefs too, they choose its goal.
        checked: Values that the user asks whether the row has: "is it expensive?"
        memory: JSON data that the tracker gets back next turn as `Context.memory`.
    """

    beliefs: Beliefs = {}
    requests: dict[str, float] = {}
    intents: dict[str, float] = {}
    wishes: Wishes = {}
    checked: dict[str, str] = {}
    memory: Any = None


class Frame(Struct, frozen=True):
    """What a conversation has established about one table. It lasts from turn to turn.

    Attributes:
        wishes: All that the user wants.
        beliefs: How sure the tracker is of each slot's goal. The likeliest is that of the slot's wish.
        by_name: Whether the latest wish was for a row by its name.
        shown: The keys of the rows that replies have offered, in order.
        outdated: How many of those came before the wishes last changed.
        focus: The key of the row under discussion.
    """

    wishes: Wishes = {}
    beliefs: Beliefs = {}
    by_name: bool = False
    shown: tuple[str, ...] = ()
    outdated: int = 0
    focus: str | None = None

    @property
    def offered(self) -> tuple[str, ...]:
        """The rows shown for the present wishes."""
        return self.shown[self.outdated :]


class State(Struct, frozen=True):
    """The frame, and what the user did in their latest turn.

    Attributes:
        requests: Slots asked about.
        intents: Types of the user's acts.
        changed: Slots whose wish changed.
        informed: Slots for which the turn names a wish, new or not.
        checked: Values that the turn asks whether the row has.
    """

    frame: Frame = Frame()
    requests: frozenset[str] = frozenset()
    intents: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()
    informed: frozenset[str] = frozenset()
    checked: dict[str, str] = {}
    request_beliefs: dict[str, float] = {}
    intent_beliefs: dict[str, float] = {}

    @property
    def asked(self) -> frozenset[str]:
        """The slots whose values would answer this turn."""
        return self.requests.union(self.checked)

    @property
    def is_leaving(self) -> bool:
        """A goodbye counts unless it comes with a new wish."""
        return Intent.BYE in self.intents and not self.changed

    @property
    def is_done(self) -> bool:
        """Whether the user is leaving with no question left to answer."""
        return self.is_leaving and not self.asked

    @property
    def wishes(self) -> Wishes:
        return self.frame.wishes

    @property
    def beliefs(self) -> Beliefs:
        return self.frame.beliefs

    # Views of the wishes

    @property
    def goals(self) -> dict[str, str]:
        """Each slot's single value, "dontcare", "lowest" or "highest"."""
        return {slot: goal for slot, wish in self.frame.wishes.items() if (goal := wish.goal) is not None}

    @property
    def included(self) -> dict[str, tuple[str, ...]]:
        """The values that a list must have beside its goal."""
        return {slot: wish.all_of[1:] for slot, wish in self.wishes.items() if wish.all_of[1:]}

    @property
    def excluded(self) -> dict[str, tuple[str, ...]]:
        return {slot: wish.none_of for slot, wish in self.wishes.items() if wish.none_of}

    @property
    def bounds(self) -> dict[str, tuple[float | None, float | None]]:
        """The lowest and the highest number that each range allows."""
        ranges = {slot: wish for slot, wish in self.wishes.items() if wish.has_range}
        return {slot: (_last_inside(w.low, math.inf), _last_inside(w.high, -math.inf)) for slot, w in ranges.items()}


def _last_inside(end: End | None, inwards: float) -> float | None:
    if end is None:
        return None
    return math.nextafter(end.number, inwards) if end.open else end.number


class Decision(Struct, frozen=True):
    """A policy's output: acts with their values, and the key of the row that is to be in focus.

    That is by default the first row offered. An act that gives a fact and names no row is about the one in focus.
    """

    acts: tuple[Act, ...]
    entity: str | None = None


class Context(Struct, frozen=True, forbid_unknown_fields=True):
    """All that a conversation carries from one turn to the next.

    Attributes:
        acts: The system's latest acts. Empty before the greeting.
        text: The system's latest sentence.
        memory: The tracker's own data.
        voice: Whose wording the generator imitates. None is the commonest in training.
    """

    state: State = State()
    acts: tuple[Act, ...] = ()
    text: str = ""
    memory: Any = None
    voice: str | None = None
    ended: bool = False
    version: Literal[2] = 2

    @property
    def entity(self) -> str | None:
        """The key of the row in focus."""
        return self.state.frame.focus
