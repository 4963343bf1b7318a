"""The words of the Cambridge restaurant domain, which DSTC2, WOZ 2.0 and CamRest676 share. They are model-written."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from dialogue_pipeline.core import Ontology, Slot
from dialogue_pipeline.corpora.downloads import Download
from dialogue_pipeline.language.everyday import everyday_synonyms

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
_WORDS = (
    Slot("food", aliases=("type of food", "kind of food", "food type", "cuisine"), say="serves {} food"),
    Slot("area", aliases=("part of town", "side of town", "location", "neighbourhood"), say="is in the {} of town"),
    Slot("pricerange", label="price range", aliases=("price", "cost", "budget"), say="is in the {} price range"),
    Slot("phone", label="phone number", aliases=("phone", "telephone", "telephone number", "number")),
    Slot("postcode", aliases=("post code", "postal code", "zip code")),
    Slot("addr", label="address", aliases=("street",)),
    Slot("signature", label="signature dish", aliases=("speciality",)),
)


def restaurants(informable: Mapping[str, Iterable[str]], requestable: Iterable[str]) -> Ontology:
    worded, requestable = Ontology(_WORDS), tuple(requestable)

    def slot(name: str) -> Slot:
        if name not in informable:
            return worded[name]
        values = tuple(informable[name])
        synonyms = {} if name == "name" else everyday_synonyms(values)
        if name == "food":
            synonyms = {food: words for food, words in _FOODS.items() if food in values}
        return replace(worded[name], role="search", values=values, synonyms=synonyms)

    slots = tuple(map(slot, dict.fromkeys((*informable, *requestable))))
    return Ontology(slots, requestable, noun="restaurant", homonyms=("ask", "venue"))
