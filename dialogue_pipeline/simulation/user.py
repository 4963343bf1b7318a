"""An agenda-based user (after Schatzmann et al. 2007), at the level of acts."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from dialogue_pipeline.assistant.readings import acts_of
from dialogue_pipeline.core import DONTCARE, NO_WISH, Act, Domain, Intent, Say
from dialogue_pipeline.simulation.goals import Goal

PATIENCE = 2
MAX_TURNS = 20

_AFFIRM, _NEGATE, _ANOTHER, _BYE = map(Act, (Intent.AFFIRM, Intent.NEGATE, Intent.ALTERNATIVE, Intent.BYE))


class User:
    """Pursues one goal. They say any one thing at most twice, and leave when they would have to say it again.

    Attributes:
        wishes: What they want at present.
        outcome: "success", or why they left; None while they go on.
        turns: How many turns they have taken.
        unasked: How many facts they were told without asking.
    """

    def __init__(self, goal: Goal, domain: Domain, random: Random) -> None:
        self.goal, self._domain, self._random = goal, domain, random
        self.outcome: str | None = None
        self.turns = 0
        self.unasked = 0
        # Where they are in their goal
        self._enter_stage(0)
        self._will_reject = goal.rejects
        # What they remember of the conversation
        self._entity: str | None = None
        self._rejected_entity: str | None = None
        self._last_answer: list[Act] = []
        self._times_said: dict[tuple[Act, object], int] = defaultdict(int)  # of an act, on an occasion
        self._asked_slots: set[str] = set()
        self._facts_told: set[tuple[str | None, str | None]] = set()  # rows and slots

    def _enter_stage(self, stage: int) -> None:
        self._stage, self.wishes = stage, self.goal.stages[stage]
        self._statements = acts_of(self.wishes, self._domain.ontology)
        self._matches = self._domain.database.search(self.wishes)

    def respond(self, acts: Sequence[Act]) -> tuple[Act, ...]:
        """The answer to the system's acts. It is empty when the user gives up."""
        answer, said = self._react(acts), []
        for act in answer:
            occasion = act, self._occasion(act, acts)
            if self._times_said[occasion] < PATIENCE:
                self._times_said[occasion] += 1
                said.append(act)
        if self.outcome is None and (not said or (said == [_ANOTHER] and len(answer) > 1)):
            self.outcome = f"would not say {' '.join(map(str, answer))} again"
        elif self.outcome is None and self.turns == MAX_TURNS:
            self.outcome = "ran out of turns"
        if self.outcome not in (None, "success"):
            return ()
        self.turns += 1
        self._last_answer = said
        self._asked_slots.update(act.slot for act in said if act.type == Intent.REQUEST and act.slot)
        return tuple(said)

    def _occasion(self, act: Act, heard: Sequence[Act]) -> object:
        """What makes saying the same act again a new thing to say: another row, question or goal."""
        if act.type == Intent.REQUEST:
            return self._entity
        if act.type in (Intent.AFFIRM, Intent.NEGATE):
            return tuple(question for question in heard if question.type == Say.CONFIRM)
        return self._stage if act.type == Intent.ALTERNATIVE else None

    def _react(self, acts: Sequence[Act]) -> list[Act]:
        types = {act.type for act in acts}
        if Say.NO_MATCH in types:
            return self._after_no_match(acts, Say.EXCEPT in types)
        if offer := next((act for act in acts if act.type == Say.OFFER), None):
            return self._after_offer(acts, offer.row)
        for act in acts:
            if act.type in (Say.CONFIRM, Say.IMPLY) and not self._is_right(act):
                return [_NEGATE, *self._about(act.slot)]
        for act in acts:
            if act.type == Say.CONFIRM:
                return [_AFFIRM]
            if act.type in (Say.REQUEST, Say.SELECT):
                if self._domain.ontology.name_slot in self.wishes:
                    return list(self._statements)
                return self._about(act.slot) + (self._unsaid(act.slot)[:1] if self._random.random() < 0.15 else [])
        if self._last_answer and self._last_answer[0] not in (_AFFIRM, _NEGATE) and Say.RESTART not in types:
            return self._last_answer
        if self._entity is not None and Say.RESTART not in types:
            return self._after_offer((), self._entity)
        wishes = self._unsaid() or list(self._statements)
        slots = {wish.slot for wish in self._random.sample(wishes, self._random.randint(1, len(wishes)))}
        return wishes if self._random.random() < 0.4 else [wish for wish in wishes if wish.slot in slots]

    def _after_no_match(self, acts: Sequence[Act], no_other: bool) -> list[Act]:
        for act in acts:
            if act.type == Say.NO_MATCH and act.slot and not self._is_right(act):
                if act.wish and act.wish.low and act.wish.high and len(self._about(act.slot)) == 1:
                    return [Act(Intent.INFORM, act.slot, DONTCARE)]  # only that lifts an end which they never set
                return self._about(act.slot)
        if not self._matches:
            return self._advance() if self._stage + 1 < len(self.goal.stages) else self._leave()
        if no_other and self._entity and self._fits(self._entity):
            self._rejected_entity = None
            return self._after_offer((), self._entity)
        return self._unsaid() or list(self._statements)

    def _after_offer(self, acts: Sequence[Act], entity: str | None) -> list[Act]:
        self._entity, ontology = entity, self._domain.ontology
        for act in acts:
            if act.type in (Say.INFORM, Say.UNKNOWN):
                self._facts_told.add((act.row, act.slot))
                self.unasked += act.slot not in ontology.informable and act.slot not in self._asked_slots
        if not self._fits(entity):
            search = self._domain.database.search
            missed = {slot: wish for slot, wish in self.wishes.items() if entity not in search({slot: wish})}
            extremes = {slot: wish for slot, wish in self.wishes.items() if wish.extreme}
            return acts_of(missed or extremes or self.wishes, ontology)
        if self._stage + 1 < len(self.goal.stages):
            return self._advance()
        if self._will_reject or entity == self._rejected_entity:
            self._will_reject, self._rejected_entity = False, entity
            return [_ANOTHER]
        wanted = [Act(Intent.REQUEST, slot) for slot in self.goal.requests if (entity, slot) not in self._facts_told]
        return (wanted if self._random.random() < 0.3 else wanted[:1]) or self._leave()

    def _fits(self, entity: str | None) -> bool:
        """Whether the row meets the wishes, and none that does comes nearer to an extreme."""
        table, matches = self._domain.database, self._matches
        ranked_by = [slot for slot, wish in self.wishes.items() if wish.extreme]
        return entity in matches and all(
            table.get(entity).get(slot) == table.get(next(iter(matches))).get(slot) for slot in ranked_by
        )

    def _advance(self) -> list[Act]:
        before = self.wishes
        self._enter_stage(self._stage + 1)
        changed = [slot for slot in sorted(before | self.wishes) if before.get(slot) != self.wishes.get(slot)]
        said = [act for slot in changed for act in self._about(slot)]
        for act in said:  # an earlier wish that comes back is news again
            self._times_said.pop((act, None), None)
        is_one_value = len(said) == 1 and said[0].value != DONTCARE
        return [_ANOTHER, *said] if is_one_value and self._random.random() < 0.5 else said

    def _leave(self) -> list[Act]:
        self.outcome = "success"
        return [_BYE]

    def _about(self, slot: str | None) -> list[Act]:
        """What they say when asked about that slot."""
        acts = [act for act in self._statements if act.slot == slot]
        if not acts and slot == self._domain.ontology.name_slot:
            return list(self._statements)
        only_against = all(act.type == Intent.DENY for act in acts)
        return [Act(Intent.INFORM, slot, DONTCARE), *acts] if only_against else acts

    def _unsaid(self, apart_from: str | None = None) -> list[Act]:
        """What they have yet to say. Beside an answer about one slot, only wishes that take a single act."""
        unsaid = [act for act in self._statements if not self._times_said[act, None] and act.slot != apart_from]
        return [act for act in unsaid if not apart_from or sum(a.slot == act.slot for a in self._statements) == 1]

    def _is_right(self, act: Act) -> bool:
        """Whether the system's view of that slot is the user's."""
        if act.wish is None:
            return Act(Intent.INFORM, act.slot, (act.value or "").casefold()) in self._about(act.slot)
        own, stated = self.wishes.get(act.slot or "", NO_WISH), act.wish
        if stated.none_of:
            return all(value.casefold() in own.none_of for value in stated.none_of)
        return stated in own.conditions()
