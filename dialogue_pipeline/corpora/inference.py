"""Acts for turns that were recorded without any."""

from collections.abc import Iterable

from msgspec.structs import replace

from dialogue_pipeline.domain import DONTCARE, Act, Domain, Intent, Query, Say
from dialogue_pipeline.rules.check import DENIALS
from dialogue_pipeline.text.matcher import LABEL, Matcher
from dialogue_pipeline.text.normalise import normalise, words


def user_acts(goals: dict[str, str], earlier: dict[str, str], requests: Iterable[str]) -> tuple[Act, ...]:
    informs = (Act(Intent.INFORM, slot, value) for slot, value in goals.items() if earlier.get(slot) != value)
    return (*informs, *(Act(Intent.REQUEST, slot) for slot in requests))


class SystemActs:
    """Reads the acts off a system's sentence by the names, values and labels in it."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        ontology = domain.ontology
        names = {ontology.name_slot: tuple(domain.database.index(ontology.name_slot))}
        self._matcher = Matcher(replace(ontology, informable=ontology.informable | names), near=False)

    def read(self, text: str, goals: dict[str, str], first: bool) -> tuple[Act, ...]:
        """`goals` are those that the sentence answers."""
        ontology, database = self._domain.ontology, self._domain.database
        sentence, plain = words(text), f" {normalise(text)} "
        matches = self._matcher.find(sentence)
        named = [
            m.value for m in matches if m.slot == ontology.name_slot and m.value not in (LABEL, *ontology.homonyms)
        ]
        if named and named[0] in database.rows:
            row = database.rows[named[0]]
            told = [slot for slot in ontology.slots[1:] if slot in row and f" {normalise(row[slot])} " in plain]
            return (
                Act(Say.OFFER, ontology.name_slot, row[ontology.name_slot]),
                *(Act(Say.INFORM, s, row[s]) for s in told),
            )
        if first:
            return (Act(Say.WELCOME),)
        wishes = {slot: value for slot, value in goals.items() if value != DONTCARE}
        if DENIALS.intersection(sentence) and wishes and not database.search(Query(wishes)):
            return tuple(Act(Say.NO_MATCH, slot, value) for slot, value in wishes.items())
        asked = [m.slot for m in matches if m.value == LABEL and m.slot in ontology.searchable and m.slot not in goals]
        return tuple(Act(Say.REQUEST, slot) for slot in dict.fromkeys(asked) if "?" in text) or (Act(Say.OTHER),)
