"""Binary files with a few bytes changed."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.web.collection import Collection
from dialogue_pipeline.web.study import Study
from tests.conftest import ROOT


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader((ROOT / "examples/hotels.csv").read_text(encoding="utf-8").splitlines()[:5]):
        book.active.append(row)
    book.save(content)
    return content.getvalue()


READERS = {
    "table.xlsx": (workbook(), lambda path: dp.load_domain(path).database.plain_rows()),
    "collection.db": (
        (ROOT / "tests/stored/collection-1.db").read_bytes(),
        lambda path: Collection(path).splits(),
    ),
    "study.db": ((ROOT / "tests/stored/study-1.db").read_bytes(), lambda path: Study(path).report()),
}


@pytest.mark.parametrize("name", READERS)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_is_read_or_named(name, tmp_path_factory, random):
    whole, read = READERS[name]
    content, path = bytearray(whole), tmp_path_factory.mktemp("damaged") / name
    for place in random.sample([place for place, byte in enumerate(whole) if byte], 2):
        content[place] = random.randrange(256)
    path.write_bytes(content)
    try:
        found = read(path)
    except dp.InputError as error:
        assert name in str(error)
    else:
        if name == "table.xlsx":  # it has checksums, which SQLite has not
            path.write_bytes(whole)
            assert found == read(path)
