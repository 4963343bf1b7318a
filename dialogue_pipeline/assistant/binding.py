"""Which slot a sentence gives a value to, going by the words on either side of it.

A sentence is a sequence of words, commas, and placeholders for values.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dialogue_pipeline.core import Ontology, Say, Slot
from dialogue_pipeline.language.normalise import words

Words = tuple[str, ...]

# Model-written words that neither deny nor weaken a statement. No list could hold all those that do.
_PLAIN_WORDS = frozenset((Path(__file__).parents[1] / "language" / "plain_words.txt").read_text().split())
_ARTICLES = frozenset({"a", "an", "the"})
_JOINTS = frozenset({",", "or", "and"})
_ANY_NOUN = "place", "one", "option", "spot", "venue", "match"
_SAME_VERB = {"are": "is", "be": "is", "have": "has", "having": "has", "with": "has"}
_ENDING = re.compile(r"(?<=\w\w)(ing|ed|es|e|(?<!s)s)$")

_VALUE, _ROW = "[value]", "[row]"  # stand for any other value, and for a row's name
# Between a slot's name and its value: "the price of [row] is ...", "... is its price".
_AFTER_NAME = ("of", _ROW, "is"), ("for", _ROW, "is"), ("is",)
_BEFORE_NAME = ("as", "its"), ("is", "its"), ("is", "their"), ()
_BEFORE_QUALITY = "is|something|somewhere"
# English gives these facts without their names. They go by a word in the slot's label.
_FACT_PHRASES = {
    "address": "is on|is at|it's on|it's at|located on|located at|situated on|situated at|found at|find it at",
    "phone": "call it on|call it at|call them on|call them at|reach them on|reach them at|reached on|reached at",
}


class Binder:
    """Knows the words that a domain has for each of its slots."""

    def __init__(self, ontology: Ontology) -> None:
        self._name_slot = ontology.name_slot
        self._nouns = {_stems(noun) for noun in (ontology.noun, *_ANY_NOUN)}
        self._names: dict[Words, set[str]] = defaultdict(set)
        self._openings: dict[Words, set[str]] = defaultdict(set)
        self._closings: dict[Words, set[str]] = defaultdict(set)
        for slot in ontology.names:
            self._learn(ontology[slot])
        self._qualities = _self_explaining(ontology)
        for phrase in _BEFORE_QUALITY.split("|"):
            self._openings[_stems(phrase)] |= self._qualities
        own = (*self._nouns, *self._names, *self._openings, *self._closings)
        self._own_words = {word for phrase in own for word in phrase}

    def is_plain(self, word: str) -> bool:
        """Whether the word is known to leave a statement standing, as "never" and "outside" do not."""
        return word in _PLAIN_WORDS or _stem(word) in self._own_words

    def binds(self, sentence: Sequence[str], slots: Mapping[str, str]) -> bool:
        """Whether each value stands where the sentence speaks of its slot. `slots` has the slot of each placeholder."""
        kept = [token for token in sentence if token not in _ARTICLES]
        shown = tuple(self._shown(token, slots) for token in kept)
        return all(self._fits(slot, shown[:start], shown[end:]) for slot, start, end in _value_spans(kept, slots))

    def _fits(self, slot: str, before: Words, after: Words) -> bool:
        """A value needs a sign of its own slot. A name can stand anywhere but in the clear place of another value."""
        if slot != self._name_slot:
            return slot in self._slots_meant(before, after)
        others = self._slots_defined(before) | (_starting_with(after, self._closings) & self._qualities)
        return others <= {slot}

    def _slots_defined(self, before: Words) -> set[str]:
        """The slots that "the price of [row] is" and the like lead up to."""
        links = (link for link in _AFTER_NAME if before[-len(link) :] == link)
        return next(filter(None, (_ending_in(before[: -len(link)], self._names) for link in links)), set())

    def _slots_meant(self, before: Words, after: Words) -> set[str]:
        """The slots whose value can stand between these words. The clearest sign decides."""
        if named := self._slots_defined(before):
            return named
        if before[-1:] == ("of",) and (named := _ending_in(before[:-1], self._names)):
            return set() if after[:1] == ("is",) else named  # "a price of ...", but not "the price of ... is"
        for link in _BEFORE_NAME:
            if after[: len(link)] == link and (named := _starting_with(after[len(link) :], self._closings)):
                return named
        opened = _ending_in(before, self._names) or _ending_in(before, self._openings)
        describes = any(after[: len(thing)] == thing for thing in (*self._nouns, (_VALUE,), (",", _VALUE)))
        return {*opened, Say.COUNT, *self._qualities} if describes else opened  # "3 cheap thai restaurants"

    def _shown(self, token: str, slots: Mapping[str, str]) -> str:
        if token in slots:
            return _ROW if slots[token] == self._name_slot else _VALUE
        return _stem(token)

    def _learn(self, described: Slot) -> None:
        slot, label = described.name, described.label
        for name in filter(None, map(_stems, (slot, label, *described.aliases))):
            self._names[name].add(slot)
            self._closings[name].add(slot)
        if "{}" in described.say:
            opening, _, closing = map(_stems, described.say.partition("{}"))
            for start in range(len(opening)):  # "is in the {}" is also said as "a place in the {}"
                self._openings[opening[start:]].add(slot)
            if closing:
                self._closings[closing].add(slot)
        if "postcode" in words(label):  # follows its address
            self._openings[_VALUE, ","].add(slot)
        for fact in _FACT_PHRASES.keys() & words(label):
            for phrase in _FACT_PHRASES[fact].split("|"):
                self._openings[_stems(phrase)].add(slot)


def _self_explaining(ontology: Ontology) -> set[str]:
    """The slots whose values need no word beside them: "cheap" does not, but a number or a town of two columns does."""
    texts = [slot for slot in ontology.searchable if slot not in ontology.scales]
    owners = Counter(value for slot in texts for value in ontology.informable[slot])
    return {slot for slot in texts if all(owners[value] == 1 for value in ontology.informable[slot])}


def _value_spans(sentence: Sequence[str], slots: Mapping[str, str]) -> list[tuple[str, int, int]]:
    """Each value's slot, start and end. Values of one slot in a row, as in "thai or greek food", are one span."""
    spans: list[tuple[str, int, int]] = []
    for position, token in enumerate(sentence):
        if token in slots:
            joins = spans and spans[-1][0] == slots[token] and _JOINTS.issuperset(sentence[spans[-1][2] : position])
            spans.append((slots[token], spans.pop()[1] if joins else position, position + 1))
    return spans


def _ending_in(said: Words, phrases: Mapping[Words, set[str]]) -> set[str]:
    return _first_known((said[start:] for start in range(len(said))), phrases)


def _starting_with(said: Words, phrases: Mapping[Words, set[str]]) -> set[str]:
    return _first_known((said[:end] for end in range(len(said), 0, -1)), phrases)


def _first_known(candidates: Iterable[Words], phrases: Mapping[Words, set[str]]) -> set[str]:
    return next((phrases[candidate] for candidate in candidates if candidate in phrases), set())


def _stems(phrase: str) -> Words:
    return tuple(_stem(word) for word in words(phrase) if word not in _ARTICLES)


def _stem(word: str) -> str:
    """What "serves" shares with "serving", and "prices" with "priced"."""
    word = _SAME_VERB.get(word, word)
    return word if word in ("has", "its") else _ENDING.sub("", word)
