"""The small, closed sets of English words that negate, compare, count or show indifference. They are model-written."""

import re
from collections.abc import Sequence

from dialogue_pipeline.domain import Intent

NEGATIONS = frozenset(
    "not non never nothing nowhere neither nor without except dont doesnt isnt cant cannot wont wouldnt shouldnt "  # noqa: SIM905
    "mustnt avoid exclude excluding away apart outside hate dislike".split()
)

_NOT = "(?:no|not|never|cannot|(?:do|does|did|is|are|ca|wo|would|could|should|must|have)nt)"
_INDIFFERENCE = {
    "plain": re.compile(
        rf"\b(?:{_NOT}(?: \w+){{0,3}}? (?:care|mind|matters?|bothered|fussy|fussed|picky|choosy|important|preferences?"
        r"|difference|particular|specific|object|issue|concern|feelings?|opinion|restrictions?)"
        r"|nothing (?:in )?(?:particular|specific)|none in particular"
        r"|whatever|whichever|wherever|whenever|whoever|regardless|irrelevant|unimportant|indifferent|flexible"
        r"|up to you|your (?:call|choice|pick)|you (?:can )?(?:choose|decide|pick)|leave (?:it|that) to you|surprise me"
        r"|all the same|(?:im|am|were|are) (?:easy|open)|all (?:are |is )?(?:fine|good|ok|okay))\b"
    ),
    "any": re.compile(
        r"\b(?:any|anything|anywhere|anyone|anyplace|anytime|either)\b(?! (?:else|other|others|more|alternatives?)\b)"
    ),
}

_LESS = "under|below|beneath|before|(?:less|fewer|cheaper|lower|shorter|smaller|lighter|earlier|quicker|faster) than"
_MORE = (
    "over|above|after|beyond|exceed|exceeding|exceeds|in excess of"
    "|(?:more|higher|greater|longer|bigger|better|larger|heavier|later|dearer) than"
)
_NO = rf"(?:{_NOT}|nothing)(?: (?:be|go|cost|pay|spend|want|to|anything|it|have))*"
_BEFORE = {
    Intent.AT_MOST: rf"{_NO} (?:{_MORE})|at most|up to|max|maximum|within|(?:budget|cap|ceiling)(?= (?:is|of))",
    Intent.AT_LEAST: rf"{_NO} (?:{_LESS})|at least|min|minimum|upwards of|starting (?:at|from)|between",
    Intent.UNDER: rf"{_LESS}|nothing as high as",
    Intent.OVER: _MORE,
}
_AFTER = {
    Intent.AT_MOST: r"(?:or|and) (?:less|fewer|under|below|lower|cheaper|earlier)|at most|max|maximum|tops",
    Intent.AT_LEAST: r"(?:or|and) (?:more|above|higher|better|over|up|later)|at least|minimum|plus|upwards|\+",
}
_LIMITS = (
    [(kind, re.compile(rf"\b(?:{cue})(?: (?:of|is|a|an|about|around))?(?: \W)?$")) for kind, cue in _BEFORE.items()],
    [(kind, re.compile(rf"(?:[^\d\s]+ )?(?:{cue})(?!\w)(?! (?:than |of )?\W? ?\d)")) for kind, cue in _AFTER.items()],
)
_RANGE_TO = re.compile(r"(?:\d\S*(?: [^\d\s]+)? to|between (?:\W )?\S+(?: [^\d\s]+)? and)(?: \W)?$")
_RANGE_FROM = re.compile(r"(?:[^\d\s]+ )?to (?:\W )?\d")
_SUBJECT = re.compile(r"\b(?:i|we|you|they|id|wed|would|do|dont|do not)(?: really| quite| rather| also| just)?$")
_COUNTED = [
    re.compile(rf"(?:{nouns})s?")
    for nouns in (
        "people|person|adult|guest|kid|child|children|passenger|player|seat|sleep|berth|bed|bedroom|room|ticket",
        "night|day|week|month|year|yr|hour|hr|h|minute|min|oclock|pm",
    )
]


def is_verb(sentence: Sequence[str], position: int) -> bool:
    """Whether that word says how somebody wishes, and not for what: "I fancy Thai" asks for nothing fancy."""
    return sentence[position] == "fancy" and bool(_SUBJECT.search(" ".join(sentence[max(0, position - 3) : position])))


def counts_something_else(word: str, units: Sequence[str]) -> bool:
    """Whether a number before that word cannot be in these units: "3 nights" are no stars, but may be days."""
    kinds = (kind for kind in _COUNTED if kind.fullmatch(word) and word != "min")  # "100 min" may be a minimum
    return bool(units) and any(not any(map(kind.fullmatch, units)) for kind in kinds)


def indifference(sentence: Sequence[str]) -> list[str]:
    """The kinds of cue that the words have: "plain" (I don't mind), and "any", which has other uses too."""
    said = " ".join(sentence)
    return [kind for kind, cue in _INDIFFERENCE.items() if cue.search(said)]


def limit(sentence: Sequence[str], position: int) -> str | None:
    """The kind of bound that the words around the number at that position make it, if any."""
    before, after = " ".join(sentence[max(0, position - 8) : position]), " ".join(sentence[position + 1 : position + 7])
    found = [kind for kind, cue in _LIMITS[0] if cue.search(before)]
    found += [Intent.AT_MOST] * bool(_RANGE_TO.search(before)) + [Intent.AT_LEAST] * bool(_RANGE_FROM.match(after))
    found += [kind for kind, cue in _LIMITS[1] if cue.match(after)]
    return found[0] if found else None
