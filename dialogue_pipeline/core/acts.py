"""Dialogue acts. Their names are those of DSTC2, with a few additions."""

from collections.abc import Iterable
from typing import Final

from msgspec import Struct

from dialogue_pipeline.core.wishes import Wish

YES: Final = "yes"
NO: Final = "no"
UNHEARD: Final = "?"  # in a belief: the user has a wish, but for none of the values listed


class Act(Struct, frozen=True, array_like=True, gc=False):
    """One act about at most one slot: `request(area)`, `inform(area=north)`, `bye()`.

    Attributes:
        row: The key of the row that it is about.
        wish: What it speaks of in place of a value, where no single value expresses that.
    """

    type: str
    slot: str | None = None
    value: str | None = None
    row: str | None = None
    wish: Wish | None = None

    @property
    def form(self) -> str:
        """Its type and, if it holds a wish, the sort of wish. Models take this as a feature."""
        return self.type if self.wish is None else f"{self.type} {'range' if self.wish.has_range else 'choice'}"

    def __str__(self) -> str:
        about = (part for part in (self.slot, self.wish or self.value) if part is not None)
        return f"{self.type}({'='.join(map(str, about))})"


class Say:
    """Types of the system's acts."""

    WELCOME: Final = "welcomemsg"
    OFFER: Final = "offer"
    INFORM: Final = "inform"
    UNKNOWN: Final = "unknown"  # the offered row has no value in this slot
    COUNT: Final = "count"  # its value is the number of matches
    REQUEST: Final = "request"
    CONFIRM: Final = "expl-conf"
    IMPLY: Final = "impl-conf"
    SELECT: Final = "select"
    WHICH: Final = "which"  # several rows have this name; with no value, this slot will be given once one is chosen
    NO_MATCH: Final = "canthelp"
    EXCEPT: Final = "canthelp.exception"  # ... apart from this row
    RELAX: Final = "relax"  # there is a match without the wish for this slot
    MORE: Final = "reqmore"
    REPEAT: Final = "repeat"
    CONFIRM_DOMAIN: Final = "confirm-domain"
    RESTART: Final = "restart"
    BYE: Final = "bye"
    OTHER: Final = "other"  # a recorded sentence whose acts are unknown

    FACTS: Final = (OFFER, INFORM, UNKNOWN)  # each is about one row
    DENIALS: Final = (NO_MATCH, EXCEPT)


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
    EITHER: Final = "either"  # one of several values that would each do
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
