"""Dates and weekdays, in cells and in messages. Today is Wednesday, 6 January 2027."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.language.dates import DAY_FIRST, MONTH_FIRST, WEEKDAYS
from dialogue_pipeline.language.kinds import KINDS
from dialogue_pipeline.simulation.dialogues import simulate_dialogues
from tests.asking import RULES, TODAY, agent_for, column_of, found, saved

DATE, WEEKDAY = KINDS["date"], KINDS["weekday"]
FORMS = {
    DAY_FIRST: ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%y", "%d %B %Y", "%a, %d %b %Y", "%d-%b-%y", "%d/%m/%Y %H:%M"],
    MONTH_FIRST: ["%m/%d/%Y", "%m/%d/%y", "%B %d, %Y", "%b %d %Y", "%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT%H:%M:%SZ"],
}


@given(st.dates(date(1975, 1, 1), date(2040, 12, 31)), st.sampled_from(list(FORMS)), st.data())
def test_a_date_reads_back_however_it_is_written(day, notation, data):
    slot, value = dp.Slot("start", "search", DATE, notation=notation), day.isoformat()
    written = day.strftime(data.draw(st.sampled_from(FORMS[notation])))
    assert slot.values_of(written) == [value] and DATE.read(value) == day.toordinal()
    for said in written, DATE.spoken(value, data.draw(st.randoms())):
        assert [one.value for one in DATE.finder(slot)(f"on {said.lower()} please", TODAY)] == [value]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("03/04/2027|13/04/2027", "2027-04-03|2027-04-13"),
        ("03/04/2027|04/13/2027", "2027-03-04|2027-04-13"),
        ("1/1/2027|2/2/2027|3 March 2027|TBC|May 2027", "2027-01-01|2027-02-02|2027-03-03||2027-05-01"),
        ("15/03/65|02/11/29", "1965-03-15|2029-11-02"),
        ("46447|20270302", "2027-03-01|2027-03-02"),
        ("2027-02-28|2027-03-01|2027-03-02|2027-02-30", "2027-02-28|2027-03-01|2027-03-02|"),
    ],
)
def test_the_whole_column_settles_the_order(cells, values, tmp_path):
    slot, read = column_of(tmp_path, "Start date", cells.split("|"))
    assert (slot.kind, read) == (DATE, values.split("|"))


@pytest.mark.parametrize("cells", ["03/04/2027|05/06/2027", "03/04/2027|13/04/2027|04/14/2027"])
def test_an_open_order_is_refused_with_the_setting(cells, tmp_path):
    with pytest.raises(dp.InputError, match=r'things\.tsv, row \d.*"Start".*"notation: month first"'):
        column_of(tmp_path, "Start", cells.split("|"))
    assert column_of(tmp_path, "Start", cells.split("|"), "notation: month first")[1][0] == "2027-03-04"


FAIRS = "Name,Date\nAsh,2027-01-07\nBox,2027-01-09\nCob,2027-01-15\nDen,2027-02-20\nElm,2027-05-10\nFir,2028-01-02\n"


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("tomorrow", "ash"),
        ("on Saturday", "box"),
        ("next Thursday", "ash"),
        ("this weekend", "box"),
        ("next week", "cob"),
        ("in nine days", "cob"),
        ("a week on Friday", "cob"),
        ("three days from today", "box"),
        ("next month", "den"),
        ("in May", "elm"),
        ("on the tenth of May", "elm"),
        ("May 10th", "elm"),
        ("on 2 January", "fir"),
        ("20/2/2027", "den"),
        ("2/20/2027", "den"),
        ("after February", "elm fir"),
        ("before February", "ash box cob"),
        ("by February", "ash box cob den"),
        ("from May", "elm fir"),
        ("in 2028", "fir"),
        ("8-16 January", "box cob"),
        ("between February and May", "den elm"),
        ("the soonest after 10 January", "cob den elm fir"),
    ],
)
def test_a_wish_for_a_date(said, names, tmp_path):
    assert found(agent_for(saved(tmp_path, FAIRS)), said) == names.split()


@pytest.mark.parametrize("said", ["I may come", "we sat in the sun", "not in May"])
def test_what_is_no_wish_for_a_date(said, tmp_path):
    assert found(agent_for(saved(tmp_path, FAIRS)), said) is None


def test_a_month_is_the_latest_one_in_a_table_of_the_past(tmp_path):
    agent = agent_for(saved(tmp_path, "Name,Opened\nAsh,2019-03-07\nBox,2020-03-09\nCob,2020-08-15\n"))
    assert found(agent, "in March") == ["box"]


def test_tomorrow_moves_with_the_calendar(tmp_path):
    class Calendar(dp.Domain):
        today = TODAY

    plain = dp.load_domain(saved(tmp_path, FAIRS))
    agent = dp.Agent(RULES, Calendar(plain.ontology, plain.database))
    assert found(agent, "tomorrow") == ["ash"]
    Calendar.today = date(2027, 1, 8)
    assert found(agent, "tomorrow") == ["box"]


def test_simulated_users_name_months_and_never_today(tmp_path):
    dialogues = simulate_dialogues(dp.load_domain(saved(tmp_path, FAIRS)), 150, "train")
    said = " ".join(turn.transcript for dialogue in dialogues for turn in dialogue.turns)
    assert "in january 2027" in said and "tomorrow" not in said and "today" not in said


@given(
    st.sets(st.sampled_from(WEEKDAYS), min_size=1), st.sampled_from([", ", "/", " & ", " "]), st.sampled_from([3, 9])
)
def test_weekdays_read_back(days, separator, letters):
    cell = separator.join(day[:letters] for day in sorted(days))
    assert dp.Slot("day", "search", WEEKDAY).values_of(cell) == [day.lower() for day in sorted(days)]


CLASSES = "Name,Days\nAsh,M-F\nBox,weekends\nCob,TTh\nDen,daily\nElm,Sat to Mon\n"


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("on Mondays", "ash den elm"),
        ("tomorrow", "ash cob den"),
        ("next Fri", "ash den"),
        ("on 10 January", "box den elm"),
        ("at the weekend", "box den elm"),
        ("Tuesday to Wednesday", "ash cob den"),
        ("after Friday", "box den elm"),
        ("on a weekday", "ash cob den elm"),
        ("not on Tuesday", "box elm"),
    ],
)
def test_a_wish_for_a_weekday(said, names, tmp_path):
    assert found(agent_for(saved(tmp_path, CLASSES)), said) == names.split()


def test_a_day_off_is_not_searched_as_a_day_on(tmp_path):
    assert column_of(tmp_path, "Weekly off", ["Monday", "Friday"])[0].role == "ask"


def test_an_ordinal_in_a_date_is_no_extreme(tmp_path):
    assert agent_for(saved(tmp_path, FAIRS)).start().say("the twenty-first of March").state.goals == {
        "date": "2027-03-21"
    }


def test_a_day_without_rows_is_no_match(tmp_path):
    agent = agent_for(saved(tmp_path, "Name,Day\nAsh,Mon\nBox,Fri\n"))
    assert "no thing that is on Thursday" in agent.start().say("tomorrow").text


@pytest.mark.parametrize(("heading", "cells"), [("Sex", "M|F"), ("Issued", "daily|weekly|daily|daily")])
def test_what_is_no_column_of_weekdays(heading, cells, tmp_path):
    assert column_of(tmp_path, heading, cells.split("|"))[0].kind is not WEEKDAY
