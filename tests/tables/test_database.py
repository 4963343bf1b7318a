import pickle
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.tables.stored import domain_json, read_domain_json
from tests.strategies import ONTOLOGY, plain_filter, rows, tables, wishes


@settings(max_examples=300)
@given(tables(), wishes())
def test_a_search_equals_a_plain_filter(domain, said):
    table = domain.database
    expected, matches = plain_filter(table.rows, said), table.search(said)
    assert list(matches) == expected and table.count(said) == len(expected)
    assert {key for key in table.rows if key in matches} == set(expected)
    extras = (table.rows[key]["extras"].split(", ") for key in expected if "extras" in table.rows[key])
    assert table.distinct("extras", said) == Counter(value for cell in extras for value in cell)


@given(rows().flatmap(lambda rows: st.tuples(st.just(rows), st.permutations(rows))))
def test_a_key_finds_the_same_row_in_any_order(both):
    first, second = (dp.Database(rows, ONTOLOGY) for rows in both)
    assert len(first) == len(first.rows) == len(both[0]) and dict(first.rows) == dict(second.rows)


def test_a_key_outlasts_a_new_price_and_a_new_namesake():
    red, teal, ochre = ({"name": "Inn", "colour": colour, "price": "$5"} for colour in ("Red", "Teal", "Ochre"))
    _, key = dp.Database([red, teal], ONTOLOGY).rows
    assert dp.Database([ochre, teal | {"price": "$6"}, red], ONTOLOGY).get(key) == teal | {"price": "$6"}
    assert not dp.Database([red, ochre], ONTOLOGY).get(key)


@given(tables())
def test_a_stored_domain_reads_back(domain):
    again = read_domain_json(domain_json(domain))
    assert again.ontology == domain.ontology and dict(again.database.rows) == dict(domain.database.rows)
    assert pickle.loads(pickle.dumps(domain.database)).plain_rows() == domain.database.plain_rows()
