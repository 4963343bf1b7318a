"""Finding a domain's values and slots in a sentence, also where they are misspelt, misheard or cut short."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import date
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from dialogue_pipeline.core import Found, Intent, Ontology
from dialogue_pipeline.language.cues import is_negated, limit
from dialogue_pipeline.language.phrasebook import LABEL, Entry, Phrasebook, label_entries, value_entries
from dialogue_pipeline.language.sentences import Sentence

_LEAST_SIMILARITY = 70  # per cent: two wrong letters in seven
_ONE_SLIP = 0.9  # the similarity of a word with one wrong letter, however short it is
_COMMON = frozenset(Path(__file__).with_name("common_words.txt").read_text("utf-8").partition("\n")[2].split())
_ENDING = re.compile(r"(?<=\w{3})(?:s|ed|ing|ly)$")
_MOST_MEANINGS = 6  # a word that is part of more values than this points to none of them
_MOST_QUANTITIES = 16  # of one slot: nobody names more, and each is compared with all the others
_SEARCHED_WHOLE = 2000  # in a larger lexicon, near words must share their first letter


class Match(NamedTuple):
    """Words `start` up to `end` may name this value.

    Attributes:
        kind: "exact" (also a synonym), "number" (any quantity), "near" (spelt alike), "learned" (often heard for
            it), "part" (one word of several), or "inside" (any of these, within a match of something else).
        similarity: From 0 to 1.
        role: The type of the user's act, where the grammar of quantities settles it, as for the ends of "in March".
        is_sure: Whether a unit or the like shows that a quantity is meant for this slot.
    """

    start: int
    end: int
    slot: str
    value: str
    kind: str = "exact"
    similarity: float = 1.0
    role: str | None = None
    is_sure: bool = False


class Matcher:
    """Its cost per sentence hardly depends on the number of values.

    Args:
        everyday: Words that are never taken for a slip or for a part of a value.
        learned: For a word, the slots and values that it has stood for, and how often.
        near: Whether to look beyond exact matches.
    """

    def __init__(
        self,
        ontology: Ontology,
        everyday: Set[str] = frozenset(),
        learned: Mapping[str, Sequence[tuple[str, str, float]]] | None = None,
        near: bool = True,
    ) -> None:
        self._everyday, self._learned, self._near = everyday, learned or {}, near
        finders = {slot: ontology[slot].kind.finder(ontology[slot]) for slot in ontology.informable}
        self._finders, self._scales = {slot: find for slot, find in finders.items() if find}, ontology.scales
        self._phrasebook = Phrasebook(_entries(ontology))
        parts: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
        for phrase, meanings in self._phrasebook.meanings.items():
            for word in phrase:
                known = parts[word]
                if len(known) <= _MOST_MEANINGS or len(phrase) == 1:
                    for meaning in meanings:
                        known[meaning] = max(known.get(meaning, 0.0), len(word) / sum(map(len, phrase)))
        self._parts = {
            word: {meaning: share for meaning, share in known.items() if share == 1 or len(known) <= _MOST_MEANINGS}
            for word, known in parts.items()
        }
        self._lexicon: dict[str, list[str]] = defaultdict(list)
        for word in filter(str.isalpha, parts):
            self._lexicon[self._shelf(word)].append(word)
        self._look_up = lru_cache(1 << 12)(self._read_word)

    def find(self, sentence: Sentence, today: date, spoken: bool = False) -> list[Match]:
        """The best match of each value at each place."""
        quantities = self._quantities(sentence, today)
        named = (Match(*mention) for mention in self._phrasebook.find(sentence.words))
        matches = [match for match in named if not any(_is_part_of(match, quantity) for quantity in quantities)]
        taken = {position for match in matches for position in range(match.start, match.end)}
        matches += _beside_names(quantities, matches)
        for guess in self._guesses(sentence.words, spoken) if self._near else ():
            same_value = (match for match in matches if (match.slot, match.value) == (guess.slot, guess.value))
            if not any(_overlap(match, guess) for match in same_value):
                is_inside = taken.issuperset(range(guess.start, guess.end))
                matches.append(guess._replace(kind="inside") if is_inside else guess)
        return matches

    def _quantities(self, sentence: Sentence, today: date) -> list[Match]:
        """From left to right."""
        found = (
            match
            for slot, find in self._finders.items()
            for quantity in islice(find(sentence.text, today), _MOST_QUANTITIES)
            for match in _matches_of(quantity, slot, "number" if slot in self._scales else "exact", sentence)
        )
        return sorted(found, key=lambda match: match.start)

    def _guesses(self, sentence: Sequence[str], spoken: bool) -> list[Match]:
        """Phrases with their words corrected, what single words point to, and two words that should be one."""
        looked_up = [self._look_up(word, spoken) for word in sentence]
        guesses = []
        if any(similarity < 1 for _, similarity, _ in looked_up):
            for start, end, slot, value in self._phrasebook.find([word for word, _, _ in looked_up]):
                similarity = sum(similarity for _, similarity, _ in looked_up[start:end]) / (end - start)
                guesses.append(Match(start, end, slot, value, "near", similarity))
        for position, (_, _, meanings) in enumerate(looked_up):
            guesses += [Match(position, position + 1, *meaning) for meaning in meanings]
            if position and (joined := self._phrasebook.meanings.get((sentence[position - 1] + sentence[position],))):
                guesses += [Match(position - 1, position + 1, *meaning, "near") for meaning in joined]
        return guesses

    def _shelf(self, word: str) -> str:
        return word[0] if len(self._parts) > _SEARCHED_WHOLE else ""

    def _read_word(self, word: str, spoken: bool) -> tuple[str, float, list[tuple[str, str, str, float]]]:
        """The word's likeliest correction, how alike the two are, and all that the word may point to alone."""
        learned = [(slot, value, "learned", share) for slot, value, share in self._learned.get(word, ())]
        if word in self._everyday:
            return word, 1.0, learned
        alike = [(word, 1.0)]
        if word not in self._parts and 2 < len(word) < 40:
            shelf = self._lexicon.get(self._shelf(word), [])
            found = process.extract(word, shelf, scorer=fuzz.ratio, limit=3, score_cutoff=_LEAST_SIMILARITY)
            likenesses = ((other, _likeness(word, other, score / 100, spoken)) for other, score, _ in found)
            alike = sorted((pair for pair in likenesses if pair[1]), key=lambda pair: -pair[1]) or alike
        meanings = [
            (slot, value, "near" if share == 1 else "part", share * similarity)
            for other, similarity in alike
            for (slot, value), share in self._parts.get(other, {}).items()
            if share == 1 or (value != LABEL and len(other) > 2 and other not in self._everyday)
        ]
        return *alike[0], learned + meanings


def _overlap(one: Match, other: Match) -> bool:
    return one.start < other.end and other.start < one.end


def _is_part_of(named: Match, quantity: Match) -> bool:
    """The "first" of "the twenty-first of March" is no extreme, and the 1500 of "1500 cc" no car's name."""
    is_within = quantity.start <= named.start and named.end <= quantity.end and named.value != LABEL
    is_shorter = named.end - named.start < quantity.end - quantity.start
    return is_within and bool(quantity.is_sure or quantity.role) and (is_shorter or named.value.isdigit())


def _beside_names(quantities: list[Match], named: list[Match]) -> list[Match]:
    """A quantity is "inside" where it is part of a name or of a longer quantity, or has another slot's unit."""
    new = [q for q in quantities if not any((n.slot, n.value) == (q.slot, q.value) and _overlap(n, q) for n in named)]

    def is_inside(match: Match) -> bool:
        length = match.end - match.start
        if any(_overlap(match, other) and other.end - other.start >= length for other in named):
            return True
        rivals = (other for other in new if other.slot != match.slot and other.kind == match.kind)
        return any(_overlap(match, r) and (r.is_sure, r.end - r.start) > (match.is_sure, length) for r in rivals)

    return [match._replace(kind="inside") if is_inside(match) else match for match in new]


def _matches_of(found: Found, slot: str, kind: str, sentence: Sentence) -> Iterator[Match]:
    """A period gives both its ends, or the one that a bound is about: "after March" is after its last day."""
    start, end = sentence.words_at(found.start, found.end)
    if not start < end <= len(sentence.words):
        return
    ends = {found.role: found.value}
    if found.last and (bound := found.role or limit(sentence.words, start, end)):
        ends = {bound: found.last if bound in (Intent.OVER, Intent.AT_MOST) else found.value}
    elif found.last:  # no range can say "not in March"
        is_ruled_out = is_negated(sentence.words[:start])
        ends = {} if is_ruled_out else {Intent.AT_LEAST: found.value, Intent.AT_MOST: found.last}
    yield from (Match(start, end, slot, value, kind, role=role, is_sure=found.is_sure) for role, value in ends.items())


def _likeness(typed: str, meant: str, similarity: float, spoken: bool) -> float:
    """How far one word may be a form of another, or a slip for it. A recogniser hears "out" for "south", but nobody
    types it.
    """
    if typed == f"{meant}s" or (min(len(typed), len(meant)) > 3 and _stems(typed) & _stems(meant)):
        return max(similarity, _ONE_SLIP)
    if len(meant) <= 3 or (not spoken and not _COMMON.isdisjoint(_stems(typed))):
        return 0.0
    one_slip = len(meant) > 4 and typed[0] == meant[0] and OSA.distance(typed, meant) == 1
    return max(similarity, _ONE_SLIP * one_slip)


def _stems(word: str) -> set[str]:
    stem = _ENDING.sub("", word)
    return {word, stem, f"{stem}e"} if stem != word else {word}


def _entries(ontology: Ontology) -> Iterator[Entry]:
    """Each slot in the singular and the plural, and the values that are wished for by name."""
    for name in ontology.names:
        for phrase, _, _ in label_entries(ontology[name]):
            yield phrase, name, LABEL
            yield phrase.removesuffix("s") if phrase.endswith("s") else f"{phrase}s", name, LABEL
    for slot in (ontology[name] for name in ontology.informable):
        if slot.scale:  # its finder reads the quantities themselves
            for value, phrases in (*slot.scale.extremes.items(), *slot.synonyms.items()):
                yield from ((phrase, slot.name, value) for phrase in phrases)
        elif not slot.kind.binary:
            yield from value_entries(slot, dict.fromkeys((*slot.values, *slot.synonyms)), ontology)
