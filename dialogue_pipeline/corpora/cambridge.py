"""The words of the Cambridge restaurant domain, which DSTC2, WOZ 2.0 and CamRest676 share. They are model-written."""

from collections.abc import Iterable, Mapping

from dialogue_pipeline.corpora.downloads import Download
from dialogue_pipeline.corpora.english import everyday_synonyms
from dialogue_pipeline.domain import Ontology

WEN = "https://raw.githubusercontent.com/shawnwun/NNDIAL/740f6d34594bcdd889080ce60c95384bda7594a2/"
DATABASE = Download(f"{WEN}db/CamRest.json", "38a4dce1941fb0a79c00a6b04c8dfe79c197214b4ddcb82eb60a9ed3d30005d0")

SLOTS = {"price range": "pricerange", "address": "addr"}  # the typed corpora's spellings, and DSTC2's

_FOODS = {
    "barbeque": ("barbecue", "bbq"),
    "asian oriental": ("asian", "oriental"),
    "steakhouse": ("steak", "steaks"),
    "seafood": ("fish",),
    "vegetarian": ("veggie",),
    "gastropub": ("pub",),
}


def restaurants(informable: Mapping[str, Iterable[str]], requestable: Iterable[str]) -> Ontology:
    values = {slot: tuple(of_slot) for slot, of_slot in informable.items()}
    synonyms = {slot: everyday_synonyms(of_slot) for slot, of_slot in values.items() if slot != "name"}
    if "food" in values:
        synonyms["food"] = {food: words for food, words in _FOODS.items() if food in values["food"]}
    return Ontology(
        values,
        tuple(requestable),
        noun="restaurant",
        labels={"addr": "address", "phone": "phone number", "pricerange": "price range", "signature": "signature dish"},
        aliases={
            "food": ("type of food", "kind of food", "food type", "cuisine"),
            "area": ("part of town", "side of town", "location", "neighbourhood"),
            "pricerange": ("price", "cost", "budget"),
            "phone": ("phone", "telephone", "telephone number", "number"),
            "postcode": ("post code", "postal code", "zip code"),
            "addr": ("street",),
            "signature": ("speciality",),
        },
        phrases={"food": "serves {} food", "area": "is in the {} of town", "pricerange": "is in the {} price range"},
        synonyms=synonyms,
        homonyms=("ask", "venue"),
    )
