"""Text, JSON, Parquet and SQLite."""

import datetime
import json
import sqlite3
from contextlib import closing

import pyarrow
import pyarrow.parquet
import pytest

import dialogue_pipeline as dp
from tests.asking import saved
from tests.conftest import QUIET, run

RECORDS = [
    {"name": "Ash", "area": "north", "price": {"single": 40, "double": 1.125}, "extras": ["pool", "gym"]},
    {"name": "Box", "area": "south", "price": {"single": 50}, "extras": ["gym"]},
]
ROWS = [
    {"name": "Ash", "area": "north", "price single": "40", "price double": "1.125", "extras": "pool, gym"},
    {"name": "Box", "area": "south", "price single": "50", "extras": "gym"},
]


def rows_of(source):
    return dp.load_domain(source).database.plain_rows()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", json.dumps(RECORDS)),
        ("t.json", json.dumps({"count": 2, "tags": ["a"], "data": {"inns": RECORDS}})),
        ("t.json", json.dumps({row["name"]: {k: v for k, v in row.items() if k != "name"} for row in RECORDS})),
        ("t.jsonl", "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS))),
    ],
    ids=["list", "wrapped", "by name", "lines"],
)
def test_json_as_programs_write_it(name, content, tmp_path):
    assert rows_of(saved(tmp_path, content, name)) == ROWS


def test_of_several_lists_in_json_one_must_be_chosen(tmp_path):
    file = saved(tmp_path, json.dumps({"inns": RECORDS, "staff": RECORDS[:1]}), "t.json")
    with pytest.raises(dp.InputError, match=r'"inns" and "staff"\. Choose one with sheet'):
        rows_of(file)
    assert rows_of(saved(tmp_path, "table: t.json\nsheet: inns", "domain.yaml")) == ROWS


def test_parquet_keeps_its_types(tmp_path):
    table = pyarrow.Table.from_pylist(RECORDS).append_column("rating", pyarrow.array([4.7, None], "float32"))
    table = table.append_column("opened", pyarrow.array([datetime.date(2020, 1, 3), None]))
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
    assert rows_of(tmp_path / "t.parquet") == [ROWS[0] | {"rating": "4.7", "opened": "2020-01-03"}, ROWS[1]]
    with pytest.raises(dp.InputError, match=r"t\.parquet: not a whole Parquet file"):
        rows_of(saved(tmp_path, b"PAR1", "t.parquet"))


def sqlite(path, script=""):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "CREATE TABLE IF NOT EXISTS inns (name, area, photo);"
            f"INSERT INTO inns VALUES ('Ash', 'north', x'ff00'), ('Box', 'south', NULL); {script}"
        )
    return path


def test_a_sqlite_file_by_any_name(tmp_path):
    file = sqlite(tmp_path / "shop #1.data")
    rows = [{"name": "Ash", "area": "north"}, {"name": "Box", "area": "south"}]
    assert rows_of(file) == rows_of(f"sqlite:///{file}") == rows and dp.load_domain(file).ontology.noun == "inn"
    assert len(dp.load_corpus(file).domain.database) == 2
    assert len(dp.load_corpus(sqlite(file)).domain.database) == 4


def test_a_table_or_a_query_of_a_sqlite_file(tmp_path, refused):
    file = sqlite(tmp_path / "shop.db", "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT)")
    before, train = (
        file.read_bytes(),
        f"train --data {file} --recipe handcrafted --simulate 5 {QUIET} --out {tmp_path}/run",
    )
    assert '"inns" and "settings". Choose one with query' in refused(train)
    assert "may only read" in refused(f"{train} --query 'select 1; drop table inns'")
    assert "readonly" in refused(f"{train} --query 'with x as (select 1) delete from inns'")
    run(f"""{train} --query "select name, area || ';' as side from inns;" """)
    assert dp.load(tmp_path / "run").domain.database.get("box") == {"name": "Box", "side": "south;"}
    assert file.read_bytes() == before


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Берёзка"), ("shift_jis", "さくら")])
def test_the_encoding_setting(encoding, name, tmp_path, caplog):
    file = saved(tmp_path, f"name,area\n{name},north\nBox,south\n".encode(encoding))
    assert rows_of(saved(tmp_path, f"table: {file.name}\nencoding: {encoding}", "domain.yaml"))[0]["name"] == name
    assert not caplog.text and rows_of(file) and "set encoding" in caplog.text
    with pytest.raises(dp.InputError, match="cannot be read as utf-8"):
        rows_of(saved(tmp_path, f"table: {file.name}\nencoding: utf-8", "domain.yaml"))


def test_a_quoted_cell_may_have_any_number_of_lines(tmp_path):
    rows = rows_of(saved(tmp_path, 'name,area,notes\nAsh,north,"' + "a line, and more\n" * 50 + '"\nBox,south,none\n'))
    assert [len(row["notes"].split()) for row in rows] == [200, 1]


def test_a_quotation_mark_between_tabs_may_be_part_of_its_cell(tmp_path):
    content = 'name\tarea\tnotes\nAsh\tnorth\t"Best inn\nBox\tsouth\t12"\n"Cob"\tnorth\t"A ""good"" one"\n'
    rows = rows_of(saved(tmp_path, content, "t.tsv"))
    assert [(row["name"], row["notes"]) for row in rows] == [
        ("Ash", '"Best inn'),
        ("Box", '12"'),
        ("Cob", 'A "good" one'),
    ]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (
            "Name,Area,Price\nBUDGET,,\nAsh,n,£5\nSubtotal,,£5\nLUXURY,,\nBox,s,£9\nS total,,£9\nAverage,,£7\n",
            "Ash Box",
        ),
        ("Name,Area,Fuel\nShell,north,diesel\nEsso,south,petrol\nTotal,east,diesel\n", "Shell Esso Total"),
        ("Name,Price\nShell,£1.40\nEsso,£1.42\nTotal,£1.50\n", "Shell Esso Total"),
        ("Name,Price\nAsh,£4\nBox,£5\nTotal,£9\n", "Ash Box"),
        ("Name,Price\nAsh,£4\nBox,£5\nSub-total,£9\nTotal due,£11\n", "Ash Box"),
        ("Name,Year,Rating\nTotal Recall,1990,7.5\nUp,2009,8.3\nCount Dracula,1970,\n", "Total Up Count"),
    ],
)
def test_sections_and_totals_are_no_rows(content, names, tmp_path):
    assert [row["name"].split()[0] for row in rows_of(saved(tmp_path, content))] == names.split()


def test_a_tables_own_mark_for_an_unknown_fact(tmp_path):
    saved(tmp_path, "name,area,stars\nAsh,north,-1\nBox,-1,3\nCob,south,4\n")
    rows = rows_of(saved(tmp_path, "table: things.csv\nunknown: [-1]", "domain.yaml"))
    assert rows[:2] == [{"name": "Ash", "area": "north"}, {"name": "Box", "stars": "3"}]
