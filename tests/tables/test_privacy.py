"""What a table's owner has hidden, or headed as private, reaches no model and no reply."""

import io
import json
import zipfile

import openpyxl
import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.corpora.sources import load_domain
from dialogue_pipeline.tables.stored import domain_json
from tests.conftest import QUIET, run

ROWS = [
    ["Name", "Area", "Phone", "Owner", "Rent", "Wifi password", "Type"],
    ["Alder", "north", "01", "XYZZY Ann", "XYZZY 1", "XYZZY a", "XYZZY"],
    ["XYZZY Annexe", "north", "02", "XYZZY Bo", "XYZZY 2", "XYZZY b", "XYZZY"],
    ["Birch", "south", "03", "XYZZY Cy", "XYZZY 3", "XYZZY c", "XYZZY"],
    ["Cedar", "north", "04", "XYZZY Di", "XYZZY 4", "XYZZY d", "XYZZY"],
]


def workbook(path, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.active.column_dimensions.group("D", "E", hidden=True)
    book.active.column_dimensions["G"].hidden = True
    edit(book.active)
    book.save(path)
    return path


def described(folder, text):
    (folder / "domain.yaml").write_text(f"table: inns.xlsx\n{text}")
    return folder / "domain.yaml"


def test_nothing_withheld_is_printed_stored_or_said(tmp_path, capsys):
    table = workbook(tmp_path / "inns.xlsx")
    run(f"train --data {table} --recipe handcrafted --simulate 5 --out {tmp_path}/run {QUIET}")
    run(f"export {table} --out {tmp_path}/run/inns.jsonl")
    printed = capsys.readouterr().out
    assert '"Owner" (hidden), "Rent" (hidden), "Wifi password" (private)' in printed and "1 hidden row (3)" in printed
    assert "XYZZY" not in printed
    assert [file for file in tmp_path.glob("run/*.*") if file.is_file() and b"xyzzy" in file.read_bytes().lower()] == []
    for database in (None, table):
        agent = dp.load(tmp_path / "run", database)
        assert list(agent.domain.database.rows) == ["alder", "birch", "cedar"]
        reply = agent.start().say("the wifi password and the owner of Alder")
        assert reply.to_plain()["entity"] == {"name": "Alder", "area": "north", "phone": "01"}


def test_a_description_can_ask_for_what_is_withheld(tmp_path):
    workbook(tmp_path / "inns.xlsx")
    columns = "columns: {Owner: {role: ask}, Wifi password: {role: ask}, Rent: {label: fee}}"
    rows = load_domain(described(tmp_path, f"hidden_rows: true\n{columns}")).database.rows
    assert len(rows) == 4 and set(rows["alder"]) == {"name", "area", "phone", "owner", "wifi password"}


def test_new_rows_lose_a_column_that_has_since_been_hidden(tmp_path, caplog):
    table = workbook(tmp_path / "inns.xlsx")
    run(f"train --data {table} --recipe handcrafted --simulate 0 --out {tmp_path}/run {QUIET}")
    workbook(table, lambda sheet: setattr(sheet.column_dimensions["C"], "hidden", True))
    assert "phone" not in dp.load(tmp_path / "run", table).domain.database.rows["alder"]
    assert '"Phone" (hidden)' in caplog.text
    asking = described(tmp_path, "columns: {Phone: {role: ask}}")
    assert dp.load(tmp_path / "run", asking).domain.database.rows["alder"]["phone"] == "01"


def unheaded(sheet):
    sheet["D1"] = None


def headed_as_a_visible_column(sheet):
    sheet["D1"] = "Phone"


def headed_as_the_name(sheet):
    sheet["A1"], sheet["D1"] = "Inn", "Name"


def without_height(sheet):
    sheet.row_dimensions[3].hidden, sheet.row_dimensions[3].height = False, 0.1


def formatted_away(sheet):
    sheet["H1"], sheet["H2"] = "Fee", "XYZZY"
    sheet["H2"].number_format = ";;;"


@pytest.mark.parametrize(
    "edit", [unheaded, headed_as_a_visible_column, headed_as_the_name, without_height, formatted_away]
)
def test_other_ways_to_hide(edit, tmp_path):
    domain = load_domain(workbook(tmp_path / "inns.xlsx", edit))
    assert "xyzzy" not in domain_json(domain).lower() and domain.database.rows["birch"]["phone"] == "03"


PRIVATE = (
    "Password|wifi_password|AdminPassword|PWD|API key|Door code|Cost price|costPrice|Cost Price (£)|Price (cost)"
    "|Wholesale price|Margin %|Internal|INTERNAL NOTES|Notes (internal)|internal_rating|Private notes|Phone (private)"
    "|Confidential|Staff only|Owner personal email"
)
PUBLIC = "Private bathroom|Internal storage|Cost|International|Password protected|Secret garden|Postcode|Non-profit"


@pytest.mark.parametrize("heading", f"{PRIVATE}|{PUBLIC}".split("|"))
def test_which_headings_are_private(heading, tmp_path):
    (tmp_path / "inns.csv").write_text(f"name,area,{heading}\nAlder,north,xq\nBirch,south,zq\n", encoding="utf-8")
    assert ("xq" in domain_json(load_domain(tmp_path / "inns.csv"))) == (heading in PUBLIC.split("|"))


def test_an_ignored_column_names_neither_the_rows_nor_their_kind(tmp_path):
    (tmp_path / "inns.csv").write_text("Name,Inn,Area,Type\nXYZZY 1,Alder,north,XYZZY\nXYZZY 2,Birch,south,XYZZY\n")
    (tmp_path / "domain.yaml").write_text("table: inns.csv\ncolumns: {Name: {role: ignore}, Type: {role: ignore}}")
    assert "xyzzy" not in domain_json(load_domain(tmp_path / "domain.yaml")).lower()


def test_a_corpus_keeps_no_cell_that_its_ontology_lacks(tmp_path):
    ontology = {"informable": {"area": []}, "requestable": ["area"]}
    header = {"version": 1, "ontology": ontology, "rows": [{"name": "Alder", "area": "north", "rent": "9"}]}
    (tmp_path / "inns.jsonl").write_text(json.dumps(header) + '\n{"turns": [{"user": "hi"}]}')
    assert dp.load_corpus(tmp_path / "inns.jsonl").domain.database.plain_rows() == [{"name": "Alder", "area": "north"}]


def test_a_workbook_that_unpacks_very_large_is_refused_unread(tmp_path, monkeypatch):
    content = io.BytesIO(workbook(tmp_path / "inns.xlsx").read_bytes())
    with zipfile.ZipFile(content) as small, zipfile.ZipFile(tmp_path / "inns.xlsx", "w", zipfile.ZIP_DEFLATED) as large:
        for name in small.namelist():
            large.writestr(name, small.read(name).replace(b"Alder", b"Alder" * 6_000_000))
    monkeypatch.setattr("dialogue_pipeline.tables.formats.xlsx.CalamineWorkbook", None)
    with pytest.raises(dp.InputError, match=r"inns\.xlsx unpacks to 30 MB.*Save the sheet as CSV"):
        load_domain(tmp_path / "inns.xlsx")
