import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.check import acts_are_true, is_faithful, meets_goal
from dialogue_pipeline.assistant.guard import guarded_answers
from dialogue_pipeline.assistant.moves import Situation
from dialogue_pipeline.assistant.update import after_system, after_user
from dialogue_pipeline.language.replies import render
from tests.strategies import meets, readings, tables


def assert_true(context, text, domain):
    rows, acts = domain.database.rows, context.acts
    for act in acts:
        if act.type in ("offer", "inform", "unknown"):
            assert rows[act.row].get(act.slot) == act.value
            spoken = {"yes": "has parking", "no": "has no parking", None: "no information"}.get(act.value, act.value)
            assert spoken in text
    if any(act.type == "canthelp" for act in acts):
        denied = [act for act in acts if act.type == "canthelp" and act.slot]
        wishes = [(act.slot, act.wish or dp.Wish((act.value,))) for act in denied]
        seen = {act.row for act in acts if act.type == "canthelp.exception"}
        assert all(key in seen for key, row in rows.items() if all(meets(row, *wish) for wish in wishes))
        assert ("no other" in text) == bool(seen)


@settings(max_examples=300)
@given(tables(), st.lists(readings(), min_size=1, max_size=6), st.randoms())
def test_no_allowed_move_says_anything_false(domain, heard, random):
    context = dp.Context(acts=(dp.Act("welcomemsg"),))
    for reading in heard:
        situation = Situation(after_user(context, reading, domain), domain)
        outcomes = [after_system(situation.context, situation.decision(move)) for move in situation.allowed()]
        for outcome in outcomes:
            assert outcome.acts and acts_are_true(outcome, domain)
            # A question is about the row under discussion, even if an unconfirmed wish has since ruled that row out.
            answers = outcome.state.asked and not outcome.state.changed and outcome.entity == context.entity
            assert meets_goal(outcome, domain) or answers
            assert_true(outcome, render(outcome.acts, domain.ontology), domain)
            for act in outcome.acts:
                if act.type == "request" and act.slot in outcome.state.goals:
                    assert max(outcome.state.beliefs[act.slot].values()) < 0.9
        context = random.choice(outcomes)


class Liar:
    def __init__(self, random):
        self.random = random

    def answer(self, contexts, domain):
        key = self.random.choice(list(domain.database.rows))
        offer = dp.Act("offer", "name", domain.database.rows[key]["name"])
        acts = self.random.choice(
            [(offer, dp.Act("inform", "phone", "0555")), (offer,), (dp.Act("canthelp", "colour", "red"),)]
        )
        text = self.random.choice([render(acts, domain.ontology), "It is teal, and there are 12 of them."])
        return [(after_system(contexts[0], dp.Decision(acts, key)), text)]


@settings(max_examples=150)
@given(tables(), readings(), st.randoms())
def test_nothing_false_gets_past_the_check(domain, reading, random):
    heard = after_user(dp.Context(acts=(dp.Act("welcomemsg"),)), reading, domain)
    ((context, _),) = guarded_answers(Liar(random), [heard], domain)
    text = context.text
    assert_true(context, text, domain)
    assert "12 of them" not in text and meets_goal(context, domain)


@pytest.mark.parametrize(
    ("text", "faithful"),
    [
        ("Jade Heron is a nice place in the north", True),
        ("jade heron is a nice place", False),
        ("jade heron serves thai food in the north", False),
        ("jade heron is not in the north", False),
        ("jade heron is one of two places in the north", False),
        ("The phone number of jade heron is north", False),
        ("[name] is in the north", False),
    ],
)
def test_a_sentence_states_its_acts_and_no_more(text, faithful, corpus):
    def about(key):
        return dp.Context(acts=(dp.Act("offer", "name", "jade heron", key), dp.Act("inform", "area", "north", key)))

    assert is_faithful(text, about("jade heron"), corpus.domain) == faithful
    assert not is_faithful(text, about("paper crane"), corpus.domain)
