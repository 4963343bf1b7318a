"""A goal as instructions for a person."""

from random import Random

from dialogue_pipeline.core import Act, Domain, Intent, Task, Wishes
from dialogue_pipeline.language.phrases import listed, phrase
from dialogue_pipeline.simulation.goals import Goals


def draw_task(goals: Goals, random: Random) -> Task:
    """Its wishes are plain values, since those are what a wizard's form records."""
    goal = goals.draw(random)
    while not all(len(wish.all_of) == 1 for wishes in goal.stages for wish in wishes.values()):
        goal = goals.draw(random)
    domain, ontology = goals.domain, goals.domain.ontology
    first, final = goal.stages[0], goal.stages[-1]
    if domain.database.count(first):
        first = final
    text = f"Find the right {ontology.noun}: one that {_wanted(first, domain)}."
    if first != final:
        text += f" If there is none, ask for one that {_wanted(final, domain)}."
    if goal.rejects:
        text += " Do not take the first offer: ask for another."
    if goal.requests:
        text += f" Find out its {listed([ontology.label(slot) for slot in goal.requests])}."
    return Task({slot: wish.all_of[0] for slot, wish in final.items()}, goal.requests, text)


def _wanted(wishes: Wishes, domain: Domain) -> str:
    acts = (Act(Intent.INFORM, slot, domain.spelled(slot, wish.all_of[0])) for slot, wish in wishes.items())
    return listed([phrase(act, domain.ontology) for act in acts])
