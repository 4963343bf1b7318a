import pytest
from msgspec.structs import replace
from torchmetrics.text import BLEUScore

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.replay import replay, with_generator
from dialogue_pipeline.language.delex import delexicalise, keywords
from dialogue_pipeline.models.metrics.acts import compare_acts
from dialogue_pipeline.models.metrics.bleu import tokens
from dialogue_pipeline.models.metrics.responses import ResponseScores, TaskScores
from dialogue_pipeline.models.metrics.tracking import TrackingScores


def scores(kind, traces, domain):
    metric = kind(domain)
    metric.update(traces)
    return metric.compute()


def test_one_wrong_turn_of_four(corpus):
    traces = replay(corpus.split("train")[1:2], corpus.domain)
    wishes = {"food": dp.Wish(("thai",)), "area": dp.Wish(("south",))}
    wrong = dp.State(dp.Frame(wishes, beliefs={"food": {"thai": 0.8}, "area": {"south": 1.0}}))
    traces[2] = replace(traces[2], state=wrong)
    expected = {"joint_goal": 0.75, "goal_food": 0.75, "goal_area": 1, "request": 0.75, "inform_f1": 12 / 13}
    found = scores(TrackingScores, traces, corpus.domain)
    assert {key: found[key] for key in expected} == pytest.approx(expected)
    assert found["calibration_error"] == pytest.approx(0.8 / 4)


def test_the_three_act_figures():
    logged = [dp.Act("offer", "name", "A"), dp.Act("inform", "area", "north")]
    assert compare_acts([logged[0], dp.Act("inform", "area", "south")], logged) == {
        "act_types": True,
        "acts": True,
        "entity_info": False,
    }
    assert compare_acts([logged[0], dp.Act("inform", "food", "thai")], logged) == {
        "act_types": True,
        "acts": False,
        "entity_info": False,
    }


def test_bleu_equals_torchmetrics(corpus):
    logged = replay(corpus.split("test"), corpus.domain)
    traces = logged[:12] + with_generator(logged[12:], dp.TemplateGenerator(), corpus.domain)
    made, wanted = (
        [" ".join(tokens(delexicalise(t.response, keywords(t.decided.acts)))) for t in of] for of in (traces, logged)
    )
    expected = BLEUScore()(made, [[reference] for reference in wanted]).item()
    assert 0.1 < expected < 0.9
    assert scores(ResponseScores, traces, corpus.domain)["bleu"] == pytest.approx(expected, abs=1e-5)


def test_success_needs_the_fact_in_the_text(corpus):
    traces = replay(corpus.split("test")[:2], corpus.domain)
    traces[-1] = replace(traces[-1], response="It has a phone.")
    assert scores(TaskScores, traces, corpus.domain) == {"match": 1, "success": 0.5, "unasked": 0}
