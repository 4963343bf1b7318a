"""No command replaces or removes a file that it did not write."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import pytorch_lightning as pl

import dialogue_pipeline as dp
from dialogue_pipeline.models.base.stage import Stage
from tests.conftest import QUIET, ROOT, TINY, run, trainer

INNS = "name,area,phone\nAlder,north,01\nBirch,south,02\nCedar,north,03\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def rules(calls):
    return f"train --data {calls} --recipe handcrafted --simulate 5 {QUIET}"


@pytest.mark.parametrize("flag", ["", "--overwrite"])
@pytest.mark.parametrize(
    "name", ["best.ckpt", "last.ckpt", "model.ckpt", "report.html", "metrics.json", "fit.yaml", "failures.jsonl"]
)
def test_train_stops_before_a_file_of_the_users(name, flag, rules, tmp_path, refused):
    (tmp_path / name).write_text("mine")
    assert f"{name} is not on record" in refused(f"{rules} --out {tmp_path} {flag}")
    assert list(tmp_path.iterdir()) == [tmp_path / name] and (tmp_path / name).read_text() == "mine"


def test_other_files_stay_through_training_and_overwriting(rules, tmp_path):
    mine = {".thesis.docx.part": b"half", ".model.ckpt.7.part": b"also mine", "notes.txt": b"notes"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    run(f"{rules} --out {tmp_path}")
    run(f"{rules} --out {tmp_path} --overwrite --seed 1")
    assert mine.items() < contents(tmp_path).items()
    assert json.loads((tmp_path / "metrics.json").read_text())["run"]["training"]["seed"] == 1


@pytest.mark.parametrize("change", ["an edited report", "a copy of the model"])
def test_what_a_user_did_in_a_runs_folder_is_theirs(change, rules, rules_run, tmp_path, refused):
    folder = shutil.copytree(rules_run, tmp_path / "run")
    if change == "an edited report":
        (folder / "report.html").write_text("with my remarks")
    else:
        shutil.copy(folder / "model.ckpt", folder / "best.ckpt")
    before = contents(folder)
    assert "is not on record" in refused(f"{rules} --out {folder} --overwrite")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("evaluate RUN", "metrics.json"),
        ("test --ckpt_path RUN", "test.yaml"),
        ("predict --ckpt_path RUN", "predictions.jsonl"),
        ("simulate RUN --dialogues 5", "simulation.json"),
        ("compare RUN", "compare.tex"),
    ],
)
def test_a_command_repeats_over_its_own_files_alone(command, name, rules_run, tmp_path, refused):
    command = f"{command.replace('RUN', str(rules_run))} --out {tmp_path}"
    run(command)
    run(command)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert name in refused(command)
    assert contents(tmp_path) == before


def test_the_python_callback_spares_a_users_file_too(rules_run, corpus, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(dp.InputError, match=r"report\.html"):
        trainer(callbacks=[dp.ResultWriter(tmp_path)]).test(dp.load(rules_run).system, dp.PipelineDataModule(corpus))
    assert contents(tmp_path) == {"report.html": b"mine"}


def test_export_replaces_only_an_earlier_export(calls, tmp_path, refused, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inns.csv").write_text(INNS)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "link.jsonl").symlink_to("inns.csv")
    run(f"export {calls} --out calls.jsonl")
    assert "--overwrite" in refused(f"export {calls} --out calls.jsonl")
    run(f"export {calls} --out calls.jsonl --overwrite")
    before = contents(tmp_path)
    for source, out in ("inns.csv", "inns.csv"), ("inns.csv", "link.jsonl"), ("calls.jsonl", "./calls.jsonl"):
        assert "the source itself" in refused(f"export {source} --out {out} --overwrite")
    assert "not on record" in refused("export inns.csv --out notes.txt --overwrite")
    assert contents(tmp_path) == before


def test_overwrite_keeps_an_edited_description_and_renews_an_unedited_one(tmp_path, refused):
    table, described = tmp_path / "inns.csv", tmp_path / "run/domain.yaml"
    options = f"--recipe handcrafted --simulate 0 --out {tmp_path}/run --overwrite {QUIET}"
    table.write_text(INNS)
    run(f"train --data {table} {options}")
    table.write_text(INNS.replace("phone", "fax"))
    run(f"train --data {table} {options}")
    assert "fax" in described.read_text()
    described.write_text(edited := described.read_text().replace("noun: inn", "noun: lodging"))
    assert "your edits" in refused(f"train --data {table} {options}")
    run(f"train --data {described} {options}")
    assert described.read_text() == edited and "lodging" in dp.load(tmp_path / "run").start().greeting


class Waiting(pl.Callback):
    """Holds a fit until a file appears beside its folder."""

    def on_fit_start(self, trainer, model):
        while not Path(f"{trainer.default_root_dir}.go").exists():
            time.sleep(0.02)


def test_a_second_training_into_the_same_folder_is_refused(rules, tmp_path, refused):
    command = f"{rules} --out {tmp_path}/run --overwrite"
    waiting = "--trainer.callbacks=[{class_path: tests.training.test_users_files.Waiting}]"
    with subprocess.Popen(
        [sys.executable, "-m", "dialogue_pipeline", *shlex.split(command), waiting], cwd=ROOT
    ) as first:
        try:
            while first.poll() is None and not (tmp_path / "run/fit.yaml").exists():
                time.sleep(0.02)
            assert "Another command is writing" in refused(f"{command} --seed 1")
        finally:
            (tmp_path / "run.go").touch()
    assert first.returncode == 0
    assert json.loads((tmp_path / "run/metrics.json").read_text())["run"]["training"]["seed"] == 0


@pytest.mark.parametrize("change", ["", "--tracker.model.dropout 0.1"])
def test_an_interrupted_overwrite_trains_each_stage_once(change, calls, tmp_path, monkeypatch, refused):
    command = f"train --data {calls} {TINY} --trainer.max_epochs 1 --out {tmp_path}"
    run(command)
    started, old, start = [], contents(tmp_path), Stage.on_train_epoch_start

    def die_at_each_later_stages_first_start(model):
        started.append(type(model).__name__)
        start(model)
        if started.count(started[-1]) == 1 and len(started) > 1:
            raise dp.InputError("killed")

    monkeypatch.setattr(Stage, "on_train_epoch_start", die_at_each_later_stages_first_start)
    for _ in range(2):
        assert "killed" in refused(f"{command} {change} --overwrite")
        assert all(contents(tmp_path)[name] == old[name] for name in ("model.ckpt", "metrics.json"))
    run(f"{command} {change} --overwrite")
    assert started == ["MatchTracker", *["PipelineSystem"] * 2, *["ReinforcedSystem"] * 2]


def test_a_replaced_models_results_go_with_it(calls, tmp_path):
    fit = f"fit --config mlp_policy --data.source {calls} --trainer.max_epochs 1 --out {tmp_path} {QUIET}"
    run(fit)
    run(f"test --ckpt_path {tmp_path} --out {tmp_path} {QUIET}")
    (tmp_path / "report.html").write_text("with my remarks")
    run(f"{fit} --overwrite --model.size 3")
    assert set(contents(tmp_path)) == {"model.ckpt", "fit.yaml", "report.html"}
