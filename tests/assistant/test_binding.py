"""The reply check on true sentences, and on the same sentences falsified."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.check import says_its_acts
from dialogue_pipeline.corpora.sources import load_domain
from tests.conftest import ROOT

VALUES = {"name": "jade heron", "food": "thai", "area": "centre", "pricerange": "cheap"}
VALUES |= {"phone": "01632 960100", "addr": "1 Weir Lane"}
OFFERS = [
    "{name} serves {food} food and is in the {area} of town",
    "{name} is a nice place in the {area} of town, and the prices are {pricerange}.",
    "I can recommend {name}. It offers {food} cuisine in the {pricerange} price range.",
    "The phone number of {name} is {phone} and it is on {addr} .",
    "{name} is located at {addr}, and you can call them on {phone}.",
    "{name} is a {food} restaurant. Their address is {addr}.",
]
DENIAL = "Sorry, there is no restaurant serving {food} food in the {area} of town."


def acts_of(pattern):
    kinds = ("canthelp", "canthelp") if pattern == DENIAL else ("inform", "offer")
    return tuple(dp.Act(kinds[slot == "name"], slot, v) for slot, v in VALUES.items() if f"{{{slot}}}" in pattern)


@pytest.mark.parametrize("pattern", [*OFFERS, DENIAL])
def test_no_two_values_can_change_places(pattern, corpus):
    acts = acts_of(pattern)
    assert says_its_acts(pattern.format(**VALUES), acts, corpus.domain)
    for one, other in combinations(acts, 2):
        swapped = pattern.format(**VALUES | {one.slot: other.value, other.slot: one.value})
        assert not says_its_acts(swapped, acts, corpus.domain), swapped


@given(
    st.sampled_from([*OFFERS, DENIAL]),
    st.sampled_from(["never", "not", "no longer", "rarely", "anything but", "outside", "stopped", "far from", "once"]),
    st.data(),
)
def test_a_word_that_turns_a_statement_is_noticed_anywhere(corpus, pattern, turning, data):
    said = pattern.split()
    said.insert(data.draw(st.integers(0, len(said) - 1)), turning)
    assert not says_its_acts(" ".join(said).format(**VALUES), acts_of(pattern), corpus.domain)


@pytest.mark.parametrize(
    ("pattern", "further"),
    [
        ("{name} does not serve {food} food. I have no phone number.", [dp.Act("unknown", "phone")]),
        ("You can call {name} at {addr}.", []),
        ("{name} is located at {phone}.", []),
    ],
)
def test_a_denial_or_a_verb_that_belongs_to_another_fact(pattern, further, corpus):
    assert not says_its_acts(pattern.format(**VALUES), (*acts_of(pattern), *further), corpus.domain)


def test_a_denial_must_be_about_the_wishes(corpus):
    text = "There is a restaurant serving thai food in the centre of town. No problem."
    assert not says_its_acts(text, acts_of(DENIAL), corpus.domain)


def test_two_like_columns_and_a_yes_or_no():
    domain = load_domain(ROOT / "examples/ferries.csv")
    row, ontology = next(iter(domain.database.rows.values())), domain.ontology
    start, end = (next(s.name for s in ontology.slots if s.say == said) for said in ("leaves from {}", "goes to {}"))
    feature = next(slot.name for slot in ontology.slots if slot.kind.binary)
    acts = dp.Act("inform", start, row[start]), dp.Act("inform", end, row[end]), dp.Act("inform", feature, "yes")
    text = "Sure, it leaves from {} and goes to {}, and it {}" + ontology[feature].say
    assert says_its_acts(text.format(row[start], row[end], ""), acts, domain)
    assert not says_its_acts(text.format(row[end], row[start], ""), acts, domain)
    assert not says_its_acts(text.format(row[start], row[end], "never "), acts, domain)
