"""Random tables, and random things that a tracker might report about them."""

from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.rules.update import reading_of

COLOURS = ["red", "teal", "ochre"]
EXTRAS = ["pool", "gym", "sauna"]
ONTOLOGY = dp.Ontology(
    {"colour": tuple(COLOURS), "price": (), "parking": (), "extras": tuple(EXTRAS), "name": ()},
    ("colour", "price", "parking", "extras", "phone"),
    phrases={"parking": "has parking", "price": "costs {}"},
    negations={"parking": "has no parking"},
    numeric=("price",),
    lists=("extras",),
)
_NAMES = ["Alder", "Birch {0}", "[name]", "<i>Dunlin"]
_CELLS = {
    "colour": st.sampled_from(COLOURS).map(str.title),
    "price": st.integers(1, 9).map("${}".format),
    "parking": st.sampled_from(["yes", "no"]),
    "extras": st.lists(st.sampled_from(EXTRAS), min_size=1, unique=True).map(", ".join),
    "phone": st.integers(100, 999).map("0{}".format),
}
_WISHES = [
    *(("colour", value) for value in (*COLOURS, "dontcare")),
    *(("price", value) for value in ("3", "7", "lowest", "highest", "dontcare")),
    *(("parking", value) for value in ("yes", "no")),
    *(("extras", value) for value in EXTRAS),
    *(("name", name.lower()) for name in _NAMES),
]


def tables():
    rows = st.lists(st.fixed_dictionaries({"name": st.sampled_from(_NAMES)}, optional=_CELLS), min_size=1, max_size=8)
    return rows.map(lambda rows: dp.Domain(ONTOLOGY, rows))


@st.composite
def readings(draw):
    wishes = draw(st.lists(st.sampled_from(_WISHES), max_size=2))
    acts = [dp.Act("inform", *wish) for wish in wishes]
    extra = [dp.Act("deny", "colour", "red"), dp.Act("under", "price", "5"), dp.Act("atleast", "price", "4")]
    acts += draw(st.lists(st.sampled_from([*extra, dp.Act("confirm", "colour", "teal")]), max_size=1))
    beliefs = {slot: {value: draw(st.sampled_from([0.3, 0.7, 1.0]))} for slot, value in wishes}
    requests = draw(st.dictionaries(st.sampled_from(ONTOLOGY.requestable), st.sampled_from([0.2, 1.0]), max_size=2))
    intents = draw(st.lists(st.sampled_from(["reqalts", "affirm", "repeat", "restart", "also"]), max_size=1))
    return reading_of(beliefs, requests, dict.fromkeys(intents, 1.0), acts, dp.Domain(ONTOLOGY))
