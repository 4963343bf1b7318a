"""Everyday English for the columns and values that tables often have. It is model-written.

It only fills in a new domain's wordings, which the user can then edit.
"""

import re
from collections.abc import Iterable

from dialogue_pipeline.domain import HIGHEST, LOWEST

_SYNONYMS = (
    "cheap, inexpensive, budget, affordable, low priced, low cost, economical, bargain",
    "moderate, moderately, medium, mid range, mid priced, reasonably priced, average priced, medium priced, "
    "not too expensive",
    "expensive, pricey, pricy, costly, upscale, upmarket, high end, high priced, fancy, posh, luxury",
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
    ("origin|from|departure city", "origin", "leaves from {}", "", ""),
    ("destination|^to", "destination", "goes to {}", "", ""),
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
FEATURE_ALIASES = {
    "pets": ["dogs", "cats", "animals"],
    "parking": ["car park"],
    "wifi": ["wi-fi", "internet"],
    "bikes": ["bicycles"],
}
_SIDES = re.compile(r"(north|south)?[ -]?(east|west)?|cent(re|er)")
_ADJECTIVE = re.compile(r".*(friendly|[ai]ble|proof|less|ed|ant|ic|al|ive|ian|free|ready|open|new|in stock|vegan)")
_PERMITTED = re.compile(
    r"(?:allows? )?(pets?|dogs?|cats?|children|kids|smoking|bikes?)|allows? (.+)|(.+) (?:allowed|welcome|ok)"
)


def everyday_synonyms(values: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Other words for those of a slot's values that have any. A word that is a value itself stays that value."""
    known, found = set(values), {}
    for group in (line.split(", ") for line in _SYNONYMS):
        if value := next((word for word in group if word in known), None):
            found[value] = tuple(word for word in group if word not in known)
    return {value: words for value, words in found.items() if words}


def column_words(label: str, values: Iterable[str]) -> tuple[list[str], str, dict[str, tuple[str, ...]]]:
    """Other words for a column, a phrase for its values (or none), and the words for its extremes."""
    for pattern, aliases, phrase, *extremes in _COLUMNS:
        if re.search(rf"\b(?:{pattern})\b", label):
            if phrase == "is in {}" and all(_SIDES.fullmatch(value) for value in values):
                phrase = "is in the {}"
            ends = {end: tuple(said.split(", ")) for end, said in zip((LOWEST, HIGHEST), extremes, strict=True) if said}
            return [alias for alias in aliases.split(", ") if alias and alias != label], phrase, ends
    return [], "", {}


def yes_or_no_words(label: str) -> tuple[str, str, str]:
    """For a yes-or-no column: what it is about, and how to say yes and no."""
    if permitted := _PERMITTED.fullmatch(label):
        thing = next(filter(None, permitted.groups()))
        return thing, f"allows {thing}", f"does not allow {thing}"
    thing = re.sub("^(has|have|with|is) ", "", label)
    if label.startswith("is ") or (thing == label and _ADJECTIVE.fullmatch(label)):
        return thing, f"is {thing}", f"is not {thing}"
    return thing, f"has {thing}", f"has no {thing}"


def singular(plural: str) -> str:
    return re.sub(
        r"(?<=[^aeiou]{2})ies$|(?<=ar|er|or)ies$", "y", re.sub(r"(?<=ss|sh|ch)es$|(?<![sui])(?<!ie)s$", "", plural)
    )
