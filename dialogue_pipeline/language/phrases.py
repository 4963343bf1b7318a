"""What a row does or is when it has a value or meets a wish: "is in the north", "has a price of under £100"."""

import re
from collections.abc import Sequence

from dialogue_pipeline.core import DONTCARE, EXTREMES, NO, YES, Act, Ontology, Slot, Wish
from dialogue_pipeline.language.numbers import NUMBER

_BARE = re.compile(f"-?(?:{NUMBER})")


def phrase(act: Act, ontology: Ontology) -> str:
    """The phrase for the act's value, or for its wish."""
    slot = ontology[str(act.slot)]
    is_name = slot.name == ontology.name_slot
    if act.wish is not None:
        return listed([_condition(slot, condition, is_name) for condition in act.wish.conditions()])
    return _having(slot, _with_unit(slot, str(act.value)), is_name)


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def _having(slot: Slot, value: str, is_name: bool) -> str:
    if slot.kind.binary and value in (YES, NO):
        return slot.say if value == YES else slot.say_no
    if value == DONTCARE:
        return f"either {slot.say} or not" if slot.kind.binary else f"has any {slot.label}"
    if slot.scale and value in EXTREMES:
        return f"has the {slot.scale.extremes[value][0]} {slot.label}"
    if slot.say:
        return slot.say.replace("{}", value)
    return f"is called {value}" if is_name else f"has {value} as its {slot.label}"


def _condition(slot: Slot, wish: Wish, is_name: bool) -> str:
    """For a wish with one part."""
    if wish.none_of:
        return _lacking(slot, wish.none_of[0], is_name)
    if wish.about:
        return f"mentions {listed(wish.about)} in its {slot.label}"
    if wish.has_range and (scale := slot.scale):
        ends = [
            f"{words[end.open]} {_with_unit(slot, scale.write(end.number))}"
            for end, words in zip((wish.low, wish.high), scale.ends, strict=True)
            if end is not None
        ]
        return scale.range_phrase(slot, " and ".join(ends))
    choices = [_having(slot, _with_unit(slot, value), is_name) for value in wish.all_of or wish.any_of]
    return f"either {listed(choices, 'or')}" if choices[1:] else "".join(choices)


def _lacking(slot: Slot, value: str, is_name: bool) -> str:
    if slot.kind.binary:
        return slot.say_no if value == YES else slot.say
    return f"is not called {value}" if is_name else f"has any {slot.label} but {_with_unit(slot, value)}"


def _with_unit(slot: Slot, value: str) -> str:
    """A value, or a cell that leaves its unit to the heading, with the column's unit."""
    return slot.unit.replace("{}", value) if _BARE.fullmatch(value) else value
