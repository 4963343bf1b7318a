"""The reply check: acts against the database, and a sentence against its acts."""

import re
from functools import lru_cache

from dialogue_pipeline.assistant.binding import Binder
from dialogue_pipeline.core import DONTCARE, NO, NO_WISH, YES, Act, Context, Domain, Say, Wish, Wishes
from dialogue_pipeline.language.cues import DENIALS, OTHERS
from dialogue_pipeline.language.delex import PLACEHOLDER, delexicalise, is_spoken, keywords, placeholder, subject
from dialogue_pipeline.language.normalise import LEAD_IN, normalise, words
from dialogue_pipeline.language.numbers import NUMERALS
from dialogue_pipeline.language.phrasebook import whole_phrasebook
from dialogue_pipeline.language.phrases import phrase
from dialogue_pipeline.language.replies import render

_QUANTITIES = frozenset({*NUMERALS[2:], "several", "many", "few", "both", "only", "plenty", "multiple", "lot", "lots"})
_MARK = re.compile(rf"({PLACEHOLDER.pattern}|[,.?!])")


def is_faithful(text: str, context: Context, domain: Domain) -> bool:
    """Whether the sentence says what the context's acts say, and those agree with the database."""
    return acts_are_true(context, domain) and says_its_acts(text, context.acts, domain)


def acts_are_true(context: Context, domain: Domain) -> bool:
    """Whether the facts, the count and any "no match" in the context's acts agree with the database."""
    for act in context.acts:
        if act.type == Say.COUNT and act.value != str(len(domain.matches(context.state))):
            return False
        if act.type in Say.FACTS and not _is_fact(act, domain):
            return False
    return not any(act.type in Say.DENIALS for act in context.acts) or _nothing_matches(context.acts, domain)


def _is_fact(act: Act, domain: Domain) -> bool:
    row = domain.database.get(act.row)
    cell = row.get(act.slot or "")
    if not row or act.wish or (cell is None) != (act.type == Say.UNKNOWN):
        return False
    return cell == act.value or _plain(cell) == _plain(act.value)


def _nothing_matches(acts: tuple[Act, ...], domain: Domain) -> bool:
    """Whether no row meets all the wishes that the acts name, but for their exceptions."""
    table, name_slot = domain.database, domain.ontology.name_slot
    wishes: Wishes = {}
    for act in acts:
        if act.type == Say.NO_MATCH and act.slot and (act.wish or act.value not in (None, "", DONTCARE)):
            wishes[act.slot] = _joined(wishes.get(act.slot, NO_WISH), act.wish or Wish((str(act.value),)))
    exceptions = [act for act in acts if act.type == Say.EXCEPT]
    keys = {act.row for act in exceptions}
    names = {str(act.value).casefold() for act in exceptions if act.row is None}  # a log gives no more than that
    return all(key in keys or table.get(key)[name_slot].casefold() in names for key in table.search(wishes))


def _joined(a: Wish, b: Wish) -> Wish:
    """Of two choices or ends only one is kept. That lets more rows match, so no false "no match" can pass."""
    all_of, none_of, about = a.all_of + b.all_of, a.none_of + b.none_of, a.about + b.about
    return Wish(all_of, a.any_of or b.any_of, none_of, a.low or b.low, a.high or b.high, about)


def meets_goal(context: Context, domain: Domain) -> bool:
    """Whether each row that the acts offer or describe meets the tracked wishes."""
    rows = {act.row for act in context.acts if act.type in (Say.OFFER, Say.INFORM)}
    matches = domain.matches(context.state) if rows else ()
    return all(row in matches for row in rows)


def needs_template(acts: tuple[Act, ...]) -> bool:
    """Whether no other wording of these acts could be checked: they state more than values, or of several rows."""
    return any(act.wish for act in acts) or len({act.row for act in acts if act.type in Say.FACTS}) > 1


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
    if needs_template(acts):
        return False
    stated = _stated(acts, domain)
    template = delexicalise(text, {key: said for key, (said, _) in stated.items()})
    if not text.strip() or set(PLACEHOLDER.findall(template)) != set(stated):
        return False
    # Text that spells out a placeholder has stated no value.
    if any(key in text and not any(key in said for said, _ in stated.values()) for key in stated):
        return False
    wording = words(PLACEHOLDER.sub(" and ", template))
    if not (_claims_nothing_else(wording, acts, domain) and _denies_rightly(wording, acts)):
        return False
    act_of = {key: act for key, (_, act) in stated.items()}
    return all(_states_rightly(sentence, act_of, acts, domain) for sentence in _sentences(template))


def _stated(acts: tuple[Act, ...], domain: Domain) -> dict[str, tuple[str, Act]]:
    """By placeholder, the words that the text must have and their act: a value, or the phrase for a yes or a no."""
    spoken = {(subject(act), act.value): act for act in acts if is_spoken(act)}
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
    binder, slots = _binder(domain), {key: subject(act) for key, act in own.items() if is_spoken(act)}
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


def _claims_nothing_else(wording: list[str], acts: tuple[Act, ...], domain: Domain) -> bool:
    """No other value, no quantity, and no name of a fact that the acts do not give ("the phone number is [addr]")."""
    listed = {act.slot for act in acts if act.type == Say.REQUEST}  # a question may list its choices
    raised = {act.slot for act in acts}
    rest = list(wording)
    for start, end, slot, value in whole_phrasebook(domain).find(wording):
        if not value and slot in domain.ontology.informable:
            continue  # "food" claims nothing
        if slot not in (listed if value else raised):
            return False
        rest[start:end] = [""] * (end - start)
    return _QUANTITIES.isdisjoint(rest) and not any(char.isdigit() for word in rest for char in word)


def _denies_rightly(wording: list[str], acts: tuple[Act, ...]) -> bool:
    types = {act.type for act in acts}
    denies = not DENIALS.isdisjoint(wording)
    if Say.NO_MATCH in types:
        return denies and (Say.EXCEPT not in types or not OTHERS.isdisjoint(wording))
    if Say.UNKNOWN in types:
        return denies
    return not denies or _only_indifferent(acts)


def _only_indifferent(acts: tuple[Act, ...]) -> bool:
    """Whether a denial can only be that of "you don't care about ...", since the acts give no fact."""
    return any(act.value == DONTCARE for act in acts) and all(act.type not in (Say.OFFER, Say.INFORM) for act in acts)


@lru_cache(maxsize=8)
def _binder(domain: Domain) -> Binder:
    return Binder(domain.ontology)


def _plain(value: str | None) -> str | None:
    return None if value is None else normalise(value)
