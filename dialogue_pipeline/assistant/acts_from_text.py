"""Acts for turns that came without any: typed corpora, and the sentences of end-to-end systems."""

from collections.abc import Iterable

from dialogue_pipeline.core import Act, Decision, Domain, Intent, Say, plain_wishes
from dialogue_pipeline.language.cues import DENIALS, OTHERS, cued_intents
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.language.slot_tokens import splitter


def user_acts(text: str, goals: dict[str, str], earlier: dict[str, str], requests: Iterable[str]) -> tuple[Act, ...]:
    """Cue words give the acts that labels lack, or a tracker would learn that "anything else?" means nothing."""
    informs = (Act(Intent.INFORM, slot, value) for slot, value in goals.items() if earlier.get(slot) != value)
    return (*map(Act, cued_intents(text)), *informs, *(Act(Intent.REQUEST, slot) for slot in requests))


def system_acts(text: str, goals: dict[str, str], entity: str | None, domain: Domain) -> Decision:
    """Reads the acts off a system's sentence by the names, values and labels in it. They may well be false.

    `goals` and `entity` are the wishes and the row under discussion when the sentence was said.
    """
    ontology = domain.ontology
    found, plain = splitter(domain)(text), set(words(text))
    stated = list(dict.fromkeys((word.slot, word.value) for word in found if word.slot and word.value))
    names = [value for slot, value in stated if slot == ontology.name_slot]
    wishes = [(slot, value) for slot, value in stated if slot in ontology.searchable]
    facts = [(slot, value) for slot, value in stated if slot not in ontology.informable]
    labels = dict.fromkeys(word.slot for word in found if word.slot in ontology.searchable and not word.value)
    requests = [Act(Say.REQUEST, slot) for slot in labels if "?" in text and slot not in {*goals, *dict(wishes)}]

    if names or facts:
        return _about_row(names[0] if names else None, wishes + facts, entity, domain)
    hopeless = not domain.database.count(plain_wishes(goals))
    if DENIALS & plain and (wishes or hopeless):
        acts = [Act(Say.NO_MATCH, slot, value) for slot, value in wishes or goals.items()]
        excepted = [Act(Say.EXCEPT, ontology.name_slot, _name(entity, domain))] if OTHERS & plain and entity else []
        return Decision((*acts, *excepted))
    if hopeless or any(goals.get(slot) != value for slot, value in wishes):  # "there are several ..."
        return Decision((Act(Say.OTHER), *requests))
    asks = Say.CONFIRM if not requests and "?" in text else Say.IMPLY
    return Decision((*(Act(asks, *wish) for wish in wishes), *requests) or (Act(Say.OTHER),))


def _about_row(name: str | None, stated: list[tuple[str, str]], entity: str | None, domain: Domain) -> Decision:
    """The row that is named, or else the one under discussion. A value that it has is spelt as in its cell."""
    ontology = domain.ontology
    key = entity if name is None or _name(entity, domain) == name else domain.key_of(name)
    row, acts = domain.database.get(key), []
    for slot, value in [(ontology.name_slot, name), *stated] if name else stated:
        is_true = slot in row and value in ontology[slot].values_of(row[slot])
        acts.append(Act(Say.OFFER if slot == ontology.name_slot else Say.INFORM, slot, row[slot] if is_true else value))
    return Decision(tuple(acts), key)


def _name(key: str | None, domain: Domain) -> str:
    return domain.database.get(key).get(domain.ontology.name_slot, key or "").casefold()
