"""Macs, shared folders, read-only homes and full disks."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from pytorch_lightning.accelerators import CPUAccelerator
from pytorch_lightning.loggers import WandbLogger

from dialogue_pipeline.training.lightning import StageCLI
from tests import invented
from tests.conftest import QUIET, ROOT, run


def test_a_mac_gets_the_cpu(rules_run, tmp_path, monkeypatch):
    for package in ("pytorch_lightning", "lightning_fabric"):
        monkeypatch.setattr(f"{package}.accelerators.MPSAccelerator.is_available", staticmethod(lambda: True))
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    cli = StageCLI("test", shlex.split(f"--ckpt_path {rules_run} --out {tmp_path} {QUIET}"))
    cli.run()
    assert isinstance(cli.trainer.accelerator, CPUAccelerator)


def test_wandb_stages_its_tables_in_the_runs_folder(rules_run, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("WANDB_", "XDG_"))}
    command = [sys.executable, "-m", "dialogue_pipeline", "evaluate", rules_run, "--out", tmp_path / "run"]
    subprocess.run(command, check=True, env=environment | {"HOME": str(home)}, capture_output=True)
    assert not list(home.rglob("staging")) and list((tmp_path / "run/wandb").rglob("staging/*"))


@pytest.mark.parametrize("method", ["log_metrics", "log_table"])
def test_results_are_written_before_they_are_logged(method, rules_run, tmp_path, monkeypatch):
    def broken(*_, **__):
        raise RuntimeError("W&B is down")

    monkeypatch.setattr(WandbLogger, method, broken)
    with pytest.raises(RuntimeError, match="W&B is down"):
        run(f"evaluate {rules_run} --simulate 20 --out {tmp_path} {QUIET}")
    ours, usual = (json.loads((folder / "metrics.json").read_text()) for folder in (tmp_path, rules_run))
    assert ours["conditions"] == usual["conditions"] and "sim_success" in ours


def test_a_cache_that_cannot_be_written(tmp_path, monkeypatch, refused):
    (tmp_path / "file").touch()  # permissions would not stop root
    monkeypatch.setenv("DIALOGUE_PIPELINE_CACHE", str(tmp_path / "file/cache"))
    assert "set DIALOGUE_PIPELINE_CACHE" in refused(f"train --dry-run --data {invented.write_woz(tmp_path / 'woz')}")


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_disk_that_is_full_from_the_start(tmp_path):
    code = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n"
    code += "from dialogue_pipeline.cli.main import main; main()"
    command = [sys.executable, "-B", "-c", code, "fit", "--config", "mlp_policy", "--out", tmp_path / "run"]
    ended = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert ended.returncode == 2 and "Traceback" not in ended.stderr and "room" in ended.stderr


DEEP = "[" * 5000 + "]" * 5000


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("train --data", "deep.json", f'[{{"name": "a", "area": {DEEP}}}]'),
        ("train --data", "deep.json", f'[{{"name": "a", "area": {"[" * 2000}{"]" * 2000}}}]'),
        ("train --data", "deep.jsonl", f'{{"version": 1, "x": {DEEP}}}'),
        ("train --data", "deep.yaml", f"table: a.csv\nnoun: {DEEP}"),
        ("train --recipe", "deep.yaml", f"stages: {DEEP}"),
        ("fit --config", "deep.yaml", f"model: {DEEP}"),
    ],
    ids=range(6),
)
def test_deep_nesting(command, name, content, tmp_path, refused):
    (tmp_path / name).write_text(content)
    message = refused(f"{command} {tmp_path / name} --out {tmp_path}/run")
    assert name in message and "nested too deeply" in message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("mlp_policy --trainer.precision 16-true", "Choose from 32-true, bf16-mixed, 16-mixed"),
        ("mlp_policy --trainer.precision 64", "precision 64 is not supported"),
        ("mlp_policy --trainer.accelerator tpu", "--trainer setting"),
        ("mlp_policy --trainer.limit_train_batches 0.0001", "limit_train_batches"),
        ("mlp_policy --data.batch_size 0", "batch_size is 0. Set it to 1 or more"),
        ("seq2seq_policy --model.dropout 2", "from 0 to 1"),
    ],
)
def test_a_setting_that_cannot_work(options, message, calls, tmp_path, refused):
    assert message in refused(f"fit --config {options} --data.source {calls} --out {tmp_path} {QUIET}")


@pytest.mark.parametrize("config", ["glad_tracker", "pointer_generator", "copynet"])
def test_too_small_a_vocabulary_is_told_a_size_that_works(config, calls, tmp_path, refused):
    fit = f"fit --config {config} --data.source {calls} --trainer.max_steps 1 --out {tmp_path} {QUIET}"
    enough = refused(f"{fit} --model.vocabulary_size 100").partition("Set it to ")[2].split()[0]
    run(f"{fit} --model.vocabulary_size {enough}")
    assert int(enough) < 350 and (tmp_path / "model.ckpt").exists()


def test_nobody_is_told_to_delete_a_file(tmp_path, refused):
    (tmp_path / "inns.dat").write_bytes(b"my only copy")
    assert ".csv" in refused(f"train --data {tmp_path}/inns.dat --dry-run")
    assert [file for file in (ROOT / "dialogue_pipeline").rglob("*.py") if b"Delete " in file.read_bytes()] == []
