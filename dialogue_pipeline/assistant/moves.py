"""The moves that a policy chooses among, and the mask that keeps it to those which make sense."""

from functools import cached_property
from typing import Final

from dialogue_pipeline.assistant.fill import fill, ranked, wants_another
from dialogue_pipeline.core import Act, Context, Decision, Domain, Intent, Ontology, Say, Wish

WELCOME: Final = Act(Say.WELCOME)
DESCRIBE: Final = Act("describe")  # offer a row, and say how it meets the wishes
NAME: Final = Act("name")  # offer a row by its name alone
ANSWER: Final = Act("answer")  # give the facts that were asked for
ANSWER_MORE: Final = Act("answer more")  # ... and those that may have been asked for
NO_MATCH: Final = Act(Say.NO_MATCH)
NO_SUCH: Final = Act("no such")  # name the one wish that no row meets
NO_OTHER: Final = Act("no other")
AGAIN: Final = Act("again")  # say the same as before
MORE: Final = Act(Say.MORE)
REPEAT: Final = Act(Say.REPEAT)

SURE = 0.9  # asking about a wish held more firmly than this wastes a turn
PLAUSIBLE = 0.02  # and so does asking about a value less likely than this
_MAYBE_ASKED = 0.1
_INTRODUCING_FACTS = 3  # said of a row that is asked for by name


def all_moves(ontology: Ontology) -> list[Act]:
    """A move is an act without values. The same move suits any wishes and any row."""
    questions = [Act(kind, slot) for kind in (Say.REQUEST, Say.CONFIRM, Say.SELECT) for slot in ontology.informable]
    plain = [WELCOME, DESCRIBE, NAME, ANSWER, ANSWER_MORE, NO_MATCH, NO_SUCH, NO_OTHER, AGAIN, MORE, REPEAT]
    return [*plain, *questions]


class Situation:
    """A context, and what the database says about it."""

    def __init__(self, context: Context, domain: Domain) -> None:
        self.context, self.domain, self.state = context, domain, context.state
        self.goals, frame = self.state.goals, self.state.frame
        self.query = domain.query(self.state)
        self.matches = domain.database.search(self.query)
        self.count = len(self.matches)
        self.ranked = {slot: ranked(belief) for slot, belief in frame.beliefs.items()}
        seen = {*frame.offered, frame.focus}
        self.all_offered = 0 < self.count <= len(seen) and seen.issuperset(self.matches)

    def allowed(self) -> list[Act]:
        """The moves that the database bears out, that ask nothing already known, and that ignore no clear question."""
        context, state = self.context, self.state
        if not context.acts:
            return [WELCOME]
        doubts = self._doubts()
        asked = state.asked
        idle = not (state.changed or asked or Intent.ALTERNATIVE in state.intents)
        again = [AGAIN] if idle and self._may_repeat() else []
        if again and Intent.REPEAT in state.intents:
            return again

        if not self.count:
            return [NO_MATCH, *([NO_SUCH] if self._hopeless else []), *doubts]
        if wants_another(state) and self.all_offered and not asked:
            return [NO_OTHER, *doubts]
        started = state.wishes or context.entity
        if started and asked:
            return [ANSWER, *([ANSWER_MORE] if self._maybe_asked else []), *doubts]
        moves = [*doubts, *again]
        if started:
            moves += [DESCRIBE, NAME] if not state.changed else [DESCRIBE]
            if self._maybe_asked and context.entity in self.matches:
                moves.append(ANSWER_MORE)
            is_particular = state.frame.by_name or not all(wish.is_plain for wish in state.wishes.values())
            if is_particular or (wants_another(state) and context.entity):
                return moves
        if not any(wish.extreme for wish in self.query.values()):
            moves += [Act(Say.REQUEST, slot) for slot in self.domain.ontology.searchable if slot not in self.goals]
        return [*moves, *([REPEAT] if idle or not moves else []), *([MORE] if idle and context.entity else [])]

    def plan(self, move: Act) -> list[Act]:
        """The acts of a move, still without values."""
        query, ontology = self.query, self.domain.ontology
        if move.type in (DESCRIBE.type, NAME.type, ANSWER.type, ANSWER_MORE.type):
            told = set(self.state.asked)
            if move == ANSWER_MORE:
                told.update(self._maybe_asked)
            elif move == DESCRIBE or (move == ANSWER and self.state.changed and not self.state.frame.by_name):
                told.update(query)
                if self.state.frame.by_name:
                    told.update(ontology.searchable[:_INTRODUCING_FACTS])
            facts = [Act(Say.INFORM, slot) for slot in ontology.names[1:] if slot in told]
            return [Act(Say.OFFER, ontology.name_slot), *facts]
        if move in (NO_MATCH, NO_SUCH, NO_OTHER):
            wishes = [Act(Say.NO_MATCH, slot) for slot in (self._hopeless if move == NO_SUCH else self._values)]
            return [*(wishes or [NO_MATCH]), *([Act(Say.EXCEPT, ontology.name_slot)] if move == NO_OTHER else [])]
        return [Act(act.type, act.slot) for act in self.context.acts] if move == AGAIN else [move]

    def decision(self, move: Act) -> Decision:
        return fill(self.plan(move), self.context, self.domain, self.query)

    def _doubts(self) -> list[Act]:
        """The questions about goals of which the tracker is not sure."""
        doubts = []
        for slot, values in self.ranked.items():
            if values and values[0][0] < SURE and (values[0][0] > PLAUSIBLE or slot in self.goals):
                doubts += [Act(Say.CONFIRM, slot), Act(Say.REQUEST, slot)]
                if len(values) > 1 and values[1][0] > PLAUSIBLE:
                    doubts.append(Act(Say.SELECT, slot))
        return doubts

    def _may_repeat(self) -> bool:
        """A "no match" is worked out afresh, and a question is not asked again once it has been answered."""
        for act in self.context.acts:
            if act.type == Say.OFFER:
                return self.context.entity in self.matches
        return all(
            act.type in (Say.WELCOME, Say.MORE) or (act.type == Say.REQUEST and act.slot not in self.goals)
            for act in self.context.acts
        )

    @property
    def _values(self) -> dict[str, str]:
        """The goals of the search that are values."""
        return {slot: wish.all_of[0] for slot, wish in self.query.items() if wish.all_of}

    @cached_property
    def _hopeless(self) -> list[str]:
        """The first slot whose value no row has, if there is one."""
        count = self.domain.database.count
        return [slot for slot, value in self._values.items() if not count({slot: Wish((value,))})][:1]

    @property
    def _maybe_asked(self) -> list[str]:
        return [
            slot
            for slot, p in self.state.request_beliefs.items()
            if p > _MAYBE_ASKED and slot not in self.state.requests
        ]
