import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.domain import Query
from dialogue_pipeline.domain.numbers import read_number, write_number
from tests.strategies import COLOURS, EXTRAS, tables


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("£1,200", 1200),
        ("1.200,50 €", 1200.5),
        ("1 200,5", 1200.5),
        ("4,5", 4.5),
        ("0,125", 0.125),
        ("-3 C", -3),
        ("free", None),
    ],
)
def test_numbers_as_written(text, number):
    assert read_number(text) == number


@given(st.integers(-(10**9), 10**9))
def test_a_written_number_reads_back(cents):
    assert read_number(write_number(cents / 100)) == cents / 100


@given(
    tables(),
    st.sampled_from(COLOURS),
    st.sampled_from(EXTRAS),
    st.integers(0, 9),
    st.sampled_from(["lowest", "highest"]),
)
def test_search_equals_a_plain_filter(domain, colour, extra, most, end):
    rows = domain.database.rows
    query = Query({"extras": extra}, {"colour": (colour,)}, {"price": (None, most)}, order=("price", end))
    expected = [
        key
        for key, row in rows.items()
        if extra in row.get("extras", "").split(", ") and row.get("colour", "").lower() != colour
        if "price" in row and int(row["price"][1:]) <= most
    ]
    expected.sort(key=lambda key: int(rows[key]["price"][1:]), reverse=end == "highest")
    matches = domain.database.search(query)
    assert list(matches) == expected and len(matches) == len(expected)
    assert {key for key in rows if key in matches} == set(expected)


def test_an_n_best_list_is_sorted_and_scaled():
    assert dp.Utterance.of([("b", 1), ("a", 3)]).hypotheses == (dp.Hypothesis("a", 0.75), dp.Hypothesis("b", 0.25))


@pytest.mark.parametrize("message", [None, 7, ["text"], [("text", -1.2)], [("text", float("nan"))]])
def test_a_malformed_message_is_refused(message):
    with pytest.raises(dp.InputError, match="n-best"):
        dp.Utterance.of(message)
