import json
import re
import runpy
import shlex
import sys

import nbclient
import nbformat
import pytest
import yaml

from dialogue_pipeline.training.lightning import StageCLI
from tests.conftest import ROOT


@pytest.fixture
def printed_by(tmp_path, monkeypatch, capsys):
    def run_example(command):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        runpy.run_path(str(ROOT / "examples" / sys.argv[0]), run_name="__main__")
        return capsys.readouterr().out

    return run_example


def test_three_stages_trains_scores_and_talks(printed_by, tmp_path):
    printed = printed_by("three_stages.py demo 0.1")
    found = json.loads((tmp_path / "runs/three_stages/metrics.json").read_text())
    assert f"response accuracy: {found['response']}\n" in printed and "> What's the phone number?" in printed
    assert found["run"]["settings"]["tracker"]["class_path"] == "dialogue_pipeline.GLADTracker"


def test_own_stages_get_some_of_it_right(printed_by):
    figures = dict(re.findall(r"(joint_goal|sim_success): ([\d.]+)", printed_by("own_stages.py")))
    assert len(figures) == 2 and all(0.1 < float(figure) < 0.6 for figure in figures.values())


@pytest.mark.parametrize("name", ["corpus_tour", "attention_and_errors"])
def test_a_notebook_runs_and_plots(name, tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=240)
    assert any("image/png" in output.get("data", ()) for cell in notebook.cells for output in cell.get("outputs", ()))


def test_the_sweep_names_real_settings():
    sweep = yaml.safe_load((ROOT / "examples/sweep.yaml").read_text())
    drawn = [f"--{name}={choices.get('min') or choices['values'][0]}" for name, choices in sweep["parameters"].items()]
    config = StageCLI("check", [*sweep["command"][2:-1], *drawn]).config
    assert config.model.init_args.size == 32 and config.online
