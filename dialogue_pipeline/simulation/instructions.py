"""A goal as instructions for a person."""

from random import Random

from dialogue_pipeline.domain import HIGHEST, LOWEST, Act, Domain, Intent, Task
from dialogue_pipeline.rules.templates import listed, phrase
from dialogue_pipeline.simulation.goals import Goals


def draw_task(goals: Goals, random: Random) -> Task:
    """Its wishes are plain values, since those are what a wizard's form records."""
    goal = goals.draw(random)
    while not all(w.type == Intent.INFORM and w.value not in (LOWEST, HIGHEST) for of in goal.stages for w in of):
        goal = goals.draw(random)
    domain, ontology = goals.domain, goals.domain.ontology
    first, final = (tuple({wish.slot: wish for wish in goal.stages[n]}.values()) for n in (0, -1))
    if goals.matches(first):
        first = final
    text = f"Find the right {ontology.noun}: one that {_wanted(first, domain)}."
    if first != final:
        text += f" If there is none, ask for one that {_wanted(final, domain)}."
    if goal.rejects:
        text += " Do not take the first offer: ask for another."
    if goal.requests:
        text += f" Find out its {listed([ontology.label(slot) for slot in goal.requests])}."
    return Task({str(wish.slot): str(wish.value) for wish in final}, goal.requests, text)


def _wanted(wishes: tuple[Act, ...], domain: Domain) -> str:
    spelled = (Act(wish.type, wish.slot, domain.spelled(str(wish.slot), str(wish.value))) for wish in wishes)
    return listed([phrase(wish, domain.ontology) for wish in spelled])
