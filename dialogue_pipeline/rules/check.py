"""The reply check: acts against the database, and a sentence against its acts."""

import re
from functools import lru_cache

from dialogue_pipeline.domain import DONTCARE, NO, YES, Act, Context, Domain, Query, Say
from dialogue_pipeline.domain.numbers import write_bound
from dialogue_pipeline.rules.binding import Binder
from dialogue_pipeline.rules.templates import phrase, render
from dialogue_pipeline.text.delex import PLACEHOLDER, delexicalise, is_spoken, keywords, placeholder
from dialogue_pipeline.text.matcher import NUMERALS
from dialogue_pipeline.text.mentions import Phrasebook
from dialogue_pipeline.text.normalise import LEAD_IN, normalise, words

DENIALS = frozenset({"no", "none", "nothing", "not", "isnt", "arent", "doesnt", "dont", "cannot", "cant"})
_QUANTITIES = frozenset({*NUMERALS[2:], "several", "many", "few", "both", "only", "plenty", "multiple", "lot", "lots"})
OTHERS = frozenset({"other", "others", "else", "more", "another"})
_MARK = re.compile(rf"({PLACEHOLDER.pattern}|[,.?!])")


def is_faithful(text: str, context: Context, domain: Domain) -> bool:
    """Whether the sentence says what the context's acts say, and those agree with the database."""
    return acts_are_true(context, domain) and says_its_acts(text, context.acts, domain)


def acts_are_true(context: Context, domain: Domain) -> bool:
    """Whether the facts, the count and any "no match" in the context's acts agree with the database."""
    acts, database = context.acts, domain.database
    row = database.rows.get(context.entity or "")
    for act in acts:
        if act.slot == Say.COUNT and act.slot not in domain.ontology.slots:
            if act.value != str(len(domain.matches(context.state))):
                return False
        elif act.type in (Say.OFFER, Say.INFORM, Say.UNKNOWN):
            known = row.get(act.slot or "") if row else None
            if row is None or _plain(known) != _plain(act.value) or (known is None) != (act.type == Say.UNKNOWN):
                return False
    return not any(act.type in Say.DENIALS for act in acts) or _nothing_matches(context, domain)


def _nothing_matches(context: Context, domain: Domain) -> bool:
    """Whether the wishes that the acts name have no match, but for their exceptions."""
    acts, database, bounds = context.acts, domain.database, context.state.bounds
    named: dict[str, dict[str, tuple[str, ...]]] = {kind: {} for kind in Say.DENIALS}
    for act in acts:
        if act.type in named and act.slot and act.value and act.value != DONTCARE:
            named[act.type][act.slot] = (*named[act.type].get(act.slot, ()), act.value)
    within = {slot: bounds[slot] for slot in named[Say.WITHIN] if slot in bounds}
    if named[Say.WITHIN] != {slot: (write_bound(bound),) for slot, bound in within.items()}:
        return False
    exceptions = {name.casefold() for name in named[Say.EXCEPT].get(database.name_slot, ())}
    matches = database.search(Query({}, named[Say.WITHOUT], within, named[Say.NO_MATCH]))
    return all(database.rows[key][database.name_slot].casefold() in exceptions for key in matches)


def meets_goal(context: Context, domain: Domain) -> bool:
    """Whether the row that the acts offer or describe, if any, satisfies the tracked goal."""
    offers = any(act.type in (Say.OFFER, Say.INFORM) and act.slot != Say.COUNT for act in context.acts)
    return not offers or domain.database.satisfies(context.entity, domain.query(context.state))


def says_its_acts(text: str, acts: tuple[Act, ...], domain: Domain) -> bool:
    """Whether the text gives each value of the acts to its slot, has no other, and denies only what they deny.

    Closing advice and goodbyes are always in the template's words, and a template says its acts by construction.
    """
    closing = tuple(act for act in acts if act.type in (Say.RELAX, Say.BYE))
    if closing and closing != acts:
        ending = " " + render(closing, domain.ontology)
        return text.endswith(ending) and says_its_acts(text.removesuffix(ending), acts[: -len(closing)], domain)
    if text.removeprefix(LEAD_IN) == render(acts, domain.ontology):
        return True
    stated = _stated(acts, domain)
    template = delexicalise(text, {key: said for key, (said, _) in stated.items()})
    if not text.strip() or set(PLACEHOLDER.findall(template)) != set(stated):
        return False
    # Text that spells out a placeholder has stated no value.
    if any(key in text and not any(key in said for said, _ in stated.values()) for key in stated):
        return False
    frame = words(PLACEHOLDER.sub(" and ", template))
    if not (_claims_nothing_else(frame, acts, domain) and _denies_rightly(frame, acts)):
        return False
    act_of = {key: act for key, (_, act) in stated.items()}
    return all(_states_rightly(sentence, act_of, acts, domain) for sentence in _sentences(template))


def _stated(acts: tuple[Act, ...], domain: Domain) -> dict[str, tuple[str, Act]]:
    """By placeholder, the words that the text must have and their act: a value, or the phrase for a yes or a no."""
    spoken = {(act.slot, act.value): act for act in acts if is_spoken(act)}
    stated = {key: (value, act) for (key, value), act in zip(keywords(acts).items(), spoken.values(), strict=True)}
    for act in acts:
        if act.value in (YES, NO):
            stated[placeholder(f"{act.slot}={act.value}")] = phrase(act, domain.ontology), act
    return stated


def _sentences(template: str) -> list[list[str]]:
    """The words, commas and placeholders of each sentence."""
    sentences: list[list[str]] = [[]]
    for part in _MARK.split(template):
        if part in (".", "?", "!"):
            sentences.append([])
        else:
            sentences[-1] += [part] if _MARK.fullmatch(part) else words(part)
    return sentences


def _states_rightly(sentence: list[str], act_of: dict[str, Act], acts: tuple[Act, ...], domain: Domain) -> bool:
    """Whether a sentence with values is in plain words, has each value in its place, and denies as it should."""
    own = {token: act_of[token] for token in sentence if token in act_of}
    if not own:
        return True
    if sentence[:2] == ["no", ","]:
        sentence = sentence[2:]
    binder, slots = _binder(domain), {key: str(act.slot) for key, act in own.items() if is_spoken(act)}
    if not all(word in own or word == "," or word in DENIALS or binder.is_plain(word) for word in sentence):
        return False
    return binder.binds(sentence, slots) and _denies_its_values(sentence, own, acts)


def _denies_its_values(sentence: list[str], own: dict[str, Act], acts: tuple[Act, ...]) -> bool:
    """Whether one denial comes before the wishes that have no match, and none is near a value that holds."""
    denials = [position for position, word in enumerate(sentence) if word in DENIALS]
    types = {act.type for act in own.values()}
    if Say.NO_MATCH in types:
        return types == {Say.NO_MATCH} and len(denials) == 1 and denials[0] < min(map(sentence.index, own))
    if types == {Say.OFFER} and any(act.type == Say.UNKNOWN for act in acts):  # "I have no phone number for ..."
        return True
    return all(_only_indifferent(acts) and {"care", "mind"} & set(sentence[at : at + 2]) for at in denials)


def _claims_nothing_else(frame: list[str], acts: tuple[Act, ...], domain: Domain) -> bool:
    """No other value, no quantity, and no name of a fact that the acts do not give ("the phone number is [addr]")."""
    listed = {act.slot for act in acts if act.type == Say.REQUEST}  # a question may list its choices
    raised = {act.slot for act in acts}
    if any(act.type in (Say.WITHOUT, Say.WITHIN) for act in acts):
        return False  # only the template is known to put these the right way round
    rest = list(frame)
    for start, end, slot, value in _phrasebook(domain).find(frame):
        if slot not in (listed if value else raised):
            return False
        rest[start:end] = [""] * (end - start)
    return _QUANTITIES.isdisjoint(rest) and not any(char.isdigit() for word in rest for char in word)


def _denies_rightly(frame: list[str], acts: tuple[Act, ...]) -> bool:
    types = {act.type for act in acts}
    denies = not DENIALS.isdisjoint(frame)
    if Say.NO_MATCH in types:
        return denies and (Say.EXCEPT not in types or not OTHERS.isdisjoint(frame))
    if Say.UNKNOWN in types:
        return denies
    return not denies or _only_indifferent(acts)


def _only_indifferent(acts: tuple[Act, ...]) -> bool:
    """Whether a denial can only be that of "you don't care about ...", since the acts give no fact."""
    return any(act.value == DONTCARE for act in acts) and all(act.type not in (Say.OFFER, Say.INFORM) for act in acts)


@lru_cache(maxsize=8)
def _binder(domain: Domain) -> Binder:
    return Binder(domain.ontology)


@lru_cache(maxsize=8)
def _phrasebook(domain: Domain) -> Phrasebook:
    """Every value of the domain, and (with an empty value) the label of every slot that only holds facts."""
    ontology = domain.ontology
    cells = {cell for row in domain.database.rows.values() for cell in row.items()}
    cells |= {(slot, value) for slot, values in ontology.informable.items() for value in values}
    entries = [(value, slot, value) for slot, value in cells if value.casefold() not in ontology.homonyms]
    entries += [(ontology.label(slot), slot, "") for slot in ontology.requestable if slot not in ontology.informable]
    return Phrasebook(entries)


def _plain(value: str | None) -> str | None:
    return None if value is None else normalise(value)
