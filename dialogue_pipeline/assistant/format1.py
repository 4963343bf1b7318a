"""Contexts and acts as format 1 stored them, and what they are now."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialogue_pipeline.assistant.readings import reading_of
from dialogue_pipeline.core import NO_WISH, Act, Context, Domain, End, Frame, Say, Wish, Wishes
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


class _Frame1(Struct):
    """What lasted from turn to turn in a state. Its other fields are unchanged."""

    goals: dict[str, str] = {}
    included: dict[str, tuple[str, ...]] = {}
    excluded: dict[str, tuple[str, ...]] = {}
    bounds: dict[str, tuple[float | None, float | None]] = {}
    beliefs: Beliefs = {}
    by_name: bool = False

    def wishes(self, domain: Domain) -> Wishes:
        wishes = {}
        for slot in self.goals | self.included | self.excluded | self.bounds:
            wish = domain.ontology[slot].wish_for(self.goals[slot]) if slot in self.goals else NO_WISH
            low, high = map(_end, self.bounds.get(slot, (None, None)))
            all_of = wish.all_of + self.included.get(slot, ())
            wishes[slot] = replace(wish, all_of=all_of, none_of=self.excluded.get(slot, ()), low=low, high=high)
        return wishes


def upgraded_context(plain: Mapping[str, Any], domain: Domain) -> Context:
    """Raises `msgspec.ValidationError` for a malformed one."""
    unchanged = {key: value for key, value in plain.items() if key not in ("entity", "offered", "version")}
    context, old = msgspec.convert(unchanged, Context), msgspec.convert(plain.get("state", {}), _Frame1)
    entity, offered = msgspec.convert((plain.get("entity"), plain.get("offered", ())), tuple[str | None, list[str]])
    focus, shown = entity and _key(entity, domain), tuple(_key(key, domain) for key in dict.fromkeys(offered))
    # A list could have values without a goal. The first is its goal now, and lasts only if it is believed.
    promoted = {slot: {values[0]: 1.0} for slot, values in old.included.items() if values and slot not in old.goals}
    frame = Frame(old.wishes(domain), old.beliefs | promoted, old.by_name, shown, focus=focus)
    return replace(context, state=replace(context.state, frame=frame), acts=upgraded_acts(context.acts, domain))


def _end(number: float | None) -> End | None:
    if number is None or not math.isfinite(number):
        return None
    return End(round(number, _DECIMALS) + 0.0, open=round(number, _DECIMALS) != number)  # adding 0 turns -0 into 0


def _key(old: str, domain: Domain) -> str:
    """Rows that share a name were "inn", "inn #2" and so on, in table order."""
    name_slot, numbered = domain.ontology.name_slot, _NUMBERED_KEY.fullmatch(old)
    name, number = (numbered[1], int(numbered[2])) if numbered else (old, 1)
    if domain.database.get(old) or number > domain.database.distinct(name_slot).get(name, 0):
        return old
    return next(islice(domain.database.search({name_slot: Wish((name,))}), number - 1, None))
