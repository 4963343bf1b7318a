"""The reply check: acts against the database, and a sentence against its acts."""

from functools import lru_cache

from msgspec.structs import replace

from dialogue_pipeline.domain import DONTCARE, Act, Context, Domain, Say
from dialogue_pipeline.text.delex import PLACEHOLDER, delexicalise, keywords
from dialogue_pipeline.text.mentions import Phrasebook
from dialogue_pipeline.text.normalise import normalise, words

_DENIALS = frozenset({"no", "none", "nothing", "not", "isnt", "arent", "doesnt", "dont", "cannot", "cant"})
_OTHERS = frozenset({"other", "others", "else", "more", "another"})


def is_faithful(text: str, context: Context, domain: Domain) -> bool:
    """Whether the sentence says what the context's acts say, and those agree with the database."""
    return acts_are_true(context, domain) and says_its_acts(text, context.acts, domain)


def acts_are_true(context: Context, domain: Domain) -> bool:
    """Whether the facts, the count and any "no match" in the context's acts agree with the database."""
    acts, database = context.acts, domain.database
    row = database.rows.get(context.entity or "") if any(act.type == Say.OFFER for act in acts) else None
    for act in acts:
        if act.slot == Say.COUNT and act.slot not in domain.ontology.slots:
            if act.value != str(len(domain.matches(context.state))):
                return False
        elif act.type in (Say.OFFER, Say.INFORM, Say.UNKNOWN):
            known = row.get(act.slot or "") if row else None
            if row is None or _plain(known) != _plain(act.value) or (known is None) != (act.type == Say.UNKNOWN):
                return False
    if any(act.type == Say.NO_MATCH for act in acts):
        wishes = {
            act.slot: act.value
            for act in acts
            if act.type == Say.NO_MATCH and act.slot and act.value and act.value != DONTCARE
        }
        query = replace(domain.query(context.state), values=wishes)
        exceptions = {_plain(act.value) for act in acts if act.type == Say.EXCEPT}
        return all(_plain(database.rows[key][database.name_slot]) in exceptions for key in database.search(query))
    return True


def meets_goal(context: Context, domain: Domain) -> bool:
    """Whether the row that the acts offer, if any, satisfies the tracked goal."""
    offers = any(act.type == Say.OFFER for act in context.acts)
    return not offers or domain.database.satisfies(context.entity, domain.query(context.state))


def says_its_acts(text: str, acts: tuple[Act, ...], domain: Domain) -> bool:
    """Whether the sentence states each value of the acts and no other, and denies only what they deny."""
    values = keywords(acts)
    template = delexicalise(text, values)
    if not text.strip() or set(PLACEHOLDER.findall(template)) != set(values):
        return False
    # Text that spells out a placeholder has stated no value.
    if any(key in text and not any(key in value for value in values.values()) for key in values):
        return False
    frame = words(PLACEHOLDER.sub(" and ", template))
    return _claims_nothing_else(frame, acts, domain) and _denies_rightly(frame, acts)


def _claims_nothing_else(frame: list[str], acts: tuple[Act, ...], domain: Domain) -> bool:
    """No other value, no number, and no name of a fact that the acts do not give ("the phone number is [addr]")."""
    listed = {act.slot for act in acts if act.type == Say.REQUEST}  # a question may list its choices
    raised = {act.slot for act in acts}
    rest = list(frame)
    for start, end, slot, value in _phrasebook(domain).find(frame):
        if slot not in (listed if value else raised):
            return False
        rest[start:end] = [""] * (end - start)
    return not any(char.isdigit() for word in rest for char in word)


def _denies_rightly(frame: list[str], acts: tuple[Act, ...]) -> bool:
    types = {act.type for act in acts}
    denies = not _DENIALS.isdisjoint(frame)
    if Say.NO_MATCH in types:
        return denies and (Say.EXCEPT not in types or not _OTHERS.isdisjoint(frame))
    if Say.UNKNOWN in types:
        return denies
    # "You don't care about ..." denies no fact.
    return not denies or (Say.OFFER not in types and any(act.value == DONTCARE for act in acts))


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
