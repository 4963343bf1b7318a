"""What one turn says for and against each plausible value, as weighted symbols.

A checkpoint stores each symbol's embedding under its text, so these strings are part of the checkpoint format.
Respelling one would take its embedding from every stored model, without an error.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import date
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Final, NamedTuple

from rapidfuzz import fuzz

from dialogue_pipeline.core import DONTCARE, UNHEARD, Act, Domain, Hypothesis, Intent, Say, Utterance
from dialogue_pipeline.core.acts import raised_slots
from dialogue_pipeline.language.cues import NEGATIONS, indifference, limit
from dialogue_pipeline.language.matcher import Match, Matcher
from dialogue_pipeline.language.normalise import LONGEST_WORD
from dialogue_pipeline.language.phrasebook import LABEL
from dialogue_pipeline.language.sentences import Sentence

Bag = dict[str, float]
Pair = tuple[str, str]

NO_WISH: Final = "-"
WORDING: Final = "~"  # opens each symbol that stands for words
_CUE: Final = "!"  # opens each symbol for a class of words. Training drops none, so their absence tells too.
_CUE_STRENGTH = 4.0  # or the many words that go with a cue would outweigh it, and mislead in new sentences
MAX_WORDS = 200
MAX_HYPOTHESES = 10
_MAX_NEW_VALUES = 24
_LEAST_WEIGHT = 0.04  # a less likely hypothesis counts for the values in it, but its other words are skipped
_REACH = 7  # words on either side of a match
_PLAIN_NO = re.compile(r"\bno\s*[,.;!]", re.IGNORECASE)  # "no, thai" wants what "no thai" rules out


class Evidence(NamedTuple):
    """Symbols about the whole turn, about each slot, and about each plausible (slot, value).

    Attributes:
        mentioned: The values that the turn names, each with the type of act that the grammar has settled, if any.
    """

    turn: Bag
    slots: dict[str, Bag]
    values: dict[Pair, Bag]
    mentioned: dict[Pair, str | None]


class EvidenceGatherer:
    """Gathers evidence in one domain.

    Args:
        everyday: Words that usually name no value.
    """

    def __init__(self, domain: Domain, matcher: Matcher, everyday: Set[str]) -> None:
        self.domain, self._matcher, self._everyday = domain, matcher, everyday
        ontology = domain.ontology
        self._standing = {slot: (NO_WISH, UNHEARD, *ontology[slot].implicit_goals) for slot in ontology.informable}
        self._matches = lru_cache(1 << 12)(self._find)
        self._wording = lru_cache(1 << 11)(self._read)
        self._description = lru_cache(1 << 12)(self._describe)

    def gather(self, acts: Sequence[Act], utterance: Utterance, carried: Mapping[str, Iterable[str]]) -> Evidence:
        """The evidence for what the turn mentions, and for the values that were plausible before it."""
        turn: Bag = defaultdict(float)
        about: dict[Pair, Bag] = defaultdict(lambda: defaultdict(float))
        sources = {"live": utterance.hypotheses, "batch": utterance.batch_hypotheses}
        if len(utterance.hypotheses) == 1 and not utterance.parses and utterance.hypotheses[0].probability == 1:
            sources = {"typed": utterance.hypotheses}
        sources = {name: heard[:MAX_HYPOTHESES] for name, heard in sources.items() if heard}
        today = self.domain.today
        for name, hypotheses in sources.items():
            self._hear(name, hypotheses, 1 / len(sources), today, turn, about)
        self._parse(utterance, acts, turn, about)
        named = [pair for pair in about if pair[1] != LABEL and pair[0] in self._standing]
        if len(named) > _MAX_NEW_VALUES:
            named = sorted(named, key=lambda pair: -about[pair].get("evidence", 0.0))[:_MAX_NEW_VALUES]
        proposed = self._recall(acts, turn, about)

        values: dict[Pair, Bag] = {}
        for slot, standing in self._standing.items():
            for value in (*standing, *carried.get(slot, ()), *(v for s, v in (*named, *proposed) if s == slot)):
                values[slot, value] = self._description(slot, value) | about.get((slot, value), {})
        if "typed" not in sources:
            self._doubt(utterance, named, turn, values)
        slots = {slot: about.get((slot, LABEL), {}) for slot in self.domain.ontology.names}
        best = self._matches(utterance.best, "typed" not in sources, today)[2]
        return Evidence(turn, slots, values, {pair: best[pair].role if pair in best else None for pair in named})

    def _hear(
        self, source: str, heard: Sequence[Hypothesis], share: float, today: date, turn: Bag, about: dict[Pair, Bag]
    ) -> None:
        # A recogniser is too sure of its first hypothesis.
        roots = [math.sqrt(hypothesis.probability) for hypothesis in heard]
        total, spoken = sum(roots) or 1.0, source != "typed"
        turn[source], turn[f"{source} confidence"] = 1.0, heard[0].probability
        weights: dict[Pair, float] = defaultdict(float)
        for rank, (hypothesis, root) in enumerate(zip(heard, roots, strict=True)):
            text, probability, weight = hypothesis.text, hypothesis.probability, root / total
            for pair, match in self._matches(text, spoken, today)[2].items():
                bag, kind = about[pair], f"{source} {match.kind}"
                bag[kind] += weight
                bag[f"{source} posterior"] += probability * match.similarity
                bag[f"{source} spread"] += match.similarity / len(heard)
                if match.kind != "exact":
                    bag[f"{match.kind} {match.similarity:.1f}"] += weight * share
                else:
                    weights[pair] += probability
                    bag["evidence"] += weight * share
                    if rank == 0:
                        bag[f"{source} first"] = 1.0
            if weight >= _LEAST_WEIGHT:
                weight *= share
                of_turn, of_pairs = self._wording(text, spoken, today)
                for symbol, strength in of_turn.items():
                    turn[symbol] += weight * strength
                for pair, symbols in of_pairs.items():
                    bag = about[pair]
                    for symbol, strength in symbols.items():
                        bag[symbol] += weight * strength
        for pair, probability in weights.items():
            about[pair][f"{source} log"] = _log(probability)

    def _parse(self, utterance: Utterance, acts: Sequence[Act], turn: Bag, about: dict[Pair, Bag]) -> None:
        for parse in utterance.parses:
            turn["slu"] = 1.0
            turn["slu nothing"] += parse.probability * (not parse.acts)
            for act in parse.acts:
                symbol = f"slu {act.type}"
                turn[symbol] += parse.probability
                for slot in raised_slots(acts) if act.slot == Intent.THIS else filter(None, [act.slot]):
                    if act.value is None or self.domain.knows(slot, act.value):
                        bag = about[slot, act.value or LABEL]
                        bag[symbol] += parse.probability
                        bag[f"{symbol} log"] = _log(bag[symbol])

    def _recall(self, acts: Sequence[Act], turn: Bag, about: dict[Pair, Bag]) -> list[Pair]:
        """Adds what the system has just said. What it asked about gets the words of the answer too.

        Returns the values that it proposed.
        """
        proposed = []
        answer = [pair for pair in turn.items() if pair[1] > 0.15 and pair[0].startswith((WORDING, _CUE, "slu"))]
        for act in acts:
            symbol = f"said {act.form}"
            turn[f"said {act.type}"] = turn[symbol] = 1.0
            if act.slot is not None:
                about[act.slot, LABEL][symbol] = 1.0
                stated = "".join(act.wish.none_of[:1]) if act.wish else act.value or ""
                value = DONTCARE if act.type == Say.RELAX else stated.casefold()
                if self.domain.knows(act.slot, value):
                    about[act.slot, value][f"{symbol} value"] = 1.0
                    if act.type in (Say.CONFIRM, Say.IMPLY, Say.SELECT):
                        proposed.append((act.slot, value))
                    if act.type in (Say.CONFIRM, Say.RELAX):
                        about[act.slot, value].update((f"{said} to this", weight) for said, weight in answer)
                elif act.type == Say.REQUEST:
                    about[act.slot, DONTCARE].update((f"{said} when asked", weight) for said, weight in answer)
        return proposed

    def _doubt(self, utterance: Utterance, named: list[Pair], turn: Bag, values: dict[Pair, Bag]) -> None:
        """Adds how far the recognisers agree, and which value each one is, since they hear some too readily.

        Training drops that symbol like a word, so a new value does without it.
        """
        for (slot, value), bag in values.items():
            if value not in self._standing[slot]:
                rows = self.domain.database.distinct(slot).get(value, 0)
                bag[f"{WORDING}the {slot} {value}"] = bag[f"rows {slot} {min(4, rows.bit_length())}"] = 1.0
        for pair in named:
            bag = values[pair]
            live, batch, parsed = (_level(bag.get(symbol)) for symbol in ("live exact", "batch exact", "slu inform"))
            bag[f"agree {live} {batch} {'batch' in turn}"] = 1.0
            bag[f"agree slu {parsed} {batch} {'batch' in turn} {'slu' in turn}"] = 1.0
        if utterance.hypotheses and utterance.batch_hypotheses:
            best = [
                heard[0].text[: LONGEST_WORD * MAX_WORDS]
                for heard in (utterance.hypotheses, utterance.batch_hypotheses)
            ]
            alike = fuzz.ratio(*best) / 100
            turn[f"alike {int(4 * alike)}"] = turn[f"words {min(6, len(best[1].split()))}"] = 1.0
            turn["alike"] = 2 * alike - 1
            for pair in named:
                values[pair]["alike here"] = turn["alike"]

    def _describe(self, slot: str, value: str) -> Bag:
        if value in self._standing[slot]:
            return {f"is {value}": 1.0, f"is {value} of {slot}": 1.0}
        database = self.domain.database
        bag = {f"value of {slot}": 1.0, "not in table": float(bool(database) and value not in database.distinct(slot))}
        if slot in self.domain.ontology.scales and len(database):
            bag["in range"] = float(self.domain.is_in_range(slot, value))
        return bag

    def _find(self, text: str, spoken: bool, today: date) -> tuple[list[str], list[Match], dict[Pair, Match]]:
        """The words, their matches, and the first match of each value."""
        sentence = Sentence(_PLAIN_NO.sub("nope ", text[: LONGEST_WORD * MAX_WORDS]), MAX_WORDS)
        matches = self._matcher.find(sentence, today, spoken)
        return sentence.words, matches, {(match.slot, match.value): match for match in reversed(matches)}

    def _read(self, text: str, spoken: bool, today: date) -> tuple[Bag, dict[Pair, Bag]]:
        """The sentence's words and word pairs with its values masked, and the words around each match."""
        sentence, matches, _ = self._matches(text, spoken, today)
        plain: list[Match | None] = [None] * len(sentence)  # the match that clearly covers each word
        for match in matches:
            if match.kind in ("exact", "number") or (match.kind == "near" and match.similarity > 0.8):
                for position in range(match.start, match.end):
                    plain[position] = plain[position] or match

        masked = ["^"]
        of_turn = []
        for position, (word, cover) in enumerate(zip(sentence, plain, strict=True)):
            if cover is None or cover.value == LABEL or word in self._everyday:
                of_turn.append(word)
            if cover is None or position == cover.start:
                masked.append(word if cover is None else _mask(cover))
        masked.append("$")
        of_turn += [*masked[1:-1], *map(" ".join, pairwise(masked))]
        of_turn += [f"{_CUE}{kind}" for kind in indifference(sentence) or ["none"]]

        of_pairs: dict[Pair, list[str]] = defaultdict(list)
        for match in matches:
            of_pairs[match.slot, match.value] += self._surroundings(match, sentence, plain, matches)
        return _marked(of_turn), {pair: _marked(symbols) for pair, symbols in of_pairs.items()}

    def _surroundings(
        self, match: Match, sentence: list[str], plain: list[Match | None], matches: list[Match]
    ) -> list[str]:
        """The symbols for the words on both sides of a match, and for its own."""
        role, symbols = "slot" if match.value == LABEL else "value", []
        for side, positions in ("before", range(match.start - 1, -1, -1)), ("after", range(match.end, len(sentence))):
            tokens = _neighbours(match, positions[:_REACH], sentence, plain, matches)
            symbols += _side_symbols(role, side, tokens)
            first, second, *_ = _padded(tokens)
            if role == "value":
                symbols.append(f"{match.slot} {side} {first}")
            if role == "value" and match.slot in self.domain.ontology.scales:  # only the words tell its slot and sense
                symbols += [f"number {side} {token}" for token in _nearest(tokens)]
                symbols.append(f"{match.slot} {side} 2 {second}")
        if match.kind == "number":
            symbols.append(f"{_CUE}limit {match.role or limit(sentence, match.start, match.end)}")
            symbols += [f"{_CUE}its unit"] if match.is_sure else []
        said = sentence[match.start : match.end]
        if role == "slot" or match.kind == "learned" or set(said) <= self._everyday:
            symbols += [f"{role} as {' '.join(said)}", f"{role} {match.kind} in everyday words"]
        if match.kind == "learned":
            symbols.append(f"{said[0]} for {match.value}")
        return symbols


def _neighbours(
    match: Match, positions: range, sentence: list[str], plain: list[Match | None], matches: list[Match]
) -> list[str]:
    """The words at those positions, nearest first. Another match is one token, which tells if it is of this slot."""
    tokens, previous = [], None
    for position in positions:
        other = plain[position]
        if other is None:
            tokens.append(sentence[position])
        elif other is not previous:
            is_own = any(m.slot == match.slot and (m.start, m.end) == (other.start, other.end) for m in matches)
            tokens.append(f"<{'own' if is_own else 'other'} {'slot' if other.value == LABEL else 'value'}>")
        previous = other
    return tokens


def _side_symbols(role: str, side: str, tokens: list[str]) -> list[str]:
    """A match's clause reaches up to the next value, or to the name of another slot. Cues count only within it."""
    clause = list(takewhile(lambda token: not token.startswith("<other") and token != "<own value>", tokens))
    beyond = [f"beyond {token}" for token in tokens[len(clause) :]]
    negation = [] if NEGATIONS.isdisjoint(clause) else ["a negation", f"a negation, then {tokens[0]}"]
    symbols = [f"{role} {side} {token}" for token in (*negation, *_nearest(tokens), *clause, *beyond)]
    as_said = clause if side == "after" else clause[::-1]
    return symbols + [f"{_CUE}{kind} {side} {role}" for kind in indifference(as_said)]


def _nearest(tokens: list[str]) -> list[str]:
    """The first three with their distances, and the first two together."""
    first, second, third = _padded(tokens)
    return [f"1 {first}", f"2 {second}", f"3 {third}", f"12 {first} {second}"]


def _padded(tokens: list[str]) -> list[str]:
    """The first three, with a full stop for each that is past the end of the sentence."""
    return [*tokens, ".", ".", "."][:3]


def _marked(symbols: list[str]) -> Bag:
    return dict((symbol, _CUE_STRENGTH) if symbol.startswith(_CUE) else (WORDING + symbol, 1.0) for symbol in symbols)


def _mask(match: Match) -> str:
    return "<number>" if match.kind == "number" else f"<{match.slot}{' slot' * (match.value == LABEL)}>"


def _level(share: float | None) -> int:
    return 0 if share is None else 1 + min(3, int(4 * math.sqrt(share)))


def _log(probability: float) -> float:
    """From 0 at a probability of about 1 in 3,000, to 1 at certainty."""
    return max(0.0, 1 + math.log(probability + 1e-9) / 8)
