"""Quantities, in cells and in messages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.language.kinds.number import KIND
from dialogue_pipeline.language.matcher import Matcher
from dialogue_pipeline.language.numbers import COMMA
from dialogue_pipeline.language.quantities import read_cell
from dialogue_pipeline.language.sentences import Sentence
from tests.asking import TODAY, agent_for, column_of, found, saved

COLUMNS = [
    ("Duration", "2 h 30 min|30 min|1.5 hours|1h05|45 mins|PT2H", "{} min", "150|30|90|65|45|120"),
    ("Duration", "1:30:00|0:02:30|26:30:00", "{} min", "90|2.5|1590"),
    ("Length (min)", "3:45|4:30", "{} min", "3.75|4.5"),
    ("Price", "1.299 €|899 €|1.050 €", "{} €", "1299|899|1050"),
    ("Price", "1.200,50 €|1 200,5 €|4,5 €|1.200 €|50,- €", "{} €", "1200.5|1200.5|4.5|1200|50"),
    ("Price", "£1,200|£1.125|£9.50|50p|free", "£{}", "1200|1.125|9.5|0.5|0"),
    ("Price", "from £50|£60+|approx. £70|80|90 GBP|5 pounds", "£{}", "50|60|70|80|90|5"),
    ("Price", "£1.2m|£950k|£300,000|£2 million", "£{}", "1200000|950000|300000|2000000"),
    ("Price", "USD 50|USD 1'200|$70", "USD {}", "50|1200|70"),
    ("Price", "₹1,20,000|Rs. 500/-|₹2 lakh", "₹{}", "120000|500|200000"),
    ("Price", "£50 per night|£60/night|£70|£300 per week", "£{} per night", "50|60|70|"),
    ("Price", "£5|£6|£7|£8|£9|2 nights £300|£50-£70|9 €|110/229", "£{}", "5|6|7|8|9||||"),
    ("Balance", "-£20|£-20|(£20)|\u2212£20|£0", "£{}", "-20|-20|-20|-20|0"),
    ("Distance", ".5|1.0|\u221220|1½|1E+03|two", "{}", "0.5|1|-20|1.5|1000|2"),
    ("Weight", "900 g|1.0 kg|1,5 kg|2 lb", "{} kg", "0.9|1|1.5|0.907185"),
    ("Weight", "5 pounds|1 lb 8 oz|3 pounds", "{} pounds", "5|1.5|3"),
    ("Weight (kg)", "1.2|900 g|3", "{} kg", "1.2|0.9|3"),
    ("Height", "5'10\"|6 ft|70 in|71 in", "{} in", "70|72|70|71"),
    ("Height", "1.2m|1.5m|80 cm", "{}m", "1.2|1.5|0.8"),
    ("Views", "1.2M|950K|300", "{}", "1200000|950000|300"),
    ("Storage", "512 GB|1 TB|64GB|8 GB", "{} GB", "512|1000|64|8"),
    ("Floor area", "50 m²|538 sq ft|70 m²", "{} m2", "50|49.981836|70"),
    ("Discount", "15%|7.5 %|0", "{}%", "15|7.5|0"),
    ("Temperature", "20 °C|212 °F|-5 °C", "{} °C", "20|100|-5"),
    ("Rating", "4.5/5|3 out of 5|4/5", "{}/5", "4.5|3|4"),
    ("Class", "4 stars|1 star|3|5 stars", "{} stars", "4|1|3|5"),
    ("Runtime", "90|120|100|2 h", "{}", "90|120|100|"),
    ("square_metres", "92|137", "{} square metres", "92|137"),
    ("Kilometers driven", "171|72000", "{} kilometers", "171|72000"),
    ("Cost per hour", "5|6", "{}", "5|6"),
    ("Distance", "5 km from centre|400 m from centre|2 km from centre", "{} km from centre", "5|0.4|2"),
    ("Seats", "2|5|7|170 Nm", "{}", "2|5|7|"),
    ("Engine", "1200 cc|1400 cc|1600 cc|1390 cc / 1598 cc", "{} cc", "1200|1400|1600|"),
    ("Drop", "600 ft (180 m)|20 ft|30 ft|40 ft (90 m)", "{} ft", "600|20|30|"),
    ("Distance (miles)", "2|3|4|5m", "{} miles", "2|3|4|"),
    ("Phone weight", "174 g|0.2 kg|180 g", "{} g", "174|200|180"),
    ("Reviews in thousands", "2.6|5k|7", "{} thousands", "2.6|5|7"),
    ("price_usd", "5|6.5", "{} usd", "5|6.5"),
    ("Revenue (millions)", "333.1|2 billion|7", "{} millions", "333.1|2000|7"),
]


@pytest.mark.parametrize(("heading", "cells", "unit", "values"), COLUMNS, ids=[column[1] for column in COLUMNS])
def test_a_column_of_quantities(heading, cells, unit, values, tmp_path):
    slot, read = column_of(tmp_path, heading, cells.split("|"))
    assert (slot.kind, slot.unit, read) == (KIND, unit, values.split("|"))


@pytest.mark.parametrize(
    "cells",
    ["007|012|300", "Room 1|Room 2", "1.2.3|1.10.0", "2-4|3-6", "128GB SSD|1TB HDD", "1st|2nd", "free|cheap|free"],
)
def test_what_only_has_digits_in_it_is_no_quantity(cells, tmp_path):
    assert column_of(tmp_path, "Kind", cells.split("|"))[0].kind is not KIND


@pytest.mark.parametrize(
    ("heading", "cells", "setting", "values"),
    [
        ("Mileage", "45.000 km|120.500 km", "notation: decimal comma", "45000|120500"),
        ("Price", "1.299 €|1.349 €", "notation: decimal point", "1.299|1.349"),
        ("Price", "£1,200|£900|£9,50", "notation: decimal point", "1200|900|9.5"),
        ("Discount", "10%|20%|0.15", "unit: %", "10|20|0.15"),
        ("Opens", "11:45|12:30|1:30", "notation: daytime", "11:45|12:30|13:30"),
        ("Starts", "6:00 pm|7:30|8:15 pm", "notation: pm", "18:00|19:30|20:15"),
        ("Parking", "yes|no|x", "notation: x for no", "yes|no|no"),
        ("Duration", "3:45|4:30", "notation: m:ss", "3.75|4.5"),
        ("Weight", "900|1 kg|500 g|20 g", "unit: g", "900|1000|500|20"),
    ],
)
def test_an_ambiguous_column_is_refused_with_the_setting_that_settles_it(heading, cells, setting, values, tmp_path):
    with pytest.raises(dp.InputError, match=rf'things\.tsv, row \d: .*"{heading}".*"{setting}"'):
        column_of(tmp_path, heading, cells.split("|"))
    key, value = setting.split(": ")
    assert column_of(tmp_path, heading, cells.split("|"), f'{key}: "{value}"')[1] == values.split("|")


def test_a_cell_that_is_not_read_is_named_and_said_as_it_is(tmp_path, caplog):
    agent = agent_for(saved(tmp_path, "Name,Price\nAsh,£5\nBox,2 nights £300\nCob,£1.2k\nDen,free\n"))
    assert '1 cell of "Price": "2 nights £300" (row 3)' in caplog.text
    assert found(agent, "under £100") == ["ash", "den"] and found(agent, "a free one") == ["den"]
    assert "2 nights £300" in agent.start().say("the price of Box").text
    assert "£1.2k" in agent.start().say("over £1,000").text


JOBS = """\
Job,Salary,Commute,Training,Stars
Ash,"$28,000",400 m,45 min,2
Box,"$55,000",3 km,90 min,3
Cob,"$150,000",12 km,2 h,4
Den,$1.2m,40 km,200 min,5
"""


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("over 180k", "den"),
        ("salary over one hundred and forty thousand dollars", "cob den"),
        ("half a million dollars or more", "den"),
        ("under thirty grand", "ash"),
        ("$140,000-$160,000", "cob"),
        ("between 50 and 60k", "box"),
        ("from $900 to 30k", "ash"),
        ("under 500 m", "ash"),
        ("under half a kilometre", "ash"),
        ("over thirty five km", "den"),
        ("under 2 miles and over $50k", "box"),
        ("less than two hours", "ash box"),
        ("an hour and a half", "box"),
        ("1h30 or less", "ash box"),
        ("an hour and a half at most", "ash box"),
        ("under 1 hour 31", "ash box"),
        ("three quarters of an hour or less", "ash"),
        ("within 500m", "ash"),
        ("1 to 2 hours", "box cob"),
        ("2 hours and 30 minutes or more", "den"),
        ("at least four stars", "cob den"),
        ("3 to 4 stars under 100000", "box"),
        ("4 stars for 3 guests", "cob"),
    ],
)
def test_a_wish_goes_to_the_column_of_its_unit(said, names, tmp_path):
    assert found(agent_for(saved(tmp_path, JOBS)), said) == names.split()


SHRUBS = "Name,Height,Price,Rating\nAsh,170 cm,$2.25,3\n180,179 cm,$2.75,4\nCob,190 cm,$9,5\n"


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("under 5'10\"", ["ash"]),
        ("under 5 foot 10", ["ash"]),
        ("under 1m80", ["ash", "180"]),
        ("taller than 180 cm", ["cob"]),
        ("under two dollars fifty", ["ash"]),
        ("rated 4 out of 5 or better", ["180", "cob"]),
        ("under €4", None),
    ],
)
def test_a_quantity_of_several_words_is_read_whole(said, names, tmp_path):
    assert found(agent_for(saved(tmp_path, SHRUBS)), said) == names


@pytest.mark.parametrize("said", ["under 30 euros", "under 3 kg"])
def test_a_unit_that_no_column_has_goes_to_none(said, tmp_path):
    assert found(agent_for(saved(tmp_path, JOBS)), said) is None


def test_the_work_on_a_message_of_numbers_is_bounded(tmp_path):
    matcher = Matcher(dp.load_domain(saved(tmp_path, JOBS)).ontology)
    assert len(matcher.find(Sentence("1 " * 1000), TODAY)) == len(matcher.find(Sentence("1 " * 100), TODAY))


WRAPPINGS = st.sampled_from(["{}", "£{}", "{} €", "CHF {}", "{}kg", "{} min", "{} GB", "{}%", "${} per night"])


@given(st.integers(-(10**11), 10**11), WRAPPINGS, st.sampled_from([",.", ".,", " ,", "'.", "_."]))
def test_a_quantity_reads_back_however_it_is_written(cents, unit, marks):
    digits = f"{abs(cents) / 100:,.2f}".translate(str.maketrans(",.", marks)).replace("_", "")
    slot = dp.Slot("size", "search", KIND, ("-1",), unit=unit, notation=COMMA if marks[1] == "," else "")
    written, value = "-" * (cents < 0) + unit.replace("{}", digits), KIND.write(cents / 100)
    assert slot.values_of(written) == [value] and KIND.read(value) == cents / 100
    if marks[0] not in " '":
        assert [number.value for number in KIND.finder(slot)(f"about {written.lower()} please", TODAY)] == [value]


@given(st.integers(0, 99), st.integers(0, 59), st.sampled_from(["{} h {} min", "{}h{:02d}", "{}:{:02d}:00", "{}h {}m"]))
def test_a_duration_reads_back(hours, minutes, form):
    slot = dp.Slot("duration", "search", KIND, unit="{} min")
    assert slot.values_of(form.format(hours, minutes)) == [str(60 * hours + minutes)]


@given(
    st.lists(st.sampled_from([*"0159.,:/-+ £€%'(½", "k", "m", "h", "a", "half", "min", "to", "one", "e-"]), max_size=9)
)
def test_any_text_is_a_number_or_none_and_the_short_cut_agrees(pieces):
    text, slot = "".join(pieces), dp.Slot("size", "search", KIND)
    quantity, values = read_cell(text), slot.values_of(text)
    assert all(KIND.is_value(value) for value in values) and (quantity or not values)
    assert all(KIND.is_value(number.value) for number in KIND.finder(slot)(text, TODAY))
