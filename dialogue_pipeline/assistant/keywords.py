"""A tracker made of rules."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache

from dialogue_pipeline.assistant.readings import focused, reading_of
from dialogue_pipeline.assistant.update import THRESHOLD
from dialogue_pipeline.core import DONTCARE, NO, YES, Act, Context, Domain, Intent, Reading, Utterance
from dialogue_pipeline.core.acts import raised_slots
from dialogue_pipeline.language.cues import MAX_CHARACTERS, cued_intents, indifference, is_negated, limit
from dialogue_pipeline.language.matcher import Match, Matcher
from dialogue_pipeline.language.phrasebook import LABEL
from dialogue_pipeline.language.sentences import Sentence

_QUESTION = re.compile(r"\b(is (it|that|this)|does (it|that|this)|do they|are they)\b")
_SIMILAR = 0.82  # one wrong letter in six
_INDIFFERENCE_REACH = 4  # words before a value, in which "don't care" is no refusal of it


class KeywordTracker:
    """Finds values and their near spellings, and reads their sense from cue words. Hypotheses vote by probability."""

    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        return [_read(context, utterance, domain) for context, utterance in zip(contexts, utterances, strict=True)]


def _read(context: Context, utterance: Utterance, domain: Domain) -> Reading:
    raised, today = tuple(raised_slots(context.acts)), domain.today
    lists = utterance.hypotheses, utterance.batch_hypotheses
    sources = [[(_understand(h.text, raised, domain, today), h.probability) for h in heard] for heard in lists if heard]
    if utterance.parses:
        sources.append([(tuple(_resolved(parse.acts, raised)), parse.probability) for parse in utterance.parses])
    votes: dict[Act, float] = defaultdict(float)
    intents: dict[str, float] = defaultdict(float)
    for acts, probability in (vote for source in sources for vote in source):
        for act in acts:
            votes[act] += probability / len(sources)
        for intent in {act.type for act in acts}:
            intents[intent] += probability / len(sources)
    heard = [act for act in votes if act.value is None or domain.knows(act.slot, act.value)]
    informed = [(act, votes[act]) for act in heard if act.type == Intent.INFORM and act.value]
    beliefs = focused(context, informed, intents.get(Intent.AFFIRM, 0.0), intents.get(Intent.NEGATE, 0.0))
    requests = {act.slot: votes[act] for act in heard if act.type == Intent.REQUEST and act.slot}
    return reading_of(beliefs, requests, dict(intents), [act for act in heard if votes[act] > THRESHOLD], domain)


def _resolved(acts: Sequence[Act], raised: Sequence[str]) -> Iterator[Act]:
    for act in acts:
        yield from (Act(act.type, slot, act.value) for slot in raised) if act.slot == Intent.THIS else [act]


@lru_cache(maxsize=8)
def _matcher(domain: Domain) -> Matcher:
    return Matcher(domain.ontology)


@lru_cache(maxsize=1 << 14)
def _understand(text: str, raised: tuple[str, ...], domain: Domain, today: date) -> tuple[Act, ...]:
    message = Sentence(text[:MAX_CHARACTERS])
    sentence, ontology = message.words, domain.ontology
    acts = list(map(Act, cued_intents(text)))
    matches = [match for match in _matcher(domain).find(message, today) if _is_clear(match, sentence, domain)]
    labels = [match for match in matches if match.value == LABEL]
    values = [m for m in matches if m.value != LABEL and _is_meant(m, matches, labels, raised, domain)]
    for match in values:
        acts.append(Act(_role(sentence, match, domain), match.slot, match.value))

    indifferent = indifference(sentence) and Act(Intent.ALTERNATIVE) not in acts
    for match in labels:
        before = sentence[: match.start]
        if any(value.slot == match.slot for value in values) or any(value.end == match.start for value in values):
            continue
        if match.slot in ontology.searchable and indifferent:
            acts.append(Act(Intent.INFORM, match.slot, DONTCARE))
        elif ontology[match.slot].kind.binary and not _QUESTION.search(" ".join(before)):
            acts.append(Act(Intent.INFORM, match.slot, NO if is_negated(before) or before[-1:] == ["no"] else YES))
        elif match.slot not in ontology.searchable or not values:
            acts.append(Act(Intent.REQUEST, match.slot))
    for slot in raised if not any(act.slot for act in acts) else ():
        if indifferent:
            acts.append(Act(Intent.INFORM, slot, DONTCARE))
        elif ontology[slot].kind.binary and Act(Intent.AFFIRM) in acts:
            acts.append(Act(Intent.INFORM, slot, YES))
    return tuple(dict.fromkeys(acts))


def _is_clear(match: Match, sentence: list[str], domain: Domain) -> bool:
    if match.kind == "near":
        return match.similarity >= _SIMILAR and len(sentence[match.start]) > 4
    return (
        match.kind in ("exact", "number")
        and match.value not in domain.ontology.homonyms
        and sentence[match.start - 1 : match.end] not in (["at", "least"], ["at", "most"])  # a bound, not an extreme
        and (sentence[match.start : match.end] != ["one"] or match.is_sure)
    )


def _is_meant(match: Match, matches: list[Match], labels: list[Match], raised: tuple[str, ...], domain: Domain) -> bool:
    """Whether its slot is the likeliest that the same words could belong to.

    That is the one named nearest, or else the one just asked about, or else one with numbers of about that size.
    """
    units = {other.end for other in matches if other.kind == "number" and other.start != match.start}  # "4 stars"

    def distance(rival: Match) -> tuple[int, bool, bool, float]:
        own = (label for label in labels if label.slot == rival.slot and label.start not in units)
        nearest = min((abs(label.start - rival.start) for label in own), default=99)
        is_far_off = rival.kind == "number" and not domain.is_in_range(rival.slot, rival.value)
        return nearest, rival.slot not in raised, is_far_off, -rival.similarity

    best = min((m for m in matches if m.start == match.start and m.value != LABEL), key=distance)
    return match is best or (match.slot == best.slot and match.role is not None)  # a period has two ends


def _role(sentence: list[str], match: Match, domain: Domain) -> str:
    if match.kind == "number" and (bound := match.role or limit(sentence, match.start, match.end)):
        return bound
    before = sentence[: match.start]
    if is_negated(before) and "plain" not in indifference(before[-_INDIFFERENCE_REACH:]):
        return Intent.DENY
    is_question = _QUESTION.search(" ".join(before)) and match.slot != domain.ontology.name_slot
    return match.role or (Intent.CONFIRM if is_question else Intent.INFORM)
