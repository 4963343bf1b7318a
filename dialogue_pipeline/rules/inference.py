"""Acts for turns that came without any: typed corpora, and the sentences of end-to-end systems."""

from collections.abc import Iterable

from dialogue_pipeline.domain import DONTCARE, Act, Decision, Domain, Intent, Query, Say
from dialogue_pipeline.rules.check import DENIALS, OTHERS
from dialogue_pipeline.rules.keywords import cued_intents
from dialogue_pipeline.text.generic import generic_words
from dialogue_pipeline.text.normalise import words


def user_acts(text: str, goals: dict[str, str], earlier: dict[str, str], requests: Iterable[str]) -> tuple[Act, ...]:
    """Cue words give the acts that labels lack, or a tracker would learn that "anything else?" means nothing."""
    informs = (Act(Intent.INFORM, slot, value) for slot, value in goals.items() if earlier.get(slot) != value)
    return (*map(Act, cued_intents(text)), *informs, *(Act(Intent.REQUEST, slot) for slot in requests))


class SystemActs:
    """Reads the acts off a system's sentence by the names, values and labels in it. They may well be false."""

    def __init__(self, domain: Domain) -> None:
        self._domain, self._split = domain, generic_words(domain)

    def read(self, text: str, goals: dict[str, str], entity: str | None) -> Decision:
        """`goals` and `entity` are the wishes and the row under discussion when the sentence was said."""
        ontology, database = self._domain.ontology, self._domain.database
        found, plain = self._split(text), set(words(text))
        stated = list(dict.fromkeys((word.slot, word.value) for word in found if word.slot and word.value))
        names = [value for slot, value in stated if slot == ontology.name_slot]
        wishes = [(slot, value) for slot, value in stated if slot in ontology.searchable]
        facts = [(slot, value) for slot, value in stated if slot not in ontology.informable]
        labels = dict.fromkeys(word.slot for word in found if word.slot in ontology.searchable and not word.value)
        requests = [Act(Say.REQUEST, slot) for slot in labels if "?" in text and slot not in {*goals, *dict(wishes)}]

        if names or facts:
            key = entity if not names or (entity or "").partition(" #")[0] == names[0] else names[0]
            row = database.rows.get(key or "", {})
            told = [(ontology.name_slot, name) for name in names[:1]] + wishes + facts
            spelled = [(s, row[s] if s in row and v in database.values(s, row[s]) else v) for s, v in told]
            return Decision(
                tuple(Act(Say.OFFER if s == ontology.name_slot else Say.INFORM, s, v) for s, v in spelled), key
            )
        hopeless = not database.search(Query({slot: value for slot, value in goals.items() if value != DONTCARE}))
        if DENIALS & plain and (wishes or hopeless):
            acts = [Act(Say.NO_MATCH, slot, value) for slot, value in wishes or goals.items()]
            excepted = [Act(Say.EXCEPT, ontology.name_slot, entity)] if OTHERS & plain and entity else []
            return Decision((*acts, *excepted))
        if hopeless or any(goals.get(slot) != value for slot, value in wishes):  # "there are several ..."
            return Decision((Act(Say.OTHER), *requests))
        asks = Say.CONFIRM if not requests and "?" in text else Say.IMPLY
        return Decision((*(Act(asks, *wish) for wish in wishes), *requests) or (Act(Say.OTHER),))
