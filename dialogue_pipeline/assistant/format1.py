"""Contexts and acts as format 1 stored them, and what they are now."""

import math
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.assistant.readings import reading_of
from dialogue_pipeline.core import NO_WISH, Act, Context, Domain, End, Frame, Say, State, Wish, Wishes
from dialogue_pipeline.core.context import Beliefs

_WITHOUT, _WITHIN = "canthelp.without", "canthelp.within"
_BOUND = re.compile(r"(at least|over|at most|under) (\S+)")
_NUMBERED_KEY = re.compile(r"(.*) #([2-9]|[1-9]\d{1,6})")
_DECIMALS = 6  # of every number in a wish. An open end was stored as the next float inside the range.


def upgraded_acts(acts: Sequence[Act], domain: Domain) -> tuple[Act, ...]:
    """Format 1 gave a count as a slot, and a "no match" two further types: one with a range in English."""
    upgraded = []
    for act in acts:
        if act.slot == Say.COUNT and act.slot not in domain.ontology.names:
            act = Act(Say.COUNT, value=act.value)
        elif act.type == _WITHOUT:
            act = Act(Say.NO_MATCH, act.slot, wish=Wish(none_of=(act.value or "",)))
        elif act.type == _WITHIN:
            bounds = (Act(words.replace(" ", ""), act.slot, end) for words, end in _BOUND.findall(act.value or ""))
            act = Act(Say.NO_MATCH, act.slot, wish=reading_of({}, {}, {}, bounds, domain).wishes.get(act.slot or ""))
        upgraded.append(act)
    has_wishes = any(act.wish for act in upgraded)  # which an empty "no match" had to introduce
    return tuple(act for act in upgraded if not has_wishes or act != Act(Say.NO_MATCH))


class _State1(Struct):
    goals: dict[str, str] = {}
    included: dict[str, tuple[str, ...]] = {}
    excluded: dict[str, tuple[str, ...]] = {}
    bounds: dict[str, tuple[float | None, float | None]] = {}
    beliefs: Beliefs = {}
    by_name: bool = False
    requests: frozenset[str] = frozenset()
    intents: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()
    informed: frozenset[str] = frozenset()
    checked: dict[str, str] = {}
    request_beliefs: dict[str, float] = {}
    intent_beliefs: dict[str, float] = {}

    def wishes(self, domain: Domain) -> Wishes:
        wishes = {}
        for slot in self.goals | self.included | self.excluded | self.bounds:
            wish = domain.ontology[slot].wish_for(self.goals[slot]) if slot in self.goals else NO_WISH
            low, high = map(_end, self.bounds.get(slot, (None, None)))
            all_of = wish.all_of + self.included.get(slot, ())
            wishes[slot] = replace(wish, all_of=all_of, none_of=self.excluded.get(slot, ()), low=low, high=high)
        return wishes


class Context1(Struct, forbid_unknown_fields=True):
    state: _State1 | None = None
    acts: tuple[Act, ...] = ()
    entity: str | None = None
    offered: tuple[str, ...] = ()
    text: str = ""
    memory: Any = None
    voice: str | None = None
    ended: bool = False
    version: Literal[1] = 1

    def upgraded(self, domain: Domain) -> Context:
        old = self.state or _State1()
        wishes, focus = old.wishes(domain), self.entity and _key(self.entity, domain)
        # A list could have values without a goal. The first is its goal now, and lasts only if it is believed.
        promoted = {slot: {values[0]: 1.0} for slot, values in old.included.items() if values and slot not in old.goals}
        shown = tuple(_key(key, domain) for key in self.offered)
        frame = Frame(wishes, old.beliefs | promoted, old.by_name, shown, focus=focus)
        state = State(frame, **{name: getattr(old, name) for name in State.__struct_fields__ if name != "frame"})
        acts = (replace(act, row=focus) if act.type in Say.FACTS else act for act in upgraded_acts(self.acts, domain))
        return Context(state, tuple(acts), self.text, self.memory, self.voice, self.ended)


def _end(number: float | None) -> End | None:
    if number is None or not math.isfinite(number):
        return None
    return End(round(number, _DECIMALS) + 0.0, open=round(number, _DECIMALS) != number)  # adding 0 turns -0 into 0


def _key(old: str, domain: Domain) -> str:
    """Rows that share a name were "inn", "inn #2" and so on, in table order."""
    numbered = None if domain.database.get(old) else _NUMBERED_KEY.fullmatch(old)
    name, number = (numbered[1], int(numbered[2])) if numbered else (old, 1)
    namesakes = domain.database.search({domain.ontology.name_slot: Wish((name,))})
    return next(islice(namesakes, number - 1, None), old)
