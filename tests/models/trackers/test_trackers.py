import pytest
import torch

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.replay import replay
from dialogue_pipeline.simulation.dialogues import simulate_dialogues
from dialogue_pipeline.tables.database import domain_of
from tests import plain
from tests.asking import saved


def test_batched_glad_equals_the_equations(corpus):
    torch.manual_seed(0)
    tracker = dp.GLADTracker(6, 5).prepare(dp.TrackerDataModule(corpus)).eval()
    for name, parameter in tracker.named_parameters():
        if "mixture" in name or "utterance_weight" in name:
            parameter.data.normal_()
    turns = corpus.split("dev")[0].turns[1:4]
    rows = [(turn.transcript, tracker.act_texts(turn.system_acts)) for turn in turns]
    values = [(slot, text) for slot, texts in enumerate(tracker.value_texts(corpus.domain)) for text in texts]
    with torch.no_grad():
        expected = [[plain.logit(tracker, *row, *value) for value in values] for row in rows]
        torch.testing.assert_close(tracker(rows, corpus.domain), torch.tensor(expected), atol=1e-5, rtol=1e-4)


def test_under_asr_no_transcript_reaches_the_tracker(corpus):
    class Spy:
        heard = []  # noqa: RUF012

        def track(self, contexts, utterances, domain):
            self.heard += utterances
            return [dp.Reading()] * len(contexts)

    dialogue = corpus.split("test")[0]
    replay([dialogue], corpus.domain, Spy(), "asr")
    assert Spy.heard == [turn.speech for turn in dialogue.turns]


def test_the_match_tracker_finds_a_value_added_after_training(hotels):
    rows = [*hotels.domain.database.plain_rows(), {"name": "Zephyr Hall", "area": "Docklands", "phone": "01632 960999"}]
    reply = dp.Agent(hotels.system, domain_of(hotels.domain.ontology, rows)).start().say("A hotel in docklands, please")
    assert reply.state.goals == {"area": "docklands"} and "Zephyr Hall" in reply.text


def test_its_beliefs_are_probabilities_and_stay_few(hotels):
    chat = hotels.start()
    for name in list(hotels.domain.database.rows)[:40]:
        beliefs = chat.say([(f"tell me about {name}", 0.6), ("north", 0.3)]).state.beliefs
        assert all(len(belief) <= 12 and sum(belief.values()) <= 1 + 1e-5 for belief in beliefs.values())


@pytest.mark.parametrize(
    ("text", "goals", "excluded", "requests"),
    [
        ("Cheap chineese food, and the phone?", {"pricerange": "cheap", "food": "chinese"}, {}, {"phone"}),
        ("not italian, any area", {"area": "dontcare"}, {"food": ("italian",)}, set()),
        ("is it expensive?", {}, {}, set()),
    ],
)
def test_the_keyword_tracker(text, goals, excluded, requests, rules_run):
    state = dp.load(rules_run).start().say(text).state
    assert (state.goals, state.excluded, state.requests) == (goals, excluded, requests)


def test_the_match_tracker_takes_a_choice_of_days_from_the_grammar(tmp_path):
    domain = dp.load_domain(saved(tmp_path, "Name,Day\nAsh,Monday\nBox,Sunday\n"))
    corpus = dp.Corpus.of("days", domain, {"train": simulate_dialogues(domain, 20, "train")})
    tracker = dp.MatchTracker(size=8).prepare(dp.DialogueDataModule(corpus))
    (reading,) = tracker.track([dp.Context()], [dp.Utterance.typed("at the weekend")], domain)
    wish = reading.wishes["day"]
    assert {*wish.any_of, *wish.none_of} == {"saturday", "sunday"} and not wish.all_of
