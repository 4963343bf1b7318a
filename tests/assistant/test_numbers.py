"""Wishes about numbers, through the rule stages, which need no training."""

import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.corpora.sources import load_domain

BAGS = """\
name,price,weight,temperature,grade
Alder,£40,1.9 kg,5 C,B
Birch,£90,0.8 kg,-5 C,B-
Cedar,£70,1.2 kg,-15 C,B+
Dunlin,£60,1.0 kg,0 C,B
Elder,£80,1.4 kg,-15 C,B-
"""


@pytest.fixture
def chat(tmp_path):
    (tmp_path / "bags.csv").write_text(BAGS, encoding="utf-8")
    system = dp.Pipeline(dp.KeywordTracker(), dp.RulePolicy(), dp.TemplateGenerator())
    return dp.Agent(system, load_domain(tmp_path / "bags.csv")).start()


@pytest.mark.parametrize(
    ("said", "name"),
    [
        (["the lightest", "the cheapest", "under £85"], "Alder"),
        (["the cheapest", "the lightest", "under £85"], "Dunlin"),
        (["temperature -5"], "Birch"),
        (["temperature minus 5"], "Birch"),
        (["temperature 5"], "Alder"),
        (["temperature under -10"], "Cedar"),
        (["price -60"], "Dunlin"),
        (["grade B-"], "Birch"),
        (["grade B+"], "Cedar"),
    ],
)
def test_the_row_that_is_offered(said, name, chat):
    assert [chat.say(text) for text in said][-1].entity["name"] == name


def test_a_wish_is_repeated_with_its_unit(chat):
    assert "has a price of under £30" in chat.say("price under 30").text
    assert "has a weight of 3 kg" in chat.say("weight 3").text


def test_not_the_cheapest_takes_back_the_ranking_and_rules_out_nothing(chat):
    chat.say("the cheapest")
    state = chat.say("not the cheapest").state
    assert not state.goals and not state.excluded
