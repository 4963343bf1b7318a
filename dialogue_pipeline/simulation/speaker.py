"""Putting a simulated user's acts into words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from random import Random

from dialogue_pipeline.core import DONTCARE, EXTREMES, YES, Act, Domain, Intent
from dialogue_pipeline.language.dates import RELATIVE_DAY
from dialogue_pipeline.language.phrases import phrase
from dialogue_pipeline.simulation.grammar import choose, fill_in, nonsense, patterns, slip

_WISHES = Intent.INFORM, Intent.DENY, *Intent.BOUNDS
_NAMES_SLOT = re.compile(r"\{(label|is|be|being|amount)\}")
_TIMED_CHAT = 0.25  # of small talk: where days or times can be wished for, a tracker must learn that not all are
_CURRENCIES = {"£": "pounds", "$": "dollars", "€": "euros"}


class Speaker:
    """Writes from the patterns in wordings.yaml.

    Args:
        split: Whose patterns to use.
    """

    def __init__(self, domain: Domain, random: Random, split: str = "train") -> None:
        self._domain, self._ontology, self._random = domain, domain.ontology, random
        self._patterns, self._usual = patterns(split), patterns("train")
        plain = (self._ontology.informable[slot] for slot in self._ontology.searchable)
        self._owners = Counter(value for values in plain for value in values)
        every = (value for values in self._ontology.informable.values() for value in values)
        self._word_owners = Counter(word for value in every for word in value.split())
        self._has_days = any(slot.kind.name in ("date", "weekday") for slot in self._ontology.slots)
        self._is_timed = self._has_days or any(slot.kind.name == "time" for slot in self._ontology.slots)
        self._unit = cache(self._find_unit)

    def say(self, acts: Sequence[Act], raised: Sequence[str] = (), kind: str = "chat") -> str:
        """A message with these acts, after a question about the `raised` slots. With no acts, a line of that kind."""
        random, types = self._random, [act.type for act in acts]
        wishes = [act for act in acts if act.type in _WISHES]
        parts = [self._write(t) for t in types if t in (Intent.HELLO, Intent.AFFIRM, Intent.NEGATE, Intent.ACKNOWLEDGE)]
        if wishes:
            corrects = Intent.NEGATE in types and len(wishes) == 1 and self._kind(wishes) == "value"
            said = (
                self._write("value.bare", *wishes)
                if corrects and random.random() < 0.5
                else self._wishes(wishes, raised)
            )
            parts.append(self._write("also", wish=said) if Intent.ALSO in types else said)
        if Intent.ALTERNATIVE in types and all(wish.type == Intent.DENY for wish in wishes):
            parts.append(self._write(Intent.ALTERNATIVE))
        parts += [self._write("check", act) for act in acts if act.type == Intent.CONFIRM]
        if requests := [act for act in acts if act.type == Intent.REQUEST]:
            parts.insert(0 if wishes and random.random() < 0.2 else len(parts), self._requests(requests))
        parts += [self._write(t) for t in types if t in (Intent.REPEAT, Intent.RESTART, Intent.THANKS, Intent.BYE)]
        if not acts and kind == "chat" and self._is_timed and random.random() < _TIMED_CHAT:
            parts = [self._write("chat.timed")]
        elif not acts:
            parts = [
                self._write(kind)
                if random.random() < 0.8
                else " ".join(nonsense(random) for _ in range(random.randrange(4)))
            ]
        if random.random() < 0.1:
            parts.insert(0, self._write("filler"))
        if random.random() < 0.12:
            parts.insert(
                random.choice((0, len(parts))), " ".join(nonsense(random) for _ in range(random.choice((1, 1, 2, 3))))
            )
        if self._has_days:
            parts = [RELATIVE_DAY.sub("", part) for part in parts]
        text = " ".join(" ".join(parts).split()).replace(" '", "'")
        return re.sub(r" ([,.?:])", r"\1", slip(text, random) if random.random() < 0.08 else text)

    def _wishes(self, wishes: list[Act], raised: Sequence[str]) -> str:
        """Some stand around the noun in one sentence, and the rest follow alone."""
        random = self._random
        denied = {wish.slot for wish in wishes if wish.type == Intent.DENY}
        apart = {wish.slot for wish in wishes if wish.value == DONTCARE} & denied
        wishes = [wish for wish in wishes if wish.slot not in apart or wish.value != DONTCARE]
        groups = [[wish] for wish in wishes if wish.type not in Intent.BOUNDS]
        groups += [list(of) for _, of in groupby((w for w in wishes if w.type in Intent.BOUNDS), lambda w: w.slot)]
        if len({wish.slot for wish in wishes}) == len(wishes):
            random.shuffle(groups)
        framed = random.random() < (0.25 if raised and len(groups) == 1 else 0.6)
        placed: dict[str, list[str]] = {"before": [], "after": [], "alone": []}
        for group in groups:
            wish, kind = group[0], "apart" if group[0].slot in apart else self._kind(group)
            answers = list(raised) == [wish.slot]
            if wish.value == DONTCARE and self._is_binary(wish.slot) and random.random() < 0.35:
                kind = "needless"
            if (
                wish.slot in raised
                and len(groups) == 1
                and (answers or wish.slot == raised[0])
                and f"{kind}.raised" in self._usual
                and random.random() < 0.75
            ):
                return self._write(f"{kind}.raised")
            ambiguous = kind in ("value", "deny", "apart") and self._owners[wish.value or ""] > 1 and not answers
            places = [place for place in ("before", "after") if f"{kind}.{place}" in self._usual]
            place = random.choice(places) if framed and places and random.random() < 0.9 else "alone"
            if place == "before" and (
                ambiguous or placed["after"] or (kind in ("deny", "no") and random.random() < 0.8)
            ):
                place = "after"
            key = "name.deny" if kind == "name" and wish.type == Intent.DENY else f"{kind}.{place}"
            placed[place].append(self._write(key, *group, named=ambiguous, answers=answers))
        before, after, sentences = " ".join(placed["before"]), self._joined(placed["after"]), placed["alone"]
        if before or after:
            if random.random() < 0.2 and not (before and after):
                sentences.insert(0, self._write("something", wish=before or after))
            else:
                sentences.insert(0, self._write("frame", wish=f"{before} {self._write('noun')} {after}"))
        return self._joined(sentences)

    def _kind(self, group: list[Act]) -> str:
        wish, ontology = group[0], self._ontology
        if wish.type in Intent.BOUNDS:
            return "bound" if len(group) == 1 else "period" if self._period(group) else "between"
        if wish.value == DONTCARE or self._is_binary(wish.slot):
            return str(wish.value)
        if wish.slot == ontology.name_slot:
            return "name"
        if wish.slot in ontology.scales:
            return "extreme" if wish.value in EXTREMES else "number"
        return "deny" if wish.type == Intent.DENY else "value"

    def _period(self, bounds: Sequence[Act]) -> str | None:
        """The words for a range that is just a part of the day, or a month."""
        scale = self._ontology.scales[str(bounds[0].slot)]
        ends = tuple(scale.read(str(bound.value)) or 0.0 for bound in bounds)
        period = scale.period(sum(ends) / len(ends))
        return period[0] if period and period[1:] == ends else None

    def _requests(self, requests: list[Act]) -> str:
        random, ontology = self._random, self._ontology
        together = [act for act in requests if not self._is_binary(act.slot)]
        if len(together) > 1 and random.random() < 0.8:
            labels = [self._label(str(act.slot)) for act in together]
            joint = f"{', '.join(labels[:-1])} {random.choice(('and', 'and', 'and the', ''))} {labels[-1]}"
            rest = [self._requests([act]) for act in requests if act not in together]
            return self._joined([self._write("request", label=joint), *rest])
        sentences = []
        for act in requests:
            slot = str(act.slot)
            kinds = ["request"] * 4 + ["request.one"] * (2 * (slot in ontology.searchable))
            kinds += ["request.number"] * (slot in ontology.scales)
            names = ontology.label(slot), *ontology[slot].aliases
            kinds += [f"request.{name}" for name in names if f"request.{name}" in self._usual]
            kind = "request.yes" if self._is_binary(slot) else random.choice(kinds)
            sentences.append(self._write(kind, Act(Intent.INFORM, slot, YES if self._is_binary(slot) else "{}")))
        return self._joined(sentences)

    def _joined(self, parts: list[str]) -> str:
        return " ".join(word for part in parts for word in (self._write("join") if part is not parts[0] else "", part))

    def _write(self, kind: str, *acts: Act, named: bool = False, answers: bool = False, **given: str) -> str:
        """A random pattern of that kind, about these acts. With `named`, one that shows which slot is meant."""
        for attempt in range(50):
            pattern = choose(self._random.choice((self._patterns if attempt < 10 else self._usual)[kind]), self._random)
            if "{or}" in pattern and f"or.{acts[0].type}" not in self._usual:
                continue
            if (
                "{verb}" in pattern
                and self._field("verb", acts, answers) in ("be", "have")
                and "{label}" not in pattern
            ):
                continue
            if not named or _NAMES_SLOT.search(pattern):
                break
        return fill_in(pattern, lambda name: given[name] if name in given else self._field(name, acts, answers))

    def _field(self, name: str, acts: Sequence[Act], answers: bool) -> str:
        random = self._random
        match name:
            case "noun":
                return self._ontology.noun
            case "indifferent" | "when":
                return self._write(name)
            case "unknown":
                return nonsense(random)
            case "stray":
                names = self._ontology.informable.get(self._ontology.name_slot) or (nonsense(random),)
                parts = random.choice(names).split()
                return parts[-1] if parts[1:] and parts[-1] not in self._owners else nonsense(random)
            case "patter":
                return " ".join(self._write("patter") for _ in range(random.randint(1, 5)))
            case "spare":
                slots = [slot for slot in self._ontology.searchable if not self._is_binary(slot)]
                return self._label(random.choice(slots or [self._ontology.name_slot]))
        act, slot = acts[0], str(acts[0].slot)
        match name:
            case "label":
                return self._label(slot)
            case "value":
                return self._value(slot, str(act.value))
            case "period":
                return self._period(acts) or ""
            case "upper":
                return str(acts[-1].value)
            case "amount":
                return self._amount(slot, str(acts[-1].value), answers)
            case "limit" | "or":
                return self._write(f"{name}.{act.type}")
        value = act.value if self._is_binary(slot) else self._value(slot, str(act.value))
        return _inflected(phrase(Act(Intent.INFORM, slot, value), self._ontology), name)

    def _is_binary(self, slot: str | None) -> bool:
        return self._ontology[slot or ""].kind.binary

    def _label(self, slot: str) -> str:
        label = self._ontology.label(slot)
        return self._random.choice((label, label, *self._ontology[slot].aliases))

    def _value(self, slot: str, value: str) -> str:
        random, ontology = self._random, self._ontology
        synonyms = ontology[slot].synonyms.get(value, ())
        if slot in ontology.scales and value in EXTREMES:
            if synonyms and random.random() < 0.7:
                return random.choice(synonyms)
            return f"{random.choice(ontology.scales[slot].extremes[value])} {self._label(slot)}"
        if synonyms and random.random() < 0.3:
            synonym = random.choice(synonyms)
            return f"{synonym} priced" if synonym.endswith("ly") and "price" in ontology.label(slot) else synonym
        if " " in value and slot not in ontology.scales and random.random() < 0.1:
            part = max(value.split(), key=len)
            if self._word_owners[part] == 1:
                return part
        if slot == ontology.name_slot and random.random() < 0.5:
            return value.removeprefix("the ")
        return slip(value, random) if random.random() < 0.04 else value

    def _amount(self, slot: str, value: str, answers: bool) -> str:
        """A number with whatever shows its slot: its unit, or its label. It stands bare only where that is clear."""
        random = self._random
        symbol, unit = self._unit(slot)
        number = self._ontology.scales[slot].spoken(value, random)
        label = self._label(slot)
        forms = [f"{number} {label}", f"{number} {label.removesuffix('s')}"]
        if symbol or unit:
            spoken = f"{number} {_CURRENCIES.get(symbol, unit or symbol)}"
            forms = [f"{symbol}{number} {unit}", f"{symbol}{number}{unit if len(unit) < 4 else ''}", spoken, spoken]
        if answers or (number[0].isdigit() and self._only_fit(slot, value)):
            forms.append(number)
        return random.choice(forms)

    def _only_fit(self, slot: str, value: str) -> bool:
        scales = self._ontology.scales
        rivals = (other for other in scales if other != slot and scales[other].name == scales[slot].name)
        return not any(self._domain.is_in_range(rival, value) for rival in rivals)

    def _find_unit(self, slot: str) -> tuple[str, str]:
        """What stands before and after the number in the column's unit."""
        symbol, *_, unit = (part.strip() for part in self._ontology[slot].unit.split("{}"))
        if unit in _CURRENCIES or (not symbol and not unit and "cost" in self._ontology[slot].aliases):
            return unit or "£", ""
        return symbol, unit


def _inflected(said: str, form: str) -> str:
    """From "serves thai food" to the form that wordings.yaml calls {is}, {be}, {being} or {verb}."""
    verb, _, rest = said.partition(" ")
    base = {"is": "be", "has": "have", "does": "", "goes": "go"}.get(verb, verb.removesuffix("s"))
    going = {"is": "", "has": "with", "does": "that does"}.get(verb, f"{base.removesuffix('e')}ing")
    return {"is": said, "be": f"{base} {rest}", "being": f"{going} {rest}", "verb": base}[form]
