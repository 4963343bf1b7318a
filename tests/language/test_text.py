import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.language.cues import indifference, limit
from dialogue_pipeline.language.delex import delexicalise, keywords, lexicalise
from dialogue_pipeline.language.matcher import Matcher
from dialogue_pipeline.language.normalise import normalise, printable, with_articles, words
from dialogue_pipeline.language.sentences import Sentence
from dialogue_pipeline.language.slot_tokens import splitter
from tests.asking import TODAY


def ontology_of(**values):
    return dp.Ontology(tuple(dp.Slot(slot, "search", values=of) for slot, of in values.items()), ("phone",))


ONTOLOGY = ontology_of(food=("chinese", "seafood", "north indian"), area=("north",), name=("the blue caique",))


def test_typed_text_becomes_a_transcript():
    assert words("I’d pay £9.50, at the CAFÉ!") == ["id", "pay", "£", "9.50", "at", "the", "cafe"]


@given(st.text())
def test_normalising_twice_changes_nothing_and_control_characters_go(text):
    assert normalise(normalise(text)) == normalise(text)
    assert "\x1b" not in printable(text + "\x1b[2J") and "\n" not in printable(text)


@given(st.text("xyz[]{}\\1", min_size=1), st.text("uvw$.*", min_size=1))
def test_values_go_out_and_come_back_as_typed(name, phone):
    values = keywords([dp.Act("offer", "name", name), dp.Act("inform", "phone", phone)])
    sentence = f"Call {name} on {phone} today"
    assert delexicalise(sentence, values) == "Call [name] on [phone] today"
    assert lexicalise("Call [name] on [phone] today", values) == sentence


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("chineese please", ("food", "chinese", "near")),
        ("sea food", ("food", "seafood", "near")),
        ("north indian", ("food", "north indian", "exact")),
        ("north indian", ("area", "north", "inside")),
        ("blue caique", ("name", "the blue caique", "exact")),
        ("the caique", ("name", "the blue caique", "part")),
        ("their phone", ("phone", "", "exact")),
    ],
)
def test_what_the_matcher_finds(text, found):
    assert found in [match[2:5] for match in Matcher(ONTOLOGY).find(Sentence(text), TODAY)]


def test_a_very_short_value_has_a_plural_but_no_slips():
    matcher = Matcher(ontology_of(colour=("red",)))
    assert [(match.start, match.value) for match in matcher.find(Sentence("read me the reds"), TODAY)] == [(3, "red")]


def test_a_common_word_is_no_typing_slip_but_may_be_misheard():
    matcher = Matcher(ontology_of(area=("south",)))
    assert [match.start for match in matcher.find(Sentence("eat out in the suoth"), TODAY)] == [4]
    assert [match.start for match in matcher.find(Sentence("in the out"), TODAY, spoken=True)] == [2]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("change it to 90", None),
        ("up to £90", "atmost"),
        ("I can't pay more than 90", "atmost"),
        ("between 90 and 120", "atleast"),
        ("90 pounds or more", "atleast"),
        ("price 90 and over 3 stars", None),
        ("cheaper than 90", "under"),
        ("not under 90", "atleast"),
        ("I want more than 90", "over"),
    ],
)
def test_the_words_around_a_number_make_it_a_bound(text, kind):
    position = words(text).index("90")
    assert limit(words(text), position, position + 1) == kind


def test_cues_of_indifference():
    said = "I'm really not bothered", "anything will do", "anything else?", "I want a specific one"
    assert [indifference(words(text)) for text in said] == [["plain"], ["any"], [], []]


def test_an_article_agrees_with_the_value_after_it():
    said = with_articles("An cheap or a indian or an european place", ["cheap", "indian", "european"])
    assert said == "A cheap or an indian or a european place"


def test_wens_delexicalising(corpus):
    found = splitter(corpus.domain)("Jade Heron's fine: its phone number is 01632 960100, any area.")
    assert " ".join(word.token for word in found[2:]) == "fine : its [s.phone] is [v.phone] , [v.any] [s.area] ."
