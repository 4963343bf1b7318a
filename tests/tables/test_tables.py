import csv
import io
import json

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.tables import grids
from dialogue_pipeline.tables.completion import describe
from dialogue_pipeline.tables.domains import read_domain
from dialogue_pipeline.tables.new_rows import read_database
from dialogue_pipeline.tables.stored import domain_json

ROWS = [
    ["Name", "Area", "Price", "Parking", "Extras", "Phone"],
    ["Café Zoë", "north", "€95", "yes", "pool, gym", "01632960001"],
    ["Alder {x} <b>", "south", "€120", "no", "gym", ""],
    ["Ivydene", "North", "€80", "yes", "pool, bar", "01632960003"],
    ["Ivydene", "south", "€60", "no", "bar, gym", "01632960004"],
]


def written(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def domain_of(folder, content, name="inns.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_domain(folder / name)


def test_the_reading_of_a_table(tmp_path):
    domain = domain_of(tmp_path, written())
    ontology = domain.ontology
    assert (ontology.noun, ontology.searchable) == ("inn", ["area", "price", "parking", "extras"])
    assert [ontology[slot].kind.name for slot in ontology.searchable] == ["text", "number", "yes-no", "list"]
    assert ontology.informable["area"] == ("north", "south")
    assert [key.partition(" #")[0] for key in domain.database.rows] == [
        "café zoë",
        "alder {x} <b>",
        "ivydene",
        "ivydene",
    ]
    assert domain.database.rows["café zoë"]["phone"] == "01632960001"
    assert "phone" not in domain.database.rows["alder {x} <b>"]


@pytest.mark.parametrize(
    "content",
    [
        written(delimiter=";"),
        written(delimiter="\t").encode("utf-16"),
        written().encode("utf-8-sig"),
        written().encode("cp1252"),
        written(lineterminator="\r"),
        written(quoting=csv.QUOTE_ALL),
        "sep=;\n" + written(delimiter=";"),
        "Our inns, spring\n\n" + written() + "\nPrices may change\n",
        written([["", *row, "", ""] for row in [ROWS[0], [""] * 6, *ROWS[1:]]]),
        written([[f" {cell}\u00a0" for cell in row] for row in ROWS]),
        written([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
        written([[{"yes": "TRUE", "no": "False", "": "n/a"}.get(cell, cell) for cell in row] for row in ROWS]),
        written([[str(number or ""), *row] for number, row in enumerate(ROWS)]),
        written([*ROWS[:3], ROWS[0], *ROWS[3:]]),
        written([*ROWS, ["Total", "", "€355", "", "", ""]]),
        written().replace("south,€60", "south.,€60").replace("gym,\r", "gym,#REF!\r"),
    ],
    ids=range(16),
)
def test_a_table_as_people_save_it(content, tmp_path):
    assert domain_json(domain_of(tmp_path, content)) == domain_json(domain_of(tmp_path, written()))


def test_every_format_gives_the_same_rows(tmp_path):
    clean = domain_of(tmp_path, written())
    book = openpyxl.Workbook()
    for row in [["Our inns"], [], *ROWS]:
        book.active.append(row)
    for _, _, price, _, _, phone in book.active.iter_rows(min_row=4):
        price.value, price.number_format = int(price.value[1:]), '"€"#,##0'
        phone.value, phone.number_format = phone.value and int(phone.value), "00000000000"
    book.save(tmp_path / "inns.xlsx")
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    assert domain_json(read_domain(tmp_path / "inns.xlsx")) == domain_json(clean)
    assert domain_json(domain_of(tmp_path, json.dumps(records), "inns.json")) == domain_json(clean)
    assert read_domain(pandas.DataFrame(records)).database.plain_rows() == clean.database.plain_rows()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("Alder,north,£50,07:15\nBirch,north,£60,08:00\n", "first row has values"),
        ("turn,speaker,text\n1,user,thai please\n2,system,Where?\n", "turns of dialogues.*JSON Lines corpus"),
        ("name,area,stars\nA,north,-1\nB,-1,3\nC,south,4\n", r'row 3: "-1".*unknown: \[-1\]'),
        ('name,area,size\nA,"north,3\nB,south",4\nC,east,5\n', "row 2: a quotation mark"),
        ("name,phone\nA,01632 1\nB,01632 2\n", "no searchable column"),
        ("name,area\nA,north\n,south\n", 'row 3: no value in the name column "name"'),
        ("name,area\nA,north\nB,south\nC,east,west\n", 'row 4: "west" is in column 3'),
        ("name,area,Area\nA,north,x\n", 'two columns are headed "Area"'),
        ('name,area\nA,"north\nB,south\n', "row 2: a quotation mark"),
        ("name;price\nA;9,50\nB;1.200\nC;2.5\n", 'row 3: "1.200".*fraction or thousands.*notation'),
        (b"PK\x03\x04\x00\x00\x01", "not a text file"),
    ],
)
def test_a_bad_table_is_explained(content, message, tmp_path):
    with pytest.raises(dp.InputError, match=f"inns.csv.*{message}"):
        domain_of(tmp_path, content)


def test_the_row_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "MAX_ROWS", 3)
    with pytest.raises(dp.InputError, match="may have up to"):
        domain_of(tmp_path, written())


def test_a_written_description_reads_back_and_can_be_edited(tmp_path):
    clean = domain_of(tmp_path, written())
    assert domain_json(domain_of(tmp_path, describe(tmp_path / "inns.csv")[0].to_yaml(), "domain.yaml")) == domain_json(
        clean
    )
    edited = "table: inns.csv\nnoun: lodging\ncolumns:\n  price: {role: ask}\n  Area: {synonyms: {North: uptown}}\n"
    ontology = domain_of(tmp_path, edited, "domain.yaml").ontology
    assert (ontology.noun, ontology["area"].synonyms) == ("lodging", {"north": ("uptown",)})
    assert "price" not in ontology.informable
    with pytest.raises(dp.InputError, match='no column "aera"'):
        domain_of(tmp_path, edited.replace("Area", "aera"), "domain.yaml")


def test_new_rows_need_the_searchable_columns(tmp_path):
    ontology = domain_of(tmp_path, written()).ontology
    (tmp_path / "new.csv").write_text(written([row[:3] for row in ROWS]), encoding="utf-8")
    with pytest.raises(dp.InputError, match='no row has a "parking"'):
        read_database(tmp_path / "new.csv", ontology)


@given(
    st.binary(max_size=60) | st.text('ab1,;"\n\t {}[]:', max_size=80),
    st.sampled_from(["csv", "json", "xlsx", "yaml", "jsonl"]),
)
def test_any_bytes_give_a_domain_or_a_message(tmp_path_factory, content, suffix):
    path = tmp_path_factory.getbasetemp() / f"fuzz.{suffix}"
    path.write_bytes(content if isinstance(content, bytes) else f"name,area\n{content}".encode())
    try:
        domain = dp.load_corpus(path).domain if suffix == "jsonl" else read_domain(path)
    except dp.InputError as error:
        assert path.name in str(error)
    else:
        assert len(domain.database)
