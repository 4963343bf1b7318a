"""The small, closed sets of English words that negate, compare, or show indifference or an intent.

Every tracker and the reply check take them from here. They are model-written, and spelt as `words` gives them.
"""

import re
from collections.abc import Iterator, Sequence

from dialogue_pipeline.core import Intent
from dialogue_pipeline.language.normalise import normalise

# Negation

_CONTRACTED = "dont doesnt didnt isnt arent cant wont wouldnt couldnt shouldnt mustnt havent"
_REFUSALS = "non without except avoid exclude excluding away apart outside hate dislike"
# These make a statement say the opposite.
DENIALS = frozenset(f"no not never none nothing nowhere neither nor cannot {_CONTRACTED}".split())
# These turn a wish for the value after them. "No" is left out, as it more often answers a question: "no, thai".
NEGATIONS = DENIALS.union(_REFUSALS.split()) - {"no"}
# With a denial, these say that there is no row apart from those shown.
OTHERS = frozenset({"other", "others", "else", "more", "another"})

_NOT = f"(?:{'|'.join(sorted(DENIALS))})"
_WITH_VERB = rf"(?:{_CONTRACTED.replace(' ', '|')}) \w+"
_NEGATED = re.compile(rf"\b(?:{_WITH_VERB}|{'|'.join(sorted(NEGATIONS))}|anything but)(?: \w+){{0,2}}$")


def is_negated(before: Sequence[str]) -> bool:
    """Whether the last of these words rule out what follows them."""
    return bool(_NEGATED.search(" ".join(before)))


# Indifference

_NOT_CARING = (
    rf"(?:do |does )?{_NOT}(?: (?!{_NOT}\b)\w+){{0,3}}? (?:care|mind|matters?|bothered|fussy|fussed|picky|choosy"
    r"|important|preferences?|difference|particular|specific|object|issue|concern|feelings?|opinion|restrictions?)"
)
_IDIOMS = (
    r"whatever|whichever|wherever|whenever|whoever|regardless|irrelevant|unimportant|indifferent|flexible"
    r"|up to you|your (?:call|choice|pick)|you (?:can )?(?:choose|decide|pick)|leave (?:it|that) to you|surprise me"
    r"|all the same|(?:im|am|were|are) (?:easy|open)|all (?:are |is )?(?:fine|good|ok|okay)"
)
_ANY, _PRONOUNS = "any|anywhere", "anything|anyone|anyplace|anytime|either"
_NO_ALTERNATIVE = r"(?! (?:else|other|others|more|alternatives?)\b)"
_INDIFFERENCE = {
    "plain": re.compile(rf"\b(?:{_NOT_CARING}|{_IDIOMS})\b"),
    "any": re.compile(rf"\b(?:{_ANY}|{_PRONOUNS})\b{_NO_ALTERNATIVE}"),
}
# Idioms and pronouns have other uses in replies: "thanks for your call", "anything more".
_ANY_VALUE = re.compile(rf"\b(?:{_NOT_CARING}|(?:{_ANY}){_NO_ALTERNATIVE})\b")


def indifference(sentence: Sequence[str]) -> list[str]:
    """The kinds of cue that the words have: "plain" (I don't mind), and "any", which has other uses too."""
    said = " ".join(sentence)
    return [kind for kind, cue in _INDIFFERENCE.items() if cue.search(said)]


def any_value_spans(sentence: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each cue that can be taken for a value of its own, whoever says it."""
    said = " ".join(sentence)
    for found in _ANY_VALUE.finditer(said):
        yield said.count(" ", 0, found.start()), said.count(" ", 0, found.end()) + 1


# Bounds

_LESS = (
    "under|below|beneath|before"
    "|(?:less|fewer|cheaper|lower|shorter|smaller|narrower|nearer|closer|lighter|earlier|quicker|faster) than"
)
_MORE = (
    "over|above|after|beyond|exceed|exceeding|exceeds|in excess of"
    "|(?:more|higher|greater|longer|bigger|better|larger|taller|wider|further|heavier|later|dearer) than"
)
_NO = rf"{_NOT}(?: (?:be|go|cost|pay|spend|want|to|anything|it|have))*"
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
_LEADING = {
    kind: re.compile(rf"\b(?:{cue})(?: (?:of|is|a|an|about|around))?(?: \W)?$") for kind, cue in _BEFORE.items()
}
_TRAILING = {
    kind: re.compile(rf"(?:[^\d\s]+ )?(?:{cue})(?!\w)(?! (?:than |of )?\W? ?\d)") for kind, cue in _AFTER.items()
}
_REACH_BEFORE, _REACH_AFTER = 8, 6  # words: enough for "dont want to pay anything more than £"


def limit(sentence: Sequence[str], start: int, end: int) -> str | None:
    """The kind of bound that the words around a quantity make it, if any."""
    before = " ".join(sentence[max(0, start - _REACH_BEFORE) : start])
    after = " ".join(sentence[end : end + _REACH_AFTER])
    if leading := next((kind for kind, cue in _LEADING.items() if cue.search(before)), None):
        return leading
    return next((kind for kind, cue in _TRAILING.items() if cue.match(after)), None)


_THROUGH = r"[-\u2013\u2014]|to|till|until|through"
_RANGE = re.compile(rf" ?(?:{_THROUGH}) ?")
_RANGE_BETWEEN = re.compile(r" (?:[^\W\d]+ )?(?:and|&) ")  # the word may be a unit: "between 3 stars and 5"
_BETWEEN = re.compile(r"\bbetween (?:the )?$")
_IN_TIME = {
    Intent.AT_LEAST: re.compile(rf"\b(?:from|since|{_NOT}(?: \w+){{0,2}} (?:until|till)) (?:the |about |around )?$"),
    Intent.AT_MOST: re.compile(r"\b(?:by|until|till) (?:the |about |around )?$"),
}


def is_range(text: str, start: int, end: int, next_start: int) -> bool:
    """Whether the quantity at these characters and the next one are the ends of a range."""
    if _RANGE.fullmatch(text, end, next_start):
        return True
    return bool(_RANGE_BETWEEN.fullmatch(text, end, next_start) and _BETWEEN.search(text, 0, start))


def limit_in_time(text: str, start: int) -> str | None:
    """The bound that a time or a date is after a word that bounds nothing else: "by noon", "from May"."""
    return next((kind for kind, cue in _IN_TIME.items() if cue.search(text, 0, start)), None)


# Intents

_INTENTS = {
    Intent.BYE: r"\b(good ?bye|bye|thats all|see you)\b",
    Intent.THANKS: r"\bthanks?\b",
    Intent.HELLO: r"^(hello|hi|hey)\b",
    Intent.AFFIRM: r"^(uh |um )?(yes|yeah|yea|yep|right|correct|sure)\b",
    Intent.NEGATE: r"^(uh |um )?(no|nope|wrong)\b",
    Intent.ALTERNATIVE: r"\b(else|another|others?|different|alternatives?|next)\b",
    Intent.RESTART: r"\b(start (over|again)|restart|reset)\b",
    Intent.REPEAT: r"\b(repeat|say that again|pardon)\b",
    Intent.ALSO: r"\b(also|too|as well)\b",
}
MAX_CHARACTERS = 2000  # of a message, for rules to read: as many as a server takes


def cued_intents(text: str) -> list[str]:
    """The types of act that the text has a cue word for."""
    said = normalise(text[:MAX_CHARACTERS])
    return [intent for intent, cue in _INTENTS.items() if re.search(cue, said)]
