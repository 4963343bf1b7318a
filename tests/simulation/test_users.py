from collections import Counter
from random import Random

import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.simulation.dialogues import simulate_dialogues
from dialogue_pipeline.simulation.goals import Goal, Goals
from dialogue_pipeline.simulation.grammar import patterns
from dialogue_pipeline.simulation.recordings import Recordings
from dialogue_pipeline.simulation.speaker import Speaker
from dialogue_pipeline.simulation.user import User
from tests.conftest import ROOT

THAI = dp.Act("inform", "food", "thai")


def user_for(corpus):
    user = User(Goal(({"food": dp.Wish(("thai",))},), ("phone",), False), corpus.domain, Random(0))
    assert user.respond([dp.Act("welcomemsg")]) == (THAI,)
    return user


def test_a_user_says_a_thing_twice_and_then_leaves(corpus):
    user = user_for(corpus)
    assert user.respond([dp.Act("repeat")]) == (THAI,)
    assert user.respond([dp.Act("repeat")]) == ()
    assert user.outcome.startswith("would not say")


def test_a_user_corrects_and_is_satisfied_only_by_the_right_row(corpus):
    user, phone = user_for(corpus), lambda row: dp.Act("inform", "phone", "1", row)
    assert user.respond([dp.Act("expl-conf", "area", "north")]) == (
        dp.Act("negate"),
        dp.Act("inform", "area", "dontcare"),
    )
    assert user.respond([dp.Act("offer", "name", "jade heron", "jade heron"), phone("jade heron")]) == (THAI,)
    assert user.unasked == 1
    offer = dp.Act("offer", "name", "baan sorrel", "baan sorrel")
    assert user.respond([offer]) == (dp.Act("request", "phone"),)
    assert user.respond([offer, phone("baan sorrel")]) == (dp.Act("bye"),)
    assert user.outcome == "success"


def test_goals_come_in_the_stated_shares(corpus):
    goals, random, seen = Goals(corpus.domain, corpus.split("train")), Random(0), Counter()
    for goal in (goals.draw(random) for _ in range(3000)):
        seen["by name"] += "name" in goal.stages[0]
        seen["hopeless"] += not corpus.domain.database.count(goal.stages[-1])
        seen["falls back"] += len(goal.stages) > 1 and not corpus.domain.database.count(goal.stages[0])
        seen["rejects"] += goal.rejects
    expected = {"by name": 0.05, "hopeless": 0.05, "falls back": 0.3, "rejects": 0.2}
    assert {key: count / 3000 for key, count in seen.items()} == pytest.approx(expected, abs=0.03)


def test_sentences_are_recorded_then_swapped_then_written(corpus):
    recordings = Recordings(corpus.split("train"), Speaker(corpus.domain, Random(0)), "asr", Random(0))
    assert recordings.say([THAI], [])[0].parses
    heard, said = recordings.say([dp.Act("inform", "area", "west")], [])
    assert said == heard.hypotheses[0].text == heard.parses[0].acts[0].value == "west"
    assert "cheap" in recordings.say([dp.Act("inform", "pricerange", "cheap")], [])[1]
    assert recordings.used == {"recorded": 1, "swapped": 1, "template": 1}


def test_dialogues_follow_from_their_seed(hotels_domain):
    first, same, other = (simulate_dialogues(hotels_domain, 20, "train", seed) for seed in (0, 0, 1))
    assert first == same != other


def test_each_split_has_patterns_of_its_own():
    for kind in ("frame", "value.alone", "deny.alone", "bound.alone", "request", "reqalts"):
        every = [pattern for split in ("train", "dev", "test") for pattern in set(patterns(split)[kind])]
        assert len(every) == len(set(every))


def test_the_results_say_how_many_kinds_have_no_test_patterns():
    usual, held_out = patterns("train"), patterns("test")
    shared = sum(held_out[kind] == usual[kind] for kind in usual)
    assert f"{shared} of the {len(usual)} kinds" in " ".join((ROOT / "docs/results.md").read_text("utf-8").split())


def test_a_system_that_never_answers_never_succeeds(corpus):
    class Stubborn:
        def decide(self, contexts, domain):
            return [dp.Decision((dp.Act("request", "food"),))] * len(contexts)

    for policy, success in (Stubborn(), 0), (dp.RulePolicy(), 1):
        agent = dp.Agent(dp.PipelineSystem(dp.KeywordTracker(), policy, dp.TemplateGenerator()), corpus.domain)
        result = dp.simulate(agent, corpus.split("test"), 60)
        assert result.intervals["sim_success"][0] == pytest.approx(success, abs=0.2 * success)
        assert result.intervals["sim_rescued"][0] == 0


class Mute:
    def decide(self, contexts, domain):
        return [dp.Decision(())] * len(contexts)

    def generate(self, contexts, domain):
        return ["It is not as you think."] * len(contexts)


@pytest.mark.parametrize(
    ("stages", "rescued"), [((Mute(), dp.TemplateGenerator()), "acts"), ((dp.RulePolicy(), Mute()), "sentence")]
)
def test_a_success_that_the_rules_made_is_not_the_systems_own(stages, rescued, corpus):
    agent = dp.Agent(dp.PipelineSystem(dp.KeywordTracker(), *stages), corpus.domain)
    figures = {key: mean for key, (mean, *_) in dp.simulate(agent, corpus.split("test"), 60).intervals.items()}
    assert figures["sim_success"] > 0.8 and figures["sim_success_unrescued"] == 0 and figures["sim_rescued"] == 1
    assert agent.start().say("thai").rescued == rescued
