"""Labelled dialogues between simulated users and the rule policy."""

from random import Random

from msgspec.structs import replace

from dialogue_pipeline.assistant.advice import advice
from dialogue_pipeline.assistant.pipeline import act
from dialogue_pipeline.assistant.policy import RulePolicy
from dialogue_pipeline.assistant.readings import acts_of, reading_of
from dialogue_pipeline.assistant.update import after_system, after_user
from dialogue_pipeline.core import DONTCARE, NO_WISH, Act, Context, Decision, Dialogue, Domain, Intent, Say, Task, Turn
from dialogue_pipeline.core.acts import raised_slots
from dialogue_pipeline.language.replies import render
from dialogue_pipeline.simulation.goals import Goals
from dialogue_pipeline.simulation.speaker import Speaker
from dialogue_pipeline.simulation.user import User

VOICE = "simulated"
_UPSETTING = Intent.DENY, Intent.AFFIRM, Intent.RESTART, Intent.INFORM, *Intent.BOUNDS  # the agenda no longer fits
_LONGEST = 14


def simulate_dialogues(domain: Domain, count: int, split: str, seed: int = 0) -> tuple[Dialogue, ...]:
    """Each split is worded with patterns of its own."""
    random = Random(f"{split} {seed}")
    writer = _Writer(domain, Speaker(domain, random, split), random)
    return tuple(writer.dialogue(f"simulated-{split}-{number}") for number in range(count))


class _Writer:
    """Users here also stray from their agenda, and the system sometimes asks needless questions: a tracker must
    have seen the answers to those. Such system turns are marked faulty, so that no policy imitates them.
    """

    def __init__(self, domain: Domain, speaker: Speaker, random: Random) -> None:
        self._domain, self._ontology, self._speaker, self._random = domain, domain.ontology, speaker, random
        self._goals = Goals(domain, by_name=0.1)

    def dialogue(self, id: str) -> Dialogue:
        random, context, turns = self._random, Context(), []
        user = self._new_user()
        for index in range(_LONGEST):
            odd = self._odd_question(context, user) if index and random.random() < 0.3 else None
            (context,) = [after_system(context, Decision(odd))] if odd else act(RulePolicy(), [context], self._domain)
            plain_acts = context.acts
            context = replace(
                context, acts=plain_acts + (advice(context, self._domain) if random.random() < 0.7 else ())
            )
            said, kind = self._detour(context), random.choice(("chat", "chat", "vague"))
            if said is None:
                said = self._embellished(user.respond(context.acts), context, user)
                if not said:
                    break
            elif any(a.type in _UPSETTING for a in said):
                user = self._new_user()
            text = self._speaker.say(said, raised_slots(context.acts), kind)
            heard = self._labelled(context, said)
            requests, reply = tuple(sorted(heard.state.requests)), render(context.acts, self._ontology)
            faulty = odd is not None or context.acts != plain_acts
            turns.append(Turn(index, context.acts, reply, text, said, heard.state.goals, requests, faulty=faulty))
            context = heard
            if user.outcome:
                break
        goals = {slot: wish.goal for slot, wish in user.goal.stages[-1].items() if wish.goal}
        task = Task(goals, user.goal.requests, success=user.outcome == "success")
        return Dialogue(id, tuple(turns), task, VOICE, simulated=True)

    def _new_user(self) -> User:
        return User(self._goals.draw(self._random), self._domain, self._random)

    def _labelled(self, context: Context, said: tuple[Act, ...]) -> Context:
        intents = {a.type: 1.0 for a in said}
        agreed = [a for a in context.acts if a.type == Say.CONFIRM] if Intent.AFFIRM in intents else []
        informs = (*agreed, *(a for a in said if a.type == Intent.INFORM))
        beliefs = {str(a.slot): {str(a.value).casefold(): 1.0} for a in informs}
        requests = {str(a.slot): 1.0 for a in said if a.type == Intent.REQUEST}
        return after_user(context, reading_of(beliefs, requests, intents, said, self._domain), self._domain)

    def _any_value(self, slot: str) -> str:
        return self._random.choice(self._ontology.informable[slot] or (DONTCARE,))

    def _odd_question(self, context: Context, user: User) -> tuple[Act, ...] | None:
        random, slot = self._random, self._random.choice(self._ontology.searchable)
        if context.state.asked or context.state.intents & {Intent.RESTART, Intent.ALTERNATIVE}:
            return None
        wished = user.wishes.get(slot, NO_WISH).goal or DONTCARE
        other = self._any_value(slot)
        kind = random.choice((*[Say.REQUEST] * 6, Say.CONFIRM, Say.CONFIRM, Say.SELECT))
        if kind == Say.REQUEST:
            second = random.choice((slot, slot, random.choice(self._ontology.searchable)))
            return tuple(Act(kind, asked) for asked in dict.fromkeys((slot, second)))
        values = [random.choice((wished, wished, other))] if kind == Say.CONFIRM else [wished, other]
        return tuple(Act(kind, slot, value) for value in dict.fromkeys(values))

    def _detour(self, context: Context) -> tuple[Act, ...] | None:
        """Something off the agenda, or None."""
        random, ontology = self._random, self._ontology
        types = {a.type for a in context.acts}
        if Say.RELAX in types and random.random() < 0.3:
            dropped = tuple(Act(Intent.INFORM, a.slot, DONTCARE) for a in context.acts if a.type == Say.RELAX)
            return random.choice(
                ((Act(Intent.AFFIRM),), (Act(Intent.AFFIRM),), dropped, dropped, (Act(Intent.NEGATE),))
            )
        if Say.REQUEST in types and random.random() < 0.5:  # a tracker needs practice to tell small talk from "any"
            return random.choice(((), (Act(Intent.INFORM, raised_slots(context.acts)[0], DONTCARE),)))
        if random.random() > 0.3:
            return None
        slot = random.choice(ontology.searchable)
        kind = ontology[slot].kind
        plain = not kind.implicit
        row = self._domain.database.get(context.entity) if Say.OFFER in types else None
        options: list[tuple[Act, ...]] = [(), (), (Act(random.choice((Intent.HELLO, Intent.REPEAT, Intent.RESTART))),)]
        options += [
            (Act(Intent.REQUEST, s),) for s in raised_slots(context.acts) or [slot] if s in ontology.requestable
        ]
        if ontology.scales and (wished := self._number_wish()):
            options += [wished] * 4
        if plain and Say.CONFIRM not in types:
            denial = Act(
                Intent.DENY, slot, random.choice((context.state.goals.get(slot), None)) or self._any_value(slot)
            )
            others = [act for act in self._any_wishes() if act.slot not in (slot, ontology.name_slot)]
            options += [(denial,), *[(denial, *others[:2])] * 3]
        if row is not None:
            asked = random.sample(ontology.requestable, min(len(ontology.requestable), random.choice((1, 1, 1, 2, 3))))
            options += [(Act(Intent.REQUEST, slot),)] * 2
            if context.state.goals.get(slot, DONTCARE) != DONTCARE:
                options += [(Act(Intent.INFORM, slot, context.state.goals[slot]),)] * 2
            options += [(Act(Intent.THANKS),), (Act(Intent.ALTERNATIVE),)] * 2
            options += [tuple(Act(Intent.REQUEST, slot) for slot in asked)] * 3
            options += [
                (Act(random.choice((Intent.THANKS, Intent.ACKNOWLEDGE, Intent.RESTART))),),
                (Act(Intent.ALTERNATIVE),),
            ]
            if not kind.binary:
                options += [(Act(Intent.CONFIRM, slot, self._any_value(slot)),)] * 2
            if plain and slot in row:
                options.append((Act(Intent.DENY, slot, random.choice(ontology[slot].values_of(row[slot]))),))
            if kind.several and context.state.goals.get(slot, DONTCARE) != DONTCARE:
                options += [(Act(Intent.ALSO), Act(Intent.INFORM, slot, self._any_value(slot)))] * 4
            if ontology.name_slot in ontology.informable and random.random() < 0.3:
                options.append((Act(Intent.DENY, ontology.name_slot, row[ontology.name_slot].casefold()),))
        chosen = random.choice(options)
        return None if any(a.value == DONTCARE for a in chosen) else chosen

    def _number_wish(self) -> tuple[Act, ...]:
        """There are many more ways to wish for a number than for a word, so they get more practice."""
        return tuple(act for act in self._any_wishes() if act.slot in self._ontology.scales)

    def _any_wishes(self) -> list[Act]:
        return acts_of(self._goals.draw(self._random).stages[0], self._ontology)

    def _questions(self, user: User) -> tuple[Act, ...]:
        slots = (slot for slot in user.goal.requests[:2] if not self._ontology[slot].kind.binary)
        return tuple(Act(Intent.REQUEST, slot) for slot in slots)

    def _embellished(self, said: tuple[Act, ...], context: Context, user: User) -> tuple[Act, ...]:
        """People put more into one message than an agenda does."""
        random, ontology = self._random, self._ontology
        if said == (Act(Intent.BYE),) and random.random() < 0.5:
            return (Act(Intent.THANKS), *said)
        if said[1:] and said[0].type == Intent.NEGATE and random.random() < 0.35:
            said = random.choice((said[1:], said[1:], said[:1]))
        wishes = [a for a in said if a.type == Intent.INFORM and a.value != DONTCARE]
        if not wishes:
            indifferent = said and said[-1].value == DONTCARE and random.random() < 0.15
            return said + (self._questions(user) if indifferent else ())
        said = tuple(a for a in said if a.type != Intent.ALTERNATIVE)
        named, slots = wishes[0].slot == ontology.name_slot, {*user.wishes, *(act.slot for act in said)}
        if not named and random.random() < 0.15 and (free := [s for s in ontology.searchable if s not in slots]):
            said += (Act(Intent.INFORM, random.choice(free), DONTCARE),)
        if random.random() < (0.5 if named else 0.12):
            said += self._questions(user)
        old = context.state.goals.get(slot := str(wishes[0].slot), DONTCARE)
        if (
            old not in (DONTCARE, *(w.value for w in said))
            and not ontology[slot].kind.implicit
            and not named
            and random.random() < 0.15
        ):
            said = random.choice(((*said, Act(Intent.DENY, slot, old)), (Act(Intent.DENY, slot, old), *said)))
        return (Act(Intent.HELLO), *said) if context.acts[0].type == Say.WELCOME and random.random() < 0.15 else said
