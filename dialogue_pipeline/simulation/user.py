"""An agenda-based user (after Schatzmann et al. 2007), at the level of acts."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from dialogue_pipeline.domain import DONTCARE, HIGHEST, LOWEST, Act, Intent, Say
from dialogue_pipeline.domain.numbers import write_bound
from dialogue_pipeline.rules.update import reading_of
from dialogue_pipeline.simulation.goals import Goal, Goals

PATIENCE = 2
MAX_TURNS = 20

_AFFIRM, _NEGATE, _ANOTHER, _BYE = map(Act, (Intent.AFFIRM, Intent.NEGATE, Intent.ALTERNATIVE, Intent.BYE))


class User:
    """Pursues one goal. They say any one thing at most twice, and leave when they would have to say it again.

    Attributes:
        outcome: "success", or why they left; None while they go on.
        turns: How many turns they have taken.
        unasked: How many facts they were told without asking.
    """

    def __init__(self, goal: Goal, goals: Goals, random: Random) -> None:
        self.goal, self._goals, self._random = goal, goals, random
        self._domain = goals.domain
        self.outcome: str | None = None
        self.turns = self.unasked = self._stage = 0
        self._rejects = goal.rejects
        self._rejected: str | None = None
        self._said: Counter[tuple] = Counter()
        self._told: set[tuple[str | None, str | None]] = set()
        self._asked: set[str] = set()
        self._last: list[Act] = []
        self._entity: str | None = None

    @property
    def wishes(self) -> tuple[Act, ...]:
        return self.goal.stages[self._stage]

    def respond(self, acts: Sequence[Act], entity: str | None) -> tuple[Act, ...]:
        """The answer to the system's acts about that row. It is empty when the user gives up."""
        answer = self._react(acts, entity)
        subject = tuple(act for act in acts if act.type == Say.CONFIRM)
        said = []
        for act in answer:
            key = (
                act,
                self._entity
                if act.type == Intent.REQUEST
                else subject
                if act in (_AFFIRM, _NEGATE)
                else self._stage * (act == _ANOTHER),
            )
            if self._said[key] < PATIENCE:
                self._said[key] += 1
                said.append(act)
        if self.outcome is None and (not said or (said == [_ANOTHER] and len(answer) > 1)):
            self.outcome = f"would not say {' '.join(map(str, answer))} again"
        elif self.outcome is None and self.turns == MAX_TURNS:
            self.outcome = "ran out of turns"
        if self.outcome not in (None, "success"):
            return ()
        self.turns += 1
        self._last = said
        self._asked.update(act.slot for act in said if act.type == Intent.REQUEST and act.slot)
        return tuple(said)

    def start_over(self) -> None:
        self._said.clear()
        self._last, self._entity = [], None

    def _react(self, acts: Sequence[Act], entity: str | None) -> list[Act]:
        types = {act.type for act in acts}
        if Say.NO_MATCH in types:
            return self._after_no_match(acts, Say.EXCEPT in types)
        if Say.OFFER in types:
            return self._after_offer(acts, entity)
        for act in acts:
            if act.type in (Say.CONFIRM, Say.IMPLY) and not self._is_right(act):
                return [_NEGATE, *self._about(act.slot)]
        for act in acts:
            if act.type == Say.CONFIRM:
                return [_AFFIRM]
            if act.type in (Say.REQUEST, Say.SELECT):
                if self.wishes[0].slot == self._domain.ontology.name_slot:
                    return list(self.wishes)
                return self._about(act.slot) + (self._unsaid(act.slot)[:1] if self._random.random() < 0.15 else [])
        if self._last and self._last[0] not in (_AFFIRM, _NEGATE) and Say.RESTART not in types:
            return self._last
        if self._entity is not None and Say.RESTART not in types:
            return self._after_offer((), self._entity)
        wishes = self._unsaid() or list(self.wishes)
        slots = {wish.slot for wish in self._random.sample(wishes, self._random.randint(1, len(wishes)))}
        return wishes if self._random.random() < 0.4 else [wish for wish in wishes if wish.slot in slots]

    def _after_no_match(self, acts: Sequence[Act], no_other: bool) -> list[Act]:
        for act in acts:
            if act.type in (Say.NO_MATCH, Say.WITHOUT, Say.WITHIN) and act.slot and not self._is_right(act):
                if act.type == Say.WITHIN and " and " in str(act.value) and len(self._about(act.slot)) == 1:
                    return [Act(Intent.INFORM, act.slot, DONTCARE)]  # only that lifts an end which they never set
                return self._about(act.slot)
        if not self._goals.matches(self.wishes):
            return self._advance() if self._stage + 1 < len(self.goal.stages) else self._leave()
        if no_other and self._entity and self._fits(self._entity):
            self._rejected = None
            return self._after_offer((), self._entity)
        return self._unsaid() or list(self.wishes)

    def _after_offer(self, acts: Sequence[Act], entity: str | None) -> list[Act]:
        self._entity, ontology = entity, self._domain.ontology
        for act in acts:
            if act.type in (Say.INFORM, Say.UNKNOWN):
                self._told.add((entity, act.slot))
                self.unasked += act.slot not in ontology.informable and act.slot not in self._asked
        if not self._fits(entity):
            missed = {wish.slot for wish in self.wishes if entity not in self._goals.matches((wish,))}
            extremes = [wish for wish in self.wishes if wish.value in (LOWEST, HIGHEST)]
            return [wish for wish in self.wishes if wish.slot in missed] or extremes or list(self.wishes)
        if self._stage + 1 < len(self.goal.stages):
            return self._advance()
        if self._rejects or entity == self._rejected:
            self._rejects, self._rejected = False, entity
            return [_ANOTHER]
        wanted = [Act(Intent.REQUEST, slot) for slot in self.goal.requests if (entity, slot) not in self._told]
        return (wanted if self._random.random() < 0.3 else wanted[:1]) or self._leave()

    def _fits(self, entity: str | None) -> bool:
        matches, database = self._goals.matches(self.wishes), self._domain.database
        if entity is None or entity not in matches:
            return False
        ranked_by = [
            wish.slot or "" for wish in self.wishes if wish.value in (LOWEST, HIGHEST) and wish.slot in database.numeric
        ]
        rows = database.rows
        return all(rows[entity].get(slot) == rows[next(iter(matches))].get(slot) for slot in ranked_by)

    def _advance(self) -> list[Act]:
        before = self.wishes
        self._stage += 1
        changed = {wish.slot for wish in set(before) ^ set(self.wishes)}
        said = [act for slot in sorted(filter(None, changed)) for act in self._about(slot)]
        for act in said:  # an earlier wish that comes back is news again
            self._said.pop((act, 0), None)
        return (
            [_ANOTHER, *said] if len(said) == 1 and said[0].value != DONTCARE and self._random.random() < 0.5 else said
        )

    def _leave(self) -> list[Act]:
        self.outcome = "success"
        return [_BYE]

    def _about(self, slot: str | None) -> list[Act]:
        wishes = [wish for wish in self.wishes if wish.slot == slot]
        if not wishes and slot == self._domain.ontology.name_slot:
            return list(self.wishes)
        only_against = all(wish.type == Intent.DENY for wish in wishes)
        return [Act(Intent.INFORM, slot, DONTCARE), *wishes] if only_against else wishes

    def _unsaid(self, apart_from: str | None = None) -> list[Act]:
        unsaid = [wish for wish in self.wishes if not self._said[wish, 0] and wish.slot != apart_from]
        return [wish for wish in unsaid if not apart_from or sum(w.slot == wish.slot for w in self.wishes) == 1]

    def _is_right(self, act: Act) -> bool:
        """Whether the system's view of that slot is the user's."""
        wishes = self._about(act.slot)
        if act.type == Say.WITHIN:
            bound = reading_of({}, {}, {}, wishes, self._domain).bounds.get(str(act.slot))
            return bound is not None and write_bound(bound) == act.value
        kind = Intent.DENY if act.type == Say.WITHOUT else Intent.INFORM
        return Act(kind, act.slot, (act.value or "").casefold()) in wishes
