"""Random tables, random wishes about them, and what a row must be to meet one, worked out without the package."""

from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.readings import reading_of
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.tables.database import domain_of

COLOURS = ["red", "teal", "ochre"]
EXTRAS = ["pool", "gym", "sauna"]
WORDS = ["quiet", "old", "mill"]
ONTOLOGY = dp.Ontology(
    (
        dp.Slot("colour", "search", values=tuple(COLOURS)),
        dp.Slot("price", "search", KINDS["number"], say="costs {}"),
        dp.Slot("weight", "search", KINDS["number"]),
        dp.Slot("parking", "search", KINDS["yes-no"], say="has parking", say_no="has no parking"),
        dp.Slot("extras", "search", KINDS["list"], tuple(EXTRAS)),
        dp.Slot("style", "search"),
        dp.Slot("name", "search"),
        dp.Slot("phone"),
    ),
    ("colour", "price", "parking", "extras", "phone"),
)
_NAMES = ["Alder", "Birch {0}", "[name]", "<i>Dunlin"]
_CELLS = {
    "colour": st.sampled_from(COLOURS).map(str.title),
    "price": st.integers(1, 9).map("${}".format),
    "weight": st.integers(1, 9).map(str),
    "parking": st.sampled_from(["yes", "no"]),
    "extras": st.lists(st.sampled_from(EXTRAS), min_size=1, unique=True).map(", ".join),
    "style": st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join).map(str.title),
    "phone": st.integers(100, 999).map("0{}".format),
}
_GOALS = [
    *(("colour", value) for value in (*COLOURS, "dontcare")),
    *(("price", value) for value in ("3", "7", "lowest", "highest", "dontcare")),
    *(("parking", value) for value in ("yes", "no")),
    *(("extras", value) for value in EXTRAS),
    *(("name", name.lower()) for name in _NAMES),
]


def rows():
    names = {"name": st.sampled_from(_NAMES)}
    row = st.fixed_dictionaries(names, optional=_CELLS) | st.fixed_dictionaries(names | _CELLS)
    return st.lists(row, min_size=1, max_size=12)


def tables():
    return rows().map(lambda rows: domain_of(ONTOLOGY, rows))


def _some(values, least, most):
    return st.lists(st.sampled_from(values), min_size=least, max_size=most, unique=True).map(tuple)


def _about_values(values, at_once=1):
    return st.one_of(
        st.builds(dp.Wish, all_of=_some(values, 1, at_once)),
        st.builds(dp.Wish, any_of=_some(values, 2, 2)),
        st.builds(dp.Wish, none_of=_some(values, 1, 2)),
        st.just(dp.Wish(dont_care=True)),
    )


def _about_numbers():
    def ends(lowest, highest):
        return st.builds(dp.End, st.integers(lowest, highest).map(float), st.booleans())

    return st.one_of(
        _about_values(["3", "5", "7"]),
        st.builds(dp.Wish, low=ends(1, 9)),
        st.builds(dp.Wish, high=ends(1, 9)),
        st.builds(dp.Wish, low=ends(1, 4), high=ends(6, 9)),
        st.builds(dp.Wish, extreme=st.sampled_from(["lowest", "highest"]), high=st.none() | ends(1, 9)),
    )


def wishes():
    """What one message could ask for. It ranks by one column at most."""
    of_slot = {
        "colour": _about_values(COLOURS),
        "price": _about_numbers(),
        "weight": _about_numbers(),
        "parking": _about_values(["yes", "no"]),
        "extras": _about_values(EXTRAS, at_once=2),
        "style": st.builds(dp.Wish, about=_some(WORDS, 1, 2)),
    }
    slots = st.lists(st.sampled_from(list(of_slot)), min_size=1, max_size=2, unique=True)
    said = slots.flatmap(lambda chosen: st.fixed_dictionaries({slot: of_slot[slot] for slot in chosen}))
    return said.filter(lambda said: sum(bool(wish.extreme) for wish in said.values()) < 2)


def meets(row, slot, wish):
    cell = row.get(slot, "").lower().lstrip("$")
    has = set(cell.split(", "))
    for end, sign in (wish.low, 1), (wish.high, -1):
        if end and (not cell or sign * (int(cell) - end.number) < 0 or (end.open and int(cell) == end.number)):
            return False
    all_of, any_of, none_of = ({value.lower() for value in of} for of in (wish.all_of, wish.any_of, wish.none_of))
    return (
        all_of <= has
        and bool(has & any_of or not any_of)
        and not has & none_of
        and set(wish.about) <= set(cell.split())
    )


def plain_filter(rows, wishes):
    """The keys of the rows that meet the wishes, from any extreme on."""
    keys = [key for key, row in rows.items() if all(meets(row, *pair) for pair in wishes.items())]
    for slot, wish in wishes.items():
        if wish.extreme:
            sign = 1 if wish.extreme == "lowest" else -1
            keys.sort(key=lambda key: sign * int(rows[key][slot].lstrip("$")) if slot in rows[key] else 99)
    return keys


@st.composite
def readings(draw):
    """Of a tracker that has beliefs and acts, or of one that gives wishes."""
    requests = draw(st.dictionaries(st.sampled_from(ONTOLOGY.requestable), st.sampled_from([0.2, 1.0]), max_size=2))
    intents = draw(st.lists(st.sampled_from(["reqalts", "affirm", "repeat", "restart", "also"]), max_size=1))
    if draw(st.booleans()):
        return dp.Reading({}, requests, dict.fromkeys(intents, 1.0), draw(wishes()))
    goals = draw(st.lists(st.sampled_from(_GOALS), max_size=2))
    acts = [dp.Act("inform", *goal) for goal in goals]
    extra = [dp.Act("deny", "colour", "red"), dp.Act("under", "price", "5"), dp.Act("atleast", "price", "4")]
    acts += draw(st.lists(st.sampled_from([*extra, dp.Act("confirm", "colour", "teal")]), max_size=1))
    beliefs = {slot: {value: draw(st.sampled_from([0.3, 0.7, 1.0]))} for slot, value in goals}
    return reading_of(beliefs, requests, dict.fromkeys(intents, 1.0), acts, domain_of(ONTOLOGY))
