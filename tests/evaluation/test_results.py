import csv
import gzip
import json
import shutil

import pytest
from msgspec.structs import replace

import dialogue_pipeline as dp
from dialogue_pipeline.assistant.replay import replay
from dialogue_pipeline.evaluation.blame import blame
from dialogue_pipeline.evaluation.intervals import interval
from tests.conftest import DATA, QUIET, run, trainer


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_the_files_of_a_run(glad_run, corpus):
    found = metrics(glad_run)
    assert list(found["conditions"]) == ["predicted", "gold_state", "gold_acts", "gold_both"]
    assert found["conditions"]["gold_both"]["acts"] == found["conditions"]["gold_state"]["joint_goal"] == 1
    assert found["response"] == found["conditions"]["predicted"]["response"] > 0.8
    assert "response" not in metrics(glad_run / "tracker")
    lines = [json.loads(line) for line in (glad_run / "predictions.jsonl").read_text().splitlines()]
    turns = [(dialogue.id, turn) for dialogue in corpus.split("test") for turn in dialogue.turns]
    assert [(line["dialogue_id"], line["turn"]) for line in lines] == [(id, turn.index) for id, turn in turns]
    right = [line["goals"] == turn.goals for line, (_, turn) in zip(lines, turns, strict=True)]
    assert sum(right) / len(right) == pytest.approx(found["joint_goal"])
    report = (glad_run / "report.html").read_text()
    assert "<svg" in report and "http" not in report


def test_blame_goes_to_the_first_wrong_stage(corpus):
    trace, scored = replay(corpus.split("test")[1:2], corpus.domain)[2], {"acts", "response"}
    assert blame(trace, scored) is None
    trace = replace(trace, response="<script>")
    assert blame(trace, scored).stage == "generator"
    trace = replace(trace, decided=dp.Context(acts=(dp.Act("repeat"),)))
    assert blame(trace, scored).stage == "policy"
    assert blame(replace(trace, before=dp.Context()), scored).stage == "tracker"


def test_our_tracker_output_scores_as_the_tracker_did(rules_run, calls, tmp_path, refused):
    run(f"evaluate {rules_run} --input asr --out {tmp_path}/own {QUIET}")
    output = tmp_path / "own/tracker_output.json"
    last = json.loads(output.read_text())["sessions"][0]["turns"][-1]
    assert max(last["method-label"], key=last["method-label"].get) == "finished"
    run(f"evaluate {output} --data {calls} --out {tmp_path}/file {QUIET}")
    for key in ("joint_goal_official", "request"):
        assert metrics(tmp_path / "file")[key] == metrics(tmp_path / "own")[key]
    assert "0 turns for session voip-40" in refused(f"evaluate {output} --data {calls} --split dev --out {tmp_path}/x")


class Unsure:
    """Mostly believes in a value that it did not catch, and calls the address what a table would."""

    def track(self, contexts, utterances, domain):
        beliefs = {"food": {"?": 0.6, "thai": 0.3}, "area": {"?": 0.5, "north": 0.1}}
        return [dp.Reading(beliefs, {"address": 1.000002, "parking": 0.9})] * len(contexts)


def challenges_goal(turn):
    """By its scorer's rule: what a slot's scores lack of 1 is the score of "no goal"."""
    beliefs = turn["goal-labels"].items()
    return {slot: max(of, key=of.get) for slot, of in beliefs if max(of.values()) >= 1 - sum(of.values())}


def test_the_challenge_reads_our_file_as_we_do(corpus, tmp_path):
    ours = corpus.domain.ontology
    requestable = (*(slot.replace("addr", "address") for slot in ours.requestable), "parking")
    domain = dp.Domain(replace(ours, requestable=requestable), corpus.domain.database)
    system = dp.PipelineSystem(Unsure(), dp.RulePolicy(), dp.TemplateGenerator())
    system.prepare(dp.PipelineDataModule(dp.Corpus.of("table", domain, corpus.splits)))
    trainer(callbacks=[dp.ResultWriter(tmp_path)]).test(system, dp.PipelineDataModule(corpus), verbose=False)
    output = json.loads((tmp_path / "tracker_output.json").read_text())
    predicted = json.loads((tmp_path / "predictions.jsonl").read_text().splitlines()[0])
    turn = output["sessions"][0]["turns"][0]
    assert {slot: list(of) for slot, of in turn["goal-labels"].items()} == {"food": ["thai"], "area": ["north"]}
    assert challenges_goal(turn) == predicted["goals"] == {"food": "thai"}
    assert turn["requested-slots"] == {"addr": 1} and "addr" in predicted["requests"]
    assert output["dataset"] == "dstc2_test"


def test_a_value_that_the_corpus_lacks_is_a_wrong_goal_in_anybodys_file(corpus, calls, tmp_path):
    sessions = [
        {
            "session-id": call.id,
            "turns": [{"goal-labels": {s: {v: 0.3, "?": 0.6} for s, v in t.goals.items()}} for t in call.turns],
        }
        for call in corpus.split("test")
    ]
    (tmp_path / "tracker_output.json").write_text(json.dumps({"sessions": sessions}))
    run(f"evaluate {tmp_path}/tracker_output.json --data {calls} --out {tmp_path}/elsewhere {QUIET}")
    assert metrics(tmp_path / "elsewhere")["joint_goal"] == 0


@pytest.mark.corpus
def test_the_challenges_baseline_gets_the_challenges_score(tmp_path):
    reference = DATA / "reference/dstc2_test_focus_baseline.json.gz"
    if not reference.exists():
        pytest.skip("no reference output")
    assert json.loads(gzip.decompress(reference.read_bytes()))["dataset"] == "dstc2_test"
    run(f"evaluate {reference} --out {tmp_path} {QUIET}")
    assert metrics(tmp_path)["joint_goal_official"] == pytest.approx(0.7192693, abs=1e-7)
    assert (
        sum(total for _, total in json.loads((tmp_path / "counts.json").read_text())["joint_goal_official"].values())
        == 9689
    )


def test_an_interval_has_the_binomial_width():
    mean, low, high = interval([1] * 300 + [0] * 100)
    assert mean == 0.75 and high - low == pytest.approx(2 * 1.96 * (0.75 * 0.25 / 400) ** 0.5, rel=0.12)


def test_compare(glad_run, rules_run, tmp_path, capsys, refused):
    shutil.copytree(rules_run, tmp_path / "again")
    run(f"compare {glad_run} {rules_run} {tmp_path / 'again'} --out {tmp_path}")
    printed = capsys.readouterr().out
    assert "handcrafted" in printed and "also differs" in printed
    with (tmp_path / "compare.csv").open() as file:
        row = next(row for row in csv.DictReader(file) if (row["system"], row["figure"]) == ("handcrafted", "response"))
    assert row["runs"] == "2" and float(row["difference_high"]) < 0
    assert float(row["difference"]) == pytest.approx(metrics(rules_run)["response"] - metrics(glad_run)["response"])
    assert (
        r"joint\_goal" in (tmp_path / "compare.tex").read_text() and "<svg" in (tmp_path / "compare.html").read_text()
    )
    for option, what in ("--input asr", "input"), ("--split dev", "split"):
        run(f"evaluate {rules_run} {option} --out {tmp_path}/other {QUIET}")
        assert f"differ in their {what}" in refused(f"compare {glad_run} {tmp_path}/other")


def systems(folders, out):
    run(f"compare {' '.join(map(str, folders))} --out {out}")
    with (out / "compare.csv").open() as file:
        return sorted(int(row["runs"]) for row in csv.DictReader(file) if row["figure"] == "joint_goal")


@pytest.mark.parametrize(
    "setting", ["data.batch_size 4", "tracker.data.batch_size 4", "tracker.trainer.max_epochs 2", "patience 1"]
)
def test_only_seeds_are_averaged(setting, calls, tmp_path, capsys):
    (tmp_path / "recipe.yaml").write_text(
        "stages:\n- {name: tracker, config: match_tracker, settings: {model.size: 8, data.epoch_size: 0}}\n"
        "- {name: pipeline, config: grounded_imitation, checkpoints: {model.tracker: tracker}}"
    )
    train = f"train --data {calls} --recipe {tmp_path}/recipe.yaml --trainer.max_epochs 1 --simulate 0 {QUIET}"
    folders = [tmp_path / name for name in "abc"]
    for folder, options in zip(folders, ("--seed 0", "--seed 1", f"--seed 2 --{setting}"), strict=True):
        run(f"{train} {options} --out {folder}")
    assert systems(folders, tmp_path) == [1, 2]
    assert (
        setting.split()[0].replace("tracker.", "MatchTracker.") in capsys.readouterr().out.partition("also differs")[2]
    )

    for folder in folders:  # as release 0.1 left them
        found = metrics(folder)
        del found["run"]["training"]["settings"]
        (folder / "metrics.json").write_text(json.dumps(found))
    assert systems(folders, tmp_path) == [1, 2]


def test_runs_from_python_differ_by_their_settings_too(corpus, tmp_path):
    for name, size, epochs in ("a", 8, 1), ("b", 8, 1), ("c", 32, 1), ("d", 8, 2):
        model, data = dp.MatchTracker(8), dp.DialogueDataModule(corpus, size)
        fitter = trainer(max_epochs=epochs, callbacks=[dp.ResultWriter(tmp_path / name)])
        fitter.fit(model, data)
        fitter.test(model, data, verbose=False)
    assert systems([tmp_path / name for name in "abcd"], tmp_path) == [1, 1, 2]
