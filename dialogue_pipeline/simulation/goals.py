"""What a simulated user wants."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from dialogue_pipeline.core import Dialogue, Domain, InputError, Row, Scale, Slot, Task
from dialogue_pipeline.core.wishes import DONTCARE, EXTREMES, End, Wish, Wishes

FALLS_BACK = 0.3
HOPELESS = 0.05
REJECTS = 0.2
CHANGES_MIND = 0.1
BY_NAME = 0.05
_ATTEMPTS = 12
_RULES_OUT = 0.12  # the share of wishes that are against another value
_TWO_OF_A_LIST = 0.3
_PERIOD = 0.25  # the share of ranges of times or dates that are a part of the day, or a month
_FEW_VALUES = 12  # in a column like Stars, people name one number more often than a bound
# The shares of wishes about a number: an extreme; that or the number itself, among few and many; all but "between".
_EXTREME, _EXACT_OF_FEW, _EXACT_OF_MANY, _ONE_ENDED = 0.2, 0.6, 0.28, 0.92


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
        self._table, self._ontology = domain.database, domain.ontology
        self.tasks = [d.task for d in dialogues if d.task and not d.simulated and self._wishes_of(d.task)]
        if not self._table or not (self.tasks or any(map(self._table.distinct, self._ontology.searchable))):
            raise InputError("No row has a value to search by, so users cannot be simulated. Give a table with some.")
        self._keys = list(self._table.search({}))

    def draw(self, random: Random) -> Goal:
        row, name_slot = self._any_row(random), self._ontology.name_slot
        if self.tasks:
            task = random.choice(self.tasks)
            final, requests = self._wishes_of(task), task.requests
        else:
            final, requests = self._from_row(row, random)
        if random.random() < self._by_name and name_slot in self._ontology.informable:
            return Goal(({name_slot: Wish((row[name_slot].casefold(),))},), requests, False)
        if random.random() < HOPELESS:
            final = self._varied(final, False, random) or final
        stages = [final]
        if random.random() < CHANGES_MIND and (earlier := self._varied(final, True, random)):
            stages.insert(0, earlier)
        if random.random() < FALLS_BACK and (first := self._varied(stages[0], False, random)):
            stages.insert(0, first)
        return Goal(tuple(stages), requests, random.random() < REJECTS and not _ranks(final))

    def _any_row(self, random: Random) -> Row:
        return self._table.get(random.choice(self._keys))

    def _wishes_of(self, task: Task) -> Wishes:
        goals = ((slot, goal) for slot, goal in task.constraints.items() if goal != DONTCARE)
        return {slot: self._ontology[slot].wish_for(goal) for slot, goal in goals if self.domain.knows(slot, goal)}

    def _from_row(self, row: Row, random: Random) -> tuple[Wishes, tuple[str, ...]]:
        """Up to three wishes that the row meets, and up to three questions: mostly about facts, such as a phone."""
        ontology = self._ontology
        while not (known := [s for s in ontology.searchable if s in row and ontology[s].values_of(row[s])]):
            row = self._any_row(random)
        wishes: Wishes = {}
        for slot in random.sample(known, min(len(known), random.choice((1, 2, 2, 3)))):
            wishes[slot] = _wish_met_by(row[slot], ontology[slot], not _ranks(wishes), random)
        others = [slot for slot in ontology.requestable if slot != ontology.name_slot and slot not in wishes]
        weights = [1 if slot in ontology.informable else 3 for slot in others]
        requests = random.choices(others, weights, k=random.choice((1, 1, 2, 3))) if others else []
        return wishes, tuple(dict.fromkeys(requests))

    def _varied(self, wishes: Wishes, matching: bool, random: Random) -> Wishes | None:
        """The wishes with one value changed or, failing that, one added, so that something matches or nothing does."""
        for attempt in range(2 * _ATTEMPTS):
            slot = self._ontology[random.choice(list(wishes) if attempt < _ATTEMPTS else self._ontology.searchable)]
            old = wishes.get(slot.name, Wish())
            if not slot.values or old.all_of[1:] or (old.low and old.high):  # only a wish for one thing is varied
                continue
            value = random.choice(slot.values)
            new = _moved(old, value, slot.scale, random) if old.has_range and slot.scale else Wish((value,))
            varied = wishes | {slot.name: new}
            if new != old and bool(self._table.count(varied)) == matching:
                return varied
        return None


def _ranks(wishes: Wishes) -> bool:
    return any(wish.extreme for wish in wishes.values())


def _wish_met_by(cell: str, slot: Slot, may_rank: bool, random: Random) -> Wish:
    values, other = slot.values_of(cell), random.choice(slot.values)
    if scale := slot.scale:
        number, luck = scale.read(values[0]) or 0.0, random.random()
        if luck < _EXTREME and may_rank:
            return slot.wish_for(random.choice(EXTREMES))
        if number <= 0 or luck < (_EXACT_OF_FEW if len(slot.values) <= _FEW_VALUES else _EXACT_OF_MANY):
            return Wish((values[0],))
        if (period := scale.period(number)) and random.random() < _PERIOD:
            return Wish(low=End(period[1]), high=End(period[2]))
        spread = max(abs((scale.read(random.choice(slot.values)) or 0.0) - number) for _ in range(4)) or 1.0
        return _range_around(number, scale.round_step(number, spread, random), luck > _ONE_ENDED, scale, random)
    if other not in values and not slot.kind.binary and random.random() < _RULES_OUT:
        return Wish(none_of=(other,))
    count = 2 if slot.kind.several and len(values) > 1 and random.random() < _TWO_OF_A_LIST else 1
    return Wish(tuple(dict.fromkeys(random.sample(values, count))))


def _range_around(number: float, step: float, both_ends: bool, scale: Scale, random: Random) -> Wish:
    """A range with round ends above zero that has the number in it."""

    def end(steps: int, open: bool = False) -> End:
        return End(scale.read(scale.write(steps * step)) or 0.0, open)  # as it is said, without a float's error

    floor, ceiling = math.floor(number / step), math.ceil(number / step)
    if both_ends and ceiling > 1:
        return Wish(low=end(ceiling - 1), high=end(floor + 1))
    ranges = [Wish(high=end(floor + 1, open=True)), Wish(low=end(max(0, ceiling - 1), open=True))]
    ranges += [Wish(high=end(ceiling)), Wish(low=end(floor))]
    return random.choice([wish for wish in ranges if wish.low is None or wish.low.number > 0])


def _moved(wish: Wish, value: str, scale: Scale, random: Random) -> Wish:
    """A range with its one end at that value, or sometimes far enough past it that no row may be left."""
    factor = random.choice((1, 1, 0.6, 0.2) if wish.high else (1, 1, 1.5, 4))
    number = scale.read(value) or 0.0
    if factor != 1:
        number = scale.read(scale.write(max(1, round(number * factor)))) or number  # unless that is off the scale
    return Wish(low=wish.low and replace(wish.low, number=number), high=wish.high and replace(wish.high, number=number))
