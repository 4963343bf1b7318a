import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogue_pipeline.language.numbers import read_number, write_number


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
