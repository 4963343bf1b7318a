import json
import os
import shlex
import subprocess
import sys

import pytest
import torch

import dialogue_pipeline as dp
from dialogue_pipeline.models.base.stage import Stage
from dialogue_pipeline.training.configs import shipped
from dialogue_pipeline.training.lightning import StageCLI
from dialogue_pipeline.training.recipes import read_recipe
from tests import invented
from tests.conftest import QUIET, TINY, run


def test_every_shipped_config_and_recipe_parses():
    assert len(shipped("configs")) > 15 and set(shipped("recipes")) == {
        "copynet",
        "glad",
        "grounded",
        "handcrafted",
        "ndm",
    }
    for name, path in shipped("configs").items():
        command = path.read_text().partition("\nmodel:")[0].replace("\\\n#", "").splitlines()[0]
        assert command.startswith(f"# dialogue-pipeline fit --config {name} ")
        StageCLI.check(shlex.split(command)[3:])
    assert all(read_recipe(name) for name in shipped("recipes"))


def test_fit_validate_test_and_predict_with_wandb(calls, tmp_path, monkeypatch, refused):
    monkeypatch.delenv("WANDB_MODE")
    fit = f"fit --config mlp_policy --data.source {calls} --trainer.max_epochs 2 --out {tmp_path} {QUIET}"
    run(fit)
    assert {path.name for path in tmp_path.iterdir()} == {"model.ckpt", "fit.yaml", "wandb", ".dialogue-pipeline"}
    assert "finished run" in refused(fit)
    assert "--ckpt_path" in refused("test --config mlp_policy")
    assert "come from its checkpoint" in refused(f"test --config mlp_policy --ckpt_path {tmp_path} --model.size 3")

    cli = StageCLI("test", shlex.split(f"--ckpt_path {tmp_path} --out {tmp_path}/test {QUIET}"))
    cli.score()
    experiment = cli.logger.experiment
    assert experiment.settings.mode == "offline" and experiment.group == tmp_path.name
    assert experiment.summary["test/acts"] == pytest.approx(cli.stage.results["predicted"]["acts"])
    cli.close()
    tables = {
        path.name.partition("_")[0]: json.loads(path.read_text())
        for path in tmp_path.glob("test/wandb/offline*/files/media/table/*")
    }
    assert tables["sample"]["data"][0][0] == "voip-48" and tables["conditions"]["data"][0][0] == "predicted"
    assert os.environ["WANDB_ERROR_REPORTING"] == "false"

    run(f"validate --ckpt_path {tmp_path} --trainer.logger false --out {tmp_path}/other {QUIET}")
    run(f"predict --ckpt_path {tmp_path} --trainer.logger false --out {tmp_path}/other {QUIET}")
    assert (tmp_path / "other/predictions.jsonl").read_bytes() == (tmp_path / "test/predictions.jsonl").read_bytes()


def test_an_interrupted_training_ends_as_an_unbroken_one(calls, tmp_path, monkeypatch, refused):
    command = f"train --data {calls} {TINY} --out {tmp_path}/"
    run(command + "unbroken")
    epochs, start = [], Stage.on_train_epoch_start

    def die_in_each_second_epoch(model):
        epochs.append((type(model).__name__, model.current_epoch))
        start(model)
        if model.current_epoch == 1 and epochs.count(epochs[-1]) == 1:
            raise dp.InputError("killed")

    monkeypatch.setattr(Stage, "on_train_epoch_start", die_in_each_second_epoch)
    for _ in range(3):
        assert "killed" in refused(command + "broken")
    assert "other settings" in refused(command + "broken --reinforcement.model.entropy 0.5")
    run(command + "broken")
    assert epochs == [(name, n) for name in ("MatchTracker", "PipelineSystem", "ReinforcedSystem") for n in (0, 1, 1)]
    ours, theirs = (torch.load(tmp_path / name / "model.ckpt")["state_dict"] for name in ("broken", "unbroken"))
    assert all(torch.equal(ours[key], theirs[key]) for key in theirs)
    assert (tmp_path / "broken/metrics.json").read_bytes() == (tmp_path / "unbroken/metrics.json").read_bytes()
    assert "finished run" in refused(command + "broken")


def test_two_processes(calls, tmp_path):
    ddp = "--trainer.devices 2 --trainer.accelerator cpu --trainer.strategy ddp"
    command = [
        sys.executable,
        "-m",
        "dialogue_pipeline",
        *shlex.split(f"train --data {calls} {TINY} {ddp} --out {tmp_path}"),
    ]
    subprocess.run(command, check=True, timeout=240, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"})
    counts = json.loads((tmp_path / "counts.json").read_text())
    assert len(counts["joint_goal"]) == 8
    run(f"predict --ckpt_path {tmp_path} --out {tmp_path}/alone {QUIET}")
    assert (tmp_path / "alone/predictions.jsonl").read_bytes() == (tmp_path / "predictions.jsonl").read_bytes()


def test_epochs_do_a_system_of_rules_no_harm(calls, rules_run, tmp_path):
    run(f"train --data {calls} --recipe handcrafted --out {tmp_path} --trainer.max_epochs 1 --simulate 0 {QUIET}")
    assert (tmp_path / "predictions.jsonl").read_bytes() == (rules_run / "predictions.jsonl").read_bytes()


def test_a_corpus_without_a_system_side_trains_the_tracker_alone(tmp_path, caplog):
    woz = invented.write_woz(tmp_path / "woz")
    run(f"train --data {woz} --out {tmp_path}/run --tracker.model.size 16 {QUIET}")
    assert "only the tracker" in caplog.text
    assert json.loads((tmp_path / "run/metrics.json").read_text())["joint_goal"] > 0.9


def test_wens_recipe_on_his_corpus(tmp_path):
    options = "--model.size 16 --model.learning_rate 0.03 --model.learning_rate_decay 1 --data.batch_size 6"
    options += " --ndm.model.dropout 0.2 --trainer.max_epochs 10 --simulate 10"
    run(f"train --data {invented.write_camrest(tmp_path)} --recipe ndm --out {tmp_path}/run {options} {QUIET}")
    found = json.loads((tmp_path / "run/metrics.json").read_text())
    assert found["success"] == found["match"] == 7 / 8  # one dialogue is unfinished
    assert found["bleu"] > 0.9 > found["bleu_top5"]
