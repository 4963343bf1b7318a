"""The time kind, from the cell to the reply."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.language.kinds.time import KIND
from dialogue_pipeline.simulation.dialogues import simulate_dialogues
from tests.asking import TODAY, agent_for, found, saved

SLOT = dp.Slot("departs", "search", KIND)
TRAINS = """\
Name,Departs,Fare
Lark,7:15 am,£20
Wren,12:00 PM,£45
Swift,6:30 pm,£7
Owl,20:45,£12
Moth,,£6
"""


@pytest.fixture
def agent(tmp_path):
    return agent_for(saved(tmp_path, TRAINS, "trains.csv"))


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "7:05": "07:05",
        "07:05:30": "07:05",
        "12:10 a.m.": "00:10",
        "6PM": "18:00",
        "6:30\u202fPM": "18:30",
        "Noon": "12:00",
        "24:43": "24:43",
        "9.50": "09:50",
        "0715": "07:15",
        "T13:40:00": "13:40",
        "08:00 EST": "08:00",
        "7h15": "07:15",
        "01:10 +1": "01:10",
    }.items(),
)
def test_a_cell_is_one_time(cell, value):
    assert SLOT.values_of(cell) == [value]


@pytest.mark.parametrize("cell", ["31:00", "7:75", "13 pm", "7", "7 15", "7:15 or so", "9:00-17:00"])
def test_any_other_cell_is_unknown(cell):
    assert SLOT.values_of(cell) == []


@pytest.mark.parametrize(
    ("label", "cells", "fits"),
    [
        ("opens", "9:00,10:30", True),
        ("departs", "0715,1330", True),
        ("side a", "3:45,4:10", False),
        ("duration", "01:30,02:00", False),
        ("fare", "7.15,13.30", False),
    ],
)
def test_a_length_is_no_time_of_day(label, cells, fits):
    assert KIND.fits(label, Counter(cells.split(","))) == fits


@given(st.integers(0, 24 * 60), st.randoms())
def test_a_time_reads_back_however_it_is_written(minutes, random):
    value = KIND.write(minutes)
    assert KIND.read(value) == minutes
    spoken = KIND.spoken(value, random)
    assert SLOT.values_of(spoken) == [value]
    assert [time.value for time in KIND.finder(SLOT)(f"leaving at {spoken} please", TODAY)] == [value]


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("at 20:45", ["owl"]),
        ("after 6pm", ["swift", "owl"]),
        ("before noon", ["lark"]),
        ("no later than 12:00", ["lark", "wren"]),
        ("between 11:30 and 7 p.m.", ["wren", "swift"]),
        ("after six pm and under £10", ["swift"]),
        ("in the morning", ["lark"]),
        ("an evening train", ["swift", "owl"]),
        ("before the evening", ["lark", "wren"]),
        ("not until 6pm", ["swift", "owl"]),
        ("in the evening after 8", ["owl"]),
        ("this evening at 6:30", ["swift"]),
        ("at fifteen to 9 pm", ["owl"]),
        ("from 8pm to 2am", ["owl"]),
        ("by noon", ["lark", "wren"]),
        ("6-9pm", ["swift", "owl"]),
        ("from 11 to 1 pm", ["wren"]),
        ("after 6, please", ["swift", "owl"]),
        ("at half past six in the evening", ["swift"]),
        ("a quarter past seven", ["lark"]),
        ("at twenty forty five", ["owl"]),
        ("the latest", ["owl", "swift", "wren", "lark", "moth"]),
    ],
)
def test_a_wish_for_a_time(said, names, agent):
    assert found(agent, said) == names


@pytest.mark.parametrize("said", ["good morning", "not in the morning"])
def test_what_is_no_wish_for_a_time(said, agent):
    assert found(agent, said) is None


def test_a_time_is_never_a_fare(agent):
    assert agent.start().say("at 12:45").state.goals == {"departs": "12:45"}


def test_replies_give_the_cell_and_word_a_range(agent):
    chat = agent.start()
    assert chat.say("after 6pm").text == "Swift departs at 6:30 pm."
    assert chat.say("at what time?").state.requests == {"departs"}
    assert "no train that departs after 21:00." in agent.start(chat.context).say("after 9 pm").text


def test_simulated_users_bound_times_by_the_clock(agent):
    turns = (turn for dialogue in simulate_dialogues(agent.domain, 100, "train") for turn in dialogue.turns)
    bounds = [act for turn in turns for act in turn.user_acts if act.slot == "departs" and act.type == "under"]
    assert bounds and all(agent.domain.knows("departs", act.value) for act in bounds)
