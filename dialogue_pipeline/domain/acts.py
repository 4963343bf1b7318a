"""Dialogue acts. Their names are those of DSTC2, with a few additions."""

from typing import Final

from msgspec import Struct

DONTCARE: Final = "dontcare"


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
    MORE: Final = "reqmore"
    REPEAT: Final = "repeat"
    CONFIRM_DOMAIN: Final = "confirm-domain"
    RESTART: Final = "restart"
    BYE: Final = "bye"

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

    THIS: Final = "this"  # not a type: the slot of a "don't care" that answers whatever the system raised
