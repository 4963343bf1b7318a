"""The state update, held to a plain filter over the rows."""

import json
import math

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline import End, Wish
from dialogue_pipeline.assistant.contexts import read_context
from dialogue_pipeline.assistant.readings import acts_of, reading_of
from dialogue_pipeline.assistant.update import after_system, after_user, best_value
from dialogue_pipeline.tables.database import domain_of
from tests.strategies import ONTOLOGY, meets, plain_filter, readings, tables, wishes

TURNS = st.lists(st.tuples(wishes(), st.booleans()), min_size=1, max_size=6)
ALSO = {"also": 1.0}
EMPTY = domain_of(ONTOLOGY)


def after(context, said, also=False, domain=EMPTY):
    return after_user(context, dp.Reading(intents=ALSO if also else {}, wishes=said), domain)


@settings(max_examples=400)
@given(tables(), TURNS)
def test_the_matches_are_those_of_a_plain_filter_and_meet_what_was_just_said(domain, turns):
    context, rows = dp.Context(), domain.database.rows
    for said, also in turns:
        context = after(context, said, also, domain)
        matches = list(domain.matches(context.state))
        assert matches == plain_filter(rows, context.state.wishes)
        assert all(meets(rows[key], slot, wish) for key in matches for slot, wish in said.items())


@given(tables(), wishes())
def test_a_first_message_asks_for_just_what_it_says(domain, said):
    assert list(domain.matches(after(dp.Context(), said).state)) == plain_filter(domain.database.rows, said)


@settings(max_examples=400)
@given(TURNS)
def test_nothing_is_lost_but_what_a_turn_contradicts(turns):
    context = dp.Context()
    for said, also in turns:
        before, context = context.state.wishes, after(context, said, also)
        now = context.state.wishes
        assert context.state.changed == {slot for slot in before | now if before.get(slot) != now.get(slot)}
        assert sum(bool(wish.extreme) for wish in now.values()) <= 1
        for slot, old in before.items():
            new, kept = said.get(slot, Wish()), now.get(slot, Wish())
            if slot not in said:
                assert list(kept.conditions()) == list(old.conditions())
            elif not new.dont_care:
                assert set(old.none_of) - {*new.all_of, *new.any_of} <= set(kept.none_of)
            if slot == "extras" and (also or new.none_of) and not new.dont_care:
                assert set(old.all_of) - set(new.none_of) <= set(kept.all_of)


@settings(max_examples=400)
@given(tables(), st.lists(readings(), min_size=1, max_size=6))
def test_whatever_a_tracker_reports_the_state_is_consistent_and_survives_json(domain, heard):
    domain = dp.Domain(
        domain.ontology.with_values({"name": ["alder", "birch {0}", "[name]", "<i>dunlin"]}), domain.database
    )
    context = dp.Context(acts=(dp.Act("welcomemsg"),))
    for reading in heard:
        context = after_user(context, reading, domain)
        state = context.state
        assert state.goals == {
            slot: goal for slot, of in state.beliefs.items() if (goal := best_value(of, state.goals.get(slot)))
        }
        for wish in state.wishes.values():
            assert wish != Wish() and set(wish.none_of).isdisjoint(wish.all_of + wish.any_of)
            assert not wish.dont_care or wish == Wish(dont_care=True)
        if not any(wish.about for wish in state.wishes.values()):  # words that no row has are dropped
            assert read_context(json.loads(msgspec.json.encode(context)), domain) == context


@given(wishes())
def test_a_wish_can_be_said_in_acts_and_read_back(said):
    sayable = {slot: wish for slot, wish in said.items() if not (wish.any_of or wish.about)}
    acts = acts_of(sayable, ONTOLOGY)
    assert reading_of({}, {}, {}, acts, EMPTY).wishes == sayable


UNDER_5, OVER_2, OVER_7 = Wish(high=End(5, True)), Wish(low=End(2, True)), Wish(low=End(7, True))


@pytest.mark.parametrize(
    ("slot", "first", "second", "result"),
    [
        ("price", UNDER_5, OVER_2, Wish(low=End(2, True), high=End(5, True))),
        ("price", UNDER_5, OVER_7, OVER_7),
        ("price", UNDER_5, Wish(("7",)), Wish(("7",))),
        ("price", Wish(("7",)), UNDER_5, UNDER_5),
        ("price", UNDER_5, Wish(extreme="lowest"), Wish(high=End(5, True), extreme="lowest")),
        ("colour", Wish(any_of=("red", "teal")), Wish(none_of=("red",)), Wish(any_of=("teal",), none_of=("red",))),
        ("colour", Wish(("ochre",)), Wish(any_of=("red", "teal")), Wish(any_of=("red", "teal"))),
        ("colour", Wish(none_of=("red", "teal")), Wish(("red",)), Wish(("red",), none_of=("teal",))),
        ("extras", Wish(("pool", "gym")), Wish(none_of=("pool",)), Wish(("gym",), none_of=("pool",))),
        ("extras", Wish(none_of=("gym",)), Wish(("pool", "gym")), Wish(("pool", "gym"))),
        ("extras", Wish(("pool", "gym")), Wish(("sauna",)), Wish(("sauna",))),
    ],
)
def test_a_second_wish_for_a_slot(slot, first, second, result):
    assert after(after(dp.Context(), {slot: first}), {slot: second}).state.wishes == {slot: result}


def test_the_views_of_the_wishes():
    said = {"extras": Wish(("pool", "gym")), "colour": Wish(none_of=("red",)), "parking": Wish(dont_care=True)}
    state = after(dp.Context(), said | {"price": Wish(low=End(2), high=End(5, True), extreme="lowest")}).state
    assert state.goals == {"extras": "pool", "parking": "dontcare", "price": "lowest"}
    assert (state.included, state.excluded) == ({"extras": ("gym",)}, {"colour": ("red",)})
    assert state.bounds == {"price": (2, math.nextafter(5, 0))}


def test_a_frame_remembers_the_rows_shown_for_earlier_wishes():
    def offer(context, *keys):
        return after_system(context, dp.Decision(tuple(dp.Act("offer", "name", key, key) for key in keys)))

    frame = offer(after(offer(dp.Context(), "a", "b"), {"colour": Wish(("red",))}), "c", "a").state.frame
    assert (frame.shown, frame.offered, frame.focus) == (("a", "b", "c", "a"), ("c", "a"), "c")
