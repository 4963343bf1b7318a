"""What a simulated user wants."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from dialogue_pipeline.domain import (
    DONTCARE,
    HIGHEST,
    LOWEST,
    Act,
    Context,
    Dialogue,
    Domain,
    InputError,
    Intent,
    Row,
    Task,
)
from dialogue_pipeline.domain.database import Matches
from dialogue_pipeline.domain.numbers import write_number
from dialogue_pipeline.rules.update import after_user, reading_of

Wishes = tuple[Act, ...]

FALLS_BACK = 0.3
HOPELESS = 0.05
REJECTS = 0.2
CHANGES_MIND = 0.1
BY_NAME = 0.05
_ATTEMPTS = 12


class Goal(NamedTuple):
    """The user's wishes, in the order in which they hold them; the last are final."""

    stages: tuple[Wishes, ...]
    requests: tuple[str, ...]
    rejects: bool


class Goals:
    """Draws goals from the tasks of real callers or, where there are none, from random rows.

    Args:
        by_name: The share of users who ask for a row by its name.
    """

    def __init__(self, domain: Domain, dialogues: Sequence[Dialogue] = (), by_name: float = BY_NAME) -> None:
        self.domain, self._by_name = domain, by_name
        self.tasks = [d.task for d in dialogues if d.task and not d.simulated and self._wishes_of(d.task)]
        if not domain.database or not (self.tasks or any(map(domain.database.index, domain.ontology.searchable))):
            raise InputError("No row has a value to search by, so users cannot be simulated. Give a table with some.")
        self.matches = lru_cache((1 << 28) // max(1 << 14, len(domain.database)))(self._search)  # a bit a row each

    def draw(self, random: Random) -> Goal:
        database, name_slot = self.domain.database, self.domain.ontology.name_slot
        row = database.rows[random.choice(database.keys)]
        if self.tasks:
            task = random.choice(self.tasks)
            final, requests = self._wishes_of(task), task.requests
        else:
            final, requests = self._from_row(row, random)
        if random.random() < self._by_name and name_slot in self.domain.ontology.informable:
            return Goal(((Act(Intent.INFORM, name_slot, row[name_slot].casefold()),),), requests, False)
        if random.random() < HOPELESS:
            final = self._varied(final, False, random) or final
        stages = [final]
        if random.random() < CHANGES_MIND and (earlier := self._varied(final, True, random)):
            stages.insert(0, earlier)
        if random.random() < FALLS_BACK and (first := self._varied(stages[0], False, random)):
            stages.insert(0, first)
        ordered = any(wish.value in (LOWEST, HIGHEST) for wish in final)
        return Goal(tuple(stages), requests, random.random() < REJECTS and not ordered)

    def _search(self, wishes: Wishes) -> Matches:
        beliefs = {
            wish.slot: {wish.value: 1.0} for wish in wishes if wish.type == Intent.INFORM and wish.slot and wish.value
        }
        reading = reading_of(beliefs, {}, {}, wishes, self.domain)
        return self.domain.matches(after_user(Context(), reading, self.domain).state)

    def _wishes_of(self, task: Task) -> Wishes:
        wishes = task.constraints.items()
        return tuple(
            Act(Intent.INFORM, s, value) for s, value in wishes if value != DONTCARE and self.domain.knows(s, value)
        )

    def _from_row(self, row: Row, random: Random) -> tuple[Wishes, tuple[str, ...]]:
        ontology, database = self.domain.ontology, self.domain.database
        while not (known := [s for s in ontology.searchable if s in row and database.values(s, row[s])]):
            row = database.rows[random.choice(database.keys)]
        slots = random.sample(known, min(len(known), random.choice((1, 2, 2, 3))))
        wishes: list[Act] = []
        for slot in slots:
            values = database.values(slot, row[slot])
            other = random.choice(ontology.informable[slot])
            if slot in ontology.numeric:
                wishes += self._about_number(slot, float(values[0]), wishes, random)
            elif other not in values and slot not in ontology.negations and random.random() < 0.12:
                wishes.append(Act(Intent.DENY, slot, other))
            else:
                count = 2 if len(values) > 1 and random.random() < 0.3 else 1
                wishes += [Act(Intent.INFORM, slot, value) for value in dict.fromkeys(random.sample(values, count))]
        others = [slot for slot in ontology.requestable if slot != ontology.name_slot and slot not in slots]
        weights = [1 if slot in ontology.informable else 3 for slot in others]
        requests = random.choices(others, weights, k=random.choice((1, 1, 2, 3))) if others else []
        return tuple(wishes), tuple(dict.fromkeys(requests))

    def _about_number(self, slot: str, number: float, earlier: list[Act], random: Random) -> list[Act]:
        """The number itself, a round bound that it keeps, or an extreme."""
        known = self.domain.ontology.informable[slot]
        kind = random.random()
        if kind < 0.2 and not any(wish.value in (LOWEST, HIGHEST) for wish in earlier):
            return [Act(Intent.INFORM, slot, random.choice((LOWEST, HIGHEST)))]
        if number <= 0 or kind < (0.6 if len(known) <= 12 else 0.28):
            return [Act(Intent.INFORM, slot, write_number(number))]
        spread = max(abs(float(random.choice(known)) - number) for _ in range(4)) or 1.0
        step = 10.0 ** math.floor(math.log10(spread)) / random.choice((1, 1, 2) if spread >= 10 or number % 1 else (1,))
        high, low = (math.floor(number / step) + 1) * step, max(0, math.ceil(number / step) - 1) * step
        bounds = [(Intent.UNDER, high), (Intent.OVER, low)]
        bounds += [(Intent.AT_MOST, math.ceil(number / step) * step), (Intent.AT_LEAST, number // step * step)]
        bounds = [(bound, end) for bound, end in bounds if end > 0]
        chosen = [(Intent.AT_LEAST, low), (Intent.AT_MOST, high)] if kind > 0.92 and low else random.sample(bounds, 1)
        return [Act(bound, slot, write_number(end)) for bound, end in chosen]

    def _varied(self, wishes: Wishes, matching: bool, random: Random) -> Wishes | None:
        """The wishes with one value changed or, failing that, one added, so that something matches or nothing does."""
        ontology = self.domain.ontology
        slots = [wish.slot for wish in wishes]
        for attempt in range(2 * _ATTEMPTS):
            slot = random.choice(slots if attempt < _ATTEMPTS else ontology.searchable)
            if slot is None or not ontology.informable[slot] or slots.count(slot) > 1:
                continue
            new = Act(Intent.INFORM, slot, random.choice(ontology.informable[slot]))
            old = wishes[slots.index(slot)] if slot in slots else new
            if old.type in Intent.BOUNDS:
                beyond = random.choice(
                    (1, 1, 0.6, 0.2) if old.type in (Intent.UNDER, Intent.AT_MOST) else (1, 1, 1.5, 4)
                )
                number = float(str(new.value))
                new = Act(old.type, slot, write_number(number if beyond == 1 else max(1, round(number * beyond))))
            varied = tuple(new if wish is old else wish for wish in wishes) if slot in slots else (*wishes, new)
            if varied != wishes and bool(self.matches(varied)) == matching:
                return varied
        return None
