"""A trained model with another table: --database."""

import json
from datetime import date

import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.tables.new_rows import read_database
from dialogue_pipeline.tables.stored import domain_json, read_domain_json
from tests.asking import agent_for, found, saved
from tests.conftest import ROOT

HEADER = "Name,Area,Stars,Price,Parking,Pets,Amenities,Phone"


def test_new_columns_are_searched_and_asked_about(hotels_run, tmp_path):
    rows = "Alder,north,3,£60,yes,no,wifi,01,no,2027-01-06,a@b.c,x\n"
    rows += "Birch,north,3,£70,yes,no,wifi,02,yes,2027-01-07,d@e.f,y"
    table = saved(tmp_path, f"{HEADER},Wheelchair access,Free from,Email,Wifi password\n{rows}")
    agent = dp.load(hotels_run, table, today=date(2027, 1, 6))
    chat = agent.start()
    assert chat.say("in the north with wheelchair access").text == "Birch is in the north and has wheelchair access."
    assert "d@e.f" in chat.say("what is the email?").text
    reply = agent.start(chat.context).say("and the phone number?")
    assert "02" in reply.text and reply.state.goals["wheelchair access"] == "yes"
    assert found(agent, "tomorrow") == ["birch"] and "wifi password" not in reply.entity


def test_a_column_that_was_ignored_does_not_come_back_with_new_rows(tmp_path, caplog):
    table = saved(tmp_path, "Name,Area,Owner\nNat,north,Ann\nBox,south,Bo\n")
    known = dp.load_domain(saved(tmp_path, "table: things.csv\ncolumns: {Owner: {role: ignore}}", "domain.yaml"))
    stored = read_domain_json(domain_json(known)).ontology
    assert (
        "owner" not in read_database(table, stored, new_columns=True).database.get("nat") and '"Owner"' in caplog.text
    )
    asking = saved(tmp_path, "table: things.csv\ncolumns: {Owner: {role: ask}}", "domain.yaml")
    assert read_database(asking, stored, new_columns=True).database.get("nat")["owner"] == "Ann"


def test_a_model_that_does_not_record_what_it_ignored_takes_no_column_unasked(tmp_path, caplog):
    stored = ROOT / "tests/stored/grounded-1.ckpt"
    rows = dp.load(stored).domain.database.plain_rows()
    table = saved(tmp_path, json.dumps([row | {"owner": "Ann"} for row in rows]), "new.json")
    assert dp.load(stored, table).domain.database.plain_rows() == rows and '"owner"' in caplog.text


def test_new_cells_are_read_in_the_models_unit(hotels_run, tmp_path, caplog):
    prices = {"Alder": "free", "Birch": "£50", "Cedar": "1.299 €", "Elm": "£1.2k", "Fern": "2 nights £300"}
    rows = "".join(f"{name},north,3,{price},yes,no,wifi,01\n" for name, price in prices.items())
    agent = dp.load(hotels_run, saved(tmp_path, f"{HEADER}\n{rows}"))
    assert (found(agent, "under £100"), found(agent, "over £1000")) == (["alder", "birch"], ["elm"])
    assert '"2 nights £300" (row 6)' in caplog.text


def test_new_rows_bring_their_own_notation_and_keep_the_unit(tmp_path):
    old = dp.load_domain(saved(tmp_path, "Name,Weight,Added,Price\nAsh,1 kg,13/01/2027,£5\nBox,2 kg,01/02/2027,£6\n"))

    def values(content):
        domain = read_database(saved(tmp_path, f"Name,Weight,Added,Price\n{content}", "new.csv"), old.ontology)
        return [next(iter(domain.database.distinct(slot))) for slot in ("weight", "added", "price")], domain.ontology

    assert values("Cob,900 g,03/04/2027,7\nDen,800 g,04/13/2027,8")[0] == ["0.9", "2027-03-04", "7"]
    read, ontology = values("Cob,3,03/04/2027,7 €\nDen,4,04/05/2027,8 €")
    assert read == ["3", "2027-04-03", "7"] and ontology["price"].unit == "{} €"


def test_a_description_of_the_new_rows_applies(hotels_run, tmp_path):
    saved(tmp_path, f"{HEADER},Owner\nAlder,north,3,£60,yes,no,wifi,01,Ann\nBirch,south,3,£70,yes,no,wifi,02,Bo\n")
    columns = "{Area: {synonyms: {south: seaside}}, Owner: {role: ignore}}"
    agent = dp.load(hotels_run, saved(tmp_path, f"table: things.csv\ncolumns: {columns}", "domain.yaml"))
    assert found(agent, "a hotel in the seaside") == ["birch"] and "owner" not in agent.domain.database.get("birch")
    with pytest.raises(dp.InputError, match='"Stars" as number, and not as text'):
        dp.load(hotels_run, saved(tmp_path, "table: things.csv\ncolumns: {Stars: {type: text}}", "domain.yaml"))


def test_a_shared_name_gets_a_question_and_then_the_answer(hotels_run, tmp_path):
    rows = (
        "Elm,south,3,£80,yes,no,wifi,03\nTravel Inn,north,3,£60,yes,no,wifi,01\nTravel Inn,south,3,£70,yes,no,wifi,02"
    )
    agent = dp.load(hotels_run, saved(tmp_path, f"{HEADER}\n{rows}"))
    chat = agent.start()
    assert chat.say("What is the phone number of Travel Inn?").text == (
        "More than one hotel is called Travel Inn. Do you want one that is in the south or one that is in the north?"
    )
    assert "01" not in agent.start(chat.context).say("hmm").text
    reply = agent.start(chat.context).say("the one in the south")
    assert reply.entity["phone"] == "02" and "02" in reply.text
    assert agent.start().say("the phone number of Travel Inn in the north").entity["phone"] == "01"


def test_namesakes_that_no_question_tells_apart_are_told_by_a_fact(tmp_path):
    rows = "Inn,north,01,1 Mill Walk\nInn,north,02,2 Osier Road\nElm,south,03,3 Mill Walk"
    reply = agent_for(saved(tmp_path, f"Name,Area,Phone,Address\n{rows}")).start().say("the phone of Inn")
    assert "01" in reply.text and "1 Mill Walk" in reply.text
