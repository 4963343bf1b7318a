"""The match tracker's evidence and labels as arrays.

Shapes: T turns, S slots, C candidates (one plausible value of one slot in one turn each), I types of user act.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Final, NamedTuple

import numpy as np

from dialogue_pipeline.core import UNHEARD, Dialogue, Intent, Say, Utterance
from dialogue_pipeline.models.trackers.match.evidence import NO_WISH, Bag, Evidence, EvidenceGatherer, Pair

# What a turn can do with a value that it mentions.
ROLES: Final = (Intent.INFORM, Intent.DENY, Intent.CONFIRM, *Intent.BOUNDS)
IMPOSSIBLE, CERTAIN = -1, -2  # in place of a candidate of the turn before

Numbering = Callable[[str], int]  # gives 0 for a symbol that is unknown


class Inputs(NamedTuple):
    """One bag per turn, then one per slot and one per candidate of that turn, for each turn.

    Attributes:
        symbols: The bags' symbols, end to end.
        weights: Their weights.
        sizes: The size of each bag.
        levels: Per bag: 0 for a turn, 1 for a slot, 2 for a candidate.
        candidate_slots: [C] Each candidate's slot.
        candidate_counts: [T] Each turn's number of candidates.
    """

    symbols: np.ndarray
    weights: np.ndarray
    sizes: np.ndarray
    levels: np.ndarray
    candidate_slots: np.ndarray
    candidate_counts: np.ndarray


class Labels(NamedTuple):
    """The labels of a dialogue.

    Attributes:
        positions: [C] The place of each candidate's turn in its dialogue.
        earlier: [C] How many candidates back the same value is in the turn before, or IMPOSSIBLE or CERTAIN.
        right: [C] Whether the candidate is its slot's goal.
        mentioned: [C] Whether the turn mentions the candidate's value.
        roles: [C, roles]
        requests: [T, S]
        intents: [T, I]
    """

    positions: np.ndarray
    earlier: np.ndarray
    right: np.ndarray
    mentioned: np.ndarray
    roles: np.ndarray
    requests: np.ndarray
    intents: np.ndarray


def to_inputs(turns: Sequence[Evidence], slots: Sequence[str], number: Numbering) -> Inputs:
    bags: list[Bag] = []
    levels: list[int] = []
    for turn in turns:
        bags += [turn.turn, *(turn.slots.get(slot, {}) for slot in slots), *turn.values.values()]
        levels += [0, *[1] * len(slots), *[2] * len(turn.values)]
    return Inputs(
        np.fromiter(map(number, chain.from_iterable(bags)), np.int32),
        np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32),
        np.array(list(map(len, bags)), np.int32),
        np.array(levels, np.int8),
        np.array([slots.index(slot) for turn in turns for slot, _ in turn.values], np.int32),
        np.array([len(turn.values) for turn in turns], np.int32),
    )


def to_example(
    dialogue: Dialogue,
    heard: Iterable[Utterance],
    gatherer: EvidenceGatherer,
    slots: Sequence[str],
    intents: Sequence[str],
    number: Numbering,
) -> tuple[Inputs, Labels]:
    """A value stays plausible from its first mention on. A goal that was never heard is labelled UNHEARD."""
    turns: list[Evidence] = []
    candidates: list[tuple[int, ...]] = []
    before: dict[Pair, int] = {}
    for position, (turn, utterance) in enumerate(zip(dialogue.turns, heard, strict=True)):
        if any(act.type == Say.RESTART for act in turn.system_acts):
            before = {}
        carried: dict[str, list[str]] = {}
        for slot, value in before:
            carried.setdefault(slot, []).append(value)
        turns.append(evidence := gatherer.gather(turn.system_acts, utterance, carried))
        goals = {slot: value if (slot, value) in evidence.values else UNHEARD for slot, value in turn.goals.items()}
        roles: dict[tuple, int] = {}
        for act in turn.user_acts:
            if act.type in ROLES:
                roles[act.slot, act.value] = roles.get((act.slot, act.value), 0) | 1 << ROLES.index(act.type)
        first = len(candidates)
        for pair in evidence.values:
            slot, value = pair
            earlier = len(candidates) - before[pair] if pair in before else CERTAIN if value == NO_WISH else IMPOSSIBLE
            right = goals.get(slot, NO_WISH) == value
            candidates.append((position, earlier, right, pair in evidence.mentioned, roles.get(pair, 0)))
        before = {pair: candidate for candidate, pair in enumerate(evidence.values, first)}
    positions, earlier_candidates, rights, mentioned, role_bits = np.array(candidates, np.int32).T
    labels = Labels(
        positions.copy(),
        earlier_candidates.copy(),
        rights.astype(bool),
        mentioned.astype(bool),
        (role_bits[:, None] >> np.arange(len(ROLES)) & 1).astype(bool),
        np.array([[slot in turn.requests for slot in slots] for turn in dialogue.turns]),
        np.array([[intent in turn.intents for intent in intents] for turn in dialogue.turns], bool),
    )
    return to_inputs(turns, slots, number), labels


def joined[Arrays: (Inputs, Labels)](parts: Sequence[Arrays]) -> Arrays:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))
