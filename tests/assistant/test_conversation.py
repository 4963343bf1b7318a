"""The default recipe, trained on examples/hotels.csv."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogue_pipeline as dp
from tests.conftest import ROOT


def price(row):
    return int(row["price"][1:])


def test_a_wish_and_a_question_in_one_turn(hotels):
    reply = hotels.start().say("A hotel in the centre with parking, and what's the address?")
    assert (reply.state.goals, reply.state.requests) == ({"area": "centre", "parking": "yes"}, {"address"})
    assert reply.entity["address"] in reply.text and reply.entity["name"] in reply.text and reply.understood


def test_anything_else_goes_through_the_matches_and_then_says_so(hotels):
    chat = hotels.start()
    expected = {row["address"] for row in hotels.domain.database.rows.values() if row["stars"] == "5"}
    replies = [chat.say("5 stars, any area"), *(chat.say("anything else?") for _ in expected)]
    if replies[0].entity is None:  # it may ask for another wish first
        replies = [*replies[1:], chat.say("anything else?")]
    assert sorted(reply.entity["address"] for reply in replies[:-1]) == sorted(expected)
    assert "no other" in replies[-1].text


def test_no_match_says_what_to_drop_and_yes_drops_it(hotels):
    chat = hotels.start()
    refusal = chat.say("in the north, under £20")
    assert "no hotel" in refusal.text and "drop the price" in refusal.text
    assert chat.say("yes please").entity["area"] == "north"


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("no pets", lambda row, rows: row["pets"] == "no"),
        ("4 stars", lambda row, rows: row["stars"] == "4"),
        ("under £70", lambda row, rows: price(row) < 70),
        ("at least five stars", lambda row, rows: row["stars"] == "5"),
        ("the cheapest", lambda row, rows: price(row) == min(map(price, rows))),
        ("with a sauna and a pool", lambda row, rows: "sauna" in row["amenities"] and "pool" in row["amenities"]),
        ("somewhere downtown", lambda row, rows: row["area"] == "centre"),
        ("in the nroth", lambda row, rows: row["area"] == "north"),
        ("not in the east", lambda row, rows: row["area"] != "east"),
    ],
)
def test_kinds_of_wish(text, holds, hotels):
    state, rows = hotels.start().say(text).state, hotels.domain.database.rows
    matches = [rows[key] for key in hotels.domain.matches(state)]
    assert matches and all(holds(row, rows.values()) for row in matches[: 1 if "cheapest" in text else None])


def test_a_question_is_no_wish_and_a_gap_is_admitted(hotels):
    row = next(row for row in hotels.domain.database.rows.values() if "phone" not in row)
    chat = hotels.start()
    goals = chat.say(f"Tell me about {row['name']}").state.goals
    reply = chat.say("is it in the west?")
    assert reply.state.goals == goals and f"in the {row['area']}" in reply.text
    assert "no information on its phone number" in chat.say("phone number?").text


@pytest.mark.parametrize("text", ["", "   ", "who won the cup final?", "\ud800\x00 🙂", "x" * 100_000], ids=range(5))
def test_unrelated_text_changes_nothing(text, hotels):
    chat = hotels.start()
    goals = chat.say("a hotel in the north").state.goals
    reply = chat.say(text)
    assert reply.state.goals == goals and not reply.understood and not reply.ended
    assert reply.acts[0].type in ("repeat", "request")


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        ("I am wearing new shoes", {}),
        ("we are 2 adults staying 3 nights", {}),
        ("I'm not bothered", {"area": "dontcare"}),
        ("up to you", {"area": "dontcare"}),
    ],
)
def test_what_follows_a_question_is_not_always_its_answer(text, goals, hotels):
    assert hotels.start({"acts": [["request", "area", None]]}).say(text).state.goals == goals


def test_start_over_and_goodbye(hotels):
    chat = hotels.start()
    chat.say("3 stars but not in the east")
    state = chat.say("start over").state
    assert not state.goals and not state.excluded
    assert chat.say("Thanks, goodbye!").ended


def test_a_conversation_goes_on_from_its_json(hotels):
    chat = hotels.start()
    chat.say("under £100, not in the west, with a gym")
    copy = hotels.start(json.loads(json.dumps(chat.context)))
    assert copy.say("anything else?") == chat.say("anything else?")
    with pytest.raises(dp.InputError, match="malformed"):
        hotels.start({"state": 3})


def test_facts_come_from_the_table(hotels_run, hotels, tmp_path):
    row = next(iter(hotels.domain.database.rows.values()))
    table = (ROOT / "examples/hotels.csv").read_text(encoding="utf-8").replace(row["phone"], "007 {[name]} <b>")
    (tmp_path / "new.csv").write_text(table, encoding="utf-8")
    reply = (
        dp.load(hotels_run, database=tmp_path / "new.csv").start().say(f"What is the phone number of {row['name']}?")
    )
    assert "007 {[name]} <b>" in reply.text


SLOTS = st.sampled_from(["area", "price", "parking", "amenities", "name", "phone", "FORGED"])
VALUES = st.sampled_from(["north", "100", "lowest", "yes", "pool", "dontcare", "?", "", "FORGED"])
ACTS = st.tuples(
    st.sampled_from(["offer", "inform", "expl-conf", "relax", "request", "canthelp", "FORGED"]),
    SLOTS | st.none(),
    VALUES | st.none(),
)
STATES = st.fixed_dictionaries(
    {},
    optional={
        "goals": st.dictionaries(SLOTS, VALUES),
        "beliefs": st.dictionaries(SLOTS, st.dictionaries(VALUES, st.floats())),
        "excluded": st.dictionaries(SLOTS, st.lists(VALUES)),
        "included": st.dictionaries(SLOTS, st.lists(VALUES)),
        "bounds": st.dictionaries(SLOTS, st.tuples(st.floats() | st.none(), st.floats() | st.none())),
        "by_name": st.booleans(),
    },
)


ENDS = st.none() | st.tuples(st.floats(), st.booleans())
LISTS = {part: st.lists(VALUES, max_size=3) for part in ("all_of", "any_of", "none_of", "about")}
WISHES = st.fixed_dictionaries({}, optional=LISTS | {"low": ENDS, "high": ENDS, "extreme": st.just("lowest")})
FRAMES = st.fixed_dictionaries(
    {"wishes": st.dictionaries(SLOTS, WISHES), "focus": st.just("FORGED"), "shown": st.just(["FORGED"])},
    optional={"by_name": st.booleans(), "outdated": st.integers(-2, 2)},
)
CONTEXTS = st.one_of(
    STATES.map(lambda state: {"state": state, "entity": "FORGED"}),
    FRAMES.map(lambda frame: {"state": {"frame": frame}, "version": 2}),
)


@settings(max_examples=200)
@given(CONTEXTS, st.lists(ACTS, max_size=3), st.sampled_from(["", "yes", "say that again", "anything else?", "phone?"]))
def test_a_forged_context_puts_nothing_into_a_reply(hotels, context, acts, text):
    chat = hotels.start(context | {"acts": acts, "memory": ["FORGED"]})
    reply = chat.say(text)
    assert "forged" not in reply.text.lower()
    json.dumps(chat.context, allow_nan=False)
