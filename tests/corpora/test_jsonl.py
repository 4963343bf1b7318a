import json
import shutil

import pytest

import dialogue_pipeline as dp
from dialogue_pipeline.tables.stored import domain_json
from tests.conftest import ROOT, run

TYPED = {
    "turns": [
        {"user": "Somewhere up north", "goals": {"Area": "North.", "parking": True}},
        {"system": "Try Pipit Lodge!", "user": "Phone?", "requests": ["phone number"]},
    ]
}


def write(folder, *lines, **header):
    shutil.copy(ROOT / "examples/hotels.csv", folder)
    header = {"version": 1, "table": "hotels.csv", "simulated": 0} | header
    texts = (line if isinstance(line, str) else json.dumps(line) for line in (header, *lines))
    (folder / "mine.jsonl").write_text("\ufeff" + "\r\n\r\n".join(texts), encoding="utf-8")
    return folder / "mine.jsonl"


def test_export_loses_nothing(calls, corpus, tmp_path, refused):
    run(f"export {calls} --out {tmp_path}/all.jsonl")
    again = dp.load_corpus(tmp_path / "all.jsonl")
    assert (again.splits, again.hashes, domain_json(again.domain)) == (
        corpus.splits,
        corpus.hashes,
        domain_json(corpus.domain),
    )
    assert "--overwrite" in refused(f"export {calls} --out {tmp_path}/all.jsonl")


def test_datasets_lose_nothing(corpus):
    tables = dp.to_datasets(corpus)
    assert tables["dev"][0]["turns"][0]["user"] == corpus.split("dev")[0].turns[0].transcript
    again = dp.from_datasets(tables)
    assert (again.splits, domain_json(again.domain)) == (corpus.splits, domain_json(corpus.domain))


def test_typed_dialogues_get_acts_splits_and_simulated_company(tmp_path, hotels_domain):
    name = next(iter(hotels_domain.database.rows.values()))["name"]
    typed = json.dumps(TYPED).replace("Pipit Lodge", name)
    corpus = dp.load_corpus(write(tmp_path, *[typed] * 20, simulated=30))
    assert {split: len(of) for split, of in corpus.splits.items()} == {"train": 46, "dev": 2, "test": 2}
    turn = corpus.split("test")[0].turns[1]
    assert (turn.goals, turn.requests) == ({"area": "north", "parking": "yes"}, ("phone",))
    assert turn.system_acts == (dp.Act("offer", "name", name),)
    other = dp.load_corpus(write(tmp_path, *[typed] * 20, seed=1))
    assert [d.id for d in other.split("test")] != [d.id for d in corpus.split("test")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"turns": [', "jsonl, line 3: not valid"),
        ('{"turns": [],}', "jsonl, line 3: not valid"),
        ({"turns": [{"goals": {"area": "north"}}]}, 'line 3, turn 1: .* no "user"'),
        ({"turns": []}, "line 3: the dialogue has no turns"),
        ({"turns": [{"usr": "hi"}]}, "line 3.*usr"),
        (
            {"turns": [{"user": "hi", "goals": {"aera": "north"}}]},
            'line 3, turn 1: "aera" is not one of the slots area',
        ),
        ({"turns": [{"user": "hi", "goals": {"stars": "lots"}}]}, '"lots" cannot be a goal for stars'),
    ],
)
def test_a_bad_line_is_named(line, message, tmp_path):
    with pytest.raises(dp.InputError, match=message):
        dp.load_corpus(write(tmp_path, line))


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"table": ""}, "must be a header"),
        ({"simulated": 10**9}, "simulated"),
        (
            {
                "table": None,
                "ontology": {"informable": {"area": []}, "requestable": []},
                "rows": [{"name": "A"}],
                "simulated": 1,
            },
            "No row has a value to search by",
        ),
    ],
)
def test_a_bad_header_is_named(header, message, tmp_path):
    with pytest.raises(dp.InputError, match=message):
        dp.load_corpus(write(tmp_path, {"turns": [{"user": "hi"}]}, **header))


@pytest.mark.parametrize(
    ("given", "goal"), [("A-", "a-"), ("A.", "a"), ("★★", "★★"), ("<5", "<5"), ("Mid range", "mid-range")]
)
def test_a_goal_is_a_known_value_only_if_it_is_spelt_alike(given, goal, tmp_path):
    ontology = {"informable": {"grade": ["a", "★", "5", "mid-range"]}, "requestable": []}
    path = write(tmp_path, {"turns": [{"user": "hi", "goals": {"grade": given}}]}, table=None, ontology=ontology)
    assert dp.load_corpus(path).split("train")[0].turns[0].goals == {"grade": goal}


def test_cue_words_give_a_typed_turn_its_acts(tmp_path):
    turns = [{"user": "Anything else?"}, {"system": "No.", "user": "Thanks, bye"}]
    (dialogue,) = dp.load_corpus(write(tmp_path, {"turns": turns})).split("train")
    assert [turn.intents for turn in dialogue.turns] == [{"reqalts"}, {"thankyou", "bye"}]


def test_a_later_format_is_refused(tmp_path):
    with pytest.raises(dp.InputError, match="format 3 is newer"):
        dp.load_corpus(write(tmp_path, version=3))
