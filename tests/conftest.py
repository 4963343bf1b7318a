import logging
import os
import shlex
import tempfile
from pathlib import Path

import pytest
import pytorch_lightning as pl
import torch
from hypothesis import HealthCheck, settings

import dialogue_pipeline as dp
from dialogue_pipeline.cli.main import main
from tests import invented

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("DIALOGUE_PIPELINE_DATA") or "/nowhere").resolve()
_CACHE = tempfile.TemporaryDirectory()

os.environ.update(DIALOGUE_PIPELINE_CACHE=_CACHE.name, DIALOGUE_PIPELINE_DATA=str(DATA), WANDB_MODE="disabled")
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)
logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

QUIET = "--trainer.enable_progress_bar false"
SMALL_GLAD = (
    "--recipe glad --tracker.model.embedding_size 16 --tracker.model.hidden_size 12 --tracker.model.learning_rate 0.03 "
    "--tracker.data.swap 0 --tracker.model.dropout 0 "
    "--pipeline.model.policy.size 24 --pipeline.model.generator.size 24 --pipeline.model.learning_rate 0.03 "
    f"--model.learning_rate_decay 1 --trainer.max_epochs 10 --patience 10 --data.batch_size 14 --simulate 20 {QUIET}"
)
TINY = (
    "--tracker.model.size 8 --tracker.data.simulated 10 --tracker.data.epoch_size 0 --imitation.model.generator.size 8 "
    "--reinforcement.data.episodes 128 --reinforcement.model.validation_dialogues 20 "
    f"--trainer.max_epochs 2 --trainer.check_val_every_n_epoch 1 --simulate 10 {QUIET}"
)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    if item.get_closest_marker("corpus") and not all((DATA / name).exists() for name in ("dstc2", "woz", "camrest676")):
        pytest.skip("the corpora are not in DIALOGUE_PIPELINE_DATA")


def run(command):
    main(shlex.split(command))


def trainer(**options):
    quiet = {
        "logger": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }
    return pl.Trainer(**{"accelerator": "cpu", "num_sanity_val_steps": 0} | quiet | options)


@pytest.fixture
def refused(capsys):
    """Runs a command that must fail as a user's mistake, and gives its message."""

    def message(command):
        with pytest.raises(SystemExit) as exit:
            run(command)
        error = capsys.readouterr().err
        assert exit.value.code == 2
        assert "Traceback" not in error
        return error

    return message


@pytest.fixture(scope="session")
def calls(tmp_path_factory):
    return invented.write_dstc2(tmp_path_factory.mktemp("calls"))


@pytest.fixture(scope="session")
def corpus(calls):
    return dp.load_corpus(calls)


@pytest.fixture(scope="session")
def glad_run(calls, tmp_path_factory):
    folder = tmp_path_factory.mktemp("glad")
    run(f"train --data {calls} --out {folder} {SMALL_GLAD}")
    return folder


@pytest.fixture(scope="session")
def hotels_run(tmp_path_factory):
    """The default recipe as a user runs it, with less reinforcement."""
    folder = tmp_path_factory.mktemp("hotels")
    short = "--imitation.trainer.max_epochs 2 --reinforcement.trainer.max_epochs 1 --reinforcement.data.episodes 2000"
    run(f"train --data {ROOT / 'examples/hotels.csv'} --out {folder} --simulate 300 {short} {QUIET}")
    return folder


@pytest.fixture(scope="session")
def hotels(hotels_run):
    return dp.load(hotels_run)


@pytest.fixture(scope="session")
def hotels_domain():
    from dialogue_pipeline.corpora.sources import load_domain

    return load_domain(ROOT / "examples/hotels.csv")


@pytest.fixture(scope="session")
def rules_run(calls, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handcrafted")
    run(f"train --data {calls} --recipe handcrafted --out {folder} --simulate 20 {QUIET}")
    return folder
