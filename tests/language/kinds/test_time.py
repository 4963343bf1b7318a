"""The time kind, from the cell to the reply."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.language.kinds.time import KIND
from dialogue_pipeline.language.normalise import words
from dialogue_pipeline.simulation.dialogues import simulate_dialogues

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
    (tmp_path / "trains.csv").write_text(TRAINS, encoding="utf-8")
    rules = dp.Pipeline(dp.KeywordTracker(), dp.RulePolicy(), dp.TemplateGenerator())
    return dp.Agent(rules, dp.load_domain(tmp_path / "trains.csv"))


@pytest.mark.parametrize(
    ("cell", "values"),
    [("7:05", ["07:05"]), ("07:05:00", ["07:05"]), ("12:10 a.m.", ["00:10"]), ("6PM", ["18:00"]), ("Noon", ["12:00"])]
    + [(cell, []) for cell in ("25:00", "7:75", "13 pm", "7", "9.50", "7 15", "07:05:30", "7:15 or so")],
)
def test_a_cell_is_one_time_or_unknown(cell, values):
    assert KIND.values(cell) == values


@pytest.mark.parametrize(
    ("label", "cells", "fits"),
    [("opens", "9:00,10:30", True), ("side a", "3:45,4:10", False), ("duration", "01:30,02:00", False)],
)
def test_a_length_is_no_time_of_day(label, cells, fits):
    assert KIND.fits(label, Counter(cells.split(","))) == fits


@given(st.integers(0, 24 * 60), st.randoms())
def test_a_time_reads_back_however_it_is_written(minutes, random):
    value = KIND.write(minutes)
    assert KIND.read(value) == minutes
    said = words(f"leaving at {KIND.spoken(value, random)} please")
    assert list(KIND.finder(dp.Slot("departs"))(said)) == [(2, len(said) - 1, value)]


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("at 20:45", ["owl"]),
        ("after 6pm", ["swift", "owl"]),
        ("before noon", ["lark"]),
        ("no later than 12:00", ["lark", "wren"]),
        ("between 11:30 and 7 p.m.", ["wren", "swift"]),
        ("after six pm and under £10", ["swift"]),
        ("the latest", ["owl", "swift", "wren", "lark", "moth"]),
    ],
)
def test_a_wish_for_a_time(said, names, agent):
    assert list(agent.domain.matches(agent.start().say(said).state)) == names


def test_replies_give_the_cell_and_word_a_range(agent):
    chat = agent.start()
    assert chat.say("after 6pm").text == "Swift departs at 6:30 pm."
    assert chat.say("at what time?").state.requests == {"departs"}
    assert "no train that departs after 21:00." in agent.start(chat.context).say("after 9 pm").text


def test_simulated_users_bound_times_by_the_clock(agent):
    turns = (turn for dialogue in simulate_dialogues(agent.domain, 100, "train") for turn in dialogue.turns)
    bounds = [act for turn in turns for act in turn.user_acts if act.slot == "departs" and act.type == "under"]
    assert bounds and all(agent.domain.knows("departs", act.value) for act in bounds)
