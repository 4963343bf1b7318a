"""Roles, names and nouns."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.language.kinds import KINDS
from tests.asking import agent_for, column_of, found, saved
from tests.conftest import DATA, run

PARKS = """\
Rank,park_id,Name,Area,Lat,Lon,Location,About
1,71,Ash,north,52.201,0.126,"52.2010, 0.1260",A quiet garden by the river with old trees and a small pond.
2,19,Box,south,52.217,0.224,"52.2170, 0.2240",Wide lawns and a bandstand where concerts are given in summer.
3,40,Cob,north,52.200,0.127,"52.2000, 0.1270",Steep woods with marked paths and a view over the whole town.
"""
TIMETABLE = "Departure,Destination,leaveAt\nBath,Derby,07:15\nBath,Luton,07:15\nDerby,Bath,18:30\nBath,Derby,20:00\n"


def test_keys_and_coordinates_reach_programs_but_not_conversations(tmp_path):
    agent = agent_for(saved(tmp_path, PARKS, "parks.csv"))
    ontology, reply = agent.domain.ontology, agent.start().say("the rank, the park id and the lat of Box")
    assert (ontology.searchable, ontology.requestable) == (["area"], ("name", "area", "about"))
    assert reply.text.startswith("Box") and "19" not in reply.text and reply.entity["park_id"] == "19"
    assert ontology["about"].kind is KINDS["prose"]
    run(f"export {tmp_path}/parks.csv --out {tmp_path}/parks.jsonl")
    assert dp.load_domain(tmp_path / "parks.jsonl").database.get("box") == reply.entity


@pytest.mark.parametrize(
    ("heading", "cell", "is_searched"), [("FMID", "10{}5", False), ("x", "-76.135{}", False), ("PAID", "10{}5", True)]
)
def test_ids_and_coordinates_under_terse_headings(heading, cell, is_searched, tmp_path):
    assert (column_of(tmp_path, heading, map(cell.format, range(9)))[0].role == "search") == is_searched


def test_a_few_numbers_in_order_are_not_row_numbers(tmp_path):
    assert column_of(tmp_path, "Bedrooms", "1234")[0].role == "search"
    assert column_of(tmp_path, "Position", "123456789")[0].role == "ask"


@pytest.mark.parametrize(
    ("file", "header", "name", "noun"),
    [
        ("owner-name.csv", "Hotel,Area,Owner name", "hotel", "hotel"),
        ("export.csv", "Brand,Area,Product name", "product name", "product"),
        ("buses.csv", "Driver,Area,Bus", "bus", "bus"),
        ("hotel_db.csv", "Street,Area,Name", "name", "hotel"),
        ("flats.csv", "Address,Area,Email", "address", "flat"),
    ],
)
def test_the_name_and_the_noun(file, header, name, noun, tmp_path):
    rows = "Alder Row,north,Juniper\nBirch Way,south,Iris\nCedar Hill,north,Hazel\n"
    ontology = dp.load_domain(saved(tmp_path, f"{header}\n{rows}", file)).ontology
    assert (ontology.name_slot, ontology.noun) == (name, noun)


def test_a_timetable_needs_no_names(tmp_path):
    agent = agent_for(saved(tmp_path, TIMETABLE, "trains.csv"))
    assert agent.start().say("destination Luton").text == "The 07:15 train goes to Luton."
    assert len(found(agent, "at 07:15")) == 2
    numbered = "".join(f"{line},{'trainID' if not n else f'TR{n}'}\n" for n, line in enumerate(TIMETABLE.split()))
    ontology = dp.load_domain(saved(tmp_path, numbered, "db.csv")).ontology
    assert (ontology.name_slot, ontology.noun) == ("trainid", "train")


def test_a_rare_row_without_a_name_is_left_out_and_named(tmp_path, caplog):
    rows = "".join(f"Inn {n},{'ns'[n % 2]},{n}0\n" for n in range(30))
    assert len(dp.load_domain(saved(tmp_path, f"Name,Area,Price\n{rows},n,5\n")).database) == 30
    assert "1 row without a name (32)" in caplog.text


def test_searchable_columns_beyond_the_limit_are_asked_about(tmp_path):
    lines = [["Name", *(f"Has {a}{b}" for a in "abcd" for b in "abcdefghij")], ["Ash", *"y" * 40], ["Box", *"n" * 40]]
    ontology = dp.load_domain(saved(tmp_path, "\n".join(map(",".join, lines)))).ontology
    assert (len(ontology.searchable), len(ontology.requestable)) == (30, 41)


def test_a_yes_or_no_that_is_neither_is_unknown(tmp_path, caplog):
    slot, values = column_of(tmp_path, "Parking", ["yes", "No", "TBC", "1"])
    assert (slot.kind.name, values) == ("yes-no", ["yes", "no", "", "yes"]) and '"TBC" (row 4)' in caplog.text


@pytest.mark.parametrize(("cells", "values"), [("✓|x", "yes|no"), ("Yes|X", "yes|no"), ("x|no", "yes|no")])
def test_an_x_is_a_cross_beside_a_tick(cells, values, tmp_path):
    assert column_of(tmp_path, "Parking", cells.split("|"))[1] == values.split("|")


def test_a_town_and_its_state_are_no_list(tmp_path):
    assert column_of(tmp_path, "Seat", ["Boston, MA", "Salem, MA", "Austin, TX", "Waco, TX"] * 3)[0].kind.name == "text"


@given(
    st.lists(st.sampled_from(["pool", "Gym", "sci-fi", "steam room"]), min_size=1),
    st.sampled_from([", ".join, "|".join, str]),
)
def test_a_list_reads_back(items, write):
    assert dp.Slot("extras", "search", KINDS["list"]).values_of(write(items)) == list(
        dict.fromkeys(map(str.lower, items))
    )


def test_a_dry_run_shows_how_each_column_is_read_and_what_is_not(tmp_path, capsys):
    content = "Our shop\nNo,Name,Weight,Added,Spare\nTOOLS,,,,\n"
    content += "1,Ash,900 g,13/1/27,\n2,Box,1.5 kg,2/1/27,\n3,Cob,2 kg,3/1/27,\n4,Den,heavy,4/1/27,\n"
    run(f"train --dry-run --data {saved(tmp_path, content)}")
    shown = " ".join(capsys.readouterr().out.split())
    for expected in (
        "No kept, never said",
        "Weight search by it number kg 4 900 g to 2 kg Ash has a weight of 900 g.",
        "Added search by it date (day first) 4 2/1/27 to 13/1/27 Ash was added on 13/1/27.",
        '"Spare" (empty)',
        "1 row above the header (1)",
        "1 row of headings or notes (3)",
        '"heavy" (row 7)',
    ):
        assert expected in shown


MULTIWOZ = {
    "attraction": {"area": "text", "entrance fee": "number", "pricerange": "text", "type": "text"},
    "hotel": {
        "area": "text",
        "internet": "yes-no",
        "parking": "yes-no",
        "pricerange": "text",
        "stars": "number",
        "type": "text",
    }
    | {f"price {room}": "number" for room in ("single", "double", "family")},
    "restaurant": {"area": "text", "food": "text", "pricerange": "text"},
    "train": {"arriveby": "time", "leaveat": "time", "day": "weekday", "departure": "text", "destination": "text"}
    | {"duration": "number", "price": "number"},
}


@pytest.mark.skipif(not (DATA / "multiwoz").exists(), reason="MultiWOZ is not in DIALOGUE_PIPELINE_DATA")
@pytest.mark.parametrize("noun", MULTIWOZ)
def test_the_tables_of_multiwoz(noun, caplog):
    ontology = dp.load_domain(DATA / "multiwoz" / f"{noun}_db.json").ontology
    assert {slot: ontology[slot].kind.name for slot in ontology.searchable} == MULTIWOZ[noun]
    assert ontology.noun == noun and not {"id", "location"} & {*ontology.requestable} and not caplog.text
