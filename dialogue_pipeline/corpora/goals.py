"""A goal as somebody has typed it into a corpus or a wizard's form."""

import unicodedata

from dialogue_pipeline.core import Domain, InputError
from dialogue_pipeline.language.normalise import words


def read_goal(slot: str, typed: str, domain: Domain) -> str:
    """The goal in its one spelling. Plain text may be a value that no row has."""
    goal = " ".join(typed.casefold().split())
    if domain.knows(slot, goal):
        return goal
    values = domain.ontology[slot].values_of(goal) if goal and slot in domain.ontology.informable else []
    if len(values) != 1:
        raise InputError(f'"{typed}" cannot be a goal for {slot}. Give one value, or "dontcare".')
    (goal,), spelling = values, _spelling(values[0])
    if domain.knows(slot, goal) or not any(spelling):
        return goal
    alike = [known for known in domain.ontology.informable[slot] if _spelling(known) == spelling]
    if len(alike) > 1:
        raise InputError(f'"{typed}" could be {" or ".join(alike)}. Spell it as the table does.')
    return alike[0] if alike else goal


def _spelling(value: str) -> tuple[list[str], list[str]]:
    """What "North." shares with "north", and "mid-range" with "mid range", but not "★★" with "★" or "<5" with "5"."""
    return words(value), [char for char in value if unicodedata.category(char)[0] == "S" or char in "*/&"]
