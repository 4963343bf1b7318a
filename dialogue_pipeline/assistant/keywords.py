"""A tracker made of rules."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from dialogue_pipeline.assistant.readings import focused, reading_of
from dialogue_pipeline.assistant.update import THRESHOLD
from dialogue_pipeline.core import DONTCARE, NO, YES, Act, Context, Domain, Intent, Reading, Utterance
from dialogue_pipeline.core.acts import raised_slots
from dialogue_pipeline.language.cues import MAX_CHARACTERS, cued_intents, indifference, is_negated, limit
from dialogue_pipeline.language.matcher import Match, Matcher
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.language.phrasebook import LABEL

_QUESTION = re.compile(r"\b(is (it|that|this)|does (it|that|this)|do they|are they)\b")
_SIMILAR = 0.82  # one wrong letter in six
_INDIFFERENCE_REACH = 4  # words before a value, in which "don't care" is no refusal of it


class KeywordTracker:
    """Finds values and their near spellings, and reads their sense from cue words. Hypotheses vote by probability."""

    def track(self, contexts: Sequence[Context], utterances: Sequence[Utterance], domain: Domain) -> list[Reading]:
        return [_read(context, utterance, domain) for context, utterance in zip(contexts, utterances, strict=True)]


def _read(context: Context, utterance: Utterance, domain: Domain) -> Reading:
    raised = tuple(raised_slots(context.acts))
    lists = utterance.hypotheses, utterance.batch_hypotheses
    sources = [[(_understand(h.text, raised, domain), h.probability) for h in heard] for heard in lists if heard]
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
def _understand(text: str, raised: tuple[str, ...], domain: Domain) -> tuple[Act, ...]:
    sentence = words(text[:MAX_CHARACTERS])
    ontology = domain.ontology
    acts = list(map(Act, cued_intents(text)))
    matches = [match for match in _matcher(domain).find(sentence) if _is_clear(match, sentence, domain)]
    labels = [match for match in matches if match.value == LABEL]
    values = [match for match in matches if match.value != LABEL and match is _owner(match, matches, labels, raised)]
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
        and sentence[match.start] != "one"
    )


def _owner(match: Match, matches: list[Match], labels: list[Match], raised: tuple[str, ...]) -> Match:
    """Of the slots that the same words could belong to: the one named nearest, or else the one just asked about."""

    def distance(rival: Match) -> tuple[int, bool, float]:
        named = [abs(label.start - rival.start) for label in labels if label.slot == rival.slot]
        return min(named, default=99), rival.slot not in raised, -rival.similarity

    return min((m for m in matches if m.start == match.start and m.value != LABEL), key=distance)


def _role(sentence: list[str], match: Match, domain: Domain) -> str:
    if match.kind == "number" and (bound := limit(sentence, match.start, match.end)):
        return bound
    before = sentence[: match.start]
    if is_negated(before) and "plain" not in indifference(before[-_INDIFFERENCE_REACH:]):
        return Intent.DENY
    is_question = _QUESTION.search(" ".join(before)) and match.slot != domain.ontology.name_slot
    return Intent.CONFIRM if is_question else Intent.INFORM
