"""Dialogue acts. Their names are those of DSTC2, with a few additions."""

from collections.abc import Iterable
from typing import Final

from msgspec import Struct

DONTCARE: Final = "dontcare"
YES: Final = "yes"
NO: Final = "no"
LOWEST: Final = "lowest"
HIGHEST: Final = "highest"
UNHEARD: Final = "?"  # in a belief: the user has a wish, but for none of the values listed


class Act(Struct, frozen=True, array_like=True, gc=False):
    """One act about at most one slot: `request(area)`, `inform(area=north)`, `bye()`."""

    type: str
    slot: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        return f"{self.type}({self.slot or ''}{'' if self.value is None else '=' + self.value})"


class Say:
    """Types of the system's acts."""

    WELCOME: Final = "welcomemsg"
    OFFER: Final = "offer"
    INFORM: Final = "inform"
    UNKNOWN: Final = "unknown"  # the offered row has no value in this slot
    REQUEST: Final = "request"
    CONFIRM: Final = "expl-conf"
    IMPLY: Final = "impl-conf"
    SELECT: Final = "select"
    NO_MATCH: Final = "canthelp"
    EXCEPT: Final = "canthelp.exception"  # ... apart from this row
    WITHOUT: Final = "canthelp.without"  # ... that lacks this value
    WITHIN: Final = "canthelp.within"  # ... within this bound
    RELAX: Final = "relax"  # there is a match without the wish for this slot
    MORE: Final = "reqmore"
    REPEAT: Final = "repeat"
    CONFIRM_DOMAIN: Final = "confirm-domain"
    RESTART: Final = "restart"
    BYE: Final = "bye"
    OTHER: Final = "other"  # a recorded sentence whose acts are unknown

    DENIALS: Final = (NO_MATCH, EXCEPT, WITHOUT, WITHIN)
    COUNT: Final = "count"  # not a type: the slot of an act that gives the number of matches


class Intent:
    """Types of the user's acts."""

    INFORM: Final = "inform"
    REQUEST: Final = "request"
    CONFIRM: Final = "confirm"
    DENY: Final = "deny"
    AFFIRM: Final = "affirm"
    NEGATE: Final = "negate"
    ALTERNATIVE: Final = "reqalts"
    REPEAT: Final = "repeat"
    RESTART: Final = "restart"
    BYE: Final = "bye"
    HELLO: Final = "hello"
    THANKS: Final = "thankyou"
    ACKNOWLEDGE: Final = "ack"
    ALSO: Final = "also"  # the values named add to the earlier ones of a list
    UNDER: Final = "under"
    AT_MOST: Final = "atmost"
    OVER: Final = "over"
    AT_LEAST: Final = "atleast"

    BOUNDS: Final = (UNDER, AT_MOST, OVER, AT_LEAST)
    THIS: Final = "this"  # not a type: the slot of a "don't care" that answers whatever the system raised


def raised_slots(acts: Iterable[Act]) -> list[str]:
    """The slots that the system's acts ask the user about."""
    asking = Say.REQUEST, Say.CONFIRM, Say.SELECT, Say.RELAX
    return list(dict.fromkeys(act.slot for act in acts if act.slot and act.type in asking))
