"""What the first release wrote about tests/stored/inns.csv. Never regenerate these: add files for a new format."""

import json

import pytest
from msgspec.structs import replace

import dialogue_pipeline as dp
from tests.conftest import ROOT

STORED = ROOT / "tests/stored"
CONVERSATIONS = list(map(json.loads, (STORED / "contexts-1.jsonl").read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def agent():
    rules = dp.Pipeline(dp.KeywordTracker(), dp.RulePolicy(), dp.TemplateGenerator())
    return dp.Agent(rules, dp.load_domain(STORED / "domain-1.yaml"))


def test_a_description_keeps_its_edits(agent):
    chat = agent.start()
    assert "the right lodging" in chat.greeting and chat.say("uptown").entity["name"] == "Alder"


@pytest.mark.parametrize("stored", CONVERSATIONS)
def test_a_conversation_goes_on_as_it_would_have(stored, agent):
    assert {said: agent.start(stored["context"]).say(said).text for said in stored["replies"]} == stored["replies"]
    state = agent.start(agent.start(stored["context"]).context).say("").state
    for view in "goals", "included", "excluded", "bounds":
        assert json.loads(json.dumps(getattr(state, view))) == stored["context"]["state"][view]


def test_the_second_row_of_a_name_is_still_that_row(agent):
    context = CONVERSATIONS[0]["context"]
    assert context["entity"] == "ivydene #2"
    frame = agent.start(context).context["state"]["frame"]
    assert [agent.domain.database.get(key)["area"] for key in (*frame["shown"], frame["focus"])] == [
        "south",
        "east",
        "east",
    ]


def test_a_corpus_with_a_range_in_english(tmp_path):
    corpus = dp.load_corpus(STORED / "table-corpus-1.jsonl")
    assert corpus.split("train")[0].turns[2].system_acts == (
        dp.Act("canthelp", "parking", "yes"),
        dp.Act("canthelp", "area", wish=dp.Wish(none_of=("west",))),
        dp.Act("canthelp", "price", wish=dp.Wish(low=dp.End(115, open=True))),
    )
    described = dp.load_domain(STORED / "domain-1.yaml").ontology
    assert corpus.domain.ontology == replace(described, ignored=None)  # format 1 does not record that
    dp.export(corpus, tmp_path / "new.jsonl")
    assert (
        dp.load_corpus(tmp_path / "new.jsonl").splits
        == dp.from_datasets(dp.to_datasets(corpus)).splits
        == corpus.splits
    )


def test_a_later_context_is_refused(agent):
    with pytest.raises(dp.InputError, match="version"):
        agent.start({"version": 3})
