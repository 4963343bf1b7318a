"""Everyday English for the columns and values that tables often have. It is model-written.

It only fills in a new domain's wordings, which the user can then edit.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import inflection
from msgspec.structs import replace

from dialogue_pipeline.core import HIGHEST, LOWEST, Slot

_SYNONYMS = (
    "cheap, inexpensive, budget, affordable, low priced, low cost, economical, bargain",
    "moderate, moderately, medium, mid range, mid priced, reasonably priced, average priced, medium priced, "
    "not too expensive",
    "expensive, pricey, pricy, costly, upscale, upmarket, high end, high priced, posh, luxury",
    "centre, center, central, downtown, centrally",
    *(f"{side}, {side}ern" for side in ("north", "south", "east", "west")),
    "small, little, compact",
    "large, big",
    "grey, gray",
    "easy, simple",
    "hard, difficult, tough",
)

# Words in a column's label; other words for the column; how to say its value; words for its lowest and highest.
_COLUMNS = (
    ("phone|telephone|tel|mobile", "phone, phone number, telephone, telephone number, number", "", "", ""),
    ("e ?mail", "email, email address, e-mail", "", "", ""),
    ("post ?code|zip|postal code", "postcode, post code, postal code, zip code, zip", "", "", ""),
    ("address", "address, street", "", "", ""),
    ("website|url|link", "website, web site, link, url", "", "", ""),
    ("price ?range", "price range, price, cost", "is in the {} price range", "", ""),
    ("price|cost|fare|fee|rent", "price, cost", "", "cheapest, least expensive", "most expensive, priciest, dearest"),
    ("rating|score", "rating, score, rated", "", "worst rated, lowest rated", "best rated, top rated, highest rated"),
    ("weight", "weight", "", "lightest", "heaviest"),
    ("duration|minutes|hours", "duration", "", "quickest, fastest", "slowest"),
    ("distance", "distance", "", "nearest, closest", "farthest, furthest"),
    ("year", "year", "is from {}", "oldest, earliest", "newest, latest, most recent"),
    ("origin|from|^source$|^departure( city| station| airport|$)", "origin", "leaves from {}", "", ""),
    ("destination|^to|^arrival( city| station| airport|$)", "destination", "goes to {}", "", ""),
    ("area|district|neighbou?rhood|region|location", "area, location, part of town", "is in {}", "", ""),
    ("city|town|country|county", "", "is in {}", "", ""),
    ("brand|make|manufacturer", "brand, make, manufacturer", "is made by {}", "", ""),
    ("author|artist|director|composer", "", "is by {}", "", ""),
    ("colou?r", "colour, color", "is {}", "", ""),
    ("difficulty|condition", "", "is {}", "", ""),
    ("material", "", "is made of {}", "", ""),
    ("language", "", "is in {}", "", ""),
    ("day|weekday", "", "is on {}", "", ""),
    ("food|cuisine", "food, cuisine, type of food, kind of food", "serves {} food", "", ""),
)
# What happens at a column's time or date: words in its label; the verb, the noun and other forms.
_EVENTS = (
    (r"dep|depart\w*|leav\w+", "departs, departure, depart, departing, leaves, leave, leaving"),
    (r"arr|arriv\w+", "arrives, arrival, arrive, arriving"),
    (r"start\w*|begin\w*", "starts, start, starting, begins, beginning"),
    (r"end|ends|ending|finish\w*", "ends, end, ending, finishes, finishing"),
    (r"open|opens|opening", "opens, opening, open"),
    (r"close|closes|closing", "closes, closing, close"),
)
_SIDES = re.compile(r"(north|south)?[ -]?(east|west)?|cent(re|er)")


def everyday_synonyms(values: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Other words for those of a slot's values that have any. A word that is a value itself stays that value."""
    known, found = set(values), {}
    for group in (line.split(", ") for line in _SYNONYMS):
        if value := next((word for word in group if word in known), None):
            found[value] = tuple(word for word in group if word not in known)
    return {value: words for value, words in found.items() if words}


def text_slot(name: str, label: str, values: Iterable[str]) -> Slot:
    """A slot with the words that a text column with that label and those values usually has."""
    slot = Slot(name, label=label, values=tuple(values))
    aliases, say, _, _ = _usual_words(label)
    if say == "is in {}" and all(map(_SIDES.fullmatch, slot.values)):
        say = "is in the {}"
    others = tuple(alias for alias in aliases.split(", ") if alias and alias != label)
    return replace(slot, aliases=others, say=say, synonyms=everyday_synonyms(slot.values))


def extreme_words(label: str) -> dict[str, tuple[str, ...]]:
    """A column's own words for its lowest and its highest: "cheapest"."""
    _, _, lowest, highest = _usual_words(label)
    return {end: tuple(said.split(", ")) for end, said in ((LOWEST, lowest), (HIGHEST, highest)) if said}


def event_words(label: str) -> tuple[str, ...]:
    """For "departure time" or "leave at": departs, departure, and so on. Empty for a label that says more."""
    event = re.sub(r"^(time|date) of | (time|date|at|by|on)$", "", label)
    return next((tuple(forms.split(", ")) for pattern, forms in _EVENTS if re.fullmatch(pattern, event)), ())


def _usual_words(label: str) -> list[str]:
    return next((words for pattern, *words in _COLUMNS if re.search(rf"\b(?:{pattern})\b", label)), [""] * 4)


@lru_cache(maxsize=1024)
def singular(plural: str) -> str:
    return inflection.singularize(plural) if plural.endswith("s") else plural  # India is no plural of indium
