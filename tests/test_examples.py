import runpy
import shlex
import sys

import nbclient
import nbformat
import pytest
import yaml

from dialogue_pipeline.training.lightning import StageCLI
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("command", "expected"),
    [("three_stages.py demo 0.1", "response accuracy: 0."), ("own_stages.py", "sim_success: 0.")],
)
def test_an_example_runs(command, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", shlex.split(command))
    runpy.run_path(str(ROOT / "examples" / sys.argv[0]), run_name="__main__")
    assert expected in capsys.readouterr().out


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
